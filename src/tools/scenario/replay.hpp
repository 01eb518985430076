// Replays a recording, and reports on it by the names of the scenario that made it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "tools/scenario/report.hpp"

namespace formic::scenario {

struct ReplayOptions {
    std::optional<std::uint64_t> tick;  ///< Seeks there, in place of replaying all.
    std::optional<std::string> why;     ///< The agent to explain. It needs `tick`.
    std::vector<Program> replacements;
    bool trace = false;
};

/// A difference is part of the summary. An error means that the file or an option is wrong.
Result<ReplaySummary> run_replay(const std::string& path, const ReplayOptions& options, Listener& listener);

}  // namespace formic::scenario
