// The variables and user values of a saved population: how they are taken from its table, and put back.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/agents/globals.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// For a population that has its `generations`. If it has all rows, it borrows the columns of all but lists
/// and maps.
void capture_variables(const AgentTable& table, const Globals& globals, const TickContext& context,
                       SavedPopulation& saved);

/// The same for the agents in `saved.table_rows`. What they share is saved as its default.
void capture_own_variables(const AgentTable& table, const TickContext& context, SavedPopulation& saved);

/// The bytes that the columns of the table's lists and maps take for so many rows.
[[nodiscard]] std::uint64_t room_for_collections(const AgentTable& table, std::size_t rows);
/// The same once it has taken the saved rows.
[[nodiscard]] std::uint64_t room_for_collections(const AgentTable& table, const SavedPopulation& saved,
                                                 const Matching& matching);

/// A save has no bytes for the room that lists and maps do not use, so its size does not bound them.
Status check_room_for_collections(std::uint64_t bytes);

/// By variable, the agents that have started and for which its `initial` has yet to be evaluated.
using Uninitialized = std::vector<std::vector<Agent>>;

/// Fills the variables of a new table that has its rows, and the globals that it declares.
Result<Uninitialized> put_back_variables(AgentTable& table, Globals& globals, const SavedWorld& world,
                                         Matching& matching);

}  // namespace formic::runtime
