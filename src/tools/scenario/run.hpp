// Runs a scenario, or replays a recording.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "tools/scenario/report.hpp"
#include "tools/scenario/run_options.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// Failed steps, faults and refusals are counted in the summary. An error means that the run could not go on.
Result<Summary> run(const Scenario& scenario, const RunOptions& options, Listener& listener);

struct ReplayOptions {
    std::optional<std::uint64_t> tick;  ///< Seeks there, in place of replaying all.
    std::optional<std::string> why;     ///< The agent to explain. It needs `tick`.
    std::vector<Program> replacements;
    bool trace = false;
};

/// A difference is part of the summary. An error means that the file or an option is wrong.
Result<ReplaySummary> run_replay(const std::string& path, const ReplayOptions& options, Listener& listener);

}  // namespace formic::scenario
