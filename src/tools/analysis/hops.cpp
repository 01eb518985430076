#include "tools/analysis/hops.hpp"

#include <algorithm>

namespace formic::analysis {
namespace {

bool may_be_held_up(const Subject& subject, const Transition& transition, StateIndex from) {
    const ProgramData& program = subject.program;
    StateIndex widest = from;
    for (const StateIndex state : states_between(program, transition.routes[0].domain, from)) {
        if (program.states[state].parallel) widest = std::min(widest, state);
    }
    if (program.states[transition.routes[0].domain].parallel) widest = transition.routes[0].domain;
    const std::uint32_t own = program.states[transition.source].interruptible ? 0 : 1;
    return !transition.force && subject.uninterruptible_in(widest) > own;
}

/// Follows initial states and histories from `hop.to`. `other` is the only other position that the agent has
/// had.
bool descend(const ProgramData& program, Hop& hop, std::optional<StateIndex> other) {
    while (!is_position(program, hop.to)) {
        const runtime::State& state = program.states[hop.to];
        StateIndex remembered = no_state;
        if (state.history != History::None) {
            if (!other && !program.contains(hop.to, hop.from)) return false;
            if (other && program.contains(hop.to, *other)) remembered = *other;
            if (program.contains(hop.to, hop.from)) remembered = hop.from;
        }
        if (remembered == no_state) {
            hop.followed.push_back(std::exchange(hop.to, state.initial[0]));
        } else {
            hop.to =
                state.history == History::Deep ? remembered : states_between(program, hop.to, remembered)[0];
        }
    }
    return program.states[hop.to].restores == History::None && program.states[hop.to].ending == Ending::None;
}

}  // namespace

bool is_position(const ProgramData& program, StateIndex state) {
    return program.is_leaf(state) || program.states[state].parallel;
}

std::vector<StateIndex> states_between(const ProgramData& program, StateIndex outer, StateIndex inner) {
    std::vector<StateIndex> states;
    for (; inner != outer; inner = program.states[inner].parent) states.push_back(inner);
    std::ranges::reverse(states);
    return states;
}

std::vector<TransitionIndex> transitions_around(const ProgramData& program, StateIndex position,
                                                Trigger trigger) {
    std::vector<TransitionIndex> found;
    for (const StateIndex state : states_between(program, no_state, position)) {
        std::ranges::copy_if(
            program.states[state].transitions, std::back_inserter(found),
            [&](TransitionIndex index) { return program.transitions[index].trigger == trigger; });
    }
    return found;
}

std::optional<Hop> hop_of(const Subject& subject, TransitionIndex index, StateIndex from, bool is_pair,
                          const Hop* outward) {
    const ProgramData& program = subject.program;
    const Transition& transition = program.transitions[index];
    const Route& route = transition.routes[0];
    if (!subject.live[index] || transition.cooldown || transition.choice) return std::nullopt;
    Hop hop{index, from, from};
    if (route.kind == Route::Kind::Stay) return hop;
    if (route.domain == no_state || route.domain == from || !program.contains(route.domain, from) ||
        may_be_held_up(subject, transition, from))
        return std::nullopt;

    const Route* const first =
        outward != nullptr ? &program.transitions[outward->transition].routes[0] : nullptr;
    const bool retraces = first != nullptr && first->domain == route.domain;
    switch (route.kind) {
    case Route::Kind::Pop:
        if (!retraces || first->kind != Route::Kind::Push) return std::nullopt;
        hop.to = outward->from;
        return hop;
    case Route::Kind::Back:
        if (!retraces || first->kind != Route::Kind::To) return std::nullopt;
        hop.to = states_between(program, route.domain, outward->from)[0];
        if (program.contains(hop.to, from)) return std::nullopt;
        break;
    case Route::Kind::Push:
        if (!is_pair || outward != nullptr || program.contains(route.targets[0], from)) return std::nullopt;
        [[fallthrough]];
    default: hop.to = route.targets[0];
    }
    const std::optional<StateIndex> other = outward != nullptr ? outward->from : no_state;
    return descend(program, hop, is_pair ? other : std::nullopt) ? std::optional(hop) : std::nullopt;
}

}  // namespace formic::analysis
