// Which transitions are enabled, and which of them win.
#include "property/reference/selector.hpp"

#include <algorithm>
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

std::optional<Choice> Selector::test(const Transition& transition) {
    Coverage& coverage = *universe_.coverage;
    if (transition.written->push && !self_.active.contains(*stack_of(transition))) {
        coverage.saw("a push into an inactive state");
        return std::nullopt;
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
        if (chart_.states[state].written->interruptible || state == choice.transition->source) continue;
        if (!chart_.is_descendant(state, choice.domain)) continue;
        if (!choice.transition->written->force) return true;
        universe_.coverage->saw("a forced interruption");
    }
    return false;
}

std::vector<Choice> Selector::select(const Event* event, PassOn pass_on) {
    pass_on_ = std::move(pass_on);
    std::vector<Choice> chosen;
    Answers answers;
    for (const auto& [leaf, visit] : self_.active) {
        if (!self_.is_innermost(leaf)) continue;
        States outward{leaf};
        while (outward.back() != root) outward.push_back(chart_.states[outward.back()].parent);
        bool found = false;
        for (auto state = outward.rbegin(); state != outward.rend() && !found; ++state)
            found = ask(*state, true, event, answers, chosen);
        for (auto state = outward.begin(); state != outward.end() && !found; ++state)
            found = ask(*state, false, event, answers, chosen);
    }
    return without_conflicts(chosen);
}

// Whether the state has an enabled transition. The first time that it is asked, it adds that to `chosen`.
bool Selector::ask(StateIndex state, bool forced, const Event* event, Answers& answers,
                   std::vector<Choice>& chosen) {
    for (const Transition& transition : chart_.states[state].transitions) {
        if (transition.written->force != forced) continue;
        if (event != nullptr ? !listens_to(transition, *event) : !transition.written->immediate) continue;
        if (transition.written->passes_on && event->was_kept) continue;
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
    const bool is_interruptible = chart_.states[later.source].written->interruptible;
    if (!later.written->force && is_interruptible != chart_.states[earlier.source].written->interruptible) {
        universe_.coverage->saw("a conflict won by the uninterruptible");
        return !is_interruptible;
    }
    const bool is_inner = chart_.is_descendant(later.source, earlier.source);
    universe_.coverage->saw(is_inner ? Sight("a conflict won by the inner")
                                     : Sight("a conflict won by the first"));
    return is_inner;
}

}  // namespace formic::reference
