// Where a transition leads.
#include <algorithm>
#include <stdexcept>

#include "property/reference/evaluator.hpp"
#include "property/reference/options.hpp"
#include "property/reference/selector.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

std::optional<Choice> Selector::aim(const Transition& transition) {
    const model::Transition& written = *transition.written;
    if (!written.random.empty()) return draw_target(transition);
    if (!written.best.empty()) return best_target(transition);
    if (const auto stack = stack_of(transition))
        return Choice{&transition, written.pop ? Choice::Kind::Pop : Choice::Kind::Push, transition.targets,
                      *stack};
    if (written.back) return go_back(transition);
    return transition.targets.empty() ? Choice{&transition} : go(transition, transition.targets);
}

Choice Selector::go(const Transition& transition, States targets) const {
    const auto can_be_domain = [&](StateIndex state) {
        const auto inside = [&](StateIndex target) { return chart_.is_descendant(target, state); };
        return !chart_.states[state].written->parallel && std::all_of(targets.begin(), targets.end(), inside);
    };
    StateIndex domain = transition.source;
    if ((transition.written->internal || chart_.is_machine(domain)) && can_be_domain(domain)) {
        universe_.coverage->saw("an internal transition");
    } else {
        do {
            domain = chart_.states[domain].parent;
        } while (domain != root && !can_be_domain(domain));
    }
    return {&transition, Choice::Kind::Go, std::move(targets), domain};
}

std::optional<StateIndex> Selector::stack_of(const Transition& transition) const {
    if (transition.written->push) return chart_.states[transition.targets.front()].parent;
    return transition.written->pop ? std::optional(stack_to_pop(transition.source)) : std::nullopt;
}

StateIndex Selector::stack_to_pop(StateIndex source) const {
    const auto is_pushed = [&](StateIndex state) { return chart_.states[state].pushed; };
    for (StateIndex state = source; state != root; state = chart_.states[state].parent) {
        if (is_pushed(state)) return chart_.states[state].parent;
    }
    for (StateIndex state = source;; state = chart_.states[state].parent) {
        const States& children = chart_.states[state].children;
        if (std::any_of(children.begin(), children.end(), is_pushed)) return state;
        if (state == root) break;
    }
    for (StateIndex state = source; state < chart_.states.size(); ++state) {
        if (is_pushed(state) && chart_.is_descendant(state, source)) return chart_.states[state].parent;
    }
    throw std::logic_error("the reference finds no stack to pop");
}

Choice Selector::go_back(const Transition& transition) const {
    const State& source = chart_.states[transition.source];
    const bool stays_inside = chart_.is_machine(transition.source) ||
                              (!source.written->use.empty() && transition.written->internal);
    const StateIndex parent = stays_inside ? transition.source : source.parent;
    const State& outer = chart_.states[parent];
    const StateIndex initial =
        outer.initial.empty() ? outer.children.front() : chart_.child_towards(outer.initial[0], parent);
    const std::optional<StateIndex> previous = self_.active.at(parent).children.previous;
    universe_.coverage->saw(previous ? Sight("back to a sibling") : Sight("back to the initial child"));
    return {&transition, Choice::Kind::Go, {previous.value_or(initial)}, parent};
}

Choice Selector::go_to(const Option& option, const Transition& transition) const {
    return option.target ? go(transition, {*option.target}) : go_back(transition);
}

std::vector<float> Selector::values_of_options(const Transition& transition) {
    std::vector<float> values;
    values.reserve(transition.options.size());
    for (const Option& option : transition.options)
        values.push_back(number(Evaluator(universe_, self_, transition).value_of(option.value)));
    return values;
}

std::optional<Choice> Selector::draw_target(const Transition& transition) {
    const std::vector<float> weights = values_of_options(transition);
    const auto drawn = by_weight(weights, Evaluator(universe_, self_, transition).draw());
    universe_.coverage->saw(drawn ? Sight("a random target") : Sight("no weight"));
    if (!drawn) return std::nullopt;
    return go_to(transition.options[*drawn], transition);
}

std::optional<Choice> Selector::best_target(const Transition& transition) {
    std::vector<float> scores = values_of_options(transition);
    const float inertia = transition.inertia
                              ? number(Evaluator(universe_, self_, transition).value_of(*transition.inertia))
                              : 0;

    const auto is_active = [&](const Option& option) {
        return option.target && self_.active.contains(*option.target);
    };
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!transition.inertia || !is_active(transition.options[i])) continue;
        universe_.coverage->saw("inertia");
        scores[i] += inertia;
    }
    const std::optional<std::size_t> index = highest(scores);
    if (!index) return std::nullopt;
    const Option* winner = &transition.options[*index];
    const bool stays = is_active(*winner) && winner->target != transition.source;
    universe_.coverage->saw(stays ? Sight("a best that stays") : Sight("a best target"));
    return stays ? Choice{&transition} : go_to(*winner, transition);
}

}  // namespace formic::reference
