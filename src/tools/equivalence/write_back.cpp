// Makes a behaviour of a minimal machine.
#include <algorithm>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "expr/parser.hpp"
#include "tools/equivalence/code.hpp"
#include "tools/equivalence/flat.hpp"

namespace formic::equivalence {
namespace {

using expr::Expression;

Expression combined(expr::Operator op, std::optional<Expression> first, Expression second) {
    if (!first) return second;
    return {.kind = Expression::Kind::Binary, .op = op, .operands = {std::move(*first), std::move(second)}};
}

Expression literal(const std::string& code, bool holds) {
    Diagnostics none;
    Expression condition = expr::parse_expression({code}, none).value_or(Expression());
    if (holds) return condition;
    if (condition.kind == Expression::Kind::Unary) return condition.operands[0];
    return {.kind = Expression::Kind::Unary, .op = expr::Operator::Not, .operands = {std::move(condition)}};
}

// Some of the conditions that tell `holds` from all of `unwanted`, and none that the others make needless.
std::vector<std::size_t> telling_conditions(const Alphabet& alphabet, const std::vector<bool>& holds,
                                            const std::vector<Index>& unwanted) {
    const auto tells = [&](std::size_t condition, Index other) {
        return alphabet.combinations[other].holds[condition] != holds[condition];
    };
    std::vector<std::size_t> told_by(alphabet.combinations.size());
    for (const Index other : unwanted) {
        for (std::size_t i = 0; i < holds.size(); ++i) told_by[other] += tells(i, other) ? 1 : 0;
    }
    std::vector<std::size_t> kept;
    for (const bool holding : {false, true}) {  // A condition that holds is the easier to read.
        for (std::size_t i = holds.size(); i-- > 0;) {
            if (holds[i] != holding) continue;
            const auto needs_it = [&](Index other) { return told_by[other] == 1 && tells(i, other); };
            if (std::ranges::any_of(unwanted, needs_it)) {
                kept.push_back(i);
                continue;
            }
            for (const Index other : unwanted) told_by[other] -= tells(i, other) ? 1 : 0;
        }
    }
    std::ranges::sort(kept);
    return kept;
}

/// A short condition that holds in the combinations `wanted`, and in none of `unwanted`. It is empty if
/// nothing is unwanted.
std::string formula_for(const Alphabet& alphabet, std::vector<Index> wanted,
                        const std::vector<Index>& unwanted) {
    if (unwanted.empty()) return {};
    std::optional<Expression> any;
    while (!wanted.empty()) {
        const std::vector<bool>& holds = alphabet.combinations[wanted[0]].holds;
        const std::vector<std::size_t> kept = telling_conditions(alphabet, holds, unwanted);
        std::optional<Expression> all;
        for (const std::size_t i : kept)
            all = combined(expr::Operator::And, std::move(all), literal(alphabet.conditions[i], holds[i]));
        if (all) any = combined(expr::Operator::Or, std::move(any), std::move(*all));
        std::erase_if(wanted, [&](Index other) {
            return std::ranges::all_of(
                kept, [&](std::size_t i) { return alphabet.combinations[other].holds[i] == holds[i]; });
        });
    }
    return any ? code_of(std::move(*any)) : "false";
}

// The one word of `temper: mood` has become a type and a default.
void spell_out_types(std::vector<model::Variable>& variables) {
    for (model::Variable& variable : variables) variable.short_form = false;
}

/// What a letter does in the new behaviour.
struct Reaction {
    Index to = 0;
    Actions actions;
    friend auto operator<=>(const Reaction&, const Reaction&) = default;
};

/// A step for each combination.
using Row = std::vector<Reaction>;

struct NewState {
    std::string name;
    std::vector<Row> rows;  ///< For each event, and then for the tick. None if it is final.
    Actions enter;
    Actions update;
};

class Composer {
public:
    explicit Composer(const Flat& flat) : flat_(flat), alphabet_(flat.alphabet), machine_(flat.machines[0]) {}

