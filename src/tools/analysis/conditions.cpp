// The transitions that are tested in every tick: `when`, `after` and `every`. And the checks of trees.
#include <algorithm>

#include <fmt/core.h>

#include "tools/analysis/bounds.hpp"
#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/passes.hpp"
#include "tools/analysis/rivalry.hpp"

namespace formic::analysis {
namespace {

class ConditionCheck {
public:
    explicit ConditionCheck(Subject& subject)
        : subject_(subject),
          program_(subject.program),
          terms_(subject.terms),
          calls_host_(footprint(program_, root_state).calls_host) {}

    /// Those that are tested earlier in a tick, and end the testing if they fire.
    struct Earlier {
        std::vector<Rival> untimed;
        std::vector<Rival> timed;
        Term none_fires = Terms::yes;  ///< Of the untimed ones.
        bool may_change = false;       ///< Whether any reads what code can change.
    };

    void visit(StateIndex index, Earlier earlier) {
        const runtime::State& state = program_.states[index];
        // An agent has settled whenever these are tested, so no immediate transition holds.
        for (const TransitionIndex transition : state.transitions) {
            if (program_.transitions[transition].trigger == Trigger::Immediate &&
                is_dependable(subject_, transition))
                add({transition, subject_.guard(transition, {index})}, earlier);
        }
        for (const TransitionIndex transition : state.transitions) {
            const Trigger trigger = program_.transitions[transition].trigger;
            if (trigger != Trigger::Event && trigger != Trigger::Immediate) test(transition, earlier);
        }
        if (state.tree) check_tree(index);
        if (state.parallel) let_code_run(earlier);
        for (const StateIndex child : program_.children(index)) visit(child, earlier);
    }

private:
    void test(TransitionIndex index, Earlier& earlier) {
        const Transition& transition = program_.transitions[index];
        const Term holds = subject_.guard(index, {transition.source});
        std::vector<Rival> timed;
        Term wins = none_fires_beside(holds, earlier);
        for (const auto& [rival, takes] : earlier.timed) {
            const Term due = transition.timer ? is_due_first(rival, index) : is_overdue(rival, index, holds);
            if (due == Terms::no) continue;
            timed.push_back({rival, terms_.both(due, takes)});
            wins = terms_.both(wins, terms_.negation(timed.back().takes));
        }
        const auto rivals = [&] {
            timed.insert(timed.begin(), earlier.untimed.begin(), earlier.untimed.end());
            return timed;
        };
        if (judge(subject_, {index, holds, terms_.both(wins, holds), rivals}) && transition.timer)
            race(index);
        if (!subject_.live[index]) return;

        if (!std::ranges::all_of(transition.routes,
                                 [&](const Route& route) { return ends_testing(transition, route); }))
            return let_code_run(earlier);
        if (!is_dependable(subject_, index) || (transition.timer && !is_deadline(index))) return;
        add({index, holds}, earlier);
    }

    /// As `Earlier::none_fires`, but without those that cannot fire while the condition holds.
    Term none_fires_beside(Term condition, const Earlier& earlier) {
        std::vector<Term> overlapping;
        for (const Rival& rival : earlier.untimed) {
            if (!bounds_.exclude_each_other(rival.takes, condition)) overlapping.push_back(rival.takes);
        }
        if (overlapping.size() == earlier.untimed.size()) return earlier.none_fires;
        Term none = Terms::yes;
        for (const Term takes : overlapping) none = terms_.both(none, terms_.negation(takes));
        return none;
    }

    void add(const Rival& rival, Earlier& earlier) {
        const bool is_timed = program_.transitions[rival.transition].timer.has_value();
        (is_timed ? earlier.timed : earlier.untimed).push_back(rival);
        if (!is_timed) earlier.none_fires = terms_.both(earlier.none_fires, terms_.negation(rival.takes));
        earlier.may_change = earlier.may_change || may_change(rival.takes);
    }

    [[nodiscard]] bool ends_testing(const Transition& transition, const Route& route) const {
        return route.domain != no_state && program_.contains(route.domain, transition.source);
    }

    /// Whether its state cannot outlast its timer while its condition holds.
    [[nodiscard]] bool is_deadline(TransitionIndex index) const {
        const Transition& transition = program_.transitions[index];
        const auto exits = [&](const Route& route) {
            return route.kind != Route::Kind::Push && route.domain != transition.source &&
                   ends_testing(transition, route);
        };
        return transition.timer && (transition.trigger == Trigger::After || !transition.guard) &&
               std::ranges::all_of(transition.routes, exits);
    }

