#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Gives a transition, which has its routes already, its trigger and its code.
void compile_transition(const model::Transition& source, runtime::Transition& transition, Unit& unit);

}  // namespace formic::compiler
