#include "property/comparison.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "property/reference/machine.hpp"
#include "property/reference/values.hpp"

namespace formic::property {
namespace {

std::string describe(const std::string& text) {
    return text;
}

std::string describe(std::uint64_t number) {
    return std::to_string(number);
}

std::string describe(const Value& value) {
    const auto words = std::span(value.bits()).first(words_in(value.type()));
    std::string text = fmt::format("{}({:#x})", name_of(value.type()), fmt::join(words, " "));
    for (std::size_t i = 0; holds_floats(value.type()) && i < words.size(); ++i) {
        text += fmt::format(" {}", reference::part(value, i));
    }
    return text;
}

std::string describe(const reference::Move& move) {
    return fmt::format("row {} from {} to {} at {}", move.agent.row, move.from, move.to, move.time);
}

template <class T>
std::string describe(const std::vector<T>& items) {
    std::string text;
    for (const T& item : items) text += "\n    " + describe(item);
    return text;
}

template <class T>
void require_same(const T& actual, const T& expected, std::string_view what) {
    if (actual == expected) return;
    throw Difference(
        fmt::format("{}\n  is: {}\n  should be: {}", what, describe(actual), describe(expected)));
}

void compare_agent(const Population& population, const reference::Individual& agent) {
    std::string leaves;
    for (const StateId state : population.active_states(agent.handle)) {
        leaves += (leaves.empty() ? "" : " ") + population.path(state);
    }
    require_same(leaves, reference::active_leaves(agent), "active states");

    const std::vector<model::Variable>& variables = agent.chart->model.variables;
    for (std::size_t i = 0; i < variables.size(); ++i) {
        if (variables[i].role == Role::Global) continue;
        const std::string& name = variables[i].name.value;
        require_same(*population.get(agent.handle, name), agent.values[i], name);
    }
}

std::vector<reference::Move> followed_moves(const Engine& engine, const reference::Universe& universe) {
    std::vector<reference::Move> moves;
    for (const TraceEntry& entry : engine.world.trace()) {
        if (universe.find(entry.agent) == nullptr) continue;
        const Population& population = *engine.populations[engine.populations[0]->alive(entry.agent) ? 0 : 1];
        moves.push_back({entry.agent, population.path(entry.from), population.path(entry.to), entry.time});
    }
    return moves;
}

bool same_entry(const TraceEntry& a, const TraceEntry& b) {
    return a.agent == b.agent && a.from == b.from && a.to == b.to && a.time == b.time && a.cause == b.cause;
}

}  // namespace

void compare(const Engine& engine, const reference::Universe& universe, std::span<const CallLog> logs) {
    require_same(Value(engine.world.time()), Value(to_seconds(universe.now)), "the time");
    for (std::size_t i = 0; i < universe.species.size(); ++i) {
        const reference::Species& species = universe.species[i];
        for (const auto& [row, agent] : species.agents) {
            try {
                require_same(engine.logs[i].of_row(row), logs[i].of_row(row), "host calls");
                compare_agent(*engine.populations[i], agent);
            } catch (const Difference& difference) {
                throw Difference(fmt::format("{} in row {}, in {}: {}", species.chart.model.name.value, row,
                                             reference::active_leaves(agent), difference.what()));
            }
        }
        for (std::size_t row = 0; row < logs[i].rows(); ++row) {
            if (logs[i].of_row(row).empty()) continue;
            require_same(engine.logs[i].of_row(row), logs[i].of_row(row), "host calls of a despawned agent");
        }
    }
    if (engine.setup.tracing) require_same(followed_moves(engine, universe), universe.trace, "the trace");
}

void compare(const Engine& engine, const Engine& first) {
    require_same(engine.world.hash(), first.world.hash(), "the hash");
    require_same(engine.world.transitions(), first.world.transitions(), "the number of transitions");
    if (engine.logs != first.logs) throw Difference("the host calls differ from the first engine's");
    const auto trace = engine.world.trace();
    const auto expected = first.world.trace();
    if (engine.setup.tracing &&
        !std::equal(trace.begin(), trace.end(), expected.begin(), expected.end(), same_entry)) {
        throw Difference("the trace differs from the first engine's");
    }
}

std::size_t check_counts(const Population& population, const reference::Chart& chart, std::size_t rows) {
    std::size_t occupied_leaves = 0;
    std::vector<Agent> agents(rows);
    for (std::size_t row = 0; row < rows; ++row) agents[row] = population.agent_at(row);
    for (const reference::State& state : std::span(chart.states).subspan(1)) {
        const StateId id = *population.state(state.path);
        const auto inside = [&](Agent agent) { return population.is_in(agent, id); };
        const auto count = static_cast<std::uint64_t>(std::count_if(agents.begin(), agents.end(), inside));
        require_same<std::uint64_t>(population.count_in(id), count, "count_in " + state.path);
        if (count > 0 && state.children.empty()) ++occupied_leaves;
    }
    return occupied_leaves;
}

}  // namespace formic::property
