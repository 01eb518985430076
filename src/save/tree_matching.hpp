#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "program/program_data.hpp"
#include "save/list_pairing.hpp"

namespace formic::runtime {

/// Which nodes of a state's earlier tree are which nodes of its present one. Both go by their places.
struct TreeMatching {
    static constexpr std::uint32_t none = ListPairing::none;

    /// For an earlier node.
    struct Node {
        std::uint32_t now = none;  ///< The same step, wherever it stands and however it has been edited.
        bool kept = false;         ///< It can go on running.
        std::uint32_t number =
            0;  ///< Of `now` among its siblings, from 1; 0 unless it still has its kept parent.
        bool has_gained = false;  ///< A node that was not below it is below `now`.
    };

    std::vector<Node> nodes;
    bool unchanged =
        false;  ///< Each node is kept in its place with all that it has, and there are no others.

    /// `states` has the present state for each earlier one. `present` are nodes of `program`. Unless
    /// `by_code`, the earlier nodes have no code.
    static TreeMatching of(std::span<const NodeMemory> earlier, std::span<const NodeMemory> present,
                           std::span<const StateIndex> states, const ProgramData& program, bool by_code);
};

/// A node's code as it is written, without the arguments of subtrees.
inline std::string_view own_code_of(const NodeMemory& node) {
    return std::string_view(node.code).substr(0, node.code.find(' '));
}

/// The places of a node's children.
inline std::vector<std::uint32_t> children_of(std::span<const NodeMemory> tree, std::uint32_t parent) {
    std::vector<std::uint32_t> children;
    for (std::uint32_t child = parent + 1; child < parent + tree[parent].size; child += tree[child].size)
        children.push_back(child);
    return children;
}

}  // namespace formic::runtime
