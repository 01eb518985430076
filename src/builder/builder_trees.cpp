// The nodes of a tree that is built in C++.
#include <algorithm>

#include <fmt/core.h>

#include "builder/built.hpp"
#include "loader/use.hpp"

namespace formic {

namespace builder {

struct BuiltNode {
    static const BuiltNode& of(const tree::Node& node) { return *node.built_; }
    static tree::Node share(BuiltNode built) {
        return tree::Node(std::make_shared<const BuiltNode>(std::move(built)));
    }

    model::TreeNode own;
    std::vector<tree::Node> children;
    std::vector<Text> weights;
    std::optional<Text> unknown_key;
    std::size_t depth = 1;
    std::size_t nodes = 1;
};

model::TreeNode assemble(const tree::Node& node, Diagnostics& diagnostics) {
    const BuiltNode& built = BuiltNode::of(node);
    if (const auto& key = built.unknown_key) {
        NearestName nearest(key->value);
        for (const TreeKindInfo& info : tree_kinds) nearest.consider(info.name);
        diagnostics.error(key->where, fmt::format("there is no node '{}'{}", key->value, nearest.hint()));
    }
    model::TreeNode made = built.own;
    for (const tree::Node& child : built.children) made.children.push_back(assemble(child, diagnostics));
    for (std::size_t i = 0; i < built.weights.size(); ++i) made.children[i].weight = built.weights[i];
    return made;
}

}  // namespace builder

namespace tree {
namespace {

using builder::BuiltNode;
using builder::text_of;
using Kind = model::TreeNode::Kind;

std::optional<Text> if_given(const Snippet& setting) {
    return setting.text.empty() ? std::nullopt : std::optional(text_of(setting));
}

Node finish(BuiltNode built) {
    for (const Node& child : built.children) {
        const BuiltNode& below = BuiltNode::of(child);
        // `build` refuses this child. With more around it, copying it could exhaust the stack or the memory.
        if (below.depth > loader::deepest_tree || below.nodes > loader::most_tree_nodes) return child;
        built.depth = std::max(built.depth, below.depth + 1);
        built.nodes += below.nodes;
    }
    return BuiltNode::share(std::move(built));
}

Node leaf(Kind kind, const Snippet& value) {
    const Text text = text_of(value);
    return finish({{.kind = kind, .where = text.where, .value = text}});
}

Node list(Kind kind, const List<Node>& children, std::optional<std::uint32_t> needs = std::nullopt) {
    return finish({{.kind = kind, .where = text_of(children.place).where, .needs = needs}, children.items});
}

Node choice(Kind kind, const List<Option>& options, const Snippet& inertia) {
    BuiltNode built{{.kind = kind, .where = text_of(options.place).where, .value = if_given(inertia)}};
    for (const Option& option : options.items) {
        built.children.push_back(option.node);
        built.weights.push_back(text_of(option.value));
    }
    return finish(std::move(built));
}

Node around(Kind kind, const List<Node>& body, const std::optional<Text>& setting = std::nullopt) {
    return finish({{.kind = kind, .where = text_of(body.place).where, .value = setting},
                   body.items.size() > 1 ? std::vector{sequence(body)} : body.items});
}

template <class Change>
Node changed(const Node& node, const Change& change) {
    BuiltNode copy = BuiltNode::of(node);
    change(copy.own);
    return BuiltNode::share(std::move(copy));
}

}  // namespace

Node node(const Snippet& key, const List<Node>& children, const Snippet& value) {
    const std::optional<Kind> kind = tree_kind_called(key.text);
    if (!kind) return finish({.own = {.kind = Kind::Succeed}, .unknown_key = text_of(key)});
    switch (info_of(*kind).holds) {
    case TreeKindInfo::Holds::Nodes:
        return finish(
            {{.kind = *kind, .where = text_of(key).where, .value = if_given(value)}, children.items});
    case TreeKindInfo::Holds::Node:
    case TreeKindInfo::Holds::NodeOrNothing: return around(*kind, children, if_given(value));
    case TreeKindInfo::Holds::Statements:
        return finish({{.kind = *kind, .where = text_of(value).where, .actions = {text_of(value)}}});
    case TreeKindInfo::Holds::Text: break;
    }
    return leaf(*kind, value);
}

Node check(const Snippet& condition) {
    return leaf(Kind::Check, condition);
}

Node run(const Snippet& statements) {
    return node("do", {}, statements);
}

Node wait(const Snippet& duration) {
    return leaf(Kind::Wait, duration);
}

Node wait_for(const Snippet& event, const Snippet& when, const Snippet& statements) {
    const Text text = text_of(event);
    BuiltNode built{{.kind = Kind::WaitFor, .where = text.where, .value = text, .when = if_given(when)}};
    if (!statements.text.empty()) built.own.actions.push_back(text_of(statements));
    return finish(std::move(built));
}

Node task(const Snippet& call) {
    return leaf(Kind::Task, call);
}

Node machine(const Snippet& state) {
    return leaf(Kind::Machine, state);
}

Node subtree(const Snippet& name, const std::vector<Argument>& with, const Snippet& from) {
    const Text text = text_of(name);
    BuiltNode built{{.kind = Kind::Subtree, .where = text.where, .value = text, .file = if_given(from)}};
    for (const Argument& argument : with)
        built.own.arguments.push_back({text_of(argument.param), text_of(argument.expression)});
    return finish(std::move(built));
}

Node sequence(const List<Node>& children) {
    return list(Kind::Sequence, children);
}

Node selector(const List<Node>& children) {
    return list(Kind::Selector, children);
}

Node reactive_sequence(const List<Node>& children) {
    return list(Kind::ReactiveSequence, children);
}

Node reactive_selector(const List<Node>& children) {
    return list(Kind::ReactiveSelector, children);
}

Node round_robin(const List<Node>& children) {
    return list(Kind::RoundRobin, children);
}

Node parallel(const List<Node>& children, std::optional<std::uint32_t> needs) {
    return list(Kind::Parallel, children, needs);
}

Node parallel_needs_first(const List<Node>& children) {
    return changed(parallel(children), [](model::TreeNode& own) { own.first_decides = true; });
}

Node random(const List<Option>& options) {
    return choice(Kind::Random, options, "");
}

Node best(const List<Option>& options, const Snippet& inertia) {
    return choice(Kind::Best, options, inertia);
}

Node invert(const List<Node>& body) {
    return around(Kind::Invert, body);
}

Node succeed(const List<Node>& body) {
    return around(Kind::Succeed, body);
}

Node fail(const List<Node>& body) {
    return around(Kind::Fail, body);
}

Node repeat(const List<Node>& body, const Snippet& times) {
    return around(Kind::Repeat, body, if_given(times));
}

Node retry(const List<Node>& body, const Snippet& times) {
    return around(Kind::Retry, body, if_given(times));
}

Node timeout(const List<Node>& body, const Snippet& duration) {
    return around(Kind::Timeout, body, text_of(duration));
}

Node cooldown(const List<Node>& body, const Snippet& duration) {
    return around(Kind::Cooldown, body, text_of(duration));
}

Node claim(const List<Node>& body, const Snippet& of, const Snippet& priority, const Snippet& patience) {
    return changed(around(Kind::Claim, body, text_of(of)), [&](model::TreeNode& own) {
        own.priority = if_given(priority);
        own.patience = if_given(patience);
    });
}

Node with_id(const Snippet& id, const Node& node) {
    return changed(node, [&](model::TreeNode& own) { own.id = text_of(id); });
}

Node with_finally(const Snippet& statements, const Node& node) {
    return changed(node, [&](model::TreeNode& own) { own.finally.push_back(text_of(statements)); });
}

Node with_memory(const Node& node) {
    return changed(node, [](model::TreeNode& own) { own.memory = true; });
}

Node with_fall_through(const Node& node) {
    return changed(node, [](model::TreeNode& own) { own.fall_through = true; });
}

}  // namespace tree
}  // namespace formic
