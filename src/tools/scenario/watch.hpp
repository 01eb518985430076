// Keeps a run to the real clock, and meanwhile reloads the behaviours whose files change.
#pragma once

#include <chrono>
#include <functional>

#include <formic/watcher.hpp>
#include <formic/world.hpp>

namespace formic::scenario {

class Watch {
public:
    using Reloaded = std::function<void(const Result<Migration>&)>;

    Watch(World& world, std::function<bool()> interrupted, Reloaded reloaded);

    /// Waits until the next tick is due, `seconds` after the last. False if the run is interrupted.
    bool wait(double seconds);

private:
    using Clock = std::chrono::steady_clock;

    Watcher watcher_;
    std::function<bool()> interrupted_;
    Reloaded reloaded_;
    Clock::time_point last_tick_ = Clock::now();
    Clock::time_point next_poll_ = last_tick_;
};

}  // namespace formic::scenario
