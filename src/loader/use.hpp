// Bringing in the files that states `use` and the subtrees that trees name, from model to model.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <formic/result.hpp>

#include "loader/file_links.hpp"

namespace formic::loader {

/// How many files may use each other in a row.
inline constexpr std::size_t longest_use_chain = 32;
/// What one behaviour may bring in, counting a file each time that it is used. The parts are states,
/// transitions and declarations.
inline constexpr std::size_t most_used_parts = 250'000;
inline constexpr std::size_t most_used_bytes = std::size_t{64} << 20U;

/// These count the nodes of a subtree each time that it is used.
inline constexpr std::size_t deepest_tree = 100;
inline constexpr std::size_t most_tree_nodes = 100'000;
inline constexpr std::size_t most_tree_bytes = std::size_t{64} << 20U;

/// Gives the draft that a `use` or `from` in `user` names, always the same one for the same file.
using FindUsed = std::function<Result<const Draft*>(const Text& use, const Draft& user)>;

struct Expansion {
    /// With the errors of all the files. It has no model if one of them could not be brought in.
    Draft draft;
    std::vector<const Draft*> used{};  ///< Each once.
    FileLinks links{};
    std::vector<Text> abstract_subtrees{};  ///< Those that nothing replaces.
};

/// Whether it has `use`, `with`, `extend`, a tree or an enum anywhere, or names any other file.
bool needs_expansion(const model::Behavior& behavior);

Expansion expand_uses(const Draft& draft, const FindUsed& find);

}  // namespace formic::loader
