#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "formats/reading.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/numbers.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

using formats::Node;

constexpr std::array<std::string_view, 2> range_keys{"min", "max"};

bool check_enum(const Text& text, const ReflectedEnum& enumeration, Diagnostics& diagnostics) {
    constexpr std::size_t most_listed = 10;
    const std::vector<std::string_view>& values = enumeration.values;
    if (std::ranges::find(values, text.value) != values.end()) return true;
    std::string hint = diagnostics.full() ? "" : did_you_mean(text.value, values);
    if (hint.empty() && values.size() <= most_listed)
        hint = fmt::format("; its values are {}", fmt::join(values, ", "));
    diagnostics.error(text.where,
                      fmt::format("the enum '{}' has no value '{}'{}", enumeration.name, text.value, hint));
    return false;
}

Numbers read_numbers(const Node& node, std::optional<Type> type, Diagnostics& diagnostics) {
    if (type) {
        const auto value = formats::read_value(node, *type, diagnostics);
        return value ? parts_of(*value) : Numbers{};
    }
    const auto number = formats::read_number(node, diagnostics);
    return number ? Numbers{*number} : Numbers{};
}

std::optional<Given> read_agent(Reader& reader, const Node& node, std::string_view behavior) {
    const auto name = formats::read_text(node, "an agent's name, or none", reader.diagnostics);
    if (!name) return std::nullopt;
    if (name->value == "none") return Value(Agent{});
    const auto who = reader.names.select(*name);
    if (!who) return std::nullopt;
    if (!who->member) {
        reader.diagnostics.error(
            name->where, fmt::format("'{0}' is a group; name one member, such as '{0}.0'", name->value));
    } else if (!behavior.empty() && !runtime::ProgramData::of(reader.names.program(*who)).is_a(behavior)) {
        reader.diagnostics.error(
            name->where, fmt::format("expected an agent<{}>, but '{}' is an agent<{}>", behavior, name->value,
                                     reader.names.behavior_of(*who)));
    }
    return *who;
}

std::optional<Given> read_scatter(Reader& reader, const Node& map, Type type) {
    const Node* ends = map.find("random");
    if (ends == nullptr || map.entries.size() != 1 || ends->items.size() != 2) {
        reader.diagnostics.error(
            map.text.where,
            fmt::format("expected a value of type {}, or {{random: [low, high]}}", name_of(type)));
        return std::nullopt;
    }
    const auto low = formats::read_value(ends->items[0], type, reader.diagnostics);
    const auto high = formats::read_value(ends->items[1], type, reader.diagnostics);
    if (!low || !high) return std::nullopt;
    for (std::size_t i = 0; i < words_in(type); ++i) {
        const double width = part_of(*high, i) - part_of(*low, i);
        if (std::isfinite(width) && width >= 0) continue;
        reader.diagnostics.error(ends->text.where, "'random' takes two finite values, the lower one first");
        return std::nullopt;
    }
    return Scatter{*low, *high};
}

void check_param(NameScope& names, const Target& target, const Given& given) {
    if (const auto* value = std::get_if<Value>(&given)) names.check_param(*target.who, target.name, *value);
    if (const auto* scatter = std::get_if<Scatter>(&given)) {
        names.check_param(*target.who, target.name, scatter->low);
        names.check_param(*target.who, target.name, scatter->high);
    }
}

// Where the variable's name starts in `g.hp` or `ants.3.hp`. A variable cannot start with a digit.
std::size_t variable_start(std::string_view key) {
    const std::size_t dot = key.find('.');
    if (dot == std::string_view::npos) return dot;
    const std::size_t after_digits = key.find_first_not_of("0123456789", dot + 1);
    if (after_digits == std::string_view::npos) return after_digits;
    return key[after_digits] == '.' ? after_digits + 1 : dot + 1;
}

void add_targets(Reader& reader, const formats::Entry& entry, std::vector<Target>& targets) {
    const Text& key = entry.key;
    const bool is_map = entry.value.kind == Node::Kind::Map;
    const bool names_entry = reader.names.is_entry(key.value);
    const bool names_global = reader.names.is_global(key.value);
    if (const std::string first = key.value.substr(0, key.value.find('.'));
        reader.names.is_global_collection(first) && !reader.names.is_entry(first)) {
        targets.push_back(target_for(reader.names, std::nullopt, key, entry.value));
        return;
    }
    const bool dotted = key.value.find('.') != std::string::npos;
    if (!dotted && (is_map ? names_global && !names_entry : names_global || !names_entry)) {
        targets.push_back({std::nullopt, key, entry.value});
        return;
    }
    const std::size_t start = variable_start(key.value);
    const bool has_variable = start != std::string::npos;
    const auto who =
        reader.names.select({has_variable ? key.value.substr(0, start - 1) : key.value, key.where});
    if (!who) return;
    if (has_variable) {
        targets.push_back(
            target_for(reader.names, who, {key.value.substr(start), key.at(start)}, entry.value));
    } else if (entry.value.entries.empty()) {
        formats::report_expected(entry.value, "names and values, such as {hp: 10}", reader.diagnostics);
    } else {
        for (const formats::Entry& field : entry.value.entries)
            targets.push_back(target_for(reader.names, who, field.key, field.value));
    }
}

}  // namespace

ValueType value_type(const ReflectedType& type, const Program& owner) {
    const std::vector<ReflectedEnum>& enums = owner.reflection().enums;
    const auto found = std::ranges::find(enums, type.enumeration, &ReflectedEnum::name);
    return {type.base, found != enums.end() ? &*found : nullptr};
}

ValueType stored_type(const ReflectedType& type, const Program& owner) {
    return {type.base, value_type(type, owner).enumeration, type.behavior};
}

