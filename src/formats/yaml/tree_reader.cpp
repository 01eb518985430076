#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "formats/yaml/declarations.hpp"
#include "formats/yaml/keys.hpp"

namespace formic::formats {
namespace {

using model::TreeNode;
using Kind = TreeNode::Kind;
using Holds = TreeKindInfo::Holds;
using NodeValue = TreeKindInfo::Meaning;

/// A key that can stand beside a node's own.
struct NodeSetting {
    std::string_view name;
    std::string place;
    Kind owner;
};

std::vector<NodeSetting> all_settings() {
    std::vector<NodeSetting> settings{{"needs", "'parallel'", Kind::Parallel}};
    for (const TreeKindInfo& info : tree_kinds) {
        if (info.setting.empty()) continue;
        const auto known = std::ranges::find(settings, info.setting, &NodeSetting::name);
        if (known != settings.end()) {
            known->place += fmt::format(" or '{}'", info.name);
        } else {
            settings.push_back({info.setting, fmt::format("'{}'", info.name), info.kind});
        }
    }
    settings.insert(settings.end(), {{"with", "'subtree'", Kind::Subtree},
                                     {"from", "'subtree'", Kind::Subtree},
                                     {"weight", "the key of a child of 'random'", Kind::Random},
                                     {"score", "the key of a child of 'best'", Kind::Best},
                                     {"fall_through", "'best' or 'random'", Kind::Best},
                                     {"memory", "'sequence' or 'selector'", Kind::Sequence},
                                     {"priority", "'claim'", Kind::Claim},
                                     {"patience", "'claim'", Kind::Claim},
                                     {"when", "'wait_for'", Kind::WaitFor},
                                     {"finally", "the key of any node", Kind::Task},
                                     {"id", "the key of any node", Kind::Wait}});
    return settings;
}

bool chooses_by(std::optional<Kind> parent, NodeValue value) {
    return parent && info_of(*parent).value == value;
}

bool is_bare_node(const Node& node) {
    return node.text.value == "succeed" || node.text.value == "fail";
}

bool lacks_content(const TreeNode& node) {
    switch (info_of(node.kind).holds) {
    case Holds::Nodes:
    case Holds::Node: return node.children.empty();
    case Holds::Statements: return node.actions.empty();
    case Holds::Text: return !node.value;
    default: return false;
    }
}

// It succeeds, and keeps what any node can have.
TreeNode stand_in_for(TreeNode node) {
    return {.kind = Kind::Succeed,
            .where = node.where,
            .children = std::move(node.children),
            .weight = std::move(node.weight),
            .id = std::move(node.id),
            .finally = std::move(node.finally)};
}

class TreeReader {
public:
    explicit TreeReader(Draft& draft) : draft_(draft), diagnostics_(draft.diagnostics) {}

    TreeNode read(const Node& written, std::optional<Kind> parent = std::nullopt) {
        const std::size_t errors = diagnostics_.count();
        TreeNode node{.kind = Kind::Succeed, .where = written.text.where};
        if (written.kind == Node::Kind::Map) {
            read_map(written, parent, node);
        } else if (is_bare_node(written)) {
            node.kind = written.text.value == "fail" ? Kind::Fail : Kind::Succeed;
        } else {
            refuse_as_node(written);
        }
        if (chooses_by(parent, NodeValue::Scores) && !node.weight) {
            if (diagnostics_.count() == errors && !has_rejected_part(written))
                diagnostics_.error(node.where,
                                   "a child of 'best' needs a 'score', as in {wait: 1s, score: hp}");
            node.weight = Text{"0", node.where};
        }
        return node;
    }

private:
    void read_map(const Node& map, std::optional<Kind> parent, TreeNode& node) {
        const Entry* head = find_head(map);
        if (head == nullptr) return drop_names(map);
        const std::size_t errors = diagnostics_.count();
        node.kind = tree_kind_called(head->key.value).value_or(node.kind);
        node.where = head->key.where;
        bool complete = read_content(head->value, node);
        for (const Entry& entry : map.entries) {
            if (&entry == head || read_setting(entry, parent, node)) continue;
            refuse_setting(entry, node.kind == Kind::Do);
            complete = false;
        }
        const TreeKindInfo& key = info_of(node.kind);
        // What its id names may be lost: a cooldown, or `memory`.
        if (node.id && (diagnostics_.count() > errors || has_rejected_part(map)))
            draft_.dropped.insert(node.id->value);
        if (lacks_content(node)) node = stand_in_for(std::move(node));
        if (!info_of(node.kind).needs_value() || node.value) return;
        if (complete && map.find(key.setting) == nullptr && !is_misplaced(key.setting, head->value)) {
            diagnostics_.error(node.where, fmt::format("'{}' needs '{}' beside it, as in {}", key.name,
                                                       key.setting, key.example));
        }
        node.value = Text{"1", node.where};
        if (node.kind == Kind::Claim) node = stand_in_for(std::move(node));  // No value is a resource.
    }

