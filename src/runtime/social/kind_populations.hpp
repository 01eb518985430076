#pragma once

#include <cstdint>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/social/spatial_index.hpp"

namespace formic::runtime {

/// Rows of one block that sense. Their positions and radii are in step with them.
struct Askers {
    Rows rows;
    std::uint32_t population;
    std::uint32_t first_row;
    const std::uint32_t* generations;  ///< The block's column.
    std::array<const float*, 3> from;
    const float* radii;

    /// Up to `most` of them.
    [[nodiscard]] Askers part(std::size_t first, std::size_t most) const {
        Askers some = *this;
        some.rows = rows.subspan(first, std::min(most, rows.size() - first));
        for (const float*& axis : some.from) axis += axis != nullptr ? first : 0;
        some.radii += first;
        return some;
    }
};

/// The populations of a world whose agents are of one kind. It gives agents by population, then row.
class KindPopulations {
public:
    struct Member {
        const AgentTable* table;
        SpatialIndex* index;

        /// As `SpatialIndex::list`.
        std::size_t list_near(const Askers& askers, std::uint32_t enough, Sightings& to) const;
    };

    /// Each population comes once, after those with lower numbers. `index` is null if the kind is not sensed.
    void add(const AgentTable& table, SpatialIndex* index);
    [[nodiscard]] std::span<const Member> members() const { return members_; }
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
    // These two put their answers in the askers' rows of columns.
    void nearest(const Askers& askers, Word* rows, Word* generations) const;
    void count_near(const Askers& askers, Word* counts) const;
    /// The most that one asker can be near.
    [[nodiscard]] std::size_t most_near() const;
    /// For one asker. `scratch` has room for that many sightings. Gives the end of the list.
    Agent* list_near(const Askers& asker, Sightings scratch, Agent* to) const;

private:
    std::vector<Member> members_;
    std::vector<const detail::RosterView*> rosters_;  ///< By population. Null for the others.
};

}  // namespace formic::runtime
