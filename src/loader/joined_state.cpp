#include "loader/joined_state.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

namespace formic::loader {
namespace {

template <class Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
    std::move(more.begin(), more.end(), std::back_inserter(items));
}

template <class Item>
void prepend(std::vector<Item>& items, std::vector<Item>& more) {
    append(more, items);
    items.swap(more);
}

void take_body(model::State& user, model::State& body) {
    prepend(user.enter, body.enter);
    prepend(user.update, body.update);
    prepend(user.resume, body.resume);
    append(user.exit, body.exit);
    append(user.suspend, body.suspend);
    append(user.transitions, body.transitions);
    append(user.renamed_from, body.renamed_from);
    append(user.use, body.use);
    append(user.defer, body.defer);
    if (user.initial.empty()) {
        user.initial = std::move(body.initial);
        prepend(user.initial_actions, body.initial_actions);
    }
    if (!user.tree) user.tree = std::move(body.tree);
    user.parallel = user.parallel || body.parallel;
    user.recursive = user.recursive || body.recursive;
    user.interruptible = user.interruptible && body.interruptible;
    if (user.history == model::History::None) user.history = body.history;
    if (user.restores == model::History::None) user.restores = body.restores;
    if (user.ending == model::Ending::None) user.ending = body.ending;
}

}  // namespace

void JoinedState::cover(model::State&& written, std::list<JoinedState> inside, const Draft& file,
                        Diagnostics& diagnostics) {
    if (written.tree && body.tree) {
        diagnostics.error(
            written.tree->where,
            "the used file has a 'tree' already; to change a part of it, replace one of its subtrees");
    }
    if (written.tree) tree_file = &file;
    take_body(written, body);
    body = std::move(written);

    if (inside.empty()) return;
    std::unordered_set<std::string_view> taken;
    for (const JoinedState& child : children) taken.insert(child.name.value);
    inside.remove_if([&](const JoinedState& child) {
        if (!taken.contains(child.name.value)) return false;
        diagnostics.error(
            child.name.where,
            fmt::format("the used file has a state '{}' already; to add to it, put it under 'extend'",
                        child.name.value));
        return true;
    });
    children.splice(children.end(), inside);
}

std::string JoinedState::path() const {
    if (parent == nullptr) return {};
    return parent->parent == nullptr ? name.value : parent->path() + '.' + name.value;
}

model::State JoinedState::finish(const FileLinks& links, Diagnostics& diagnostics) && {
    body.name = std::move(name);
    body.arguments = choose_arguments(bindings, links, diagnostics);
    for (; !children.empty(); children.pop_front())
        body.children.push_back(std::move(children.front()).finish(links, diagnostics));
    return std::move(body);
}

}  // namespace formic::loader