    // Whether the child has the setting and no use for it, which is reported there.
    static bool is_misplaced(std::string_view setting, const Node& child) {
        const auto takes_it = [&](const TreeKindInfo& info) {
            return info.setting == setting && child.find(info.name) != nullptr;
        };
        return child.find(setting) != nullptr && std::ranges::none_of(tree_kinds, takes_it);
    }

    // The entry that says which node it is.
    const Entry* find_head(const Node& map) {
        const Entry* head = nullptr;
        for (const Entry& entry : map.entries) {
            if (!tree_kind_called(entry.key.value)) continue;
            if (entry.key.value == "do" && map.find("wait_for") != nullptr)
                continue;  // It is a setting there.
            if (head != nullptr) {
                refuse_pair(*head, entry);
                return nullptr;
            }
            head = &entry;
        }
        if (head != nullptr) return head;
        const std::vector<NodeSetting> settings = all_settings();
        const auto unknown = std::ranges::find_if(map.entries, [&](const Entry& entry) {
            return std::ranges::find(settings, entry.key.value, &NodeSetting::name) == settings.end();
        });
        if (unknown != map.entries.end()) {
            refuse_key(*unknown, "a tree", draft_, tree_kinds);
        } else if (map.entries.empty()) {
            refuse_as_node(map);
        } else {
            refuse_setting(map.entries.front());
        }
        return nullptr;
    }

    bool read_content(const Node& content, TreeNode& node) {
        const TreeKindInfo& key = info_of(node.kind);
        const bool is_list = !content.items.empty();
        std::string_view what = "a node";
        switch (key.holds) {
        case Holds::Nodes:
            what = "a list of nodes";
            for (const Node& item : content.items) node.children.push_back(read(item, node.kind));
            if (is_list) return true;
            break;
        case Holds::NodeOrNothing:
            if (content.kind == Node::Kind::Null) return true;
            [[fallthrough]];
        case Holds::Node:
            if (!is_list && content.kind != Node::Kind::Map && !is_bare_node(content)) break;
            node.children.push_back(is_list ? read_sequence(content) : read(content));
            return true;
        case Holds::Statements:
            what = "statements";
            if (one_or_many(content).empty()) break;
            node.actions = read_statements(content, diagnostics_);
            return true;
        case Holds::Text:
            what = key.value == NodeValue::Name ? "a name" : "an expression";
            if (key.value == NodeValue::Event) what = "the name of an event";
            if (content.kind != Node::Kind::Scalar) break;
            node.value = key.value == NodeValue::Event ? read_text(content, what, diagnostics_)
                                                       : read_expression(content, diagnostics_);
            return true;
        }
        report_expected(content, fmt::format("{} under '{}', as in {}", what, key.name, key.example),
                        diagnostics_);
        drop_names(content);
        return false;
    }

    TreeNode read_sequence(const Node& list) {
        TreeNode sequence{.where = list.text.where};
        for (const Node& item : list.items) sequence.children.push_back(read(item));
        return sequence;
    }

