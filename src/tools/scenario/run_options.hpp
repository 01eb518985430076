#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <formic/host_services.hpp>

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

}  // namespace formic::scenario
