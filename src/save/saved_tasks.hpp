// Calls on the host for tasks that no tree is driving.
#pragma once

#include "runtime/world/population_runner.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// Gives the task a record with its data, if the population has a function that can go on with it.
void revive_task(const PopulationRunner& runner, SavedTask& task);
/// For a task that has a record, and unless it has ended. The world must be busy.
void call_task(const PopulationRunner& runner, SavedTask& task, detail::TaskPhase phase);
/// Halts it, and frees its record. The host may call its world meanwhile.
void halt_task(const PopulationRunner& runner, SavedTask task);

}  // namespace formic::runtime
