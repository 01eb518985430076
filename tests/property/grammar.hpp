// The patterns that random code is made from. A marker and a sort (see vocabulary.hpp) stand for:
//   $f  any expression     ?f  an input              ^f  a var or a local
//   #f  a literal          ~f  a literal, a param    @f  a field of another agent
//                              or a global
// Expressions have more sorts: `n` is an int or a float, `j` an int on its way into an int, and `v` the
// vector being made. `C` is any handle that goes into a `c`, and `E` a hue or a literal. `$S` is a state.
#pragma once

#include <span>
#include <string_view>

namespace formic::property::grammar {

using Patterns = std::span<const std::string_view>;

/// Expressions of a sort that have no operands.
Patterns leaves(char sort);
Patterns operations(char sort);
/// The functions over the members; `M` is the sort of a member. Some sorts have none.
Patterns aggregates(char sort);

Patterns tasks();
Patterns statements();
Patterns conditions();
Patterns durations();
Patterns periods();
Patterns scores();
/// The shapes for which the runtime has instructions of their own.
Patterns common_statements();
Patterns common_conditions();

// For coordination.
/// Those of other agents.
Patterns resources();
Patterns timers_of_events();
Patterns tasks_with_results();

// For archetypes.
/// Further ones, for the sorts that all behaviours have.
Patterns archetype_operations(char sort);
Patterns archetype_statements();
Patterns initials(char sort);
Patterns ranges();
/// What follows `xs[i]` in an assignment.
Patterns item_changes(char sort);

}  // namespace formic::property::grammar