    Term duration(TransitionIndex index) {
        const Transition& transition = program_.transitions[index];
        if (!durations_.contains(index))
            durations_[index] = subject_.in_any_game.value(transition.timer->seconds, {});
        return durations_[index];
    }

    Term is_due_first(TransitionIndex rival, TransitionIndex other) {
        const Term sooner = terms_.make(Op::LessEqual, duration(rival), duration(other));
        // Two states start their timers at different moments, so only constants can be compared.
        const bool together = program_.transitions[rival].source == program_.transitions[other].source;
        const auto is_param = [&](Term leaf) { return terms_.quantity(leaf).role == Role::Param; };
        return terms_.bits(sooner) || (together && std::ranges::all_of(terms_.leaves(sooner), is_param))
                   ? sooner
                   : Terms::no;
    }

    /// When the timer has run out, going by the `time_in_state` that the other's condition reads.
    Term is_overdue(TransitionIndex rival, TransitionIndex other, Term condition) {
        const StateIndex source = program_.transitions[other].source;
        const auto clock = program_.states[source].entered;
        if (!clock || program_.transitions[rival].source != source || !terms_.bits(duration(rival)))
            return Terms::no;
        const Term elapsed = subject_.in_any_game.seconds_on(*clock);
        const std::vector<Term> read = terms_.leaves(condition);
        return std::ranges::find(read, elapsed) == read.end()
                   ? Terms::no
                   : terms_.make(Op::Less, duration(rival), elapsed);
    }

    // A shorter timer that is written later loses only when both run out in one tick.
    void race(TransitionIndex index) {
        const Transition& transition = program_.transitions[index];
        for (const TransitionIndex later : program_.states[transition.source].transitions) {
            const Transition& rival = program_.transitions[later];
            if (later <= index || rival.trigger == Trigger::Event || rival.trigger == Trigger::Immediate)
                continue;
            if (!is_deadline(later) && rival.routes[0].domain == transition.source) return;
            if (!is_deadline(later) || rival.guard || !is_dependable(subject_, later) ||
                terms_.make(Op::Less, duration(later), duration(index)) != Terms::yes)
                continue;
            subject_.cleared.pop_back();
            subject_.notes.push_back(
                {FindingKind::Shadowed,
                 transition.where,
                 fmt::format("{} fires only in a tick so long that '{}' runs out in it too",
                             subject_.describe(index), rival.cause),
                 {transition.source},
                 {index, later}});
            return;
        }
    }

    [[nodiscard]] bool may_change(Term condition) const {
        return std::ranges::any_of(terms_.leaves(condition), [&](Term leaf) {
            const Quantity& quantity = terms_.quantity(leaf);
            return calls_host_ || quantity.assigned || quantity.source == Quantity::Source::Entangled;
        });
    }

    // What did not hold before the code may hold after it.
    void let_code_run(Earlier& earlier) {
        if (!std::exchange(earlier.may_change, false)) return;
        const auto is_stale = [&](const Rival& rival) { return may_change(rival.takes); };
        std::erase_if(earlier.timed, is_stale);
        std::erase_if(earlier.untimed, is_stale);
        earlier.none_fires = Terms::yes;
        for (const Rival& rival : earlier.untimed)
            earlier.none_fires = terms_.both(earlier.none_fires, terms_.negation(rival.takes));
    }

    void check_tree(StateIndex index) {
        for (const runtime::TreeNode* node : nodes_of(program_, *program_.states[index].tree)) {
            if (node->kind != TreeKind::Check) continue;
            const std::string text = fmt::format("'check: {}' in {}", node->label, subject_.name(index));
            judge_condition(subject_, subject_.in_any_game.value(*node->value, {index}),
                            {FindingKind::Never, node->where, text, {index}});
        }
    }

    Subject& subject_;
    const ProgramData& program_;
    Terms& terms_;
    Bounds bounds_{terms_};
    bool calls_host_;
    std::map<TransitionIndex, Term> durations_;
};

}  // namespace

void check_conditions(Subject& subject) {
    ConditionCheck(subject).visit(root_state, {});
}

}  // namespace formic::analysis
