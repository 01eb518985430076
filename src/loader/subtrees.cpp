#include <algorithm>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "loader/model_size.hpp"
#include "loader/use.hpp"

namespace formic::loader {
namespace {

using model::Subtree;
using model::TreeNode;

struct Definition {
    const Subtree* subtree = nullptr;
    const Draft* file = nullptr;
    const Draft* rival = nullptr;  ///< Another used file that has one of the same name.
};

using Catalog = std::map<std::string_view, Definition>;

/// What a tree comes to with its subtrees in it. Sums stop just past their limits.
struct TreeExtent {
    std::size_t depth = 0;
    std::size_t nodes = 0;
    std::size_t bytes = 0;

    void add(const TreeExtent& other) {
        depth = std::max(depth, other.depth);
        nodes = std::min(nodes + other.nodes, most_tree_nodes + 1);
        bytes = std::min(bytes + other.bytes, most_tree_bytes + 1);
    }
};

// Trees are measured first, each subtree once, so that nothing is copied unless it is sound and fits.
class SubtreeExpander {
public:
    SubtreeExpander(const FileLinks& links, Draft& result) : links_(links), result_(result) {}

    void expand(model::State& state) {
        if (state.tree) {
            TreeNode& tree = *state.tree;
            const std::optional<TreeExtent> extent =
                measure(tree, *links_.owners.at(tree.where.file.get()), 1);
            if (extent && fits(*extent, tree.where)) {
                tree = copy(tree);
            } else {
                // What is lost may be the node that names a machine.
                for (const model::State& child : state.children) result_.dropped.insert(child.name.value);
                tree = {.kind = TreeNode::Kind::Succeed, .where = tree.where};
            }
        }
        for (model::State& child : state.children) expand(child);
    }

    void check(const Draft& file) {
        if (!file.model) return;
        for (const Subtree& subtree : file.model->trees) measure({&subtree, &file}, subtree.name, 0);
    }

private:
    // The file's own subtrees, and else those of the files that it uses.
    const Catalog& catalog_of(const Draft& file) {
        const auto [known, is_new] = catalogs_.try_emplace(&file);
        Catalog& catalog = known->second;
        if (!is_new || !file.model) return catalog;
        for (const Subtree& subtree : file.model->trees) {
            if (!catalog.emplace(subtree.name.value, Definition{&subtree, &file}).second)
                error(subtree.name.where, fmt::format("there is a subtree '{}' already", subtree.name.value));
        }
        for (const Draft* used : links_.links.at(&file).used) {
            for (const auto& [name, definition] : catalog_of(*used)) {
                Definition& first = catalog.emplace(name, definition).first->second;
                if (first.file != &file && first.file != definition.file) first.rival = definition.file;
            }
        }
        return catalog;
    }

    const Definition* find(const TreeNode& node, const Text& name, const Draft& user) {
        const Draft& file = node.file ? *links_.links.at(&user).named.at(node.file->value) : user;
        const Catalog& catalog = catalog_of(file);
        if (const auto found = catalog.find(name.value); found != catalog.end()) {
            const Definition& definition = found->second;
            if (definition.rival == nullptr) return &definition;
            error(name.where, fmt::format("{} and {} both have a subtree '{}'; choose one with 'from'",
                                          definition.file->file, definition.rival->file, name.value));
        } else if (!result_.dropped.contains(name.value) && !result_.diagnostics.full()) {
            NearestName nearest(name.value);
            for (const auto& known : catalog) nearest.consider(known.first);
            error(name.where, fmt::format("there is no subtree '{}' {}{}", name.value,
                                          node.file ? "in " + file.file : "under 'trees'", nearest.hint()));
        }
        return nullptr;
    }

    void check_arguments(const TreeNode& node, const Subtree& subtree) {
        if (node.arguments.empty()) return;
        const auto [known, is_new] = params_.try_emplace(&subtree);
        std::unordered_set<std::string_view>& params = known->second;
        if (is_new) {
            for (const model::Variable& param : subtree.params) params.insert(param.name.value);
        }
        std::unordered_set<std::string_view> given;
        for (const model::Argument& argument : node.arguments) {
            const Text& name = argument.name;
            if (!given.insert(name.value).second) {
                error(name.where, fmt::format("'{}' is given twice", name.value));
            } else if (argument.value.value.empty()) {
                error(argument.value.where, "expected an expression, found nothing");
            } else if (!params.contains(name.value) && !result_.dropped.contains(name.value) &&
                       !result_.diagnostics.full()) {
                NearestName nearest(name.value);
                for (const model::Variable& param : subtree.params) nearest.consider(param.name.value);
                error(name.where, fmt::format("the subtree '{}' has no param '{}'{}", subtree.name.value,
                                              name.value, nearest.hint()));
            }
        }
    }

