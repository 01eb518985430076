#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Adds the nodes of the state's tree to the program, and takes their clocks and cells.
runtime::TreeIndex compile_tree(const model::TreeNode& root, StateIndex state, Unit& unit);

}  // namespace formic::compiler
