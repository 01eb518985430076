#pragma once

#include "tools/equivalence/flat.hpp"

namespace formic::equivalence {

/// A behaviour without nested states, for the minimal machine of the only one in `flat`.
Result<model::Behavior> minimal_behavior(const Flat& flat, const automata::Budget& budget);

}  // namespace formic::equivalence
