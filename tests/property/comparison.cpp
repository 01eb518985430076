#include "property/comparison.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "property/reference/machine.hpp"
#include "property/reference/values.hpp"
#include "runtime/world/internals.hpp"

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

std::string describe(Agent agent) {
    return fmt::format("{}/{:#x}", agent.row, agent.generation);
}

std::string describe(const reference::Move& move) {
    return fmt::format("{} from {} to {} at {}", describe(move.agent), move.from, move.to, move.time);
}

std::string describe(const reference::Emitted& emitted) {
    std::string text = describe(emitted.agent) + " " + emitted.event;
    for (const auto& [name, value] : emitted.fields) text += fmt::format(", {} = {}", name, describe(value));
    return text;
}

std::string describe(const reference::Logged& line) {
    return fmt::format("{} at {}: {}", describe(line.agent), line.time, line.text);
}

std::string describe(const reference::Dropped& message) {
    return fmt::format("{} from {} to {} at {}", message.event, describe(message.sender),
                       describe(message.agent), message.time);
}

std::string describe(const reference::Stopped& fault) {
    return fmt::format("{} in '{}'", describe(fault.agent), fault.state.value_or("any state"));
}

template <class T>
void require_same(const T& actual, const T& expected, std::string_view what) {
    if (actual == expected) return;
    throw Difference(
        fmt::format("{}\n  is: {}\n  should be: {}", what, describe(actual), describe(expected)));
}

// Shows the items around the first that differs.
template <class T>
void require_same(const std::vector<T>& actual, const std::vector<T>& expected, std::string_view what) {
    if (actual == expected) return;
    const auto same = static_cast<std::size_t>(
        std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first - actual.begin());
    const auto excerpt = [&](const std::vector<T>& items) {
        std::string text = fmt::format("{} items", items.size());
        for (std::size_t i = same - std::min<std::size_t>(same, 3); i < std::min(same + 4, items.size()); ++i)
            text += fmt::format("\n    {} {}", i == same ? '>' : ' ', describe(items[i]));
        return text;
    };
    throw Difference(fmt::format("{}\n  is: {}\n  should be: {}", what, excerpt(actual), excerpt(expected)));
}

AgentStatus status_of(const reference::Individual& agent) {
    if (agent.faulted) return AgentStatus::Faulted;
    if (agent.finished) return AgentStatus::Finished;
    return agent.paused ? AgentStatus::Paused : AgentStatus::Running;
}

void compare_items(const Items& actual, const reference::Container& expected, const std::string& name) {
    require_same(actual.keys, expected.keys, "the keys of " + name);
    require_same(actual.values, expected.items, "the items of " + name);
}

// A draw whose result is lost would otherwise show only ticks later, in other code.
void compare_draws(const Population& population, const reference::Individual& agent) {
    runtime::PopulationRunner& runner = runtime::Internals::runner_of(population);
    const std::optional<runtime::RandomVariables>& random = runner.program().random;
    if (!random) return;
    require_same<std::uint64_t>(runner.table().variables().get(random->counter, agent.handle.row).bits()[0],
                                agent.random.counter, "the number of random draws");
}

void compare_agent(const Population& population, const reference::Individual& agent) {
    compare_draws(population, agent);
    require_same(static_cast<std::uint64_t>(population.status(agent.handle)),
                 static_cast<std::uint64_t>(status_of(agent)), "the status");
    std::string leaves;
    for (const StateId state : population.active_states(agent.handle)) {
        leaves += (leaves.empty() ? "" : " ") + population.path(state);
    }
    require_same(leaves, reference::active_leaves(agent), "active states");

    const std::vector<model::Variable>& variables = agent.chart->model.variables;
    for (std::size_t i = 0; i < variables.size(); ++i) {
        if (variables[i].role == Role::Global) continue;
        const std::string& name = variables[i].name.value;
        if (is_collection(variables[i].type.type)) {
            compare_items(*population.get_items(agent.handle, name), agent.containers.at(i), name);
        } else {
            require_same(*population.get(agent.handle, name), agent.values[i], name);
        }
    }
    require_same(population.user_value(agent.handle), agent.user_value, "the user value");
}

std::vector<reference::Move> trace_of(World& world, const std::function<bool(Agent)>& follows) {
    std::vector<reference::Move> moves;
    for (const auto& [agent, from, to, time, cause] : world.trace()) {
        const Population& population = *world.find(agent);
        if (follows(agent) && !cause.starts_with("defer "))
            moves.push_back({agent, population.path(from), population.path(to), time});
    }
    return moves;
}

// All but the trace, which two engines can compare without the paths.
reference::Reports reports_of(World& world, const std::function<bool(Agent)>& follows) {
    reference::Reports reports;
    for (const auto& [agent, event, fields] : world.emitted()) {
        if (!follows(agent)) continue;
        reports.emitted.push_back({agent, std::string(event)});
        for (const auto& [name, value] : fields) reports.emitted.back().fields.emplace_back(name, value);
    }
    for (const auto& [agent, time, text] : world.logged()) {
        if (follows(agent)) reports.logged.push_back({agent, std::string(text), time});
    }
    for (const auto& [event, sender, receiver, time, reason] : world.dropped()) {
        if (follows(receiver)) reports.dropped.push_back({receiver, sender, std::string(event), time});
    }
    for (const auto& [agent, state, diagnostic] : world.faults()) {
        if (follows(agent)) reports.faults.push_back({agent, world.find(agent)->path(state)});
    }
    return reports;
}

void require_same(const reference::Reports& actual, const reference::Reports& expected, bool tracing) {
    require_same(actual.faults, expected.faults, "the faults");
    require_same(actual.emitted, expected.emitted, "the emitted events");
    require_same(actual.logged, expected.logged, "the log");
    if (tracing) require_same(actual.dropped, expected.dropped, "the dropped messages");
}

