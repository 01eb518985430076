// What the host feeds to sentry.yaml.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sentry_totals.hpp"

namespace formic::sentry {

constexpr std::uint32_t hash(std::uint32_t agent) {
    std::uint32_t h = (agent + 1) * 2654435761U;
    h = (h ^ (h >> 15U)) * 2246822519U;
    return h ^ (h >> 13U);
}

constexpr float triangle(std::uint32_t phase) {
    const auto p = static_cast<std::int32_t>(phase & 255U);
    return static_cast<float>(p < 128 ? p : 255 - p);
}

constexpr float dist_of(std::uint32_t agent, std::uint32_t tick) {
    const std::uint32_t h = hash(agent);
    return triangle(h + tick * (1 + ((h >> 8U) & 3U))) / 2;
}

constexpr float hp_of(std::uint32_t agent, std::uint32_t tick) {
    return triangle((hash(agent) >> 16U) + tick);
}

/// The inputs of agents 0, 1, ... before a tick. Neighbours get unrelated values, as in a real crowd.
inline void write_inputs(std::uint32_t tick, std::span<float> dist, std::span<float> hp) {
    const auto agents = static_cast<std::uint32_t>(dist.size());
    for (std::uint32_t agent = 0; agent < agents; ++agent) {
        dist[agent] = dist_of(agent, tick);
        hp[agent] = hp_of(agent, tick);
    }
}

}  // namespace formic::sentry
