// Counter-based random numbers: a draw depends only on the seed, the agent and how many draws it has made.
#pragma once

#include <cstdint>

#include <formic/value.hpp>

namespace formic {

struct RandomStream {
    std::uint32_t key;
    std::uint32_t counter;  ///< Goes up by one after each draw.
};

constexpr RandomStream random_stream(std::uint64_t seed, Agent agent) {
    const auto mix = [](std::uint64_t x) {
        x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
        x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
        return x ^ (x >> 31U);
    };
    const std::uint64_t bits =
        mix(mix(seed + 0x9E3779B97F4A7C15U) ^ (std::uint64_t{agent.generation} << 32U | agent.row));
    return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
}

/// Uniform in [0, 1). It uses 32-bit operations only, so that a loop over it vectorises.
constexpr float random_draw(std::uint32_t key, std::uint32_t counter) {
    const auto mix = [](std::uint32_t x) {
        x = (x ^ (x >> 16U)) * 0x21F0AAADU;
        x = (x ^ (x >> 15U)) * 0x735A2D97U;
        return x ^ (x >> 15U);
    };
    return static_cast<float>(static_cast<std::int32_t>(mix(mix(counter) ^ key) >> 8U)) * 0x1p-24F;
}

}  // namespace formic
