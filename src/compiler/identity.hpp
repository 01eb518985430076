// What tells a behaviour, and its nodes and transitions, from those of another version.
#pragma once

#include <cstdint>
#include <string>

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Statements or an expression, spelt so that layout makes no difference.
std::string plain_code(std::span<const Text> pieces);
/// The same for a node's own code, followed by the arguments that it reads of the subtrees around it.
std::string plain_code(const model::TreeNode& node, const SubtreeUse* subtree);

/// Reports an id that is no name, or that two nodes or transitions of the state have.
void check_ids(const model::State& state, Diagnostics& diagnostics);

/// It is never 0, and does not depend on the file's format or layout.
std::uint64_t fingerprint_of(const model::Behavior& behavior);

}  // namespace formic::compiler
