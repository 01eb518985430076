#include "runtime/agents/events.hpp"

#include <algorithm>

namespace formic::runtime {

EventTypes::EventTypes() {
    for (const char* name : {"", "done", "failed"})
        event_types_.push_back(std::make_unique<EventType>(EventType{name, Symbol(name)}));
}

EventTypeId EventTypes::add(std::string_view name, const std::vector<Field>& fields) {
    const Symbol symbol(name);
    for (auto [next, end] = by_symbol_.equal_range(symbol.id); next != end; ++next) {
        const EventType& known = *event_types_[next->second];
        if (known.name == name && known.fields == fields) return next->second;
    }
    EventType event_type{std::string(name), symbol, fields};
    for (const Field& field : fields) {
        event_type.field_names.push_back(number_of(field.name));
        std::copy_n(field.initial.bits().begin(), words_in(field.initial.type()),
                    std::back_inserter(event_type.defaults));
    }
    event_types_.push_back(std::make_unique<EventType>(std::move(event_type)));
    return by_symbol_.emplace(symbol.id, event_types_.size() - 1)->second;
}

FieldName EventTypes::number_of(const std::string& field) {
    return field_names_.try_emplace(field, field_names_.size()).first->second;
}

std::string present_name(const ProgramData& program, const std::string& name) {
    // A behaviour that declares `*` handles `hit.fire` as `hit`, so that follows a renaming of `hit`.
    for (std::string_view start = name; !program.event_indexes.contains(start);) {
        for (const Event& event : program.events) {
            if (std::ranges::find(event.renamed_from, start) != event.renamed_from.end())
                return event.name + name.substr(start.size());
        }
        const std::size_t dot = start.rfind('.');
        if (dot == std::string_view::npos || !program.event_indexes.contains("*")) break;
        start = start.substr(0, dot);
    }
    return name;
}

}  // namespace formic::runtime
