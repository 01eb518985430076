// Putting subtrees in their places.
#pragma once

#include <span>
#include <vector>

#include "loader/joined_state.hpp"

namespace formic::loader {

/// Puts the body of a subtree under each node that names it. Also checks the subtrees of the `used` files
/// that nothing names. Errors go to `result`, and a node that cannot be expanded gets a stand-in. Gives the
/// names of the abstract ones that have not been replaced. Each use of a subtree adds its vars to
/// `variables`.
std::vector<Text> expand_subtrees(JoinedState& root, const Location& user, std::span<const Draft* const> used,
                                  const FileLinks& links, Draft& result,
                                  std::vector<model::Variable>& variables);

}  // namespace formic::loader
