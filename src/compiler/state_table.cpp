#include "compiler/state_table.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace formic::compiler {
namespace {

using runtime::no_state;
using runtime::root_state;

constexpr std::size_t most_listed = 5;

std::vector<std::string_view> split_path(std::string_view text) {
    std::vector<std::string_view> path;
    for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
        path.push_back(text.substr(0, dot));
        text.remove_prefix(dot + 1);
    }
    path.push_back(text);
    return path;
}

/// Whether the two are in one file.
bool is_beside(const Location& where, const Text& text) {
    const auto& other = text.where.file;
    return where.file && other && (where.file == other || where.file->name() == other->name());
}

/// Whether the file of `written` has this state and gives it no `use`. Then it knows nothing of what other
/// files put inside it with `extend`.
bool is_closed(const model::State& state, const Location& written) {
    return is_beside(written, state.name) &&
           std::ranges::none_of(state.use, [&](const Text& use) { return is_beside(written, use); });
}

}  // namespace

StateTable::StateTable(const model::State& root, runtime::ProgramData& program, Diagnostics& diagnostics)
    : program_(program), diagnostics_(diagnostics) {
    program.states.emplace_back();
    add(root, no_state, 0);
    add_earlier_names();
    by_ending_.resize(program.states.size() - root_state - 1);
    std::iota(by_ending_.begin(), by_ending_.end(), root_state + 1);
    std::sort(by_ending_.begin(), by_ending_.end(), [&](StateIndex a, StateIndex b) {
        const auto& states = program.states;
        while (a != b && states[a].name == states[b].name) {
            a = states[a].parent;
            b = states[b].parent;
        }
        return states[a].name < states[b].name;
    });
}

void StateTable::add(const model::State& state, StateIndex parent, std::size_t depth) {
    const auto index = static_cast<StateIndex>(program_.states.size());
    const bool too_deep = depth > max_state_depth;
    if (too_deep || index > root_state + runtime::max_states) {
        complete_ = false;
        return diagnostics_.error(
            state.name.where,
            too_deep ? fmt::format("states nest more than {} levels deep", max_state_depth)
                     : fmt::format("a behaviour can have at most {} states", runtime::max_states));
    }
    if (parent != no_state) check_name(state.name, parent, index);
    sources_.push_back(&state);
    program_.states.push_back({.name = state.name.value,
                               .parent = parent,
                               .parallel = (state.parallel || state.tree) && !state.children.empty(),
                               .interruptible = state.interruptible,
                               .ending = state.ending,
                               .history = state.history,
                               .restores = state.restores,
                               .where = state.name.where});
    for (const model::State& child : state.children) {
        if (complete_) add(child, index, depth + 1);
    }
    program_.states[index].end = static_cast<StateIndex>(program_.states.size());
}

void StateTable::check_name(const Text& name, StateIndex parent, StateIndex state) {
    const bool unique = children_.try_emplace({parent, name.value}, state).second;
    if (name.value.find('.') != std::string::npos) dotted_.emplace(name.value, state);
    if (name.value.empty()) {
        diagnostics_.error(name.where, "a state needs a name");
    } else if (!unique) {
        diagnostics_.error(name.where, fmt::format("there is already a state '{}'",
                                                   program_.path(follow(parent, {name.value}))));
    }
}

void StateTable::add_earlier_names() {
    std::map<Place, StateIndex> heirs;
    for (StateIndex state = root_state + 1; state < program_.states_end(); ++state) {
        for (const Text& earlier : source(state).renamed_from) {
            if (diagnostics_.full()) return;
            const std::string& name = earlier.value;
            const Place place = place_of(name, state);
            const auto [heir, is_first] = heirs.emplace(place, state);
            if (const Path path = split_path(name); std::ranges::find(path, "") != path.end()) {
                diagnostics_.error(earlier.where, "expected an earlier name, or a path such as calm.idle");
            } else if (const auto present = children_.find(place); present != children_.end()) {
                diagnostics_.error(earlier.where,
                                   fmt::format("there is still a state '{}', so none can be renamed from it",
                                               program_.path(present->second)));
            } else if (!is_first) {
                diagnostics_.error(earlier.where, fmt::format("'{}' is already renamed to '{}'", name,
                                                              program_.path(heir->second)));
            }
            program_.states[state].renamed_from.push_back(name);
        }
    }
}

StateTable::Place StateTable::place_of(std::string_view earlier, StateIndex heir) const {
    const Place beside{program_.states[heir].parent, earlier};
    const std::size_t dot = earlier.rfind('.');
    if (dot == std::string_view::npos || children_.contains(beside)) return beside;
    const StateIndex parent = follow(root_state, split_path(earlier.substr(0, dot)));
    return {parent, parent == no_state ? earlier : earlier.substr(dot + 1)};
}

