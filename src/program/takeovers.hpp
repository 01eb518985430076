// Which `do` nodes a reactive node halts its running child for.
#pragma once

#include <vector>

#include "program/program_data.hpp"

namespace formic::runtime {

/// By tree node, for a `do`: the reactive nodes around it that are sure, once it has run, to stop at its
/// branch or to start a task or a machine there. A `best` with `fall_through` counts as reactive.
std::vector<std::vector<const TreeNode*>> find_takeovers(const ProgramData& program);

}  // namespace formic::runtime
