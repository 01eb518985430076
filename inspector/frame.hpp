// A world's populations at one tick. Taking a frame is quick, and writing it out needs no world.
#pragma once

#include <optional>
#include <span>

#include <nlohmann/json.hpp>

#include "inspector/lens.hpp"

namespace formic::inspector {

struct FrameRequest {
    struct Box {
        Vec2 low;
        Vec2 high;
    };

    Agent agent;
    std::optional<Box> view;
    std::uint32_t most_dots = 4000;
    std::span<const Agent> always_drawn;
};

struct WorldFrame {
    struct Dot {
        Agent agent;
        StateIndex state;
        Vec2 position;
    };
    struct Population {
        const PageChart* chart = nullptr;
        std::size_t size = 0;
        std::vector<std::uint32_t> counts;
        std::vector<float> rates;
        Json params;
        std::uint32_t stride = 1;
        std::vector<Dot> dots;
    };

    static WorldFrame of(Lens& lens, const FrameRequest& request);
    [[nodiscard]] Json describe() &&;

    std::uint64_t tick = 0;
    double time = 0;
    std::vector<Population> populations;
    Json globals;
    Json agent;
};

/// On the ground, if it is a vec3. The origin if the behaviour has no position.
Vec2 position_of(const runtime::AgentTable& table, std::uint32_t row);
/// An `AgentDetail`, or null if the agent is not alive.
Json describe_agent(Lens& lens, Agent agent);

}  // namespace formic::inspector
