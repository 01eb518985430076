#include "loader/subtrees.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "compiler/declarations.hpp"
#include "loader/model_size.hpp"
#include "loader/subtree_catalog.hpp"
#include "loader/use.hpp"

namespace formic::loader {
namespace {

using model::Subtree;
using model::TreeNode;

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
    SubtreeExpander(const FileLinks& links, const Location& user, Draft& result,
                    std::vector<model::Variable>& variables)
        : links_(links), result_(result), variables_(variables), catalog_(links, user, result) {}

    std::vector<Text> run(JoinedState& root, std::span<const Draft* const> used) && {
        root.bases.push_back(root.writer);
        expand(root, view_of({}));
        root.bases.pop_back();
        check(*root.writer);
        for (const Draft* file : used) check(*file);
        for (const Subtree* subtree : catalog_.abstract_in(*root.writer)) note_abstract(*subtree);
        return std::move(abstract_names_);
    }

private:
    /// What is known of the subtrees as they are in one scope.
    struct View {
        struct Target {
            const Subtree* subtree;
            const View* view;
        };

        const SubtreeScope* scope = nullptr;
        std::unordered_map<const Subtree*, std::optional<TreeExtent>> extents;
        std::unordered_map<const TreeNode*, Target> targets;
    };

    View& view_of(SubtreeScope scope) {
        auto& [key, view] = *views_.try_emplace(std::move(scope)).first;
        view.scope = &key;
        return view;
    }

    View& view_inside(const JoinedState& state, View& outer) {
        std::vector<const Draft*> files = state.bases;
        std::erase_if(files, [](const Draft* file) { return !file->model || file->model->trees.empty(); });
        if (files.empty()) return outer;
        SubtreeScope scope = *outer.scope;
        scope.joined.push_back(std::move(files));
        return view_of(std::move(scope));
    }

    void expand(JoinedState& state, View& outer) {
        View& view = view_inside(state, outer);
        if (state.body.tree) {
            TreeNode& tree = *state.body.tree;
            const std::optional<TreeExtent> extent =
                is_full() ? std::nullopt : measure(tree, *state.tree_file, view, 1);
            const std::size_t abstract_before = abstract_uses_;
            const bool is_sound = extent && fits(*extent, tree.where);
            tree = is_sound ? copy(tree, view, state)
                            : TreeNode{.kind = TreeNode::Kind::Succeed, .where = tree.where};
            // What is lost may be the node that names a machine.
            if (!is_sound || abstract_uses_ > abstract_before) {
                for (const JoinedState& child : state.children) result_.dropped.insert(child.name.value);
            }
        }
        for (JoinedState& child : state.children) expand(child, view);
    }

    void check(const Draft& file) {
        if (!file.model) return;
        catalog_.check(file);
        for (const Subtree& subtree : file.model->trees)
            measure({&subtree, &file}, subtree.name, view_of({}), 0);
    }

