// Curves whose parameters are columns, so that they can depend on the inputs. They have no tolerance and keep
// the faintest degrees, at the price of more steps.
#pragma once

#include <span>

#include "fuzzy/planner.hpp"

namespace formic::fuzzy {

bool has_exact_curve(Shape shape);
Column plan_exact_curve(Shape shape, std::span<const Column> p, Column x, Planner& planner);

}  // namespace formic::fuzzy
