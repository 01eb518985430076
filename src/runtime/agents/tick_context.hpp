// What code needs to know beyond the columns of its own agents.
#pragma once

#include <cstdint>
#include <vector>

#include <formic/column.hpp>

#include "base/collection.hpp"
#include "base/time.hpp"
#include "runtime/agents/handles.hpp"

namespace formic::runtime {

/// Where a world stands in time. Only the world writes it.
struct TickContext {
    Flicks now = 0;
    float dt = 0;  ///< What code reads now.
    /// Goes up whenever code is about to see other agents anew outside a tick.
    std::uint64_t epoch = 0;
    bool ticking = false;
    bool tracing = false;
    /// Blocks decide the order of host calls, and recordings of version 1 were made with large ones only.
    bool has_large_blocks_only = false;
    std::uint64_t ticks = 0;
    std::uint64_t seed = 0;
    std::vector<const detail::RosterView*> rosters;  ///< By population.
    /// Agents have died since the maps were last gone through, so whoever looks at one goes through
    /// `current`. It is never set while blocks run on several threads.
    bool has_fresh_deaths = false;

    [[nodiscard]] bool is_alive(Agent agent) const {
        return population_of(agent) < rosters.size() && rosters[population_of(agent)]->holds(agent);
    }
    /// Gives the list or map back, with no key that is a dead agent.
    [[nodiscard]] Collection current(Collection collection) const {
        if (has_fresh_deaths) forget_dead_keys(collection);
        return collection;
    }
    void forget_dead_keys(Collection collection) const {
        if (collection.shape().key != Type::Agent) return;
        for (std::uint32_t i = collection.size(); i-- > 0;) {
            if (!is_alive(collection.key(i).as<Agent>().value_or(Agent{}))) collection.remove_at(i);
        }
    }
};

/// A variable of another population, as code sees it.
struct RemoteColumn {
    const detail::RosterView* roster = nullptr;
    const void* live = nullptr;
    const void* published = nullptr;         ///< As it was when the tick began.
    const std::uint8_t* entering = nullptr;  ///< Outside a tick, the rows to read from `published`.
    Value initial;
};

/// One of `ProgramData::remotes` in a world.
struct RemoteColumns {
    std::vector<RemoteColumn> by_population;  ///< One that is not of the kind has no roster.
    Value initial;

    /// The whole column that has the agent's value, or null if it is dead or of another kind.
    [[nodiscard]] const void* column_of(Agent agent, bool ticking) const {
        if (population_of(agent) >= by_population.size()) return nullptr;
        const RemoteColumn& column = by_population[population_of(agent)];
        if (column.roster == nullptr || !column.roster->holds(agent)) return nullptr;
        return ticking || column.entering[agent.row] != 0 ? column.published : column.live;
    }
};

}  // namespace formic::runtime
