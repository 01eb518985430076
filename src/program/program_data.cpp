#include "program/program_data.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic::runtime {

std::string ProgramData::path(StateIndex state) const {
    if (state <= root_state) return {};
    const State& inner = states[state];
    return inner.parent == root_state ? inner.name : path(inner.parent) + "." + inner.name;
}

std::vector<StateIndex> ProgramData::children(StateIndex parent) const {
    std::vector<StateIndex> found;
    for (StateIndex child = parent + 1; child < states[parent].end; child = states[child].end) {
        if (states[child].restores == History::None) found.push_back(child);
    }
    return found;
}

std::string ProgramData::target_of(std::span<const Route> routes) const {
    constexpr std::array<std::string_view, 5> verbs{"", "to", "push", "pop", "back"};
    std::string text;
    for (const Route& route : routes) {
        if (route.kind == Route::Kind::Stay || (route.kind == Route::Kind::Pop && !text.empty())) continue;
        text += text.empty() ? "" : " or ";
        text += verbs[static_cast<std::size_t>(route.kind)];
        if (route.kind != Route::Kind::To && route.kind != Route::Kind::Push) continue;
        for (const StateIndex target : route.targets)
            text += (target == route.targets[0] ? " " : ", ") + path(target);
    }
    return text;
}

// A name may have dots of its own, so whole names are tried before endings of paths.
Result<StateIndex> ProgramData::find_state(std::string_view ending) const {
    const bool has_dots = ending.find('.') != std::string_view::npos;
    const std::string dotted = fmt::format(".{}", ending);
    std::vector<StateIndex> named;
    std::vector<StateIndex> matches;
    StateIndex exact = no_state;
    for (StateIndex state = root_state + 1; state < states_end(); ++state) {
        if (!ending.ends_with(states[state].name)) continue;
        const std::string whole = path(state);
        if (states[state].name == ending) named.push_back(state);
        if (whole == ending) exact = state;
        if (whole.ends_with(dotted)) matches.push_back(state);
    }
    if (named.size() == 1) return named[0];
    if (exact != no_state) return exact;
    if (matches.size() == 1) return matches[0];
    if (matches.size() > 1) {
        return Error(fmt::format("'{}' could be '{}' or '{}'; give its path", ending, path(matches[0]),
                                 path(matches[1])));
    }
    NearestName nearest(ending);
    for (StateIndex state = root_state + 1; state < states_end(); ++state) {
        nearest.consider(has_dots ? path(state) : states[state].name);
    }
    return Error(fmt::format("'{}' has no state '{}'{}", name, ending, nearest.hint()));
}

std::optional<std::uint32_t> ProgramData::match_event(std::string_view event) const {
    if (const auto exact = event_indexes.find(event); exact != event_indexes.end()) return exact->second;
    const auto any = event_indexes.find("*");
    if (any == event_indexes.end()) return std::nullopt;
    for (std::size_t dot = event.rfind('.'); dot != std::string_view::npos; dot = event.rfind('.')) {
        event = event.substr(0, dot);
        if (const auto near = event_indexes.find(event); near != event_indexes.end()) return near->second;
    }
    return any->second;
}

Result<std::uint32_t> ProgramData::find_event(std::string_view event) const {
    if (const auto index = match_event(event)) return *index;
    NearestName nearest(event);
    for (const Event& declared : events) nearest.consider(declared.name);
    return Error(fmt::format("'{}' has no event '{}'{}", name, event, nearest.hint()));
}

std::vector<Type> Effect::types() const {
    std::vector<Type> all;
    for (const Field& field : event.fields) all.push_back(field.initial.type());
    all.insert(all.end(), info_of(kind).agents, Type::Agent);
    if (delayed) all.push_back(Type::Float);
    if (keyed) all.push_back(Type::Int);
    return all;
}

std::string wrong_member(std::string_view leader, std::string_view members, std::string_view joining) {
    if (members.empty()) return fmt::format("'{}' has no 'members', so it leads no squad", leader);
    return fmt::format("the members of '{}' are of the kind '{}', not '{}'", leader, members, joining);
}

}  // namespace formic::runtime
