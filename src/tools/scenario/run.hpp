// Runs a scenario, or replays a recording.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <formic/host_services.hpp>
#include <formic/program.hpp>
#include <formic/result.hpp>

#include "tools/scenario/report.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

class Stage;

struct RunOptions {
    std::uint32_t threads = 1;
    bool trace = false;
    std::optional<std::string> record;  ///< The file to record to.
    /// If set, the run keeps to the real clock, reloads files that change, and ends once this gives true.
    std::function<bool()> watch_until;
    /// If set, it is called before each tick, and may wait, or change the world. False ends the run.
    std::function<bool(Stage&)> before_tick;
    bool saves_in_memory = false;        ///< `save` writes no file, and `load` finds what it has kept.
    std::function<void(Stage&)> at_end;  ///< It may change the world, which the summary does not show.
    Executor* executor = nullptr;
    std::optional<std::int64_t> vector_target;  ///< By default the best.
};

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
