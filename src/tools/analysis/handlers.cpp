// The transitions that are chosen from the innermost state outward: those with `on`, and immediate ones.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "loader/origin.hpp"
#include "tools/analysis/bounds.hpp"
#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/passes.hpp"
#include "tools/analysis/rivalry.hpp"

namespace formic::analysis {
namespace {

Occasion occasion_of(StateIndex state, Cue cue) {
    return {state, cue >= 0 ? std::optional<std::uint32_t>(cue) : std::nullopt};
}

bool only_acts(const Transition& transition) {
    return !transition.choice && transition.routes[0].kind == Route::Kind::Stay;
}

/// Whether it is likely to be a slip if `first` takes the events of a base's `later`. To send the agent
/// elsewhere than a plain transition does is how a user changes a base.
bool is_loss(const Transition& first, const Transition& later) {
    if (later.cause.starts_with("on *") && !later.passes_on) return false;
    if (!later.actions.empty()) return true;
    return !only_acts(later) && (only_acts(first) || later.guard);
}

class HandlerCheck {
public:
    explicit HandlerCheck(Subject& subject)
        : subject_(subject), program_(subject.program), terms_(subject.terms) {
        // The `do` of a transition that passes an event on may change what one condition reads after another.
        std::set<Cue> unsteady;
        for (const Transition& transition : program_.transitions) {
            has_bases_ = has_bases_ || !subject.is_in_own_file(transition.where);
            // The last step of a listener only tells its node.
            const bool acts =
                transition.actions.size() > (transition.listening ? 1 : 0) || transition.cooldown;
            if (!transition.passes_on || !acts) continue;
            unsteady.insert(transition.events.begin(), transition.events.end());
            for (const Cue cue : cues_of(transition)) unsteady.insert(cue);
        }
        for (TransitionIndex index = 0; index < program_.transitions.size(); ++index) {
            const Transition& transition = program_.transitions[index];
            for (const Cue cue : cues_of(transition)) {
                const Term holds = subject.guard(index, occasion_of(transition.source, cue));
                const bool takes = !transition.passes_on && !(transition.guard && unsteady.contains(cue)) &&
                                   is_dependable(subject, index);
                handlers_[{cue, transition.source}].push_back({index, holds, takes ? holds : Terms::no});
            }
        }
        if (std::ranges::none_of(program_.states, &runtime::State::parallel)) return;
        keeps_events_ = subject.uninterruptible_in(root_state) > 0;
        for (const runtime::State& state : program_.states)
            kept_for_a_region_.insert(state.deferred.begin(), state.deferred.end());
    }

    // Inner states come first, so that it is known what they swallow.
    void run() {
        for (TransitionIndex index = program_.transitions.size(); index-- > 0;) {
            if (program_.transitions[index].listening) check_listener(index);
            const std::vector<Cue> cues = cues_of(program_.transitions[index]);
            if (cues.empty()) continue;
            Term holds = Terms::no;
            Term wins = Terms::no;
            for (const Cue cue : cues) {
                holds = terms_.make(Op::Or, holds, handler(index, cue).holds);
                if (wins != Terms::yes) wins = terms_.make(Op::Or, wins, winning(index, cue));
            }
            const auto rivals = [&] { return all_rivals(index, cues); };
            const bool fires = judge(subject_, {index, holds, wins, rivals, swallowed_.contains(index)});
            if (!fires || program_.transitions[index].passes_on) continue;
            const auto hides = [&](Cue cue) { return cue != immediate_cue && check_hiding(index, cue); };
            if (!has_bases_ || std::ranges::none_of(cues, hides)) check_swallowing(index);
        }
    }

private:
    struct Handler {
        TransitionIndex transition;
        Term holds;
        Term takes;
    };

    [[nodiscard]] std::span<const Handler> handlers(StateIndex state, Cue cue) const {
        const auto found = handlers_.find({cue, state});
        return found == handlers_.end() ? std::span<const Handler>() : found->second;
    }

