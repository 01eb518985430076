#include "property/reference/machine.hpp"

#include <algorithm>

#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

void Machine::start() {
    StateSet states{root};
    add_targets_to_enter(chart_.states[root].initial, root, states);
    enter_states(states);
}

void Machine::test_conditions() {
    for (const StateIndex state : self_.configuration) {
        for (const Transition& transition : chart_.states[state].transitions) {
            if (!is_enabled(transition)) continue;
            universe_.coverage->timers_fired += self_.deadlines.erase(&transition);
            if (!transition.targets.empty()) return microstep(transition);
            run(transition.actions, state);
        }
    }
}

void Machine::update() {
    for (const StateIndex state : self_.configuration) run(chart_.states[state].update, state);
}

void Machine::stop() {
    exit_states(StateSet(self_.configuration));
}

bool Machine::is_enabled(const Transition& transition) {
    if (transition.after) {
        const auto timer = self_.deadlines.find(&transition);
        if (timer == self_.deadlines.end() || universe_.now < timer->second) return false;
    }
    if (!transition.when) return true;
    const bool holds = truth(Evaluator(universe_, self_, transition.source).value_of(*transition.when));
    ++(holds ? universe_.coverage->conditions_true : universe_.coverage->conditions_false);
    return holds;
}

void Machine::microstep(const Transition& transition) {
    const std::string from = active_leaves(self_);
    const StateIndex domain = transition_domain(transition);
    StateSet entry_set;
    add_targets_to_enter(transition.targets, domain, entry_set);

    exit_states(exit_set(domain));
    run(transition.actions, transition.source);
    enter_states(entry_set);

    universe_.trace.push_back({self_.handle, from, active_leaves(self_), to_seconds(universe_.now)});
    ++universe_.coverage->moves;
}

StateIndex Machine::transition_domain(const Transition& transition) const {
    StateIndex domain = chart_.states[transition.source].parent;
    const auto inside = [&](StateIndex target) { return chart_.is_descendant(target, domain); };
    while (!std::all_of(transition.targets.begin(), transition.targets.end(), inside)) {
        domain = chart_.states[domain].parent;
    }
    return domain;
}

Machine::StateSet Machine::exit_set(StateIndex domain) const {
    StateSet states;
    for (const StateIndex state : self_.configuration) {
        if (chart_.is_descendant(state, domain)) states.insert(state);
    }
    return states;
}

// Each target brings its ancestors below `domain`, and its initial descendants.
void Machine::add_targets_to_enter(const std::vector<StateIndex>& targets, StateIndex domain,
                                   StateSet& states) const {
    for (const StateIndex target : targets) {
        for (StateIndex state = target; state != domain; state = chart_.states[state].parent)
            states.insert(state);
        add_targets_to_enter(chart_.states[target].initial, target, states);
    }
}

void Machine::exit_states(const StateSet& states) {
    for (const StateIndex index : std::vector(states.rbegin(), states.rend())) {
        const State& state = chart_.states[index];
        run(state.exit, index);
        for (const Transition& transition : state.transitions) self_.deadlines.erase(&transition);
        self_.configuration.erase(index);
    }
}

void Machine::enter_states(const StateSet& states) {
    for (const StateIndex index : states) {
        const State& state = chart_.states[index];
        self_.configuration.insert(index);
        self_.entered_at[index] = universe_.now;
        run(state.enter, index);
        for (const Transition& transition : state.transitions) {
            if (!transition.after) continue;
            const Value seconds = Evaluator(universe_, self_, index).value_of(*transition.after);
            self_.deadlines[&transition] = universe_.now + to_flicks(number(seconds));
        }
    }
}

void Machine::run(const expr::Block& block, StateIndex owner) {
    Evaluator(universe_, self_, owner).run(block);
}

std::string active_leaves(const Individual& agent) {
    std::string paths;
    for (const StateIndex index : agent.configuration) {
        const State& state = agent.chart->states[index];
        if (state.children.empty()) paths += (paths.empty() ? "" : " ") + state.path;
    }
    return paths;
}

}  // namespace formic::reference
