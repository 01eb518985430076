#include "compiler/lasting_table.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace formic::compiler {

LastingTable::LastingTable(const StateTable& states, runtime::ProgramData& program)
    : states_(states), program_(program) {
    for (StateIndex state = runtime::root_state; states.complete() && state < program.states_end(); ++state) {
        const model::State& source = states.source(state);
        for (const model::Transition& transition : source.transitions) {
            if (!transition.id) continue;
            Named& named = by_id_[transition.id->value].emplace_back(Named{state, {}});
            if (transition.once || transition.cooldown) named.cooldown = cooldown_of(transition);
        }
        Uses uses;
        if (source.tree) add(*source.tree, state, uses);
    }
}

std::uint32_t LastingTable::column(const void* owner, std::uint32_t& count) {
    const auto [entry, is_new] = columns_.try_emplace(owner, count);
    if (is_new) ++count;
    return entry->second;
}

void LastingTable::add(const model::TreeNode& node, StateIndex state, Uses& uses) {
    if (node.id) {
        const model::TreeNode* body = &node;
        while (body->kind == TreeKind::Subtree && body->children.size() == 1) body = body->children.data();
        Named& named = by_id_[node.id->value].emplace_back(Named{state, uses});
        if (body->kind == TreeKind::Cooldown) named.cooldown = cooldown_of(*body);
        if (body->memory) named.bookmark = bookmark_of(*body);
    }
    if (node.kind == TreeKind::Subtree) uses.push_back(&node.arguments);
    for (const model::TreeNode& child : node.children) add(child, state, uses);
    if (node.kind == TreeKind::Subtree) uses.pop_back();
}

StateTable::Found LastingTable::state_with(std::string_view id, const std::vector<Named>& all,
                                           StateIndex from) const {
    for (StateIndex scope = from;; scope = program_.states[scope].parent) {
        const auto first = std::ranges::lower_bound(all, scope, {}, &Named::state);
        const auto end = std::ranges::lower_bound(all, program_.states[scope].end, {}, &Named::state);
        if (first == end) continue;
        const StateIndex last = std::prev(end)->state;
        if (first->state == scope || first->state == last) return {first->state, {}};
        return {runtime::no_state,
                fmt::format("'{0}' and '{1}' both have the id '{2}'; choose one, as in {0}.{2}",
                            program_.path(first->state), program_.path(last), id)};
    }
}

LastingTable::Found LastingTable::find(std::string_view name, StateIndex from, const SubtreeUse* subtree,
                                       const Location& written) const {
    const std::size_t dot = name.rfind('.');
    const std::string_view id = dot == std::string_view::npos ? name : name.substr(dot + 1);
    const auto known = by_id_.find(id);
    if (known == by_id_.end()) {
        NearestName nearest(id);
        for (const auto& other : by_id_) nearest.consider(other.first);
        return {.problem = fmt::format("no node or transition has the id '{}'{}", id, nearest.hint())};
    }
    const std::vector<Named>& all = known->second;
    StateTable::Found owner = dot == std::string_view::npos
                                  ? state_with(id, all, from)
                                  : states_.find(name.substr(0, dot), from, written);
    if (owner.state == runtime::no_state) return {.problem = std::move(owner.problem)};
    const std::span own(std::ranges::lower_bound(all, owner.state, {}, &Named::state),
                        std::ranges::upper_bound(all, owner.state, {}, &Named::state));
    if (own.empty()) return {.problem = fmt::format("'{}' has no id '{}'", program_.path(owner.state), id)};

    const auto is_in_use = [&](const Named& named) {
        return subtree == nullptr || std::ranges::count(named.uses, &subtree->arguments) > 0;
    };
    while (std::ranges::none_of(own, is_in_use)) subtree = subtree->outer;
    Found found;
    for (const Named& named : own) {
        if (named.cooldown && is_in_use(named)) found.cooldowns.push_back(*named.cooldown);
        if (named.bookmark && is_in_use(named)) found.bookmarks.push_back(*named.bookmark);
    }
    return found;
}

}  // namespace formic::compiler
