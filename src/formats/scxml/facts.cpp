#include "formats/scxml/facts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "expr/lexer.hpp"
#include "expr/parser.hpp"
#include "formats/scxml/delays.hpp"

namespace formic::formats::scxml {
namespace {

constexpr std::size_t most_fields = 16;

model::Variable declaration(Text name, const Slot& slot) {
    const Sort sort = slot.range.sort;
    const std::optional<Code> given =
        slot.initial && sort == Sort::Delay ? as_delay(*slot.initial) : slot.initial;
    const Code start = given && given->sort() == sort ? *given : undefined_as(sort);
    model::Variable variable{.name = std::move(name), .initial = start.number};
    if (sort == Sort::Boolean) variable.initial = start.number != 0;
    if (sort == Sort::String) {
        variable.symbol = start.text.substr(1, start.text.size() - 2);
        variable.initial = Symbol(variable.symbol);
    }
    variable.type.type = variable.initial.type();
    return variable;
}

Slot new_field(const Text& key) {
    return {.name = key, .range = {.optional = true, .open = true}};
}

}  // namespace

bool NamePool::is_free(const std::string& name) const {
    return expr::is_identifier(name) && !expr::is_keyword(name) && !taken_.contains(name);
}

std::string NamePool::take(std::string_view wanted) {
    std::string stem;
    while (!wanted.empty()) {
        const bool digit = !stem.empty() && wanted[0] >= '0' && wanted[0] <= '9';
        const std::size_t length = digit ? 1 : expr::name_length(wanted);
        stem += length > 0 ? wanted.substr(0, length) : "_";
        wanted.remove_prefix(std::max<std::size_t>(length, 1));
    }
    std::string name = is_free(stem) ? stem : stem + "_";
    for (std::size_t n = taken_.size(); !is_free(name); ++n) name = fmt::format("{}_{}", stem, n);
    taken_.insert(name);
    return name;
}

Facts::Facts() : names_({"dt", "time_in_state", "self", "none", "event"}), field_pool_({"name"}) {}

void Facts::declare_variables(const std::vector<Text>& ids) {
    // Those that can keep their names go first, so that no new name takes one of theirs.
    for (const bool renaming : {false, true}) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const std::string& id = ids[i].value;
            if (variables_.contains(id) || !(renaming || names_.is_free(id))) continue;
            variables_[id] = {.name = {names_.take(id), ids[i].where}, .order = i};
        }
    }
    failure_local_ = names_.take("failed");
}

Slot* Facts::variable(const std::string& id) {
    const auto found = variables_.find(id);
    return found == variables_.end() ? nullptr : &found->second;
}

const std::string& Facts::own_variable(const std::string& purpose, Type type, const Location& where) {
    const auto [entry, added] = own_variables_.try_emplace(purpose);
    if (added) entry->second = {.name = {names_.take(purpose), where}, .type = {type}, .initial = {type, {}}};
    return entry->second.name.value;
}

const std::string& Facts::tracker(Slot& boolean) {
    changed_ |= !std::exchange(boolean.tracked, true);
    const std::string purpose = boolean.name.value + "_is_set";
    const std::string& name = own_variable(purpose, Type::Bool, boolean.name.where);
    own_variables_[purpose].initial = boolean.initial && boolean.initial->sort() == Sort::Boolean;
    return name;
}

void Facts::declare_event(const std::string& name, const Location& where) {
    changed_ |= events_.try_emplace(name, Event{where}).second;
    if (name != "*") event_names_.insert(name);
}

Slot* Facts::find_field(const std::string& event, const std::string& key) {
    std::map<std::string, Slot>& fields = events_[event].fields;
    const auto found = fields.find(key);
    return found == fields.end() ? nullptr : &found->second;
}

Slot& Facts::sent_field(const std::string& event, const Text& key) {
    const auto [entry, added] = events_[event].fields.try_emplace(key.value, new_field(key));
    changed_ |= added;
    return entry->second;
}

Slot& Facts::read_field(const Descriptors& events, const Text& key) {
    const auto [entry, added] = reads_.try_emplace({events, key.value}, new_field(key));
    changed_ |= added;
    return entry->second;
}

std::optional<std::set<std::string>> Facts::data_keys(const Descriptors& events) {
    std::set<std::string> keys;
    for (const auto* const event : matching(events)) {
        for (const auto& [key, slot] : event->second.fields) keys.insert(key);
    }
    awaits_fields_ = awaits_fields_ || keys.empty();
    if (keys.contains(std::string(whole_data)) || (keys.empty() && knows_all_fields_)) return std::nullopt;
    return keys;
}

const std::string& Facts::reminder_of(const std::string& event) {
    const auto [entry, added] = reminders_.try_emplace(event, event + " is due");
    changed_ |= added;
    return entry->second;
}

Code Facts::convert(const Code& value, Sort wanted) {
    std::optional<Code> delay = wanted == Sort::Delay && may_convert_ ? as_delay(value) : std::nullopt;
    if (!delay) return value;
    has_converted_ = true;
    for (Slot* const source : delay->sources) changed_ |= source->range.include({Sort::Delay});
    return std::move(*delay);
}

void Facts::use_event_name() {
    changed_ |= !std::exchange(uses_event_name_, true);
}

