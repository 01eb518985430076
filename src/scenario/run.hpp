#pragma once

#include <cstdint>

#include <formic/result.hpp>

#include "scenario/report.hpp"
#include "scenario/scenario.hpp"

namespace formic::scenario {

struct RunOptions {
    std::uint32_t threads = 1;
    bool trace = false;
};

/// Failed steps and faults are counted in the summary. An error means that the run could not go on.
Result<Summary> run(const Scenario& scenario, const RunOptions& options, Listener& listener);

}  // namespace formic::scenario
