// Some agents of a world, as `World::save_group` stores them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/result.hpp>

#include "save/saved_world.hpp"

namespace formic::runtime {

/// The version of saves whose `SavedWorld` a group of version 1 has.
inline constexpr std::uint32_t save_version_in_groups = 2;

/// Its handles and times are all as they were in the world. Its rows count only the group's agents.
struct SavedGroup {
    /// An agent of the group whose leader is not.
    struct Follower {
        Agent member;
        Agent leader;
        void fields(auto& io) { io(member, leader); }
    };

    std::vector<Agent> agents;  ///< In the host's order, as are the outsiders.
    std::vector<Agent> outsiders;
    std::vector<std::string> behaviors;  ///< Of all the world's populations.
    std::vector<Follower> followers;
    /// It has the populations that have any of the agents, and the messages to those in the order of sending.
    /// A broadcast is a message to each.
    SavedWorld world;
    void fields(auto& io) { io(agents, outsiders, behaviors, followers, world); }

    /// Whether one from a file holds together, as far as `SavedWorld::is_sound` can tell that of a world.
    [[nodiscard]] bool is_sound() const;
};

/// A list for each population that has any of the agents, in the order of populations and rows.
std::vector<std::vector<Agent>> by_population(std::span<const Agent> agents);

/// Fails unless the agents are alive, and each is there once.
Status check_group(const Simulation& simulation, std::span<const Agent> agents);

/// It calls the `save` of their tasks. They must have passed `check_group`.
Result<SavedGroup> capture_group(Simulation& simulation, std::span<const Agent> agents,
                                 std::span<const Agent> outsiders);

}  // namespace formic::runtime