    model::Behavior compose(const std::vector<Index>& classes) && {
        merge_states(classes);
        find_hooks();
        model::Behavior behavior = machine_.source.declarations;
        behavior.stack_limit.reset();
        spell_out_types(behavior.variables);
        for (model::Event& event : behavior.events) spell_out_types(event.fields);
        std::vector<model::State>& children = behavior.root.children;
        if (machine_.start_varies()) {
            model::State& start = children.emplace_back(model::State{.name = {unique_name("start", names_)}});
            add_transitions({.immediate = true}, starts_, automata::none, start.transitions);
        } else {
            behavior.root.enter = statements(starts_[0].actions);
        }
        for (Index index = 0; index < states_.size(); ++index) children.push_back(state_for(index));
        return behavior;
    }

private:
    // States are numbered as they are reached, so the first is the initial one.
    void merge_states(const std::vector<Index>& classes) {
        std::map<Index, Index> numbers;
        std::vector<Index> examples;
        const auto step_for = [&](FlatMove move) {
            Actions actions = flat_.outputs[move.output];
            // A finished agent does as little as one that is merely stuck, but the host can tell them apart.
            const bool finishes = !actions.empty() && actions.back() == ActionTable::finish;
            if (finishes) actions.pop_back();
            const auto [known, is_new] =
                numbers.try_emplace(finishes ? automata::none : classes[move.to], states_.size());
            if (is_new) {
                states_.push_back({unique_name(machine_.names[move.to], names_)});
                examples.push_back(finishes ? automata::none : move.to);
            }
            return Reaction{known->second, std::move(actions)};
        };
        for (const FlatMove start : machine_.starts) starts_.push_back(step_for(start));
        for (std::size_t index = 0; index < states_.size(); ++index) {
            if (examples[index] == automata::none) continue;
            std::vector<Row> rows(alphabet_.events.size() + 1);
            for (std::size_t i = 0; i < alphabet_.size(); ++i) {
                rows[i / alphabet_.combinations.size()].push_back(
                    step_for(flat_.move(machine_, examples[index], alphabet_.at(i))));
            }
            states_[index].rows = std::move(rows);
        }
    }

    /// Where the action is, if it could just as well come last.
    [[nodiscard]] Actions::iterator find_last(Actions& actions, ActionId id) const {
        for (auto next = actions.end(); next != actions.begin();) {
            if (*--next == id) return next;
            if (!flat_.actions.commute(*next, id)) break;
        }
        return actions.end();
    }

    /// Takes away what all the lists end with, and gives it.
    [[nodiscard]] Actions take_common_ending(const std::vector<Actions*>& lists) const {
        Actions common;
        for (std::size_t i = lists.empty() ? 0 : lists[0]->size(); i-- > 0;) {
            const ActionId id = (*lists[0])[i];
            const auto ends_with_it = [&](Actions* list) { return find_last(*list, id) != list->end(); };
            if (flat_.actions[id].event != Action::Event::Unread || !std::ranges::all_of(lists, ends_with_it))
                continue;
            for (Actions* list : lists) list->erase(find_last(*list, id));
            common.insert(common.begin(), id);
        }
        return common;
    }

    void find_hooks() {
        std::vector<std::vector<Actions*>> ticks_into(states_.size());
        std::vector<std::vector<Actions*>> entries(states_.size());
        std::vector<bool> can_stay(states_.size());
        for (Reaction& start : starts_) entries[start.to].push_back(&start.actions);
        for (Index from = 0; from < states_.size(); ++from) {
            for (Row& row : states_[from].rows) {
                const bool is_tick = &row == &states_[from].rows.back();
                for (Reaction& step : row) {
                    if (is_tick) ticks_into[step.to].push_back(&step.actions);
                    if (step.to != from) entries[step.to].push_back(&step.actions);
                    if (is_tick && step.to == from) can_stay[from] = true;
                }
            }
        }
        for (Index index = 0; index < states_.size(); ++index) {
            if (can_stay[index]) states_[index].update = take_common_ending(ticks_into[index]);
            states_[index].enter = take_common_ending(entries[index]);
        }
    }

    [[nodiscard]] model::Statements statements(const Actions& actions) const {
        model::Statements code;
        for (const ActionId id : actions) code.push_back(flat_.actions[id].code);
        return code;
    }