    // False if the node has no such setting.
    bool read_setting(const Entry& entry, std::optional<Kind> parent, TreeNode& node) {
        const std::string& name = entry.key.value;
        if (!name.empty() && name == info_of(node.kind).setting) {
            node.value = read_expression(entry.value, diagnostics_);
        } else if ((name == "weight" && chooses_by(parent, NodeValue::Weights)) ||
                   (name == "score" && chooses_by(parent, NodeValue::Scores))) {
            node.weight = read_expression(entry.value, diagnostics_);
        } else if (name == "id") {
            node.id = read_text(entry.value, "a name", diagnostics_);
        } else if (name == "finally") {
            node.finally = read_statements(entry.value, diagnostics_);
        } else {
            return read_setting_of_kind(entry, node);
        }
        return true;
    }

    bool read_setting_of_kind(const Entry& entry, TreeNode& node) {
        const std::string& name = entry.key.value;
        if (name == "fall_through" && (node.kind == Kind::Best || node.kind == Kind::Random)) {
            read_flag<&TreeNode::fall_through>(entry.value, node, draft_);
        } else if (name == "memory" && (node.kind == Kind::Sequence || node.kind == Kind::Selector)) {
            read_flag<&TreeNode::memory>(entry.value, node, draft_);
        } else if (name == "priority" && node.kind == Kind::Claim) {
            node.priority = read_expression(entry.value, diagnostics_);
        } else if (name == "patience" && node.kind == Kind::Claim) {
            node.patience = read_expression(entry.value, diagnostics_);
        } else if (name == "when" && node.kind == Kind::WaitFor) {
            node.when = read_expression(entry.value, diagnostics_);
        } else if (name == "do" && node.kind == Kind::WaitFor) {
            node.actions = read_statements(entry.value, diagnostics_);
        } else if (name == "needs" && node.kind == Kind::Parallel) {
            read_needs(entry.value, node);
        } else if (name == "from" && node.kind == Kind::Subtree) {
            node.file = read_text(entry.value, "the name of a file", diagnostics_);
            if (!node.file) node.value.reset();
        } else if (name == "with" && node.kind == Kind::Subtree) {
            node.arguments = read_arguments(entry.value, diagnostics_);
        } else {
            return false;
        }
        return true;
    }

    void read_needs(const Node& value, TreeNode& node) {
        if (value.text.value == "any") {
            node.needs = 1;
        } else if (value.text.value == "first") {
            node.first_decides = true;
        } else if (!is_number(value.text.value)) {
            if (value.text.value != "all")
                report_expected(value, "all, any, first or a number", diagnostics_);
        } else if (!node.children.empty()) {
            if (const auto count = read_whole_number(value, 1, node.children.size(), diagnostics_))
                node.needs = static_cast<std::uint32_t>(*count);
        }
    }

    void refuse_as_node(const Node& written) {
        drop_names(written);
        const std::string& word = written.text.value;
        if (written.kind == Node::Kind::List) {
            report_expected(written, "one node, such as {sequence: [NODE, NODE]}", diagnostics_);
        } else if (written.kind != Node::Kind::Scalar) {
            report_expected(written, "a node, such as {do: speed = 1}", diagnostics_);
        } else if (const std::optional<Kind> kind = tree_kind_called(word)) {
            report_expected(written, fmt::format("a node, such as {}", info_of(*kind).example), diagnostics_);
        } else {
            std::string hint = did_you_mean(word, std::array{"succeed", "fail"});
            if (hint.empty()) hint = "; put a key such as 'do:', 'check:', 'task:' or 'subtree:' before it";
            draft_.dropped.insert(word);
            diagnostics_.error(written.text.where, "this is not a node" + hint);
        }
    }

    void refuse_pair(const Entry& first, const Entry& second) {
        std::string advice = "give each a '- ' of its own, in a 'sequence'";
        for (const Entry* entry : {&second, &first}) {
            const TreeKindInfo& key = info_of(tree_kind_called(entry->key.value).value_or(Kind::Do));
            const bool holds_nodes = key.holds != Holds::Text && key.holds != Holds::Statements;
            if (holds_nodes && entry->value.items.empty() && entry->value.entries.empty())
                advice = fmt::format("put one inside the other, as in {}", key.example);
        }
        diagnostics_.error(second.key.where, fmt::format("a node cannot be both '{}' and '{}'; {}",
                                                         first.key.value, second.key.value, advice));
    }

