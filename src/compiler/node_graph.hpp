#pragma once

#include <cstddef>
#include <unordered_map>
#include <utility>
#include <vector>

#include "program/code.hpp"

namespace formic::compiler {

using runtime::Node;
using runtime::NodeId;
using runtime::Op;

/// Nodes, of which no two are equal.
class NodeGraph {
public:
    NodeId add(const Node& node) {
        const auto [entry, added] = ids_.try_emplace(node, static_cast<NodeId>(nodes_.size()));
        if (added) nodes_.push_back(node);
        return entry->second;
    }

    const Node& operator[](NodeId id) const { return nodes_[id]; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    std::vector<Node> release() && { return std::move(nodes_); }

private:
    struct Hash {
        std::size_t operator()(const Node& node) const {
            std::uint64_t hash = std::uint64_t{node.index} << 16U | std::uint64_t{node.word} << 8U |
                                 static_cast<std::uint64_t>(node.op);
            for (const NodeId operand : node.operands) hash = hash * 0x9E3779B97F4A7C15U + operand;
            return static_cast<std::size_t>(hash);
        }
    };

    std::vector<Node> nodes_;
    std::unordered_map<Node, NodeId, Hash> ids_;
};

}  // namespace formic::compiler
