// The shape of a chart: where entering a state goes on to, and where each transition leads.
#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Checks the kinds of the states and gives them their `initial`. Adds the transitions, with their routes and
/// no code yet. Notes which states need a `stack`, a `previous` or a `memory`, which get their places later.
void add_routes(Unit& unit);

}  // namespace formic::compiler
