// Which transitions are enabled, and which of them win.
#include "property/reference/selector.hpp"

#include <algorithm>
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/tree_walker.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

std::optional<Choice> Selector::test(const Transition& transition) {
    Coverage& coverage = *universe_.coverage;
    if (transition.written->push && !self_.active.contains(*stack_of(transition))) {
        coverage.saw("a push into an inactive state");
        return std::nullopt;
    }
    if (transition.listener) {
        const TreeWalker tree(universe_, self_, transition.source, self_.active.at(transition.source));
        if (!tree.is_listening(*transition.listener)) return std::nullopt;
    }
    const auto cooling = self_.cooling_until.find(&transition);
    if (cooling != self_.cooling_until.end() && self_.clock < cooling->second) {
        coverage.saw(transition.written->once ? Sight("a spent once") : Sight("a cooldown"));
        return std::nullopt;
    }
    if (transition.when) {
        const bool holds = truth(Evaluator(universe_, self_, transition).value_of(*transition.when));
        coverage.saw(holds ? Sight("a true condition") : Sight("a false condition"));
        if (!holds) return std::nullopt;
    }
    return aim(transition);
}

bool Selector::is_held_up(const Choice& choice) const {
    if (choice.kind == Choice::Kind::Stay) return false;
    for (const auto& [state, visit] : self_.active) {
        if (chart_.states[state].written->interruptible) continue;
        if (chart_.is_within(choice.domain, state))
            universe_.coverage->saw("a move inside an uninterruptible parent");
        if (chart_.is_within(choice.transition->source, state) || !chart_.is_descendant(state, choice.domain))
            continue;
        if (!choice.transition->written->force) {
            if (!self_.is_innermost(state)) universe_.coverage->saw("a transition held up by a parent");
            return true;
        }
        universe_.coverage->saw("a forced interruption");
    }
    return false;
}

std::vector<Choice> Selector::select(const Event* event, PassOn pass_on) {
    pass_on_ = std::move(pass_on);
    std::vector<Choice> chosen;
    Answers answers;
    deferring_.clear();
    const StateIndex outermost = event != nullptr ? event->region.value_or(root) : root;
    for (const auto& [leaf, visit] : self_.active) {
        if (!self_.is_innermost(leaf) || !chart_.is_within(leaf, outermost)) continue;
        States outward{leaf};
        while (outward.back() != outermost) outward.push_back(chart_.states[outward.back()].parent);
        bool found = false;
        for (auto state = outward.rbegin(); state != outward.rend() && !found; ++state)
            found = ask(*state, true, event, answers, chosen);
        for (auto state = outward.begin(); state != outward.end() && !found; ++state)
            found = ask(*state, false, event, answers, chosen) || ask_to_defer(*state, event);
    }
    const auto is_hidden = [&](const Choice& choice) {
        const auto is_inside = [&](StateIndex state) {
            return chart_.is_within(state, choice.transition->source);
        };
        return !choice.transition->written->force && std::ranges::any_of(deferring_, is_inside);
    };
    universe_.coverage->saw("a deferral that hides an outer transition", std::erase_if(chosen, is_hidden));
    return without_conflicts(chosen);
}

bool Selector::ask_to_defer(StateIndex state, const Event* event) {
    if (event == nullptr || !defers(chart_.states[state], *event)) return false;
    if (std::ranges::count(deferring_, state) == 0) deferring_.push_back(state);
    return true;
}

bool Selector::may_pass_on(const Transition& transition, const Event& event) const {
    if (event.kept != Event::Keeping::Deferred) return event.kept == Event::Keeping::Never;
    const bool has_had_it = event.passed_on_by.contains(&transition);
    if (has_had_it) universe_.coverage->saw("a handler that has had a deferred event");
    return !has_had_it;
}

// Whether the state has an enabled transition. The first time that it is asked, it adds that to `chosen`.
bool Selector::ask(StateIndex state, bool forced, const Event* event, Answers& answers,
                   std::vector<Choice>& chosen) {
    for (const Transition& transition : chart_.states[state].transitions) {
        if (transition.written->force != forced) continue;
        if (event != nullptr ? !listens_to(transition, *event) : !transition.written->immediate) continue;
        if (transition.written->passes_on && !may_pass_on(transition, *event)) continue;
        const auto [answer, is_new] = answers.try_emplace(&transition, false);
        if (is_new) {
            std::optional<Choice> choice = test(transition);
            if (choice && transition.written->passes_on && pass_on_) {
                pass_on_(*choice);
                continue;
            }
            answer->second = choice && (event != nullptr || !is_held_up(*choice));
            if (answer->second) chosen.push_back(std::move(*choice));
        }
        if (answer->second) return true;
    }
    return false;
}

// `removeConflictingTransitions` of the W3C algorithm.
std::vector<Choice> Selector::without_conflicts(const std::vector<Choice>& chosen) const {
    std::vector<Choice> winners;
    for (const Choice& choice : chosen) {
        const auto conflicts = [&](const Choice& other) {
            return choice.kind != Choice::Kind::Stay && other.kind != Choice::Kind::Stay &&
                   (chart_.is_within(choice.domain, other.domain) ||
                    chart_.is_within(other.domain, choice.domain));
        };
        const auto prevails = [&](const Choice& other) {
            return conflicts(other) && !beats(*choice.transition, *other.transition);
        };
        if (std::any_of(winners.begin(), winners.end(), prevails)) continue;
        std::erase_if(winners, conflicts);
        winners.push_back(choice);
    }
    return winners;
}

bool Selector::beats(const Transition& later, const Transition& earlier) const {
    if (later.written->force != earlier.written->force) {
        universe_.coverage->saw("a conflict won by force");
        return later.written->force;
    }
    if (!later.written->force && protection(later.source) != protection(earlier.source)) {
        universe_.coverage->saw("a conflict won by the uninterruptible");
        return protection(later.source) > protection(earlier.source);
    }
    const bool is_inner = chart_.is_descendant(later.source, earlier.source);
    universe_.coverage->saw(is_inner ? Sight("a conflict won by the inner")
                                     : Sight("a conflict won by the first"));
    return is_inner;
}

std::size_t Selector::protection(StateIndex state) const {
    const State& own = chart_.states[state];
    return state == root ? 0 : protection(own.parent) + (own.written->interruptible ? 0 : 1);
}

}  // namespace formic::reference
