// The names of a world's behaviours without their code, for compiling a breakpoint's condition.
#pragma once

#include <map>
#include <string_view>

#include "model/behavior.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::inspector {

/// By name. One compiles to the same columns for variables and regions as its population has. A kind that has
/// no population of its own gets the variables that all its populations have in common.
std::map<std::string_view, model::Behavior> skeletons_of(const runtime::Simulation& simulation);

}  // namespace formic::inspector
