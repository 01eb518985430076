// Bringing in the files that states `use` and the subtrees that trees name, from model to model.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <formic/result.hpp>

#include "formats/draft.hpp"

namespace formic::loader {

using formats::Draft;

/// How many files may use each other in a row.
inline constexpr std::size_t longest_use_chain = 32;
/// What one behaviour may bring in, counting a file each time that it is used. The parts are states,
/// transitions and declarations.
inline constexpr std::size_t most_used_parts = 250'000;
inline constexpr std::size_t most_used_bytes = std::size_t{64} << 20U;

/// Gives the draft that a `use` or `from` in `user` names, always the same one for the same file.
using FindUsed = std::function<Result<const Draft*>(const Text& use, const Draft& user)>;

struct Expansion {
    /// With the errors of all the files. It has no model if one of them could not be brought in.
    Draft draft;
    std::vector<const Draft*> used;  ///< Each once.
};

/// Whether it has `use`, `with` or a tree anywhere, or names any other file.
bool needs_expansion(const model::Behavior& behavior);

Expansion expand_uses(const Draft& draft, const FindUsed& find);

/// These count the nodes of a subtree each time that it is used.
inline constexpr std::size_t deepest_tree = 100;
inline constexpr std::size_t most_tree_nodes = 100'000;
inline constexpr std::size_t most_tree_bytes = std::size_t{64} << 20U;

/// The files of one behaviour.
struct FileLinks {
    struct Links {
        std::map<std::string, const Draft*> named;  ///< By each `use` and `from`.
        std::vector<const Draft*> used;             ///< There is no cycle in these.
    };

    std::map<const Draft*, Links> links;
    std::map<const SourceFile*, const Draft*> owners;  ///< By where the root of a state's tree is written.
};

/// Puts the body of a subtree under each node that names it. Also checks the subtrees of `files` that nothing
/// uses. Errors go to `result`, and a node that cannot be expanded gets a stand-in.
void expand_subtrees(model::State& root, const std::vector<const Draft*>& files, const FileLinks& links,
                     Draft& result);

}  // namespace formic::loader
