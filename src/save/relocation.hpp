#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/world/simulation.hpp"
#include "save/matching.hpp"
#include "save/saved_group.hpp"

namespace formic::runtime {

/// Takes the handles and the times of a saved group to the world that it is loaded into.
class Relocation {
public:
    /// `outsiders` is in step with the group's. Make it before the group's agents come to life.
    Relocation(const Simulation& simulation, const SavedGroup& group, std::span<const Agent> outsiders);

    void add_member(Agent before, Agent now) { members_[before] = now; }
    [[nodiscard]] bool is_member(Agent before) const { return members_.contains(before); }

    /// One that is neither a member nor a living outsider becomes a handle that no agent will ever have.
    [[nodiscard]] Agent agent(Agent before) const;
    /// It changes only agents and moments.
    [[nodiscard]] Value value(const Value& before) const;
    void move_payload(const SavedEventType& event_type, Word* payload) const;
    /// For a time that has stood still since `stopped`. It may come to lie before the world began, by a
    /// century at most.
    [[nodiscard]] Flicks time(Flicks before, Flicks stopped) const;

    /// For agents that have been read as they were saved: their variables, clocks and claims.
    void move_agents(AgentTable& table, std::span<const Agent> agents, Matching& matching) const;

private:
    /// Whether it is a moment that this world is too young for.
    [[nodiscard]] bool is_too_early(const Value& before) const;
    // These two give whether any moment was too early.
    [[nodiscard]] bool move_collection(Collection collection) const;
    [[nodiscard]] bool move_variable(const AgentTable& table, std::uint32_t variable,
                                     std::uint32_t row) const;
    void move_clocks(AgentTable& table, std::uint32_t row) const;

    const TickContext& context_;
    Flicks saved_at_;
    std::unordered_map<Agent, Agent> members_;
    std::unordered_map<Agent, Agent> outsiders_;
    std::vector<std::uint32_t>
        populations_;  ///< For each earlier one, where its dead are to seem to be from.
};

}  // namespace formic::runtime
