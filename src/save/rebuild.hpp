// Loading and reloading: both build new populations beside the world's, fill them by name, and then swap them
// in. A reload builds only those that it has a behaviour for.
#pragma once

#include <span>

#include <formic/saving.hpp>

#include "save/saved_world.hpp"

namespace formic::runtime {

/// `capture`, with the tasks' data as their `save` functions leave it.
Result<SavedWorld> capture_for_file(Simulation& simulation);
/// `saved` must be sound.
Result<Migration> load_world(Simulation& simulation, SavedWorld saved, const LoadOptions& options);
/// Puts a world back just as it was, for a replay.
Result<Migration> load_keyframe(Simulation& simulation, SavedWorld saved);
Result<Migration> reload_world(Simulation& simulation, std::span<const Program> programs);

}  // namespace formic::runtime