    [[nodiscard]] const Handler& handler(TransitionIndex index, Cue cue) const {
        return *std::ranges::lower_bound(handlers(program_.transitions[index].source, cue), index, {},
                                         &Handler::transition);
    }

    /// The end of a state is for it alone. So may be an event that was kept for one of its other transitions,
    /// or deferred in one region.
    [[nodiscard]] bool meets_other_states(StateIndex source, Cue cue) const {
        if (kept_for_a_region_.contains(cue)) return false;
        return cue == immediate_cue || (cue >= 0 && !(keeps_events_ && handlers(source, cue).size() > 1));
    }

    /// The immediate transitions that always hold there. No others count, since a message is handled before
    /// they are tested on new inputs.
    [[nodiscard]] std::vector<Rival> unsettling(StateIndex inner) const {
        std::vector<Rival> rivals;
        for (StateIndex state = inner; state != no_state; state = program_.states[state].parent) {
            for (const Handler& other : handlers(state, immediate_cue)) {
                if (other.takes == Terms::yes) rivals.push_back({other.transition, other.takes});
            }
        }
        return rivals;
    }

    [[nodiscard]] std::vector<Rival> outer_rivals(TransitionIndex index, Cue cue) const {
        const Transition& own = program_.transitions[index];
        std::vector<Rival> rivals = cue == immediate_cue ? std::vector<Rival>() : unsettling(own.source);
        for (StateIndex state = own.source; state != no_state; state = program_.states[state].parent) {
            for (const Handler& other : handlers(state, cue)) {
                const bool forced = program_.transitions[other.transition].force;
                if (state != own.source || forced != own.force ? forced : other.transition < index)
                    rivals.push_back({other.transition, other.takes});
            }
            if (!meets_other_states(own.source, cue)) break;
        }
        return rivals;
    }

    [[nodiscard]] bool has_inner_rivals(TransitionIndex index, Cue cue) const {
        const Transition& own = program_.transitions[index];
        return !own.force && meets_other_states(own.source, cue);
    }

    Term winning(TransitionIndex index, Cue cue) {
        Term wins = has_inner_rivals(index, cue) ? bubbles_up_to(program_.transitions[index].source, cue)
                                                 : Terms::yes;
        const Term holds = handler(index, cue).holds;
        for (const Rival& rival : outer_rivals(index, cue)) {
            if (!bounds_.exclude_each_other(rival.takes, holds))
                wins = terms_.both(wins, terms_.negation(rival.takes));
        }
        return terms_.both(wins, holds);
    }

    /// Whether some leaf inside may leave it to this state.
    Term bubbles_up_to(StateIndex outer, Cue cue) {
        const runtime::State& state = program_.states[outer];
        if (program_.is_leaf(outer) || state.tree) return Terms::yes;
        const auto [known, is_new] = bubbling_.try_emplace({cue, outer}, Terms::no);
        Term& some = known->second;
        for (StateIndex child = outer + 1; is_new && child < state.end && some != Terms::yes;
             child = program_.states[child].end) {
            if (program_.states[child].restores != History::None) continue;
            Term passes = bubbles_up_to(child, cue);
            for (const Handler& own : handlers(child, cue))
                passes = terms_.both(passes, terms_.negation(own.takes));
            some = terms_.make(Op::Or, some, passes);
        }
        return some;
    }

    std::vector<Rival> all_rivals(TransitionIndex index, const std::vector<Cue>& cues) {
        const StateIndex source = program_.transitions[index].source;
        std::vector<Rival> rivals;
        for (const Cue cue : cues) {
            std::ranges::copy(outer_rivals(index, cue), std::back_inserter(rivals));
            if (!has_inner_rivals(index, cue) || bubbles_up_to(source, cue) == Terms::yes) continue;
            for (StateIndex inner = source + 1; inner < program_.states[source].end; ++inner) {
                for (const Handler& other : handlers(inner, cue))
                    rivals.push_back({other.transition, other.takes});
            }
        }
        return rivals;
    }

