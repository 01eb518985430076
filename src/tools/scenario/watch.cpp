#include "tools/scenario/watch.hpp"

#include <algorithm>
#include <thread>

namespace formic::scenario {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};
// A run that is further behind, as after Ctrl-Z, does not race to catch up.
constexpr std::chrono::milliseconds longest_lag{250};

}  // namespace

Watch::Watch(World& world, std::function<bool()> interrupted, Reloaded reloaded)
    : watcher_(world), interrupted_(std::move(interrupted)), reloaded_(std::move(reloaded)) {}

bool Watch::wait(double seconds) {
    const auto length = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    last_tick_ = std::max(last_tick_ + length, Clock::now() - longest_lag);
    while (!interrupted_()) {
        if (Clock::now() >= next_poll_) {
            if (const auto outcome = watcher_.poll()) reloaded_(*outcome);
            next_poll_ = Clock::now() + poll_interval;
        }
        if (Clock::now() >= last_tick_) return true;
        std::this_thread::sleep_until(std::min(last_tick_, next_poll_));
    }
    return false;
}

}  // namespace formic::scenario
