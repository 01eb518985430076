#pragma once

#include "runtime/agents/block.hpp"
#include "runtime/link/linked.hpp"

namespace formic::runtime {

/// Brings the block's `groups` and grouped rows up to date. `cursors` is scratch, with room for each state
/// group and region.
void group_rows(Block& block, const LinkedProgram& linked, const Storage& storage, std::uint16_t* cursors);

}  // namespace formic::runtime
