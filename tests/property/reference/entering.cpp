// The second half of a step: entering states, by way of `initial` and history, and announcing their ends.
#include <algorithm>
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/mover.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

using model::Ending;
using model::History;

void Mover::enter(StateIndex state, const States& targets) {
    const State& own = chart_.states[state];
    Visit& visit = self_.active[state];
    self_.entered_at[state] = self_.clock;
    Succession& siblings = self_.active.at(own.parent).children;
    if (state != root && siblings.latest != state) siblings = {state, siblings.latest};

    run(own.enter, state);
    for (const Transition& transition : own.transitions) {
        if (!transition.timer) continue;
        const Value seconds = Evaluator(universe_, self_, state).value_of(*transition.timer);
        visit.deadlines[&transition] = self_.clock + to_flicks(number(seconds));
        if (!transition.timer_reads_event) continue;
        if (self_.event) universe_.coverage->saw("a timer that reads its event");
        visit.periods[&transition] = to_flicks(number(seconds));
    }
    if (own.written->ending != Ending::None) announce_end(own.parent, state);
    if (!own.children.empty() && !own.tree)
        enter_children(state, targets.empty() ? default_targets(state) : targets);
}

void Mover::enter_children(StateIndex state, States targets) {
    const State& own = chart_.states[state];
    if (targets.size() == 1 && chart_.states[targets[0]].parent == state) {
        const StateIndex name = targets[0];
        if (const History depth = chart_.states[name].written->restores; depth != History::None) {
            universe_.coverage->saw("a history target");
            self_.entered_at[name] = self_.clock;
            targets = remembered(state, depth);
            if (targets.empty()) targets = follow_initial(name);
            return enter_children(state, targets.empty() ? own.initial : targets);
        }
    }
    for (const StateIndex child : own.children) {
        States inside;
        bool wanted = own.written->parallel || (targets.empty() && child == own.children.front());
        for (const StateIndex target : targets) {
            if (chart_.is_descendant(target, child)) inside.push_back(target);
            wanted = wanted || chart_.is_within(target, child);
        }
        if (wanted) enter(child, inside);
    }
}

States Mover::default_targets(StateIndex state) {
    const History depth = chart_.states[state].written->history;
    States targets = depth == History::None ? States{} : remembered(state, depth);
    return targets.empty() ? follow_initial(state) : targets;
}

States Mover::follow_initial(StateIndex state) {
    const State& own = chart_.states[state];
    if (!own.initial_actions.empty()) universe_.coverage->saw("initial actions");
    run(own.initial_actions, state);
    return own.initial;
}

States Mover::remembered(StateIndex state, History depth) const {
    const auto found = self_.leaves_at_exit.find(state);
    if (found == self_.leaves_at_exit.end()) {
        universe_.coverage->saw("an empty history");
        return {};
    }
    universe_.coverage->saw(depth == History::Deep ? Sight("deep history") : Sight("shallow history"));
    States targets = found->second;
    if (depth == History::Shallow) {
        for (StateIndex& target : targets) target = chart_.child_towards(target, state);
    }
    return targets;
}

void Mover::announce_end(StateIndex state, StateIndex final_state) {
    const State& own = chart_.states[state];
    const Ending ending = ending_of(state);
    if (ending == Ending::None) return;
    raise_end(state, ending == Ending::Success, final_state);
    if (state != root && chart_.states[own.parent].written->parallel) announce_end(own.parent, final_state);
}

void Mover::raise_end(StateIndex state, bool done, StateIndex cause) {
    const State& own = chart_.states[state];
    const Event event{
        .name = done ? "done" : "failed", .sender = self_.handle, .only_for = state, .is_ending = true};
    const auto listens = [&](const Transition& transition) { return listens_to(transition, event); };
    if (std::any_of(own.transitions.begin(), own.transitions.end(), listens)) {
        universe_.coverage->saw(done ? Sight("done") : Sight("failed"));
        if (own.written->parallel) universe_.coverage->saw("the end of a parallel state");
        universe_.raise(self_, event, cause);
    }
}

Ending Mover::ending_of(StateIndex state) const {
    const State& own = chart_.states[state];
    if (!own.written->parallel) {
        const States children = active_children(state);
        return children.empty() ? Ending::None : chart_.states[children.front()].written->ending;
    }
    Ending whole = Ending::Success;
    for (const StateIndex region : own.children) {
        const Ending part = ending_of_region(region);
        if (part == Ending::None) return Ending::None;
        if (part == Ending::Failure) whole = part;
    }
    return whole;
}

Ending Mover::ending_of_region(StateIndex region) const {
    Ending ending = ending_of(region);
    const auto visit = self_.active.find(region);
    if (visit == self_.active.end()) return ending;
    const std::vector<Frame>& stack = visit->second.stack;
    for (auto frame = stack.rbegin(); frame != stack.rend() && ending == Ending::None; ++frame)
        ending = chart_.states[frame->visits.begin()->first].written->ending;
    return ending;
}

}  // namespace formic::reference
