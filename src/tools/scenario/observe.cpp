#include "tools/scenario/observe.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <fmt/format.h>

#include <formic/reflection.hpp>

#include "tools/scenario/numbers.hpp"
#include "tools/scenario/observe_items.hpp"

namespace formic::scenario {
namespace {

using Failure = std::optional<std::string>;

std::vector<std::string> active_paths(const Population& population, Agent agent) {
    std::vector<std::string> paths;
    for (const StateId state : population.active_states(agent)) paths.push_back(population.path(state));
    std::erase(paths, "");
    return paths;
}

Census census_of(std::string name, const Population& population, std::span<const Agent> agents) {
    std::map<std::uint32_t, std::size_t> counts;
    for (const Agent agent : agents) {
        for (const StateId state : population.active_states(agent)) ++counts[state.id];
    }
    Census census{std::move(name), agents.size()};
    for (const auto& [id, count] : counts) {
        if (std::string path = population.path({id}); !path.empty())
            census.states.push_back({std::move(path), count});
    }
    if (census.states.size() < 2) return census;
    // After a reload, ids are no longer in written order.
    const Program& program = population.program();
    std::map<std::string, std::uint32_t> places;
    for (std::uint32_t state = 0; state < program.reflection().states.size(); ++state)
        places[program.state_path(state)] = state;
    std::ranges::sort(census.states, [&](const StateCount& a, const StateCount& b) {
        return places[a.path] < places[b.path];
    });
    return census;
}

Numbers sum(Stage& stage, std::span<const Agent> agents, std::string_view name) {
    double total = 0;
    bool is_float = false;
    for (const Agent agent : agents) {
        const Value value = *stage.population_of(agent).get(agent, name);
        total += part_of(value, 0);
        is_float = value.type() == Type::Float;
    }
    // A sum of floats has no more digits than they have, unless it is a count.
    return is_float && std::trunc(total) != total ? parts_of(total) : Numbers{total};
}

bool has_own_variable(const Population& population, std::string_view name, Type type) {
    return std::ranges::any_of(population.program().reflection().variables,
                               [&](const ReflectedVariable& variable) {
                                   return variable.kind != ReflectedVariable::Kind::Global &&
                                          variable.name == name && variable.type.base == type;
                               });
}

// After a refused reload, or an edit under `--watch`, a step can meet another version than it was read for.
Failure missing_subject(Stage& stage, const Expectation& expectation) {
    const std::string& subject = expectation.subject.value;
    using enum Expectation::Kind;
    if (expectation.kind == In || expectation.kind == NotIn || expectation.kind == CountIn) {
        for (const Population* population : stage.populations(expectation.who)) {
            if (const auto state = population->state(subject); !state)
                return state.error().diagnostics().front().text;
        }
    }
    if (!expectation.type) return std::nullopt;
    const Type type = *expectation.type;
    if (expectation.kind == Global) {
        const auto value = stage.world().global(subject);
        if (is_collection(type) || (value && value->type() == type)) return std::nullopt;
    } else if (std::ranges::all_of(stage.populations(expectation.who), [&](const Population* population) {
                   return has_own_variable(*population, subject, type);
               })) {
        return std::nullopt;
    }
    return fmt::format("the version that is running has no {} '{}'", formic::name_of(type), subject);
}

class Checker {
public:
    Checker(Stage& stage, const Expectation& expectation)
        : stage_(stage),
          expectation_(expectation),
          who_(expectation.who),
          subject_(expectation.subject.value),
          wanted_(expectation.wanted) {}

    Failure global() {
        if (expectation_.items) return check_items(stage_, expectation_, *expectation_.items, {});
        const Value value = *stage_.world().global(subject_);
        if (stage_.satisfies(value, wanted_)) return std::nullopt;
        return mismatch(subject_, stage_.show(value));
    }

    Failure variable() {
        const std::optional<WantedItems>& items = expectation_.items;
        if (!items) return values([&](Agent agent) { return *population(agent).get(agent, subject_); });
        const auto failure = [&, &wanted = *items](Agent agent) {
            return check_items(stage_, expectation_, wanted, agent);
        };
        return every(
            stage_.living(who_), [&](Agent agent) { return !failure(agent); },
            [&](Agent agent) { return failure(agent).value_or(""); });
    }

    Failure leader() {
        return values([&](Agent agent) { return Value(stage_.world().leader(agent)); });
    }