    void note_abstract(const Subtree& subtree) {
        ++abstract_uses_;
        if (abstract_.insert(&subtree).second) abstract_names_.push_back(subtree.name);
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
                const bool is_var = std::ranges::any_of(
                    subtree.vars, [&](const model::Variable& var) { return var.name.value == name.value; });
                error(name.where,
                      fmt::format("the subtree '{}' has no param '{}'{}", subtree.name.value, name.value,
                                  is_var ? "; it is one of its vars" : nearest.hint()));
            }
        }
    }

    // These give nothing after an error. `level` counts the nodes down to this one.
    std::optional<TreeExtent> measure(const TreeNode& node, const Draft& file, View& view,
                                      std::size_t level) {
        if (level > deepest_tree) return too_deep(node.where);
        TreeExtent extent{.nodes = 1, .bytes = size_without_children(node).bytes};
        bool sound = true;
        const auto add = [&](const std::optional<TreeExtent>& part) {
            if (part) extent.add(*part);
            sound = sound && part;
        };
        if (node.kind == TreeNode::Kind::Subtree && node.value) {
            const Draft* const source = node.file ? links_.of(file).named.at(node.file->value) : nullptr;
            const std::optional<SubtreeDefinition> definition =
                source != nullptr ? catalog_.find_in(*node.value, *source)
                                  : catalog_.find(*node.value, file, *view.scope);
            if (!definition) return std::nullopt;
            check_arguments(node, *definition->subtree);
            View& inner = source != nullptr ? view_of({view.scope->joined, source}) : view;
            view.targets[&node] = {definition->subtree, &inner};
            add(measure(*definition, *node.value, inner, level));
        }
        for (const TreeNode& child : node.children) add(measure(child, file, view, level + 1));
        ++extent.depth;
        return sound ? std::optional(extent) : std::nullopt;
    }

    std::optional<TreeExtent> measure(const SubtreeDefinition& definition, const Text& name, View& view,
                                      std::size_t level) {
        const Subtree& subtree = *definition.subtree;
        if (const auto known = view.extents.find(&subtree); known != view.extents.end()) {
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
        std::optional<TreeExtent> extent = measure(subtree.tree, *definition.file, view, level + 1);
        chain_.pop_back();
        if (extent) extent->add({.bytes = size_of(subtree.params).bytes + size_of(subtree.vars).bytes});
        return view.extents[&subtree] = extent;
    }

    std::optional<TreeExtent> too_deep(const Location& where) {
        if (!std::exchange(was_too_deep_, true)) {
            error(where,
                  fmt::format("nodes are more than {} deep here, counting those of subtrees", deepest_tree));
        }
        return std::nullopt;
    }

    [[nodiscard]] bool is_full() const {
        return total_.nodes > most_tree_nodes || total_.bytes > most_tree_bytes;
    }

    bool fits(const TreeExtent& extent, const Location& where) {
        total_.add(extent);
        if (!is_full()) return true;
        error(where, fmt::format("the trees add up to more than {}, counting each use of a subtree",
                                 total_.nodes > most_tree_nodes
                                     ? fmt::format("{} nodes", most_tree_nodes)
                                     : fmt::format("{} MiB of names and code", most_tree_bytes >> 20U)));
        return false;
    }

    /// What the names of a use's vars start with. No two uses have the same.
    std::string place_of_vars(const JoinedState& state, const Text& use) {
        const std::string first = state.parent == nullptr ? use.value : state.path() + '.' + use.value;
        std::string place = first;
        for (std::size_t& count = uses_[first]; !places_.insert(place).second;)
            place = fmt::format("{}#{}", first, ++count + 1);
        return place + '.';
    }

    bool admits(std::size_t vars, const Location& use) {
        if (variables_.size() + vars <= compiler::max_variables) return true;
        if (!std::exchange(had_too_many_vars_, true))
            error(use,
                  fmt::format(
                      "a behaviour can declare at most {} values, counting the vars of each use of a subtree",
                      compiler::max_variables));
        return false;
    }

    /// Gives a use of a subtree its own vars, as variables of the behaviour.
    void add_vars(const Subtree& subtree, const JoinedState& state, TreeNode& use) {
        const bool has_room = !is_full() && admits(subtree.vars.size(), use.where);
        const std::string place = has_room ? place_of_vars(state, use.id.value_or(subtree.name)) : "";
        for (const model::Variable& var : subtree.vars) {
            if (!has_room || is_full() ||
                !fits({.bytes = place.size() * (2 + var.renamed_from.size())}, use.where)) {
                result_.dropped.insert(var.name.value);
                continue;
            }
            model::Variable own = var;
            own.is_of_subtree = true;
            own.name.value.insert(0, place);
            for (Text& earlier : own.renamed_from) earlier.value.insert(0, place);
            use.arguments.push_back({var.name, {own.name.value, use.where}, var});
            variables_.push_back(std::move(own));
        }
    }

    /// `state` is the one that has the tree.
    TreeNode copy(const TreeNode& node, const View& view, const JoinedState& state) {
        TreeNode made{
            node.kind,         node.where,  {},        node.value,    node.actions, node.weight,
            node.needs,        node.file,   {},        node.id,       node.finally, node.first_decides,
            node.fall_through, node.memory, node.when, node.priority, node.patience};
        for (const TreeNode& child : node.children) made.children.push_back(copy(child, view, state));
        if (node.kind != TreeNode::Kind::Subtree) return made;
        const View::Target& target = view.targets.at(&node);
        const Subtree& subtree = *target.subtree;
        if (subtree.abstract) note_abstract(subtree);
        if (!subtree.vars.empty()) add_vars(subtree, state, made);
        made.children.push_back(subtree.abstract
                                    ? TreeNode{.kind = TreeNode::Kind::Succeed, .where = node.where}
                                    : copy(subtree.tree, *target.view, state));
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
    std::vector<model::Variable>& variables_;
    std::unordered_map<std::string, std::size_t> uses_;  ///< How often each of `places_` was taken already.
    std::unordered_set<std::string> places_;
    SubtreeCatalog catalog_;
    std::map<SubtreeScope, View> views_;
    std::unordered_map<const Subtree*, std::unordered_set<std::string_view>> params_;
    std::unordered_set<const Subtree*> abstract_;
    std::vector<Text> abstract_names_;
    std::size_t abstract_uses_ = 0;
    std::vector<const Subtree*> chain_;  ///< Each names the next.
    TreeExtent total_;
    bool was_too_deep_ = false;
    bool had_too_many_vars_ = false;
};

}  // namespace

std::vector<Text> expand_subtrees(JoinedState& root, const Location& user, std::span<const Draft* const> used,
                                  const FileLinks& links, Draft& result,
                                  std::vector<model::Variable>& variables) {
    return SubtreeExpander(links, user, result, variables).run(root, used);
}

}  // namespace formic::loader
