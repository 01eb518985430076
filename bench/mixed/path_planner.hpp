#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "sentry_inputs.hpp"

namespace formic::bench {

/// Stands for a path planner on another thread: it answers a request after one to four ticks.
template <class Request>
class PathPlanner {
public:
    /// The delay goes by the row and the tick, so the order of the requests does not matter.
    void ask(std::uint32_t row, Request request) {
        const std::uint32_t delay = 1 + sentry::hash(row + sentry::hash(tick_)) % longest_delay;
        waiting_[(tick_ + delay) % longest_delay].push_back(std::move(request));
    }

    /// Call it before each tick.
    template <class Answer>
    void hand_out(const Answer& answer) {
        std::vector<Request>& ready = waiting_[++tick_ % longest_delay];
        for (const Request& request : ready) answer(request);
        ready.clear();
    }

private:
    static constexpr std::uint32_t longest_delay = 4;

    std::array<std::vector<Request>, longest_delay> waiting_;
    std::uint32_t tick_ = 0;
};

}  // namespace formic::bench
