#include "formats/yaml/defaults.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/reading.hpp"
#include "formats/yaml_traps.hpp"
#include "model/type_name.hpp"

namespace formic::formats {
namespace {

// Also true of a number that is written wrongly, such as `1,5`.
bool starts_like_number(std::string_view text) {
    const std::size_t first = text.find_first_not_of("+-.");
    return is_number(text) || (first != std::string_view::npos && is_digit(text[first]));
}

std::optional<Type> type_of_bare_word(const Text& text, Diagnostics& diagnostics) {
    if (parse_bool(text.value).has_value()) return Type::Bool;
    if (starts_like_number(text.value)) return Type::Float;
    diagnostics.error(text.where, model::unknown_type(text, {}, true));
    return std::nullopt;
}

// JSON has to quote a duration, but has no reason to quote a number or a bool.
std::optional<Type> type_of_string(const Text& text, Diagnostics& diagnostics) {
    const std::string& value = text.value;
    if (is_number(value) && value.ends_with('s')) return Type::Float;
    const bool numeric = is_number(value) || (starts_like_number(value) &&
                                              value.find_first_not_of("+-.,0123456789") == std::string::npos);
    if (!numeric && !parse_bool(value).has_value()) return Type::Symbol;
    diagnostics.error(text.where, fmt::format("'{}' is in quotes; remove them, or declare its type", value));
    return std::nullopt;
}

// Only a guess, for an example.
Type likely_type(const Node& item) {
    if (item.kind == Node::Kind::List) return item.items.size() == 3 ? Type::Vec3 : Type::Vec2;
    if (parse_bool(item.text.value).has_value()) return Type::Bool;
    return starts_like_number(item.text.value) ? Type::Float : Type::Symbol;
}

std::optional<Type> type_of_sequence(const Node& list, Diagnostics& diagnostics) {
    const std::size_t size = list.items.size();
    const bool has_number =
        std::ranges::any_of(list.items, [](const Node& item) { return likely_type(item) == Type::Float; });
    if (has_number && size == 2) return Type::Vec2;
    if (has_number && size == 3) return Type::Vec3;
    if (has_rejected_part(list)) return std::nullopt;
    const Type item = size == 0 ? Type::Float : likely_type(list.items[0]);
    diagnostics.error(
        list.text.where,
        fmt::format(R"(a list needs its type, as in {{type: "list<{}, {}>", default: [...]}}; {})",
                    name_of(item), std::clamp<std::size_t>(size, 16, max_capacity),
                    item == Type::Symbol ? "for one of these values, declare them under 'enums'"
                                         : "a vector has 2 or 3 numbers"));
    return std::nullopt;
}

// A misspelt type is taken for an enum. Where the value cannot be one of an enum, the type is the likelier
// slip.
std::optional<Value> read_typed_value(const Node& node, const model::TypeName& type,
                                      Diagnostics& diagnostics) {
    if (!type.enum_name || node.kind != Node::Kind::List) return read_value(node, type.type, diagnostics);
    const Text& name = *type.enum_name;
    diagnostics.error(name.where, fmt::format("'{}' is no built-in type, and a value of an enum is no list{}",
                                              name.value, did_you_mean(name.value, type_names)));
    return std::nullopt;
}

void add_literal(const Node& node, const model::TypeName& type, std::vector<model::Literal>& all,
                 Diagnostics& diagnostics) {
    if (const std::optional<Value> value = read_typed_value(node, type, diagnostics))
        all.push_back({*value, node.text});
}

void read_default_items(const Node& value, model::Variable& list, Diagnostics& diagnostics) {
    if (value.kind != Node::Kind::List) report_expected(value, "a list of items, in [ ]", diagnostics);
    for (const Node& item : value.items) {
        if (!check_wide_comma(item, diagnostics))
            add_literal(item, list.type.parts.back(), list.default_items, diagnostics);
    }
}

void read_default_entries(const Node& value, model::Variable& map, Diagnostics& diagnostics) {
    const std::vector<model::TypeName>& parts = map.type.parts;
    const auto add = [&](const Text& key, const Node& item) {
        add_literal({.kind = Node::Kind::Scalar, .text = key}, parts.front(), map.default_keys, diagnostics);
        add_literal(item, parts.back(), map.default_items, diagnostics);
    };
    // To Lua, a table with the keys 1, 2, 3 is a list.
    if (!value.items.empty() && value.style == Node::Style::Script && parts.front().type == Type::Int) {
        for (std::size_t i = 0; i < value.items.size(); ++i)
            add({std::to_string(i + 1), value.items[i].text.where}, value.items[i]);
        return;
    }
    for (const Entry& entry : read_entries(value, "keys with an item each, such as {wood: 3}", diagnostics))
        add(entry.key, entry.value);
}

}  // namespace

std::optional<Type> type_of_default(const Node& value, Diagnostics& diagnostics) {
    switch (value.kind) {
    case Node::Kind::Scalar:
        return value.style == Node::Style::Plain ? type_of_bare_word(value.text, diagnostics)
                                                 : type_of_string(value.text, diagnostics);
    case Node::Kind::List: return type_of_sequence(value, diagnostics);
    case Node::Kind::Map:
        diagnostics.error(value.text.where, R"(a map needs its type, as in type: "map<symbol, float, 16>")");
        break;
    case Node::Kind::Null: report_expected(value, "a value or a type", diagnostics); break;
    }
    return std::nullopt;
}

bool read_default(const Node& value, model::Variable& variable, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    const Type type = variable.type.type;
    // Lua, and JSON that it has written, cannot tell an empty list from an empty map.
    const bool is_empty = value.kind != Node::Kind::Scalar && value.items.empty() && value.entries.empty();
    if (type == Type::List) {
        if (!is_empty) read_default_items(value, variable, diagnostics);
    } else if (type == Type::Map) {
        if (!is_empty) read_default_entries(value, variable, diagnostics);
    } else if (type == Type::Moment && value.text.value == "now") {
        diagnostics.error(value.text.where, "a default is a plain value; write 'initial: now'");
    } else {
        variable.initial = read_typed_value(value, variable.type, diagnostics).value_or(variable.initial);
        if (type == Type::Symbol) variable.symbol = value.text.value;
    }
    return diagnostics.count() == errors && !has_rejected_part(value);
}

bool check_wide_comma(const Node& item, Diagnostics& diagnostics) {
    return item.kind == Node::Kind::Scalar && item.style == Node::Style::Plain &&
           check_wide_punctuation(item.text, diagnostics);
}

}  // namespace formic::formats