    // The first transition that holds is the only one to fire, except for a `when` without a target. So those
    // come last, and exclude each other.
    void add_transitions(const model::Transition& trigger, const Row& row, Index from,
                         std::vector<model::Transition>& transitions) const {
        const Reaction idle{from, {}};
        std::map<Reaction, std::vector<Index>> groups;
        for (Index combination = 0; combination < row.size(); ++combination) {
            if (row[combination] != idle) groups[row[combination]].push_back(combination);
        }
        std::vector<std::pair<Reaction, std::vector<Index>>> ordered(groups.begin(), groups.end());
        std::stable_partition(ordered.begin(), ordered.end(),
                              [&](const auto& group) { return group.first.to != from; });
        const bool is_tick = trigger.on.empty() && !trigger.immediate;
        std::vector<bool> taken(row.size());
        for (const auto& [step, wanted] : ordered) {
            std::vector<Index> unwanted;
            for (Index combination = 0; combination < row.size(); ++combination) {
                if (!taken[combination] && row[combination] != step) unwanted.push_back(combination);
            }
            model::Transition& transition = transitions.emplace_back(trigger);
            const std::string formula = formula_for(alphabet_, wanted, unwanted);
            if (!formula.empty() || is_tick) transition.when = Text{formula.empty() ? "true" : formula};
            transition.actions = statements(step.actions);
            if (step.to != from) transition.to = {{states_[step.to].name}};
            for (const Index combination : wanted) taken[combination] = !is_tick || step.to != from;
        }
    }

    // `on: hit` also takes `hit.fire`, so that comes first and lets nothing through.
    void add_event_transitions(Index from, std::vector<model::Transition>& transitions) const {
        const runtime::ProgramData& program = machine_.source.catalogue;
        std::vector<std::pair<std::string, const Row*>> patterns;
        for (std::size_t event = 0; event < alphabet_.events.size(); ++event) {
            patterns.emplace_back(
                program.events[program.match_event(alphabet_.events[event]).value_or(0)].name,
                &states_[from].rows[event]);
        }
        const auto depth = [](const std::string& name) {
            return name == "*" ? -1 : std::ranges::count(name, '.');
        };
        std::ranges::stable_sort(
            patterns, [&](const auto& a, const auto& b) { return depth(a.first) > depth(b.first); });
        const Row idle(alphabet_.combinations.size(), {from, {}});
        for (auto next = patterns.begin(); next != patterns.end();) {
            const std::string& name = next->first;
            const Row& row = *next->second;
            const auto wider = std::find_if(++next, patterns.end(), [&](const auto& other) {
                return other.first == "*" || name.starts_with(other.first + ".");
            });
            const Row& otherwise = wider != patterns.end() ? *wider->second : idle;
            if (row == otherwise) continue;
            const model::Transition trigger{.on = {{name}}};
            add_transitions(trigger, row, from, transitions);
            if (wider != patterns.end() && std::ranges::find(row, idle[0]) != row.end())
                transitions.push_back(trigger);
        }
    }

    [[nodiscard]] model::State state_for(Index index) const {
        const NewState& source = states_[index];
        model::State state{
            .name = {source.name}, .enter = statements(source.enter), .update = statements(source.update)};
        if (source.rows.empty()) {
            state.ending = Ending::Success;
        } else {
            add_event_transitions(index, state.transitions);
            add_transitions({}, source.rows.back(), index, state.transitions);
        }
        return state;
    }

    const Flat& flat_;
    const Alphabet& alphabet_;
    const FlatMachine& machine_;
    std::vector<NewState> states_;
    Row starts_;
    std::set<std::string> names_;
};

}  // namespace

Result<model::Behavior> minimal_behavior(const Flat& flat, const automata::Budget& budget) {
    const FlatMachine& machine = flat.machines[0];
    if (std::optional<Diagnostic> fault = machine.fault) {
        fault->text = "a behaviour that can fault is not written back: " + fault->text;
        return Error({*fault});
    }
    for (const Actions& output : flat.outputs) {
        for (const ActionId id : output) {
            if (flat.actions[id].event == Action::Event::NoMessage) {
                return error_at(
                    flat.actions[id].code.where,
                    "this behaviour is not written back: an action reads 'event' while no message "
                    "is being handled");
            }
        }
    }
    const Result<automata::Minimized> minimized = automata::minimize(to_automaton(flat, machine), budget);
    if (!minimized) return minimized.error();
    return Composer(flat).compose(minimized->new_states);
}

}  // namespace formic::equivalence
