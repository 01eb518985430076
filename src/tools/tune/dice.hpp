#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "base/random.hpp"
#include "base/transcendental.hpp"

namespace formic::tuning {

/// The random numbers of one candidate. They depend on nothing earlier, so a checkpoint need not keep them.
class Dice {
public:
    Dice(std::uint64_t seed, std::uint32_t generation, std::size_t candidate)
        : stream_(
              random_stream(seed ^ apart_from_agents, {static_cast<std::uint32_t>(candidate), generation})) {}

    /// In [0, 1).
    double uniform() { return random_draw(stream_.key, stream_.counter++); }
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(uniform() * static_cast<double>(count));
    }
    /// By the Box-Muller transform.
    double normal() {
        const double radius = std::sqrt(-2 * maths::series::log(1 - uniform()));
        return radius * maths::series::sine_of_turns(uniform());
    }

private:
    static constexpr std::uint64_t apart_from_agents = 0x5555'5555'5555'5555;

    RandomStream stream_;
};

}  // namespace formic::tuning
