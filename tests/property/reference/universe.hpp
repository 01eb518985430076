// What the agents of the reference interpreter share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "property/reference/coverage.hpp"
#include "property/reference/effects.hpp"
#include "property/reference/individual.hpp"

namespace formic::reference {

struct Species {
    using Positions = std::vector<std::pair<Agent, Value>>;

    /// As the other agents see them, by row.
    [[nodiscard]] Positions positions() const;

    Chart chart;
    std::vector<Value> initial_values;  ///< For a new agent: the defaults, and the params as last set.
    Containers initial_containers;
    std::map<std::uint32_t, Individual> agents;  ///< Those that are followed, by row.
    std::vector<Agent> latest_handles;           ///< By row.
    std::vector<std::uint32_t> free_rows;
    Positions positions_at_tick;
};

// Generations are opaque to a game, but they seed the random streams, so these must be the runtime's.
inline constexpr std::uint32_t generations_of_a_population = 1U << 22U;
inline constexpr std::uint32_t generation_step = 2;

inline Agent first_handle(Place place) {
    return {place.second, static_cast<std::uint32_t>(place.first + 1) * generations_of_a_population + 1};
}

inline Place place_of(Agent agent) {
    return {agent.generation / generations_of_a_population - 1, agent.row};
}

/// Stands for the game. It gives a query's result, or the items if that is a list.
using Host = std::function<std::vector<Value>(const Individual& caller, const model::HostFunction&,
                                              std::span<const Value>)>;

using TaskHost = std::function<Answer(const Individual& caller, const TaskCall&)>;

struct Universe {
    [[nodiscard]] Individual* find(Agent handle);
    [[nodiscard]] std::size_t population_of(const std::string& behavior) const;
    /// The behaviour of a population, or a base.
    [[nodiscard]] const Chart& kind(const std::string& name) const;
    [[nodiscard]] const Chart* chart_of(const model::TypeName& type) const;
    /// These are null if the behaviour has none, or it is not known.
    [[nodiscard]] const Chart* members_chart(const Chart& chart) const;
    [[nodiscard]] const Chart* leader_chart(const Chart& chart) const;

    template <class What>
    void post(const Individual& agent, What what) {
        effects.push_back({place_of(agent.handle), std::move(what)});
    }
    /// Stops the agent. Only its first fault is reported.
    void fault(Individual& agent, std::optional<StateIndex> state, Sight reason);
    void raise(Individual& agent, Event event, StateIndex state);

    std::deque<Species> species;
    std::deque<Chart> bases;  ///< The kinds that have no population.
    std::map<std::string, Value> globals;
    std::map<std::string, Container> global_containers;
    std::map<std::uint32_t, std::string> symbols;
    Flicks now = 0;
    Flicks dt = 0;  ///< What the code that is running reads.
    bool ticking = false;
    std::uint64_t moves = 0;      ///< The transitions with a target so far.
    std::vector<Effect> effects;  ///< Since the last commit.
    std::vector<std::pair<std::shared_ptr<TaskRun>, Answer>>
        completions;  ///< By token, since the last tick began.
    Ledger ledger;
    Host host;
    TaskHost task_host;
    Coverage* coverage = nullptr;
};

}  // namespace formic::reference
