// All that the reference interpreter remembers, as plain data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/time.hpp"
#include "property/reference/chart.hpp"

namespace formic::reference {

struct Individual {
    Agent handle;
    const Chart* chart = nullptr;
    std::vector<Value> values;  ///< In the order of the chart's variables. The slots of globals are unused.
    std::vector<Value> published;  ///< `values` as the other agents see them.
    std::set<std::size_t> overridden_params;
    std::set<StateIndex> configuration;  ///< The active states. Empty until the agent has started.
    std::map<StateIndex, Flicks> entered_at;
    std::map<const Transition*, Flicks> deadlines;  ///< Of the timers that are running.
    RandomStream random{};
};

struct Species {
    Chart chart;
    std::vector<Value> initial_values;  ///< For a new agent: the defaults, and the params as last set.
    std::map<std::uint32_t, Individual> agents;  ///< By row.
};

struct Move {
    Agent agent;
    std::string from;
    std::string to;
    double time = 0;
    friend bool operator==(const Move&, const Move&) = default;
};

/// How often the things happened that a run must show if it is to prove anything.
struct Coverage {
    std::size_t conditions_true = 0;
    std::size_t conditions_false = 0;
    std::size_t moves = 0;
    std::size_t timers_fired = 0;
    std::size_t host_calls = 0;
    std::size_t reads_of_the_living = 0;
    std::size_t reads_of_the_absent = 0;
};

/// Stands for the game. What it returns from an action is ignored.
using Host =
    std::function<Value(const Individual& caller, const model::HostFunction&, std::span<const Value>)>;

struct Universe {
    [[nodiscard]] const Individual* find(Agent handle) const {
        for (const Species& kind : species) {
            const auto found = kind.agents.find(handle.row);
            if (found != kind.agents.end() && found->second.handle == handle) return &found->second;
        }
        return nullptr;
    }

    [[nodiscard]] const Chart* chart_of(const model::TypeName& type) const {
        for (const Species& kind : species) {
            if (type.behavior && kind.chart.model.name.value == type.behavior->value) return &kind.chart;
        }
        return nullptr;
    }

    std::deque<Species> species;
    std::map<std::string, Value> globals;
    Flicks now = 0;
    Flicks dt = 0;
    std::vector<Move> trace;
    Host host;
    Coverage* coverage = nullptr;
};

}  // namespace formic::reference
