// Where a transition takes an agent, for those that always take it to one place.
#pragma once

#include <optional>
#include <vector>

#include "tools/analysis/subject.hpp"

namespace formic::analysis {

/// A position is a leaf or a parallel state, and stands for all the states around it. Nothing is known of the
/// regions beside it or inside it.
struct Hop {
    TransitionIndex transition = 0;
    StateIndex from = no_state;
    StateIndex to = no_state;
    std::vector<StateIndex> followed;  ///< The states whose `initial` it follows.
};

bool is_position(const ProgramData& program, StateIndex state);
/// From the child of `outer` down to `inner`.
std::vector<StateIndex> states_between(const ProgramData& program, StateIndex outer, StateIndex inner);
/// Of that trigger, from the root inward.
std::vector<TransitionIndex> transitions_around(const ProgramData& program, StateIndex position,
                                                Trigger trigger);

/// None if the transition may fail to fire though its condition holds, or if where it leads depends on the
/// past. `outward` is the hop that an agent would be returning from. In a cycle of two, `is_pair` says that
/// the agent has been nowhere else.
std::optional<Hop> hop_of(const Subject& subject, TransitionIndex index, StateIndex from, bool is_pair,
                          const Hop* outward = nullptr);

}  // namespace formic::analysis
