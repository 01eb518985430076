#pragma once

#include "runtime/saving/matching.hpp"
#include "runtime/saving/saved_world.hpp"
#include "runtime/simulation.hpp"

namespace formic::runtime {

/// Fills the variables of a new crowd that has its rows, and the globals that it declares. `seed` is the
/// world's.
Status put_back_variables(Crowd& crowd, Globals& globals, const SavedCrowd& saved, Matching& matching,
                          std::uint64_t seed);

}  // namespace formic::runtime
