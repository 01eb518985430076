#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "battle.hpp"
#include "mixed/path_planner.hpp"

namespace formic::bench {

/// A battle between the behaviours of bench/mixed, with the game's side of trooper.yaml.
class MixedGame {
public:
    static constexpr std::size_t ticks_a_second = 30;
    static constexpr auto ticks = static_cast<std::size_t>(Battle::seconds * ticks_a_second);
    /// The behaviours of the red side and of the blue one.
    static constexpr std::array captains{"red_captain", "blue_captain"};
    static constexpr std::array soldiers{"red", "blue"};

    /// With several threads, the host functions are bound as thread-safe.
    MixedGame(std::size_t wanted_agents, VectorTarget target, std::uint32_t threads = 1);

    void tick();

    Battle battle;
    std::size_t agents = 0;  ///< At the start.

private:
    struct PlanPath;

    void serve(Population& troopers, Threading threading);

    PathPlanner<TaskToken> planner_;
    std::mutex planner_mutex_;
};

}  // namespace formic::bench
