#include "tools/analysis/reach.hpp"

#include <algorithm>

namespace formic::analysis {

Reach::Reach(const Subject& subject, Span span)
    : subject_(subject),
      program_(subject.program),
      span_(span),
      active_(program_.states.size()),
      entered_by_default_(active_),
      fired_(program_.transitions.size()) {
    enter_by_default(root_state);
    spread();
}

// Whatever leaves a pushed state, other than by `pop`, empties the stack.
Reach::Reach(const Reach& whole, StateIndex owner) : Reach(whole) {
    unpushed_ = owner;
    for (StateIndex state = owner + 1; state < program_.states[owner].end; ++state)
        active_[state] = entered_by_default_[state] = false;
    // These enter the owner from outside, each in its own way.
    for (StateIndex outer = owner; outer != no_state; outer = program_.states[outer].parent) {
        if (entered_by_default_[outer]) enter_inside(outer, program_.states[outer].initial);
    }
    for (TransitionIndex index = 0; index < fired_.size(); ++index) {
        for (const Route& route : program_.transitions[index].routes) {
            const bool keeps =
                route.domain == owner ? route.keeps_stack : program_.contains(owner, route.domain);
            if (whole.fires(index) && route.kind == Route::Kind::To && !keeps) follow(route);
        }
    }
    spread();
}

void Reach::spread() {
    std::vector<TransitionIndex> unready;
    while (!waiting_.empty()) {
        const TransitionIndex index = waiting_.back();
        waiting_.pop_back();
        if (is_ready(program_.transitions[index])) {
            fired_[index] = true;
            for (const Route& route : program_.transitions[index].routes) follow(route);
        } else {
            unready.push_back(index);
        }
        if (!waiting_.empty()) continue;
        const auto ready = std::partition(unready.begin(), unready.end(), [&](TransitionIndex other) {
            return !is_ready(program_.transitions[other]);
        });
        waiting_.assign(ready, unready.end());
        unready.erase(ready, unready.end());
    }
}

void Reach::follow(const Route& route) {
    if (route.kind == Route::Kind::To || (route.kind == Route::Kind::Push && route.domain != unpushed_))
        enter_inside(route.domain, route.targets);
    if (route.kind != Route::Kind::Back || route.domain == unpushed_) return;
    StateIndex child = program_.states[route.domain].initial[0];
    while (program_.states[child].parent != route.domain) child = program_.states[child].parent;
    enter_inside(route.domain, {child});
}

void Reach::activate(StateIndex state) {
    if (active_[state]) return;
    active_[state] = true;
    const runtime::State& entered = program_.states[state];
    for (const TransitionIndex transition : entered.transitions) {
        const Transition& way = program_.transitions[transition];
        const bool is_due = span_ == Span::Life || (way.trigger == Trigger::Immediate && !way.guard);
        if (subject_.live[transition] && is_due) waiting_.push_back(transition);
    }
    if (span_ == Span::Spawning) return;
    for (const StateIndex machine : entered.tree ? program_.children(state) : std::vector<StateIndex>())
        enter_by_default(machine);
    // A history or `back` may return to it without the target that first led inside it.
    const runtime::State& parent = program_.states[entered.parent];
    if (parent.memory || parent.previous) enter_by_default(state);
}

void Reach::enter_by_default(StateIndex state) {
    if (entered_by_default_[state]) return;
    entered_by_default_[state] = true;
    const runtime::State& entered = program_.states[state];
    if (entered.restores == History::None) activate(state);
    enter_inside(entered.restores == History::None ? state : entered.parent, entered.initial);
}

void Reach::enter_inside(StateIndex outer, const std::vector<StateIndex>& targets) {
    const auto enter_other_regions = [&](StateIndex index) {
        const runtime::State& state = program_.states[index];
        if (!state.parallel || state.tree) return;
        for (const StateIndex region : program_.children(index)) {
            const auto is_inside = [&](StateIndex target) { return program_.contains(region, target); };
            if (std::ranges::none_of(targets, is_inside)) enter_by_default(region);
        }
    };
    enter_other_regions(outer);
    for (const StateIndex target : targets) {
        enter_by_default(target);
        for (StateIndex state = program_.states[target].parent; state != outer;
             state = program_.states[state].parent) {
            activate(state);
            enter_other_regions(state);
        }
    }
}

// The host may send any event that is declared.
bool Reach::is_ready(const Transition& transition) const {
    const Route& route = transition.routes[0];
    if (route.kind == Route::Kind::Push && !active_[route.domain]) return false;
    if (transition.trigger != Trigger::Event || !transition.events.empty()) return true;
    return (transition.on_done && can_end(transition.source, Ending::Success)) ||
           (transition.on_failed && can_end(transition.source, Ending::Failure));
}

bool Reach::can_end(StateIndex index, Ending ending) const {
    const runtime::State& state = program_.states[index];
    if (state.tree) return true;
    const std::vector<StateIndex> children = program_.children(index);
    if (!state.parallel) {
        return std::ranges::any_of(children, [&](StateIndex child) {
            return active_[child] && program_.states[child].ending == ending;
        });
    }
    bool fails = false;
    for (const StateIndex region : children) {
        const bool region_fails = ending == Ending::Failure && can_end(region, ending);
        if (!region_fails && !can_end(region, Ending::Success)) return false;
        fails = fails || region_fails;
    }
    return fails || ending == Ending::Success;
}

}  // namespace formic::analysis
