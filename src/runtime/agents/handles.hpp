// What the numbers in an agent's handle mean.
#pragma once

#include <cstdint>

#include <formic/value.hpp>

namespace formic::runtime {

/// An agent's generation starts with the number of its population, counted from 1.
inline constexpr std::uint32_t population_shift = 22;

inline constexpr std::uint32_t no_population = ~0U;

constexpr std::uint32_t population_of(Agent agent) {
    return (agent.generation >> population_shift) - 1;
}

/// A row's generation goes up when it is claimed and when it is released, so it is odd while an agent lives.
constexpr bool is_living(std::uint32_t generation) {
    return generation % 2 == 1;
}

/// Orders agents by population, then row.
constexpr std::uint64_t rank_of(Agent agent) {
    return std::uint64_t{agent.generation >> population_shift} << 32U | agent.row;
}

}  // namespace formic::runtime
