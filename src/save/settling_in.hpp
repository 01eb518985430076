// The last steps of a load, a reload and the load of a group: those that run code for the agents that were
// read.
#pragma once

#include <span>
#include <vector>

#include "save/memory_reader.hpp"
#include "save/saved_variables.hpp"

namespace formic::runtime {

/// Puts `no_state` in the place of each state that has no `exit`.
std::vector<StateIndex> with_exits(const ProgramData& program, std::vector<StateIndex> states);

/// If the behaviour has changed, the saved agents get `migrated`, and the faulted ones run again. Gives
/// those.
std::vector<Agent> announce_patch(Simulation& simulation, AgentTable& table, const SavedPopulation& saved,
                                  Matching& matching);

/// The world must be busy.
void give_initial_values(PopulationRunner& runner, const Uninitialized& uninitialized);

/// What has been read into one population.
struct ReadAgents {
    PopulationRunner& runner;
    MemoryReader& reader;
    std::span<const Agent> revived;  ///< From `announce_patch`.
};

/// Has the agents leave what they cannot keep, enter what is missing, and handle the events that wait no
/// longer. The world must be busy, and commit afterwards.
void settle_in(Simulation& simulation, std::span<const ReadAgents> all);

}  // namespace formic::runtime