    Failure slot() {
        std::map<Agent, int> slots;  // A squad is gone through once, for all its members.
        return values([&](Agent agent) {
            const Agent leader = stage_.world().leader(agent);
            if (leader == Agent{}) return Value(-1);
            if (slots.contains(agent)) return Value(slots[agent]);
            for (int slot = 0; const Agent member : stage_.world().members(leader)) {
                if (member != Agent{}) slots[member] = slot;
                ++slot;
            }
            return Value(slots[agent]);
        });
    }

    Failure called(const StandIns::Tally& tally, bool has_arguments) {
        Failure failure = count(
            fmt::format("{}calls of '{}' by {}", has_arguments ? "such " : "", subject_, who_.name.value),
            tally.calls);
        if (!failure || tally.other_arguments.empty()) return failure;
        std::vector<std::string> values;
        for (const Value& value : tally.other_arguments) values.push_back(to_text(stage_.show(value)));
        return fmt::format("{}; another was {}({})", *failure, subject_, fmt::join(values, ", "));
    }

    Failure halted(const StandIns::Tally& tally) {
        return count(fmt::format("halts of '{}' for {}", subject_, who_.name.value), tally.halts);
    }

    Failure in(bool wanted) {
        return every(
            stage_.living(who_), [&](Agent agent) { return is_in_subject(agent) == wanted; },
            [&](Agent agent) {
                return fmt::format("expected {} {}to be in {}, but it is in {}", stage_.name_of(agent),
                                   wanted ? "" : "not ", subject_,
                                   fmt::join(active_paths(population(agent), agent), " and "));
            });
    }

    Failure alive() {
        return every(
            stage_.agents(who_),
            [&](Agent agent) { return stage_.satisfies(population(agent).alive(agent), wanted_); },
            [&](Agent agent) {
                return mismatch(stage_.name_of(agent) + ".alive", population(agent).alive(agent));
            });
    }

    Failure status() {
        const auto found = [&](Agent agent) { return name_of(population(agent).status(agent)); };
        const bool of_the_dead = who_.member || subject_ == name_of(AgentStatus::Dead);
        return every(
            of_the_dead ? stage_.agents(who_) : stage_.living(who_),
            [&](Agent agent) { return found(agent) == subject_; },
            [&](Agent agent) {
                return fmt::format("expected {} to be {}, but it is {}", stage_.name_of(agent), subject_,
                                   found(agent));
            });
    }

    Failure fault(const Chronicle& chronicle) {
        return every(
            stage_.living(who_),
            [&](Agent agent) {
                const std::string* message = chronicle.fault_of(agent);
                return message != nullptr && message->find(subject_) != std::string::npos;
            },
            [&](Agent agent) {
                const std::string* message = chronicle.fault_of(agent);
                return fmt::format("expected {} to have a fault with '{}', but it has {}",
                                   stage_.name_of(agent), subject_,
                                   message != nullptr ? "this one: " + *message : "none");
            });
    }

    Failure emitted(std::size_t found, bool has_data) {
        return count(fmt::format("{}'{}' events from {}", has_data ? "such " : "", subject_, who_.name.value),
                     found);
    }

    Failure count_alive() { return count("living " + who_.name.value, stage_.living(who_).size()); }

    Failure count_in() {
        const std::vector<Agent> agents = stage_.agents(who_);
        const auto is_in = [&](Agent agent) { return is_in_subject(agent); };
        return count(who_.name.value + " in " + subject_, std::ranges::count_if(agents, is_in));
    }

    Failure total() {
        return number(fmt::format("the sum of {}.{}", who_.name.value, subject_),
                      sum(stage_, stage_.living(who_), subject_));
    }

private:
    const Population& population(Agent agent) { return stage_.population_of(agent); }

    bool is_in_subject(Agent agent) {
        const Population& own = population(agent);
        const auto [state, is_new] = states_.try_emplace(&own);
        if (is_new) state->second = *own.state(subject_);
        return own.is_in(agent, state->second);
    }

    std::string mismatch(const std::string& what, const Shown& found) {
        return fmt::format("expected {} to be {}, but it is {}", what, describe(stage_, wanted_),
                           to_text(found));
    }

    Failure number(const std::string& what, const Numbers& found) {
        if (contains(std::get<PartLimits>(wanted_), found)) return std::nullopt;
        return mismatch(what, found);
    }

    Failure count(const std::string& what, std::size_t found) {
        return number("the number of " + what, {static_cast<double>(found)});
    }

