#include "model/type_name.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/number_text.hpp"
#include "base/text.hpp"

namespace formic::model {
namespace {

// By what stands before any `<`.
std::optional<Type> collection_named(std::string_view text) {
    const std::string_view head = trim(text.substr(0, text.find('<')));
    for (const Type type : {Type::List, Type::Map}) {
        if (std::ranges::equal(head, name_of(type), {}, small_letter)) return type;
    }
    return std::nullopt;
}

// `part` is a view into the value.
Text excerpt(const Text& text, std::string_view part) {
    const auto start = static_cast<std::size_t>(part.data() - text.value.data());
    Location where = text.at(start);
    where.length = text.where.offset + text.where.length - where.offset;
    return {std::string(part), where};
}

// What the commas between the outer `<` and `>` set apart.
std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = text.find('<') + 1; start < text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size() - 1);
        pieces.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return pieces;
}

std::optional<TypeName> read_collection_type(const Text& text, Type type, Capacity capacity,
                                             Diagnostics& diagnostics) {
    const auto refuse = [&](const Location& where, std::string message) {
        diagnostics.error(where, std::move(message));
        return std::nullopt;
    };
    const std::string_view whole = text.value;
    const std::size_t wide = std::min({whole.find("，"), whole.find("\u00A0"), whole.find("\u3000")});
    if (wide != std::string_view::npos)
        return refuse(text.at(wide), "this is a wide comma, or a wide or no-break space; type a plain one");
    const std::string_view name = name_of(type);
    const std::size_t count = type == Type::List ? 1 : 2;
    const bool is_closed = contains(whole, "<") && whole.ends_with('>');
    const auto pieces = is_closed ? split_at_commas(whole) : std::vector<std::string_view>();
    if (const auto inner = std::ranges::find_if(pieces, starts_like_collection); inner != pieces.end())
        return refuse(excerpt(text, *inner).where, fmt::format("a {} cannot hold a list or a map", name));
    const auto is_no_type = [](std::string_view piece) { return piece.empty() || is_digit(piece[0]); };
    if (!whole.starts_with(name) || pieces.size() < count || pieces.size() > count + 1 ||
        std::ranges::any_of(std::span(pieces).first(count), is_no_type)) {
        return refuse(text.where,
                      type == Type::List
                          ? "a list is written list<ITEM, CAPACITY>, as in list<vec2, 16>"
                          : "a map is written map<KEY, ITEM, CAPACITY>, as in map<agent, float, 8>");
    }
    TypeName collection{type};
    for (const std::string_view piece : std::span(pieces).first(count)) {
        std::optional<TypeName> part = expect_type_name(excerpt(text, piece), diagnostics);
        if (!part) return std::nullopt;
        collection.parts.push_back(std::move(*part));
    }
    if (pieces.size() == count) {
        if (capacity == Capacity::Optional) return collection;
        return refuse(text.where, fmt::format("a {0} needs a capacity, as in {0}<{1}, 16>", name,
                                              fmt::join(pieces, ", ")));
    }
    collection.capacity = number_from<std::uint32_t>(pieces.back()).value_or(0);
    if (collection.capacity >= 1 && collection.capacity <= max_capacity) return collection;
    return refuse(excerpt(text, pieces.back()).where,
                  fmt::format("the capacity of a {} is a whole number from 1 to {}, not '{}'", name,
                              max_capacity, pieces.back()));
}

// Starts with "; ", and ends a sentence. Empty if nothing is near.
std::string hint_for_type(const std::string& name, std::span<const Enum> enums) {
    NearestName nearest(name);
    for (const std::string_view type : type_names) nearest.consider(type);
    for (const Enum& declared : enums) {
        if (std::ranges::find(declared.values, name, &Text::value) != declared.values.end())
            return fmt::format("; for this value of an enum, write {{type: {}, default: {}}}.",
                               declared.name.value, name);
        nearest.consider(declared.name.value);
    }
    if (name.find_first_of("[,") != std::string::npos && name.find_first_of("]>") != std::string::npos)
        return "; a list looks like list<vec2, 16>, and a map like map<agent, float, 8>.";
    return nearest.hint();
}

}  // namespace

std::optional<TypeName> parse_type_name(const Text& text) {
    const std::string& name = text.value;
    if (const auto* found = std::find(type_names.begin(), type_names.end(), name);
        found != type_names.end()) {
        return TypeName{static_cast<Type>(found - type_names.begin())};
    }
    constexpr std::string_view opening = "agent<";
    if (!name.starts_with(opening) || !name.ends_with('>')) return std::nullopt;
    const std::size_t first = name.find_first_not_of(' ', opening.size());
    const std::size_t end = name.find_last_not_of(' ', name.size() - 2) + 1;
    if (first >= end) return std::nullopt;
    return TypeName{Type::Agent, Text{name.substr(first, end - first), text.at(first)}};
}

std::optional<TypeName> expect_type_name(const Text& text, Diagnostics& diagnostics, Capacity capacity) {
    if (auto type = parse_type_name(text)) return type;
    if (const auto type = collection_named(text.value))
        return read_collection_type(text, *type, capacity, diagnostics);
    if (is_one_word(text.value)) return TypeName{.type = Type::Symbol, .enum_name = text};
    diagnostics.error(text.where, unknown_type(text, {}));
    return std::nullopt;
}

bool starts_like_collection(std::string_view text) {
    return contains(text, "<") && collection_named(text).has_value();
}

bool is_one_word(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) &&
           std::ranges::all_of(text, [](char c) { return c == '_' || is_letter_or_digit(c); });
}

void settle_short_form(Variable& variable, std::span<const Enum> enums) {
    const auto is_named = [&](const Enum& declared) { return declared.name.value == variable.symbol; };
    if (!variable.short_form || variable.type.enum_name || std::ranges::none_of(enums, is_named)) return;
    variable.type.enum_name = Text{std::exchange(variable.symbol, {}), variable.name.where};
    variable.initial = Symbol();
}

std::string unknown_type(const Text& name, std::span<const Enum> enums, bool short_form) {
    std::string hint = hint_for_type(name.value, enums);
    if (short_form) {
        if (hint.empty())
            hint = "; a value looks like 1.5, true or [1, 2], and a type like vec2 or agent<guard>.";
        return fmt::format("'{0}' is neither a value nor a type{1} For a symbol, write \"{0}\" in quotes",
                           name.value, hint);
    }
    if (hint.ends_with('.')) hint.pop_back();
    if (hint.empty()) {
        hint = fmt::format(
            "; the types are {}, agent<KIND>, list<ITEM, CAPACITY>, map<KEY, ITEM, CAPACITY> "
            "and those under 'enums'",
            fmt::join(type_names, ", "));
    }
    return fmt::format("unknown type '{}'{}", name.value, hint);
}

}  // namespace formic::model
