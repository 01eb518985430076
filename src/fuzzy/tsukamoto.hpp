// Terms read backwards: from a degree to the place that has it.
#pragma once

#include <optional>

#include "fuzzy/planner.hpp"

namespace formic::fuzzy {

/// Whether every term of this shape only rises or only falls.
bool is_monotonic(Shape shape);
/// The term in a form for `plan_inverse`, if it only rises or only falls within the variable's range.
std::optional<Term> as_monotonic(const Term& term, const Variable& variable);
/// Where the term reaches this degree, coming from its low side.
Column plan_inverse(const Term& term, const Variable& variable, Column degree, Dialect dialect,
                    Planner& planner);

}  // namespace formic::fuzzy