    Failure values(const std::function<Value(Agent)>& value) {
        return every(
            stage_.living(who_), [&](Agent agent) { return stage_.satisfies(value(agent), wanted_); },
            [&](Agent agent) {
                return mismatch(stage_.name_of(agent) + "." + subject_, stage_.show(value(agent)));
            });
    }

    // With nobody to look at, the expectation fails: it would prove nothing.
    template <class Holds, class Explain>
    Failure every(std::span<const Agent> agents, Holds holds, Explain explain) {
        if (agents.empty()) {
            return who_.member ? fmt::format("{} has been despawned", who_.name.value)
                               : fmt::format("no member of {} is alive", who_.name.value);
        }
        const auto first = std::ranges::find_if_not(agents, holds);
        if (first == agents.end()) return std::nullopt;
        if (who_.member) return explain(*first);
        const auto failing = std::count_if(first, agents.end(), std::not_fn(holds));
        return fmt::format("{} (failed for {} of {})", explain(*first), failing, agents.size());
    }

    Stage& stage_;
    const Expectation& expectation_;
    const AgentRef& who_;
    const std::string& subject_;
    const Wanted& wanted_;
    std::map<const Population*, StateId> states_;  // The subject, in each.
};

}  // namespace

AgentReport report_agent(World& world, const Namebook& names, Agent agent, std::string name, Detail detail) {
    const Population& population = *world.find(agent);
    AgentReport report{std::move(name), world.ticks(), population.status(agent)};
    if (!population.alive(agent)) return report;
    report.states = active_paths(population, agent);
    for (const ReflectedVariable& variable : population.program().reflection().variables) {
        if (variable.kind == ReflectedVariable::Kind::Global) continue;
        if (variable.kind != ReflectedVariable::Kind::Var && detail != Detail::AllVariables) continue;
        const Type type = variable.type.base;
        report.vars.push_back({std::string(variable.name),
                               is_collection(type)
                                   ? names.show(world, *population.get_items(agent, variable.name), type)
                                   : names.show(world, *population.get(agent, variable.name))});
    }
    return report;
}

std::vector<GroupReport> report_groups(Stage& stage, const AgentRef& who) {
    const std::vector<Population*> populations = stage.populations(who);
    std::vector<GroupReport> reports;
    for (const Population* population : populations) {
        const bool is_one = populations.size() == 1;
        const std::vector<Agent> agents = is_one ? stage.living(who) : living_agents(*population);
        const std::string name(is_one ? std::string_view(who.name.value) : population->program().name());
        GroupReport report{census_of(name, *population, agents), stage.world().ticks()};
        for (const ReflectedVariable& variable : population->program().reflection().variables) {
            if (variable.kind != ReflectedVariable::Kind::Var || !can_sum(variable.type.base)) continue;
            report.totals.push_back({std::string(variable.name), sum(stage, agents, variable.name)});
        }
        reports.push_back(std::move(report));
    }
    return reports;
}

Census take_census(const Population& population) {
    return census_of(std::string(population.program().name()), population, living_agents(population));
}

std::optional<std::string> check(Stage& stage, const Chronicle& chronicle, const Expectation& expectation) {
    if (Failure missing = missing_subject(stage, expectation)) return missing;
    Checker checker(stage, expectation);
    switch (expectation.kind) {
    case Expectation::Kind::Global: return checker.global();
    case Expectation::Kind::Variable: return checker.variable();
    case Expectation::Kind::In: return checker.in(true);
    case Expectation::Kind::NotIn: return checker.in(false);
    case Expectation::Kind::Alive: return checker.alive();
    case Expectation::Kind::CountAlive: return checker.count_alive();
    case Expectation::Kind::CountIn: return checker.count_in();
    case Expectation::Kind::Status: return checker.status();
    case Expectation::Kind::Fault: return checker.fault(chronicle);
    case Expectation::Kind::Emitted:
        return checker.emitted(chronicle.emissions(expectation), !expectation.data.empty());
    case Expectation::Kind::Leader: return checker.leader();
    case Expectation::Kind::Slot: return checker.slot();
    case Expectation::Kind::Called:
        return checker.called(stage.tally(expectation), !expectation.arguments.empty());
    case Expectation::Kind::Halted: return checker.halted(stage.tally(expectation));
    case Expectation::Kind::Sum: break;
    }
    return checker.total();
}

}  // namespace formic::scenario