    /// Only its own `when` or a forced transition further out can keep an event from a `wait_for`.
    void check_listener(TransitionIndex index) {
        const Transition& own = program_.transitions[index];
        Term holds = Terms::no;
        Term hears = Terms::no;
        std::set<std::string> rivals;
        for (const std::uint32_t event : own.events) {
            Term open = subject_.guard(index, {own.source, event});
            holds = terms_.make(Op::Or, holds, open);
            for (const Rival& rival : outer_rivals(index, static_cast<Cue>(event))) {
                const Transition& other = program_.transitions[rival.transition];
                if (rival.takes == Terms::no || !other.force || other.source == own.source) continue;
                open = terms_.both(open, terms_.negation(rival.takes));
                rivals.insert(subject_.describe(rival.transition));
            }
            hears = terms_.make(Op::Or, hears, open);
        }
        Finding note{
            FindingKind::Never, own.where, "the 'when' of " + subject_.describe(index), {own.source}};
        if (!judge_condition(subject_, holds, note) ||
            subject_.solver.ask(hears).verdict != Verdict::Impossible)
            return;
        subject_.cleared.pop_back();
        note.text =
            fmt::format("{} is never met: the event is always taken first by {}", subject_.describe(index),
                        in_words(std::vector(rivals.begin(), rivals.end())));
        subject_.notes.push_back(std::move(note));
    }

    /// The next state outward that gets an event which this one does not take. Above a parallel state, the
    /// other regions still pass the event on.
    [[nodiscard]] StateIndex next_to_hear(StateIndex state, Cue cue, bool through_trees) const {
        if (cue < 0 || program_.states[state].defers(static_cast<std::uint32_t>(cue))) return no_state;
        const StateIndex outer = program_.states[state].parent;
        return !program_.states[outer].parallel || (through_trees && program_.states[outer].tree) ? outer
                                                                                                  : no_state;
    }

    /// Those that would get the event if this one were not there, in the order in which they are tested.
    [[nodiscard]] std::vector<Handler> tested_after(TransitionIndex index, Cue cue) const {
        const Transition& own = program_.transitions[index];
        std::vector<Handler> later;
        const auto add = [&](StateIndex state, bool forced) {
            for (const Handler& other : handlers(state, cue)) {
                const bool is_earlier =
                    state == own.source && forced == own.force && other.transition <= index;
                if (program_.transitions[other.transition].force == forced && !is_earlier)
                    later.push_back(other);
            }
        };
        if (own.force) add(own.source, true);
        for (StateIndex inner = own.source + 1;
             own.force && cue >= 0 && inner < program_.states[own.source].end; ++inner) {
            add(inner, true);
            add(inner, false);
        }
        add(own.source, false);
        for (StateIndex outer = next_to_hear(own.source, cue, true); outer != no_state;
             outer = next_to_hear(outer, cue, true))
            add(outer, false);
        return later;
    }

    /// Whether `other` comes from a file that the behaviour builds on, which does not itself build on `own`.
    bool is_from_base(const Transition& other, const Transition& own) {
        if (subject_.is_in_own_file(other.where)) return false;
        if (subject_.is_in_own_file(own.where)) return true;
        if (other.where.file->name() == own.where.file->name()) return false;
        if (!library_) library_.emplace(loader::library_of(program_.origin));
        return !library_->uses(program_.origin.own, other.where, own.where);
    }

    /// Gives whether it has found that this one hides a handler of a base.
    bool check_hiding(TransitionIndex index, Cue cue) {
        const Transition& own = program_.transitions[index];
        Term open = winning(index, cue);
        std::optional<std::pair<TransitionIndex, Answer>> found;
        for (const Handler& other : tested_after(index, cue)) {
            const Transition& missed = program_.transitions[other.transition];
            if (is_loss(own, missed) && is_from_base(missed, own)) {
                const Term holds =
                    subject_.guard(other.transition, occasion_of(std::max(own.source, missed.source), cue));
                const Term escapes = terms_.both(holds, terms_.negation(handler(index, cue).takes));
                const Answer answer = subject_.solver.ask(terms_.both(open, holds));
                if (answer.verdict == Verdict::Possible &&
                    (only_acts(own) || only_acts(missed) ||
                     subject_.solver.ask(escapes).verdict == Verdict::Impossible)) {
                    // One that passes the event on is seldom the greater loss.
                    if (!found || !missed.passes_on) found.emplace(other.transition, answer);
                    if (!missed.passes_on) break;
                }
            }
            if (missed.source <= own.source) open = terms_.both(open, terms_.negation(other.takes));
        }
        if (found) note_hiding(index, found->first, found->second);
        return found.has_value();
    }

