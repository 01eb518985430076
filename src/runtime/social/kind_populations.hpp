#pragma once

#include <cstdint>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/social/spatial_index.hpp"

namespace formic::runtime {

/// The populations of a world whose agents are of one kind. It gives agents by population, then row.
class KindPopulations {
public:
    /// Each population comes once, after those with lower numbers. `index` is null if the kind is not sensed.
    void add(const AgentTable& table, SpatialIndex* index);
    /// Whether the agent is alive, and one of them.
    [[nodiscard]] bool has(Agent agent) const {
        const std::uint32_t population = population_of(agent);
        return population < rosters_.size() && rosters_[population] != nullptr &&
               rosters_[population]->holds(agent);
    }
    [[nodiscard]] std::uint32_t living() const;
    /// Gives the end of the list.
    Agent* list(Agent* to) const;

    /// Outside a tick, call it ahead of so many of the questions below.
    void catch_up(std::uint64_t epoch, std::size_t questions) const;
    [[nodiscard]] Agent nearest(const SpatialIndex::Position& from, float radius, Agent but) const;
    [[nodiscard]] std::uint32_t count_near(const SpatialIndex::Position& from, float radius, Agent but) const;
    /// The most that `list_near` can give.
    [[nodiscard]] std::size_t most_near() const;
    /// Gives the end of the list.
    Agent* list_near(const SpatialIndex::Position& from, float radius, Agent but, Agent* to) const;

private:
    struct Member {
        const AgentTable* table;
        SpatialIndex* index;
    };

    std::vector<Member> members_;
    std::vector<const detail::RosterView*> rosters_;  ///< By population. Null for the others.
};

}  // namespace formic::runtime
