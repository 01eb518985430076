// The host's side of tasks across a save, a load or a reload.
#pragma once

#include <optional>

#include "runtime/world/population_runner.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// Gives a task from a file a record, unless its function is not bound. One whose data has another size must
/// start again, which it reports.
void revive_task(const PopulationRunner& runner, SavedTask& task, Matching& matching);
/// For a reload that gives the blocks another size, which only one that drops all host functions does. The
/// task gets a record in its new block, so that it can be halted.
void move_task(const AgentTable& earlier, const PopulationRunner& runner, SavedTask& task);
/// Calls the host for a task that has a record and no result. `Save` works on the task's own `data`. Gives
/// why the host has failed, if it has.
std::optional<Diagnostic> call_task(const PopulationRunner& runner, SavedTask& task, detail::TaskPhase phase);
/// The same for all that have been captured from this world. It gives the first failure.
Status call_tasks(Simulation& simulation, SavedWorld& saved, detail::TaskPhase phase);
/// Calls the host's `load`. A run that nothing could end any more must start again, which it reports.
void load_task(const PopulationRunner& runner, SavedTask& task, Matching& matching);
/// Once a patch has placed the agent, for a run that had succeeded and whose node has yet to assign the
/// value. If the task now returns another type, a number is converted, and any other run must start again. It
/// reports both.
void patch_task_value(const PopulationRunner& runner, const SavedTask& task, Matching& matching);
/// Its record stays, and gets no more calls.
void halt_task(const PopulationRunner& runner, SavedTask task);
void free_task(const PopulationRunner& runner, const SavedTask& task);

}  // namespace formic::runtime