std::string Facts::field_name(const std::string& key) {
    if (key == "name" && !uses_event_name_) return key;
    const auto [entry, added] = field_names_.try_emplace(key);
    if (added) entry->second = field_pool_.take(key == whole_data ? "data" : key);
    return entry->second;
}

bool Facts::flow(const Code& value, Slot& slot) {
    changed_ |= slot.range.include(value.range);
    if (value.slot != nullptr) changed_ |= value.slot->range.include({slot.range.sort});
    return value.sort() == slot.range.sort || value.sort() == Sort::Unknown ||
           value.sort() == Sort::Undefined;
}

void Facts::suggest(const Code& value, Sort sort, Evidence evidence) {
    if (value.slot == nullptr || value.slot->evidence >= evidence) return;
    if (sort == Sort::Unknown || sort == Sort::Undefined) return;
    value.slot->guess = sort;
    value.slot->evidence = evidence;
}

std::vector<std::pair<const std::string, Facts::Event>*> Facts::matching(const Descriptors& descriptors) {
    std::vector<std::pair<const std::string, Event>*> found;
    for (const std::string& descriptor : descriptors) {
        const std::string prefix = descriptor == "*" ? "" : descriptor + ".";
        if (const auto exact = events_.find(descriptor); exact != events_.end()) found.push_back(&*exact);
        for (auto e = events_.lower_bound(prefix); e != events_.end() && e->first.starts_with(prefix); ++e) {
            found.push_back(&*e);
        }
    }
    return found;
}

// A field that could be read from any event goes only to those that have room left for it.
void Facts::spread_reads(bool wildcards) {
    for (auto& [read, slot] : reads_) {
        const auto& [descriptors, key] = read;
        if ((descriptors.front() == "*") != wildcards) continue;
        for (auto* const event : matching(descriptors)) {
            const auto& fields = event->second.fields;
            if (fields.size() >= most_fields + (wildcards ? 0 : 1) && !fields.contains(key)) continue;
            flow({.range = slot.range, .slot = &slot}, sent_field(event->first, slot.name));
        }
    }
}

// Takes only the best guesses, since the types that they spread may overrule the others.
void Facts::guess_types() {
    std::vector<Slot*> unknown;
    const auto collect = [&](auto& slots) {
        for (auto& [key, slot] : slots) {
            if (slot.range.sort == Sort::Unknown) unknown.push_back(&slot);
        }
    };
    collect(variables_);
    collect(reads_);
    for (auto& [name, event] : events_) collect(event.fields);
    Evidence best = Evidence::None;
    for (const Slot* slot : unknown) best = std::max(best, slot->evidence);
    for (Slot* slot : unknown) {
        if (slot->evidence == best) changed_ |= slot->range.include({slot->guess});
    }
}

bool Facts::advance() {
    spread_reads(false);
    spread_reads(true);
    if (!changed_ && awaits_fields_) changed_ = !std::exchange(knows_all_fields_, true);
    if (!changed_) guess_types();
    return std::exchange(changed_, false);
}

void Facts::check_reads(Diagnostics& diagnostics) {
    for (const auto& [read, slot] : reads_) {
        const auto& [descriptors, key] = read;
        for (const auto* const event : matching(descriptors)) {
            const auto& fields = event->second.fields;
            const auto field = fields.find(key);
            if (field == fields.end()) continue;
            std::string problem;
            if ((key == whole_data || key == "length") && fields.size() > 1 &&
                fields.contains(std::string(whole_data))) {
                problem = fmt::format("the data of '{}' cannot be both one value and fields", event->first);
            } else if (field->second.range.sort != slot.range.sort) {
                problem = fmt::format("this is {} here, but {} in the event '{}'", describe(slot.range.sort),
                                      describe(field->second.range.sort), event->first);
            }
            if (problem.empty()) continue;
            diagnostics.error(slot.name.where, std::move(problem));
            break;
        }
    }
}

// The transition is forced, so that the chart's own never see the reminder.
void Facts::declare_reminder(const model::Event& event, model::Behavior& behavior) {
    const Text name{reminders_[event.name.value], event.name.where};
    std::vector<std::string> fields;
    fields.reserve(event.fields.size());
    for (const model::Variable& field : event.fields)
        fields.push_back(fmt::format("{0} = event.{0}", field.name.value));
    const Text code{"emit " + spell_event(event.name.value) + field_list(fields), name.where};
    behavior.root.transitions.push_back(
        {.where = name.where, .on = {name}, .actions = {code}, .force = true});
    behavior.events.push_back({name, event.fields});
}

void Facts::declare_in(model::Behavior& behavior, Diagnostics& diagnostics) {
    check_reads(diagnostics);
    behavior.variables.resize(variables_.size());
    for (const auto& [id, slot] : variables_) behavior.variables[*slot.order] = declaration(slot.name, slot);
    for (const auto& [purpose, variable] : own_variables_) behavior.variables.push_back(variable);
    for (const auto& [name, event] : events_) {
        model::Event declared{{name, event.where}};
        for (const auto& [key, slot] : event.fields) {
            declared.fields.push_back(declaration({field_name(key), slot.name.where}, slot));
        }
        behavior.events.push_back(declared);
        if (reminders_.contains(name)) declare_reminder(declared, behavior);
    }
}

}  // namespace formic::formats::scxml
