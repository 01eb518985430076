#include "compiler/event_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "expr/parser.hpp"

namespace formic::compiler {

namespace {

// Each is an entry in a table, and one wildcard can make thousands.
constexpr std::size_t most_matches = 4'000'000;

const Text* find_pattern(const model::State& state, std::string_view name) {
    for (const model::Transition& transition : state.transitions) {
        for (const Text& pattern : transition.on) {
            if (pattern.value == name) return &pattern;
        }
    }
    for (const model::State& child : state.children) {
        if (const Text* found = find_pattern(child, name)) return found;
    }
    return nullptr;
}

/// `what` is such as "an event". No earlier name may be a present one, or be given twice.
template <class Declared>
void check_earlier_names(const std::vector<Declared>& all, std::string_view what, Diagnostics& diagnostics) {
    std::map<std::string_view, const Declared*> heirs;  // Null for a present name.
    for (const Declared& declared : all) heirs.emplace(declared.name.value, nullptr);
    for (const Declared& declared : all) {
        for (const Text& earlier : declared.renamed_from) {
            const auto [heir, is_first] = heirs.emplace(earlier.value, &declared);
            if (is_first) continue;
            diagnostics.error(
                earlier.where,
                heir->second == nullptr
                    ? fmt::format("'{}' is still declared as {}, so nothing can be renamed from it",
                                  earlier.value, what)
                    : fmt::format("'{}' is already renamed to '{}'", earlier.value,
                                  heir->second->name.value));
        }
    }
}

std::vector<std::string> values_of(const std::vector<Text>& texts) {
    std::vector<std::string> values;
    values.reserve(texts.size());
    for (const Text& text : texts) values.push_back(text.value);
    return values;
}

}  // namespace

runtime::Event compile_event(const model::Event& event) {
    runtime::Event compiled{.name = event.name.value, .where = event.name.where};
    for (const model::Variable& field : event.fields)
        compiled.fields.push_back({field.name.value, field.initial});
    return compiled;
}

EventTable::EventTable(const model::Behavior& behavior, Declarations& declarations,
                       runtime::ProgramData& program, Diagnostics& diagnostics)
    : own_(behavior), program_(program), diagnostics_(diagnostics) {
    for (const model::Event& event : behavior.events) declare(event, declarations);
    const auto declare_if_handled = [&](std::string_view name) {
        const Text* const named =
            program.event_indexes.contains(name) ? nullptr : find_pattern(behavior.root, name);
        if (named != nullptr) declare({*named}, declarations);
    };
    for (const std::string_view name : runtime::squad_event_names) declare_if_handled(name);
    declare_if_handled(runtime::migrated_event_name);
    check_earlier_names(behavior.events, "an event", diagnostics);
    check_count(behavior.events, &model::Event::name, runtime::max_events, "events", diagnostics);
}

void EventTable::declare(const model::Event& event, Declarations& declarations) {
    const std::string& name = event.name.value;
    const Location& where = event.name.where;
    all_.push_back(static_cast<std::uint32_t>(all_.size()));
    program_.events.push_back(compile_event(event));
    if (name.empty() || name.ends_with(".*")) {
        diagnostics_.error(where, "an event needs a name, which is not a pattern");
    } else if (!program_.event_indexes.emplace(name, all_.back()).second) {
        diagnostics_.error(where, fmt::format("there is already an event '{}'", name));
    }
    if (event.fields.size() > runtime::max_event_fields)
        diagnostics_.error(where,
                           fmt::format("'{}' has more than {} fields", name, runtime::max_event_fields));
    declarations.add_symbol(name, event.name, 0);
    label_texts_.emplace(Symbol(name), name);
    program_.events.back().renamed_from = values_of(event.renamed_from);
    check_earlier_names(event.fields, "a field", diagnostics_);

    std::set<std::string_view> seen;
    for (const model::Variable& field : event.fields) {
        if (is_collection(field.type.type) || field.initial_code) {
            diagnostics_.error(field.name.where,
                               field.initial_code
                                   ? "a field has a 'default', not 'initial'"
                                   : "a field cannot be a list or a map; the receiver can read the sender's");
            program_.events.back().declared_fields.emplace_back();
            continue;
        }
        declarations.check_default(field);
        program_.events.back().declared_fields.push_back(compile_variable(field));
        program_.events.back().declared_fields.back().renamed_from = values_of(field.renamed_from);
        const std::string& word = field.name.value;
        Namesakes& namesakes = by_field_[word];
        namesakes.fields.emplace_back(all_.back(), &field);
        namesakes.of_any_event.add(field);
        if (!expr::is_identifier(word) || expr::is_keyword(word)) {
            diagnostics_.error(field.name.where, fmt::format("'{}' cannot be the name of a field", word));
        } else if (!seen.insert(word).second) {
            diagnostics_.error(field.name.where, fmt::format("'{}' already has a field '{}'", name, word));
        }
    }
}

void EventTable::match(std::span<const Text> patterns, runtime::Transition& transition) {
    std::vector<std::uint32_t>& events = transition.events;
    for (const Text& pattern : patterns) {
        if (too_many_matches()) break;
        const std::size_t before = events.size();
        add_matches(pattern, transition);
        matches_ += events.size() - before;
        if (too_many_matches())
            diagnostics_.error(pattern.where,
                               fmt::format("the transitions up to here match more than {} events in all; "
                                           "let a parent state handle what its children have in common",
                                           most_matches));
    }
    if (!std::ranges::is_sorted(events)) std::ranges::sort(events);
    events.erase(std::unique(events.begin(), events.end()), events.end());
}

bool EventTable::too_many_matches() const {
    return matches_ > most_matches;
}

void EventTable::add_matches(const Text& pattern, runtime::Transition& transition) const {
    std::vector<std::uint32_t>& events = transition.events;
    std::string name = pattern.value;
    if (name == "*" || name == ".*") {
        events.insert(events.end(), all_.begin(), all_.end());
        return;
    }
    const bool completion = name == "done" || name == "failed";
    if (name == "done") transition.on_done = true;
    if (name == "failed") transition.on_failed = true;
    if (name.ends_with(".*")) name.resize(name.size() - 2);

    const auto& indexes = program_.event_indexes;
    const std::size_t before = events.size();
    if (const auto exact = indexes.find(name); exact != indexes.end()) events.push_back(exact->second);
    const std::string prefix = name + ".";
    for (auto next = indexes.lower_bound(prefix); next != indexes.end() && next->first.starts_with(prefix);
         ++next)
        events.push_back(next->second);
    if (events.size() == before && !completion) diagnostics_.error(pattern.where, unknown(own_, name));
}

const model::Event* EventTable::find(const model::Behavior& owner, std::string_view name) const {
    if (&owner == &own_) {
        const auto found = program_.event_indexes.find(name);
        return found == program_.event_indexes.end() || found->second >= own_.events.size()
                   ? nullptr
                   : &own_.events[found->second];
    }
    const auto found = std::find_if(owner.events.begin(), owner.events.end(),
                                    [&](const model::Event& event) { return event.name.value == name; });
    return found == owner.events.end() ? nullptr : &*found;
}

std::string EventTable::unknown(const model::Behavior& owner, std::string_view name) const {
    if (diagnostics_.full()) return {};
    NearestName nearest(name);
    for (const model::Event& event : owner.events) nearest.consider(event.name.value);
    if (&owner != &own_)
        return fmt::format("'{}' has no event '{}'{}", owner.name.value, name, nearest.hint());
    const std::string hint = nearest.hint();
    return fmt::format("unknown event '{}'{}", name, hint.empty() ? "; declare it under 'events'" : hint);
}

void EventTable::Declared::add(const model::Variable& field) {
    if (first == nullptr) first = &field;
    const bool agrees = field.type.type == first->type.type &&
                        StaticType::of(field.type).has_enum_of(StaticType::of(first->type));
    if (of_other_type == nullptr && !agrees) of_other_type = &field;
}

EventTable::Declared EventTable::field_among(std::string_view name,
                                             std::span<const std::uint32_t> events) const {
    const auto found = by_field_.find(name);
    if (found == by_field_.end()) return {};
    const auto& [fields, of_any_event] = found->second;
    if (events.size() == all_.size()) return of_any_event;
    Declared declared;
    if (fields.size() < events.size()) {
        for (const auto& [event, field] : fields) {
            if (std::ranges::binary_search(events, event)) declared.add(*field);
        }
        return declared;
    }
    for (const std::uint32_t event : events) {
        const auto field = std::ranges::lower_bound(fields, event, {}, &EventsField::first);
        if (field != fields.end() && field->first == event) declared.add(*field->second);
    }
    return declared;
}

std::uint32_t EventTable::read_field(const model::Variable& field) {
    const auto [entry, added] = read_fields_.try_emplace(&field, program_.event_fields.size());
    if (added) program_.event_fields.push_back({field.name.value, field.initial});
    return entry->second;
}

Symbol EventTable::label(const std::string& text) {
    std::string spelling = text;
    while (label_texts_.try_emplace(Symbol(spelling), text).first->second != text) spelling += '+';
    return program_.labels[text] = Symbol(spelling);
}

}  // namespace formic::compiler