// Engines must agree on the order of dropped messages, but it is not specified.
reference::Reports with_drops_sorted(reference::Reports reports) {
    const auto key = [](const reference::Dropped& one) {
        return std::tie(one.agent.row, one.agent.generation, one.time, one.sender.row, one.sender.generation,
                        one.event);
    };
    std::sort(reports.dropped.begin(), reports.dropped.end(),
              [&](const auto& a, const auto& b) { return key(a) < key(b); });
    return reports;
}

bool same_entry(const TraceEntry& a, const TraceEntry& b) {
    return a.agent == b.agent && a.from == b.from && a.to == b.to && a.time == b.time && a.cause == b.cause;
}

}  // namespace

void compare(const Engine& engine, const reference::Universe& universe, std::span<const CallLog> logs) {
    require_same(Value(engine.world.time()), Value(to_seconds(universe.now)), "the time");
    require_same(Value(engine.world.now()), Value(moment_at(universe.now)), "the moment");
    for (const auto& [name, container] : universe.global_containers)
        compare_items(*engine.world.global_items(name), container, name);
    for (std::size_t i = 0; i < universe.species.size(); ++i) {
        const reference::Species& species = universe.species[i];
        for (const auto& [row, agent] : species.agents) {
            try {
                require_same(engine.logs[i].of_row(row), logs[i].of_row(row), "host calls");
                compare_agent(*engine.populations[i], agent);
                require_same(engine.world.leader(agent.handle), agent.leader, "the leader");
                require_same(engine.world.members(agent.handle), agent.members, "the members");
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
}

void compare(Engine& engine, const reference::Reports& expected, const std::function<bool(Agent)>& follows) {
    if (engine.setup.tracing) require_same(trace_of(engine.world, follows), expected.trace, "the trace");
    require_same(with_drops_sorted(reports_of(engine.world, follows)), with_drops_sorted(expected),
                 engine.setup.tracing);
}

void compare_totals(const Engine& engine, const reference::Universe& universe, std::uint64_t moves) {
    require_same(engine.world.transitions(), moves, "the number of transitions");
    for (std::size_t i = 0; i < universe.species.size(); ++i) {
        require_same<std::uint64_t>(engine.populations[i]->size(), universe.species[i].agents.size(),
                                    "the number of agents");
    }
}

void compare(Engine& engine, Engine& first) {
    require_same(engine.world.hash(), first.world.hash(), "the hash");
    require_same(engine.world.transitions(), first.world.transitions(), "the number of transitions");
    for (std::size_t i = 0; i < first.logs.size(); ++i) {
        for (std::size_t row = 0; row < first.logs[i].rows(); ++row)
            require_same(engine.logs[i].of_row(row), first.logs[i].of_row(row), "host calls");
    }
    const auto all = [](Agent) { return true; };
    require_same(reports_of(engine.world, all), reports_of(first.world, all), engine.setup.tracing);
    const auto trace = engine.world.trace();
    const auto expected = first.world.trace();
    if (engine.setup.tracing &&
        !std::equal(trace.begin(), trace.end(), expected.begin(), expected.end(), same_entry)) {
        throw Difference("the trace differs from the first engine's");
    }
}

void check_tasks_are_closed(Engine& engine) {
    for_each_task_log(engine.logs, [](const TaskLog& log) {
        if (log.stray_calls() > 0) throw Difference("a task was called after its end or its halt");
        if (log.open_runs() > 0) throw Difference("a task got neither an end nor a halt");
    });
}

void check_configuration(const Population& population, Agent agent, const reference::Chart& chart) {
    std::vector<bool> inside{true};
    for (const reference::State& state : std::span(chart.states).subspan(1))
        inside.push_back(state.written->restores == model::History::None &&
                         population.is_in(agent, *population.state(state.path)));
    const auto is_active = [&](reference::StateIndex index) -> bool { return inside[index]; };
    std::vector<std::string> leaves;
    for (reference::StateIndex index = 0; index < chart.states.size(); ++index) {
        const reference::State& state = chart.states[index];
        if (state.written->restores != model::History::None) continue;
        const auto active = static_cast<std::size_t>(std::ranges::count_if(state.children, is_active));
        const std::size_t all = is_active(index) ? state.children.size() : 0;
        const bool legal = state.tree                ? active <= all
                           : state.written->parallel ? active == all
                                                     : active == std::min<std::size_t>(all, 1);
        if (!legal)
            throw Difference(
                fmt::format("{} is in {} children of '{}'", describe(agent), active, state.path));
        if (index != reference::root && is_active(index) && active == 0) leaves.push_back(state.path);
    }
    std::vector<std::string> listed;
    for (const StateId state : population.active_states(agent)) listed.push_back(population.path(state));
    require_same(listed, leaves, "the active states of " + describe(agent));
}

std::size_t check_counts(const Population& population, const reference::Chart& chart, std::size_t rows) {
    std::size_t occupied_leaves = 0;
    std::vector<Agent> agents(rows);
    for (std::size_t row = 0; row < rows; ++row) agents[row] = population.agent_at(row);
    for (const reference::State& state : std::span(chart.states).subspan(1)) {
        if (state.written->restores != model::History::None) continue;
        const StateId id = *population.state(state.path);
        const auto inside = [&](Agent agent) { return population.is_in(agent, id); };
        const auto count = static_cast<std::uint64_t>(std::count_if(agents.begin(), agents.end(), inside));
        require_same<std::uint64_t>(population.count_in(id), count, "count_in " + state.path);
        if (count > 0 && state.children.empty()) ++occupied_leaves;
    }
    return occupied_leaves;
}

}  // namespace formic::property
