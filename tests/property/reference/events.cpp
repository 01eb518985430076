#include "property/reference/events.hpp"

#include <algorithm>

namespace formic::reference {
namespace {

const model::Event* declared(const model::Behavior& behavior, std::string_view name) {
    for (const model::Event& event : behavior.events) {
        if (event.name.value == name) return &event;
    }
    return nullptr;
}

}  // namespace

const model::Event* find_event(const model::Behavior& behavior, std::string_view name) {
    if (const model::Event* event = declared(behavior, name)) return event;
    if (declared(behavior, "*") == nullptr) return nullptr;
    const std::size_t dot = name.rfind('.');
    return find_event(behavior, dot == std::string_view::npos ? "*" : name.substr(0, dot));
}

Fields complete(const model::Event& declaration, const Fields& given) {
    Fields fields;
    for (const model::Variable& field : declaration.fields) {
        const Value* value = find_field(given, field.name.value);
        fields.emplace_back(field.name.value, value != nullptr ? *value : field.initial);
    }
    return fields;
}

const Value* find_field(const Fields& fields, std::string_view name) {
    for (const auto& [field, value] : fields) {
        if (field == name) return &value;
    }
    return nullptr;
}

bool matches(std::string_view pattern, std::string_view name) {
    if (pattern == "*") return true;
    if (pattern.ends_with(".*")) pattern.remove_suffix(2);
    return name.starts_with(pattern) && (name.size() == pattern.size() || name[pattern.size()] == '.');
}

bool listens_to(const Transition& transition, const Event& event) {
    if (event.only_for && event.only_for != transition.source) return false;
    const std::vector<Text>& patterns = transition.written->on;
    return std::any_of(patterns.begin(), patterns.end(), [&](const Text& pattern) {
        return event.is_ending ? pattern.value == event.name : matches(pattern.value, event.handled_as);
    });
}

bool defers(const State& state, const Event& event) {
    const auto names_it = [&](const Text& pattern) { return matches(pattern.value, event.handled_as); };
    return !event.only_for && std::ranges::any_of(state.written->defer, names_it);
}

}  // namespace formic::reference
