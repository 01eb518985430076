// How a file spells the nodes of a tree.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/behavior.hpp"

namespace formic::formats {

struct NodeKey {
    enum class Holds : std::uint8_t { Nodes, Node, NodeOrNothing, Statements, Text };

    std::string_view name;
    Holds holds;
    std::string_view example;
    /// The key beside it that gives `TreeNode::value`.
    std::string_view setting;
};

/// In the order of `TreeNode::Kind`.
inline constexpr auto node_keys = [] {
    using enum NodeKey::Holds;
    return std::to_array<NodeKey>({
        {"sequence", Nodes, "{sequence: [NODE, NODE]}"},
        {"selector", Nodes, "{selector: [NODE, NODE]}"},
        {"reactive_sequence", Nodes, "{reactive_sequence: [NODE, NODE]}"},
        {"reactive_selector", Nodes, "{reactive_selector: [NODE, NODE]}"},
        {"parallel", Nodes, "{parallel: [NODE, NODE], needs: any}"},
        {"random", Nodes, "{random: [{wait: 1s, weight: 3}, NODE]}"},
        {"best", Nodes, "{best: [{wait: 1s, score: hp}, ...]}", "inertia"},
        {"round_robin", Nodes, "{round_robin: [NODE, NODE]}"},
        {"invert", Node, "{invert: {check: hp < 10}}"},
        {"repeat", Node, "{repeat: NODE, times: 3}", "times"},
        {"retry", Node, "{retry: NODE, times: 3}", "times"},
        {"timeout", Node, "{timeout: NODE, after: 2s}", "after"},
        {"cooldown", Node, "{cooldown: NODE, for: 2s}", "for"},
        {"succeed", NodeOrNothing, "{succeed: NODE}, or the bare word succeed"},
        {"fail", NodeOrNothing, "{fail: NODE}, or the bare word fail"},
        {"check", Text, "{check: hp < 10}"},
        {"do", Statements, "{do: speed = 1}"},
        {"wait", Text, "{wait: 2s}"},
        {"task", Text, "{task: walk_to(goal)}"},
        {"machine", Text, "{machine: STATE}"},
        {"subtree", Text, "{subtree: NAME, with: {pace: 2}}"},
    });
}();
static_assert(node_keys.size() == static_cast<std::size_t>(model::TreeNode::Kind::Subtree) + 1);

constexpr const NodeKey& key_of(model::TreeNode::Kind kind) {
    return node_keys[static_cast<std::size_t>(kind)];
}

}  // namespace formic::formats
