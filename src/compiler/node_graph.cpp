#include "compiler/node_graph.hpp"

namespace formic::compiler {

NodeId NodeGraph::add(const Node& node) {
    const auto [entry, added] = ids_.try_emplace(node, static_cast<NodeId>(nodes_.size()));
    if (added) nodes_.push_back(node);
    return entry->second;
}

std::size_t NodeGraph::Hash::operator()(const Node& node) const {
    std::uint64_t hash = std::uint64_t{node.index} << 16U | std::uint64_t{node.word} << 8U |
                         static_cast<std::uint64_t>(node.op);
    for (const NodeId operand : node.operands) hash = hash * 0x9E3779B97F4A7C15U + operand;
    return static_cast<std::size_t>(hash);
}

}  // namespace formic::compiler