    // These give nothing after an error. `level` counts the nodes down to this one.
    std::optional<TreeExtent> measure(const TreeNode& node, const Draft& file, std::size_t level) {
        if (level > deepest_tree) return too_deep(node.where);
        TreeExtent extent{.nodes = 1, .bytes = size_without_children(node).bytes};
        bool sound = true;
        const auto add = [&](const std::optional<TreeExtent>& part) {
            if (part) extent.add(*part);
            sound = sound && part;
        };
        if (node.kind == TreeNode::Kind::Subtree && node.value) {
            const Definition* definition = find(node, *node.value, file);
            if (definition == nullptr) return std::nullopt;
            check_arguments(node, *definition->subtree);
            targets_[&node] = definition->subtree;
            add(measure(*definition, *node.value, level));
        }
        for (const TreeNode& child : node.children) add(measure(child, file, level + 1));
        ++extent.depth;
        return sound ? std::optional(extent) : std::nullopt;
    }

    std::optional<TreeExtent> measure(const Definition& definition, const Text& name, std::size_t level) {
        const Subtree& subtree = *definition.subtree;
        if (const auto known = extents_.find(&subtree); known != extents_.end()) {
            const std::optional<TreeExtent>& extent = known->second;
            return extent && level + extent->depth > deepest_tree ? too_deep(name.where) : extent;
        }
        if (const auto first = std::ranges::find(chain_, &subtree); first != chain_.end()) {
            std::string cycle;
            for (auto link = first; link != chain_.end(); ++link) cycle += (*link)->name.value + " -> ";
            error(name.where, fmt::format("a subtree cannot contain itself: {}{}", cycle, name.value));
            return std::nullopt;
        }
        chain_.push_back(&subtree);
        std::optional<TreeExtent> extent = measure(subtree.tree, *definition.file, level + 1);
        chain_.pop_back();
        if (extent) extent->add({.bytes = size_of(subtree.params).bytes});
        return extents_[&subtree] = extent;
    }

    std::optional<TreeExtent> too_deep(const Location& where) {
        if (!std::exchange(was_too_deep_, true)) {
            error(where,
                  fmt::format("nodes are more than {} deep here, counting those of subtrees", deepest_tree));
        }
        return std::nullopt;
    }

    bool fits(const TreeExtent& extent, const Location& where) {
        const auto is_full = [&] { return total_.nodes > most_tree_nodes || total_.bytes > most_tree_bytes; };
        if (is_full()) return false;
        total_.add(extent);
        if (!is_full()) return true;
        error(where, fmt::format("the trees add up to more than {}, counting each use of a subtree",
                                 total_.nodes > most_tree_nodes
                                     ? fmt::format("{} nodes", most_tree_nodes)
                                     : fmt::format("{} MiB of names and code", most_tree_bytes >> 20U)));
        return false;
    }

    [[nodiscard]] TreeNode copy(const TreeNode& node) const {
        TreeNode made{node.kind,    node.where,  {},         node.value,
                      node.actions, node.weight, node.needs, node.file};
        made.id = node.id;
        for (const TreeNode& child : node.children) made.children.push_back(copy(child));
        if (node.kind != TreeNode::Kind::Subtree) return made;
        const Subtree& subtree = *targets_.at(&node);
        made.children.push_back(copy(subtree.tree));
        std::unordered_map<std::string_view, const model::Argument*> given;
        for (const model::Argument& argument : node.arguments) given.emplace(argument.name.value, &argument);
        for (const model::Variable& param : subtree.params) {
            const auto found = given.find(param.name.value);
            made.arguments.push_back(found != given.end() ? *found->second
                                                          : model::Argument{param.name, {"", node.where}});
            made.arguments.back().parameter = param;
        }
        return made;
    }

    void error(const Location& where, std::string message) {
        result_.diagnostics.error(where, std::move(message));
    }

    const FileLinks& links_;
    Draft& result_;
    std::map<const Draft*, Catalog> catalogs_;
    std::unordered_map<const Subtree*, std::optional<TreeExtent>> extents_;
    std::unordered_map<const Subtree*, std::unordered_set<std::string_view>> params_;
    std::unordered_map<const TreeNode*, const Subtree*> targets_;
    std::vector<const Subtree*> chain_;  ///< Each names the next.
    TreeExtent total_;
    bool was_too_deep_ = false;
};

}  // namespace

void expand_subtrees(model::State& root, const std::vector<const Draft*>& files, const FileLinks& links,
                     Draft& result) {
    SubtreeExpander expander(links, result);
    expander.expand(root);
    for (const Draft* file : files) expander.check(*file);
}

}  // namespace formic::loader
