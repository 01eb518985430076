#pragma once

#include <span>
#include <vector>

#include <formic/saving.hpp>

#include "runtime/agents/agent_table.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// Gives the messages, broadcasts and kept events of a saved world the names, types and labels that the
/// present behaviours have for them. `present` starts with those of the saved populations, in their order.
/// Gives what there is to report for each of those.
std::vector<std::vector<Change>> convert_mail(SavedWorld& saved, std::span<const AgentTable* const> present);

}  // namespace formic::runtime
