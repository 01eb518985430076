// Putting the body of a subtree under each node that names it, from model to model.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "formats/draft.hpp"

namespace formic::loader {

using formats::Draft;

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

/// Also checks the subtrees of `files` that nothing uses. Errors go to `result`, and a node that cannot be
/// expanded gets a stand-in.
void expand_subtrees(model::State& root, const std::vector<const Draft*>& files, const FileLinks& links,
                     Draft& result);

}  // namespace formic::loader
