#pragma once

#include <formic/saving.hpp>

#include "save/saved_group.hpp"

namespace formic::runtime {

/// As `World::load_group`. `group` must be sound.
Result<LoadedGroup> load_saved_group(Simulation& simulation, SavedGroup group, const GroupOptions& options);

}  // namespace formic::runtime