StateTable::Found StateTable::find(std::string_view name, StateIndex from, const Location& written) const {
    StateIndex added = no_state;  // It counts only if the name means nothing else.
    for (const StateIndex parent : {program_.states[from].parent, from}) {
        const StateIndex near = follow(parent, {name});
        if (near == no_state) continue;
        if (parent == root_state || is_beside(written, source(near).name) ||
            !is_closed(source(parent), written))
            return {near};
        if (added == no_state) added = near;
    }
    if (const StateIndex whole = find_dotted(name, root_state)) return {whole};
    for (StateIndex user = from; user > root_state; user = program_.states[user].parent) {
        if (source(user).use.empty() || is_closed(source(user), written)) continue;
        if (const StateIndex used = find_used(name, user)) return {used};
    }
    if (const StateIndex absolute =
            follow(root_state, split_path(name.substr(name.starts_with('.') ? 1 : 0))))
        return {absolute};
    if (std::vector<StateIndex> matches = with_ending(name, root_state); matches.size() <= most_listed) {
        std::erase_if(matches, [&](StateIndex state) { return !is_beside(written, source(state).name); });
        if (matches.size() == 1) return {matches.front()};
    }
    return added != no_state ? Found{added} : find_ending(name, root_state);
}

StateTable::Found StateTable::find_inside(std::string_view name, StateIndex outer) const {
    if (const StateIndex child = follow(outer, {name})) return {child};
    if (const StateIndex whole = find_dotted(name, outer)) return {whole};
    if (const StateIndex relative = follow(outer, split_path(name))) return {relative};
    const StateIndex absolute = follow(root_state, split_path(name));
    const bool inside = absolute != outer && program_.contains(outer, absolute);
    return inside ? Found{absolute} : find_ending(name, outer);
}

StateIndex StateTable::find_dotted(std::string_view name, StateIndex outer) const {
    const auto [first, last] = dotted_.equal_range(name);
    const bool unique = first != last && std::next(first) == last;
    return unique && first->second != outer && program_.contains(outer, first->second) ? first->second
                                                                                       : no_state;
}

StateIndex StateTable::find_used(std::string_view name, StateIndex user) const {
    if (const StateIndex relative = follow(user, split_path(name))) return relative;
    const std::vector<StateIndex> matches = with_ending(name, user);
    return matches.size() == 1 ? matches.front() : no_state;
}

StateIndex StateTable::follow(StateIndex from, const Path& path) const {
    for (const std::string_view name : path) {
        const auto child = children_.find({from, name});
        if (child == children_.end()) return no_state;
        from = child->second;
    }
    return from;
}

int StateTable::compare_ending(StateIndex state, const Path& ending) const {
    for (std::size_t part = ending.size(); part-- > 0;) {
        if (state == root_state) return -1;
        if (const int order = program_.states[state].name.compare(ending[part])) return order;
        state = program_.states[state].parent;
    }
    return 0;
}

std::vector<StateIndex> StateTable::with_ending(std::string_view name, StateIndex outer) const {
    const Path ending = split_path(name);
    const auto first = std::partition_point(by_ending_.begin(), by_ending_.end(), [&](StateIndex state) {
        return compare_ending(state, ending) < 0;
    });
    const auto last = std::partition_point(
        first, by_ending_.end(), [&](StateIndex state) { return compare_ending(state, ending) == 0; });
    std::vector<StateIndex> matches;
    for (auto state = first; state != last && matches.size() <= most_listed; ++state) {
        if (*state != outer && program_.contains(outer, *state)) matches.push_back(*state);
    }
    return matches;
}

StateTable::Found StateTable::find_ending(std::string_view name, StateIndex outer) const {
    const std::vector<StateIndex> matches = with_ending(name, outer);
    if (matches.size() == 1) return {matches.front()};
    if (!matches.empty())
        return {.problem = fmt::format("'{}' could be {}; write the path", name, list(matches))};
    const std::string place = outer == root_state ? "" : fmt::format(" inside '{}'", program_.path(outer));
    return {.problem = fmt::format("there is no state '{}'{}{}", name, place, hint(name, outer))};
}

// A wrong path is compared with endings of as many parts.
std::string StateTable::hint(std::string_view name, StateIndex outer) const {
    if (diagnostics_.full()) return {};
    if (name == "pop") return "; to return from a push, write 'pop: true'";
    const auto [known, added] = hints_.try_emplace({outer, std::string(name)});
    if (!added) return known->second;
    const auto dots = std::count(name.begin(), name.end(), '.');
    NearestName nearest(name);
    for (StateIndex state = outer + 1; state < program_.states[outer].end; ++state) {
        std::string ending = program_.states[state].name;
        StateIndex parent = program_.states[state].parent;
        for (auto left = dots; left > 0 && parent != root_state; --left) {
            ending.insert(0, program_.states[parent].name + ".");
            parent = program_.states[parent].parent;
        }
        nearest.consider(ending);
    }
    known->second = nearest.hint();
    return known->second;
}

std::string StateTable::list(std::vector<StateIndex> states) const {
    std::sort(states.begin(), states.end());
    std::string text;
    for (std::size_t i = 0; i < states.size(); ++i) {
        if (i > 0) text += i + 1 < states.size() ? ", " : " or ";
        text += i < most_listed ? fmt::format("'{}'", program_.path(states[i])) : "others";
    }
    return text;
}

}  // namespace formic::compiler