    void refuse_setting(const Entry& entry, bool is_beside_do = false) {
        drop_names(entry.value);
        std::vector<NodeSetting> settings = all_settings();
        if (is_beside_do) settings.push_back({"wait_for", "'do'", Kind::WaitFor});  // For the hint.
        const auto setting = std::ranges::find(settings, entry.key.value, &NodeSetting::name);
        if (setting == settings.end()) return refuse_key(entry, "a node's settings", draft_, settings);
        diagnostics_.error(entry.key.where, fmt::format("'{}' belongs beside {}, as in {}", setting->name,
                                                        setting->place, info_of(setting->owner).example));
    }

    // Or each machine that only a lost node names, and each use of its id, would be one more error.
    void drop_names(const Node& lost) {
        for (const Node& item : lost.items) drop_names(item);
        for (const Entry& entry : lost.entries) {
            if (entry.key.value == "machine" || entry.key.value == "id") drop(entry.value, draft_);
            drop_names(entry.value);
        }
    }

    Draft& draft_;
    Diagnostics& diagnostics_;
};

struct WrittenSubtree : model::Subtree {
    std::span<const model::Enum> enums{};  ///< Of its file.
};

void read_params(const Node& value, WrittenSubtree& subtree, Draft& draft) {
    for (const Entry& entry : read_section(value, "params, each as 'name: value'", draft))
        declare(entry, read_subtree_param(entry, subtree.enums, draft.diagnostics), subtree.params, draft);
}

void read_vars(const Node& value, WrittenSubtree& subtree, Draft& draft) {
    for (const Entry& entry : read_section(value, "vars, each as 'name: value'", draft))
        declare(entry, read_variable(entry, Role::Var, subtree.enums, draft.diagnostics), subtree.vars,
                draft);
}

void read_body(const Node& value, WrittenSubtree& subtree, Draft& draft) {
    subtree.tree = TreeReader(draft).read(value);
}

constexpr auto subtree_keys =
    std::to_array<Key<WrittenSubtree>>({{"params", read_params},
                                        {"vars", read_vars},
                                        {"tree", read_body},
                                        {"abstract", read_flag<&model::Subtree::abstract>}});

WrittenSubtree read_subtree(const Entry& named, std::span<const model::Enum> enums, Draft& draft) {
    WrittenSubtree subtree{{.name = named.key, .tree = {.kind = Kind::Succeed, .where = named.key.where}},
                           enums};
    const Node& value = named.value;
    if (std::ranges::none_of(subtree_keys,
                             [&](const auto& key) { return value.find(key.name) != nullptr; })) {
        read_body(value, subtree, draft);
        return subtree;
    }
    const std::size_t errors = draft.diagnostics.count();
    for (const Entry& entry : value.entries) {
        if (read_key(entry, subtree_keys, subtree, draft)) continue;
        if (tree_kind_called(entry.key.value)) {
            draft.diagnostics.error(
                entry.key.where, "a subtree with 'params', 'vars' or 'abstract' has its node under 'tree'");
        } else {
            refuse_key(entry, fmt::format("the subtree '{}'", named.key.value), draft, subtree_keys);
        }
    }
    if (subtree.abstract == (value.find("tree") != nullptr) && draft.diagnostics.count() == errors) {
        draft.diagnostics.error(named.key.where, subtree.abstract
                                                     ? "an abstract subtree has no 'tree'"
                                                     : "this subtree needs a 'tree', or 'abstract: true'");
        subtree.abstract = false;
    }
    if (subtree.abstract && !subtree.vars.empty())
        draft.diagnostics.error(
            subtree.vars.front().name.where,
            "an abstract subtree has no 'vars'; the one that replaces it declares its own");
    return subtree;
}

}  // namespace

void read_tree(const Node& value, model::State& state, Draft& draft) {
    state.tree = TreeReader(draft).read(value);
}

void read_subtrees(const Node& value, model::Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "subtrees, each as 'name: NODE'", draft))
        behavior.trees.push_back(read_subtree(entry, behavior.enums, draft));
}

}  // namespace formic::formats
