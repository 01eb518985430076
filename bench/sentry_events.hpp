// What the host sends to sentry_events.yaml.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "contender.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {

enum class Signal : std::uint8_t { Closer, Farther, Hurt, Timeout };
inline constexpr std::array<std::string_view, 4> signal_names{"closer", "farther", "hurt", "timeout"};

struct Delivery {
    std::uint32_t row;
    Signal signal;
};

/// The events of each tick, by row. It is made in advance, so that choosing them is not timed.
using Schedule = std::vector<std::vector<Delivery>>;

/// In each tick, one agent in 20 gets one of the events.
inline Schedule make_schedule(std::size_t agents) {
    Schedule schedule(sentry::ticks);
    std::uint32_t draws = 0;
    for (std::vector<Delivery>& tick : schedule) {
        for (std::uint32_t row = 0; row < agents; ++row) {
            const std::uint32_t h = sentry::hash(draws++);
            if (h % 20 == 0) tick.push_back({row, static_cast<Signal>(h / 20 % signal_names.size())});
        }
    }
    return schedule;
}

/// The schedule takes the place of the inputs, and must outlive the contender.
std::unique_ptr<Contender> make_event_switch(std::size_t agents, const Schedule& schedule);

}  // namespace formic::bench