std::optional<Given> read_constant(Reader& reader, const Node& node, const ValueType& type) {
    if (type.base == Type::Agent) return read_agent(reader, node, type.kind);
    const auto value = formats::read_value(node, type.base, reader.diagnostics);
    if (!value) return std::nullopt;
    if (type.enumeration != nullptr && !check_enum(node.text, *type.enumeration, reader.diagnostics))
        return std::nullopt;
    if (type.base == Type::Symbol) reader.names.add_symbol(node.text);
    return *value;
}

std::optional<Given> read_given(Reader& reader, const Node& node, const ValueType& type) {
    const bool scattered = is_numeric(type.base) && node.kind == Node::Kind::Map;
    return scattered ? read_scatter(reader, node, type.base) : read_constant(reader, node, type);
}

PartLimits read_range(Reader& reader, const Node& node, std::optional<Type> type) {
    Diagnostics& diagnostics = reader.diagnostics;
    if (node.entries.empty()) {
        const Numbers exact = read_numbers(node, type, diagnostics);
        return {exact, exact};
    }
    formats::check_keys(node, range_keys, "a range", diagnostics);
    PartLimits limits;
    if (const Node* min = node.find("min")) limits.min = read_numbers(*min, type, diagnostics);
    if (const Node* max = node.find("max")) limits.max = read_numbers(*max, type, diagnostics);
    for (std::size_t i = 0; i < std::min(limits.min.size(), limits.max.size()); ++i) {
        if (limits.min[i] > limits.max[i]) diagnostics.error(node.text.where, "'min' is above 'max'");
    }
    return limits;
}

std::optional<Wanted> read_wanted(Reader& reader, const Node& node, const ValueType& type) {
    const bool is_time = type.base == Type::Moment && node.text.value != "never";
    if (is_numeric(type.base) || is_time) return read_range(reader, node, type.base);
    return read_constant(reader, node, type);
}

double read_delay(Reader& reader, const Node& node) {
    const double seconds = formats::read_number(node, reader.diagnostics).value_or(0);
    if (!(seconds >= 0) || to_flicks(seconds) == longest_time) {
        formats::report_expected(node, "a time of 0 or more, such as 2s", reader.diagnostics);
    }
    return seconds;
}

std::span<const formats::Entry> read_event_data(Reader& reader, const Node& map) {
    const Node* data = map.find("data");
    if (data == nullptr) return {};
    return formats::read_entries(*data, "fields and values, such as {damage: 40}", reader.diagnostics);
}

std::optional<Join> read_join(Reader& reader, const AgentRef& who, const Node& leader) {
    const std::optional<Given> given = read_agent(reader, leader, {});
    if (!given) return std::nullopt;
    const auto* const named = std::get_if<AgentRef>(&*given);
    if (named == nullptr) {
        formats::report_expected(leader, "the name of a leader", reader.diagnostics);
        return std::nullopt;
    }
    if (!named->member || !reader.names.check_squad(who, *named)) return std::nullopt;
    return Join{who, *named};
}

std::vector<AgentRef> read_selections(Reader& reader, const Node& node) {
    constexpr std::string_view what = "the name of an agent or a group";
    const std::span<const Node> items = formats::one_or_many(node);
    if (items.empty()) formats::report_expected(node, what, reader.diagnostics);
    std::vector<AgentRef> selections;
    for (const Node& item : items) {
        const auto name = formats::read_text(item, what, reader.diagnostics);
        if (auto who = name ? reader.names.select(*name) : std::nullopt)
            selections.push_back(std::move(*who));
    }
    return selections;
}

Target target_for(const NameScope& names, const std::optional<AgentRef>& who, const Text& key,
                  const Node& value) {
    const std::size_t dot = who ? names.end_of_variable(*who, key.value) : key.value.find('.');
    if (dot == std::string::npos) return {who, key, value};
    return {
        who, {key.value.substr(0, dot), key.where}, value, Text{key.value.substr(dot + 1), key.at(dot + 1)}};
}

const ReflectedVariable* variable_of(Reader& reader, const Target& target,
                                     std::span<const std::string_view> other_names) {
    const ReflectedVariable* variable = target.who
                                            ? reader.names.variable(*target.who, target.name, other_names)
                                            : reader.names.global(target.name);
    if (variable == nullptr || !target.part || is_collection(variable->type.base)) return variable;
    reader.diagnostics.error(target.part->where,
                             fmt::format("'{}' has type {}; only a list or a map has items and a size",
                                         variable->name, variable->type.name));
    return nullptr;
}

const Program& owner_of(const Reader& reader, const Target& target) {
    return target.who ? reader.names.program(*target.who)
                      : reader.names.program_with_global(target.name.value);
}

std::optional<Setting> read_setting(Reader& reader, const Target& target) {
    const ReflectedVariable* variable = variable_of(reader, target);
    if (variable == nullptr) return std::nullopt;
    if (is_collection(variable->type.base)) return read_item_setting(reader, target, *variable);
    const auto given =
        read_given(reader, target.value, stored_type(variable->type, owner_of(reader, target)));
    if (!given) return std::nullopt;
    if (variable->kind == ReflectedVariable::Kind::Param) check_param(reader.names, target, *given);
    return Setting{target.name, *given};
}

std::vector<Target> read_targets(Reader& reader, const Node& map) {
    if (map.entries.empty())
        formats::report_expected(map, "names and values, such as {g.hp: 10}", reader.diagnostics);
    std::vector<Target> targets;
    for (const formats::Entry& entry : map.entries) add_targets(reader, entry, targets);
    return targets;
}

}  // namespace formic::scenario
