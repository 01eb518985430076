#include "loader/extended_states.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "compiler/state_table.hpp"

namespace formic::loader {
namespace {

// The name of a state may have dots of its own.
std::string_view last_word(std::string_view path) {
    return path.substr(path.rfind('.') + 1);
}

}  // namespace

JoinedState* ExtendedStates::find(const Text& name) {
    if (changed_ != nullptr) add_children(*changed_, depths_[changed_]);
    changed_ = nullptr;
    const bool from_root = name.value.starts_with('.');
    const std::string_view ending = std::string_view(name.value).substr(from_root ? 1 : 0);
    std::vector<JoinedState*> matches;
    bool is_own = false;
    for (JoinedState* state : by_last_word_[last_word(ending)]) {
        const JoinedState* const outer = above(*state, ending);
        if (outer == nullptr || (from_root && outer != &root_)) continue;
        is_own = is_own || state->writer == &file_;
        if (!is_used(*state)) continue;
        if (outer == &root_) matches.clear();
        matches.push_back(state);
        if (outer == &root_) break;
    }
    std::string problem;
    if (matches.size() > 1) {
        problem = fmt::format("'{}' could be '{}' or '{}'; write the path", name.value, path_of(*matches[0]),
                              path_of(*matches[1]));
    } else if (matches.empty() && is_own) {
        problem = fmt::format(
            "'{}' is a state of this file, and 'extend' is for those of a used one; write this "
            "in the state itself",
            name.value);
    } else if (matches.empty()) {
        report_missing(name);
        return nullptr;
    } else if (found_.insert(matches[0]).second) {
        return changed_ = matches[0];
    } else {
        problem = fmt::format("'{}' is extended twice", path_of(*matches[0]));
    }
    result_.diagnostics.error(name.where, std::move(problem));
    return nullptr;
}

// The compiler refuses what lies deeper.
void ExtendedStates::add_children(JoinedState& state, std::size_t depth) {
    if (depth > compiler::max_state_depth) return;
    for (JoinedState& child : state.children) {
        if (!depths_.emplace(&child, depth + 1).second) continue;
        in_order_.push_back(&child);
        by_last_word_[last_word(child.name.value)].push_back(&child);
        add_children(child, depth + 1);
    }
}

const JoinedState* ExtendedStates::above(const JoinedState& state, std::string_view ending) const {
    if (&state == &root_ || !ending.ends_with(state.name.value)) return nullptr;
    ending.remove_suffix(state.name.value.size());
    if (ending.empty()) return state.parent;
    return ending.ends_with('.') ? above(*state.parent, ending.substr(0, ending.size() - 1)) : nullptr;
}

std::string ExtendedStates::path_of(const JoinedState& state) const {
    return state.parent == &root_ ? state.name.value : path_of(*state.parent) + '.' + state.name.value;
}

// A wrong path is compared with endings of as many parts, and its last part with the names.
void ExtendedStates::report_missing(const Text& name) {
    if (result_.diagnostics.full() || result_.dropped.contains(std::string(last_word(name.value)))) return;
    if (links_.of(file_).used.empty())
        return result_.diagnostics.error(name.where,
                                         "'extend' adds to the states of a used file, but there is no 'use'");
    const auto dots = std::ranges::count(name.value, '.');
    NearestName nearest(name.value);
    const JoinedState* namesake = nullptr;
    for (const JoinedState* state : in_order_) {
        if (!is_used(*state)) continue;
        if (namesake == nullptr && state->name.value == last_word(name.value)) namesake = state;
        std::string ending = state->name.value;
        const JoinedState* outer = state->parent;
        for (auto left = dots; left > 0 && outer != &root_; --left, outer = outer->parent)
            ending.insert(0, outer->name.value + '.');
        nearest.consider(ending);
    }
    std::string hint = nearest.hint();
    if (hint.empty() && namesake != nullptr) hint = fmt::format("; did you mean '{}'?", path_of(*namesake));
    result_.diagnostics.error(name.where,
                              fmt::format("there is no state '{}' in the used files{}", name.value, hint));
}

}  // namespace formic::loader
