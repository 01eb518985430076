// The code that has to do with events and with other agents. What could multiply without end uses up `fuel`,
// and what changes a whole population is left to the few agents that the game makes `lucky`.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/reference/events.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

std::string fuelled(std::string_view condition, const std::string& statement) {
    return fmt::format("if {}fuel > 0 {{ fuel -= 1; {} }}", condition, statement);
}

}  // namespace

std::vector<std::string> CodeWriter::event_patterns() {
    std::set<std::string> patterns;
    do {
        const std::string name(dice_.pick(traits_.events).name);
        patterns.insert(dice_.chance(0.07) ? "*" : name != "*" && dice_.chance(0.1) ? name + ".*" : name);
    } while (dice_.chance(0.25));
    return {patterns.begin(), patterns.end()};
}

void CodeWriter::read_events(const std::vector<std::string>& patterns) {
    event_reads_.clear();
    for (const EventKind& event : traits_.events) {
        const auto matches = [&](const std::string& pattern) {
            return reference::matches(pattern, event.name);
        };
        if (std::none_of(patterns.begin(), patterns.end(), matches)) continue;
        for (const char sort : event.sorts) event_reads_.push_back({fmt::format("event.e{}", sort), sort});
    }
    const bool is_squad_news = !patterns.empty() && patterns[0].find('_') != std::string::npos;
    if (patterns.empty() || (traits_.events.empty() && !is_squad_news)) return;
    event_reads_.push_back({"event.sender", 'a'});
    event_reads_.push_back({"event.name", 's'});
}

std::optional<std::string> CodeWriter::post() {
    const bool has_events = !traits_.events.empty();
    switch (dice_.below(8)) {
    case 0:
    case 1:
        if (traits_.raises) return fuelled("", "raise " + event_with_fields(traits_.events));
        break;
    case 2:
    case 3:
        if (traits_.sends) return message();
        break;
    case 4:
        if (!labels_.empty()) return "cancel " + dice_.pick(labels_);
        break;
    case 5:
        if (traits_.reports)
            return has_events && dice_.chance(0.5) ? "emit " + event_with_fields(traits_.events) : log();
        break;
    case 6:
        if (traits_.breeds) return fuelled("lucky and ", dice_.chance(0.6) ? spawn() : despawn());
        break;
    default:
        if (event_reads_.empty()) break;
        const Local& read = dice_.pick(event_reads_);
        return fmt::format("{} = {}", variable("v", read.sort), read.name);
    }
    return std::nullopt;
}

std::string CodeWriter::event_with_fields(const std::vector<EventKind>& events) {
    const EventKind* event = &dice_.pick(events);
    while (event->name == "*") event = &dice_.pick(events);
    std::vector<std::string> fields;
    for (const char sort : event->sorts) {
        if (dice_.chance(0.3)) continue;
        const auto place = static_cast<std::ptrdiff_t>(dice_.below(fields.size() + 1));
        fields.insert(fields.begin() + place, fmt::format("e{} = {}", sort, value_to_store(sort)));
    }
    if (fields.empty()) return std::string(event->name);
    return fmt::format("{}({})", event->name, fmt::join(fields, ", "));
}

std::string CodeWriter::message() {
    const bool to_other_kind = !traits_.shape.solitary && !other_.events.empty() && dice_.chance(0.3);
    const bool to_all = !traits_.shape.solitary && dice_.chance(0.15);
    const bool to_base = traits_.shape.archetypes && !traits_.shape.solitary && dice_.chance(0.4);
    const std::size_t which = to_other_kind ? other_.which : traits_.which;
    const std::size_t kind = to_base ? base_kind : which;
    const std::string event = event_with_fields(events_of(kind));

    std::string text = "send " + event;
    if (to_all) {
        text += fmt::format(" to all {}", to_base && event == "hush" ? "winged" : kind_names[kind]);
    } else if (to_base) {
        text += " to " + expression('c', 1);
    } else if (to_other_kind) {
        text += " to " + expression('o', 1);
    } else if (!traits_.shape.solitary && dice_.chance(0.7)) {
        const char* anyone = dice_.one_of({"ia0", "va0", event_reads_.empty() ? "ia0" : "event.sender"});
        text += " to " + (dice_.chance(0.5) ? expression('k', 1) : anyone);
    }
    if (dice_.chance(0.5)) {
        text += " after " + duration();
        const bool labelled = dice_.chance(0.4);
        labels_.push_back(labelled ? dice_.one_of({"later", "poke", "later(1)", "later(vi0 % 2)"})
                                   : event.substr(0, event.find('(')));
        if (labelled) text += " as " + labels_.back();
    }
    return fuelled(to_all ? "lucky and " : "", text);
}

std::string CodeWriter::log() {
    std::string text = "log 'red'";
    while (dice_.chance(0.6)) text += ", " + expression(dice_.pick(sorts), 1);
    return text;
}

std::string CodeWriter::spawn() {
    const std::size_t kind = dice_.below(2);
    std::string text =
        fmt::format("spawn {}(heirs = {}", behavior_names[kind], dice_.one_of({0, 0, 0, 1, 2, 20}));
    for (const char sort : std::string_view("fibuwsa")) {
        if (dice_.chance(0.7)) continue;
        text += ", " + variable("iv", sort);
        text += " = " + value_to_store(sort);
    }
    if (traits_.shape.archetypes) {
        for (const char sort : std::string_view("fubcem")) {
            if (dice_.chance(0.8)) continue;
            text += ", " + variable(sort == 'f' || sort == 'u' || sort == 'b' ? "p" : "piv", sort);
            text += " = " + value_to_store(sort);
        }
        if (dice_.chance(0.8)) text += ", rank = if(random() < 0.2, 9, ii0 % 6)";
        if (dice_.chance(0.6)) text += ", " + given_store();
    }
    return text + (dice_.chance(0.5) ? kind == traits_.which ? ", ik0 = self)" : ", io0 = self)" : ")");
}

std::string CodeWriter::despawn() {
    return dice_.chance(0.4) ? "despawn" : "despawn " + expression('a', 1);
}

}  // namespace formic::property
