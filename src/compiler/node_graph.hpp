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
    NodeId add(const Node& node);

    const Node& operator[](NodeId id) const { return nodes_[id]; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    std::vector<Node> release() && { return std::move(nodes_); }

private:
    struct Hash {
        std::size_t operator()(const Node& node) const;
    };

    std::vector<Node> nodes_;
    std::unordered_map<Node, NodeId, Hash> ids_;
};

}  // namespace formic::compiler
