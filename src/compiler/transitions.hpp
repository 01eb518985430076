#pragma once

#include <vector>

#include "compiler/unit.hpp"

namespace formic::compiler {

runtime::Transition compile_transition(const model::Transition& transition, StateIndex source, Unit& unit);

/// The states that entering `state` goes on to, as `runtime::State::initial`.
std::vector<StateIndex> initial_states(StateIndex state, Unit& unit);

}  // namespace formic::compiler
