#pragma once

#include "runtime/agents/agent_table.hpp"
#include "runtime/agents/globals.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// Fills the variables of a new table that has its rows, and the globals that it declares. `seed` is the
/// world's.
Status put_back_variables(AgentTable& table, Globals& globals, const SavedPopulation& saved,
                          Matching& matching, std::uint64_t seed);

}  // namespace formic::runtime