    void note_hiding(TransitionIndex index, TransitionIndex hidden, const Answer& answer) {
        const Transition& own = program_.transitions[index];
        const Transition& missed = program_.transitions[hidden];
        std::string advice = "add 'continue: true' to pass the event on";
        if (!only_acts(own)) {
            advice = only_acts(missed) ? "to keep that one, give it 'force: true' and 'continue: true'"
                                       : "to keep that one, give this one a 'when'";
        }
        swallowed_.insert(hidden);
        subject_.notes.push_back(
            {FindingKind::Swallowed,
             own.where,
             fmt::format("{} hides {} of {}; {}", subject_.describe(index), subject_.describe(hidden),
                         loader::place_of({{}, missed.where}), advice),
             {own.source, missed.source},
             {index, hidden},
             subject_.examples(answer)});
    }

    void check_swallowing(TransitionIndex index) {
        const Transition& own = program_.transitions[index];
        if (!only_acts(own)) return;
        Footprint actions;
        actions.add(program_, own.actions);
        const auto passes_it_on = [&](std::uint32_t effect) {
            return program_.effects[effect].kind == runtime::Effect::Kind::Raise;
        };
        if (std::ranges::any_of(actions.effects, passes_it_on)) return;
        for (const std::uint32_t event : own.events) {
            const auto cue = static_cast<Cue>(event);
            StateIndex outer = next_to_hear(own.source, cue, false);
            while (outer != no_state && handlers(outer, cue).empty()) outer = next_to_hear(outer, cue, false);
            for (const Handler& other : handlers(outer, cue))
                check_swallowing(handler(index, cue), other, cue);
        }
    }

    void check_swallowing(const Handler& inner, const Handler& outer, Cue cue) {
        const Transition& own = program_.transitions[inner.transition];
        const Transition& missed = program_.transitions[outer.transition];
        const bool catches_all = missed.cause.starts_with("on *");
        // One action in place of another is how a child refines its parent.
        const bool is_refined =
            missed.routes[0].kind == Route::Kind::Stay && (missed.actions.empty() || !own.actions.empty());
        if (missed.force || catches_all || is_refined) return;
        const Term holds = subject_.guard(outer.transition, occasion_of(own.source, cue));
        const Answer answer = subject_.solver.ask(terms_.both(holds, winning(inner.transition, cue)));
        if (answer.verdict != Verdict::Possible ||
            subject_.solver.ask(terms_.both(holds, terms_.negation(inner.takes))).verdict !=
                Verdict::Impossible)
            return;
        swallowed_.insert(outer.transition);
        subject_.notes.push_back(
            {FindingKind::Swallowed,
             own.where,
             fmt::format("{} takes '{}' and stays, so {} does not fire there", subject_.name(own.source),
                         program_.events[cue].name, subject_.describe(outer.transition)),
             {own.source, missed.source},
             {inner.transition, outer.transition},
             subject_.examples(answer)});
    }

    Subject& subject_;
    const ProgramData& program_;
    Terms& terms_;
    Bounds bounds_{terms_};
    std::map<std::pair<Cue, StateIndex>, std::vector<Handler>> handlers_;  ///< In written order.
    std::map<std::pair<Cue, StateIndex>, Term> bubbling_;
    std::set<TransitionIndex> swallowed_;
    std::optional<loader::Library> library_;  ///< It is read again only if two used files meet.
    std::set<Cue> kept_for_a_region_;
    bool keeps_events_ = false;
    bool has_bases_ = false;
};

}  // namespace

void check_handlers(Subject& subject) {
    HandlerCheck(subject).run();
}

}  // namespace formic::analysis
