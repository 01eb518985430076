#include "formats/reading.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include <fmt/core.h>

#include "base/maths.hpp"
#include "base/number_text.hpp"
#include "base/time.hpp"
#include "base/types.hpp"

namespace formic::formats {
namespace {

constexpr std::size_t longest_quoted_value = 60;

struct Number {
    double value = 0;
    bool fits = true;
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
    const int base = take_prefix(text, "0x") ? 16 : (take_prefix(text, "0o") ? 8 : 10);
    return number_from<std::uint64_t>(text, base);
}

std::optional<Number> parse_magnitude(std::string_view text) {
    if (text == ".inf" || text == ".Inf" || text == ".INF")
        return Number{std::numeric_limits<double>::infinity()};
    if (text == ".nan" || text == ".NaN" || text == ".NAN")
        return Number{std::numeric_limits<double>::quiet_NaN()};
    if (const auto whole = parse_unsigned(text)) return Number{static_cast<double>(*whole)};
    if (text.find_first_of("0123456789.") != 0)
        return std::nullopt;  // from_chars would take `inf` and a sign.
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view unit = text.substr(static_cast<std::size_t>(end - text.data()));
    if (!unit.empty() && unit != "s" && unit != "ms") return std::nullopt;
    return Number{unit == "ms" ? value / 1000 : value, error == std::errc()};
}

std::optional<Number> parse_number(std::string_view text) {
    const bool negative = !take_prefix(text, "+") && take_prefix(text, "-");
    std::optional<Number> number = parse_magnitude(text);
    if (number && negative) number->value = -number->value;
    return number;
}

// Also `3.0` and `1e3`, while a double is sure to hold them exactly.
std::optional<std::uint64_t> parse_whole(std::string_view text) {
    take_prefix(text, "+");
    if (const auto digits = parse_unsigned(text)) return digits;
    const std::optional<Number> number = text.ends_with('s') ? std::nullopt : parse_magnitude(text);
    if (!number || !number->fits || std::trunc(number->value) != number->value || number->value >= 0x1p53)
        return std::nullopt;
    return static_cast<std::uint64_t>(number->value);
}

std::string describe(const Node& node) {
    if (node.kind == Node::Kind::Null) return "nothing";
    if (node.kind == Node::Kind::List) return fmt::format("a list of {}", node.items.size());
    if (node.kind == Node::Kind::Map) return "a map";
    if (node.text.function) return "a function";
    const std::string& text = node.text.value;
    if (text.size() > longest_quoted_value || text.find('\n') != std::string::npos) return "a long text";
    return fmt::format("'{}'", text);
}

void report_misfit(const Node& node, std::string_view type, Diagnostics& diagnostics) {
    diagnostics.error(node.text.where, fmt::format("this number does not fit in {}", type));
}

std::optional<float> read_float(const Node& node, Diagnostics& diagnostics) {
    const std::optional<double> number = read_number(node, diagnostics);
    if (!number) return std::nullopt;
    const auto value = static_cast<float>(*number);
    if (std::isinf(value) != std::isinf(*number) || (value == 0 && *number != 0)) {
        report_misfit(node, "a float", diagnostics);
        return std::nullopt;
    }
    return maths::canonical(value);
}

std::optional<Value> read_int(const Node& node, Diagnostics& diagnostics) {
    using Limits = std::numeric_limits<std::int32_t>;
    const std::optional<double> number = read_number(node, diagnostics);
    if (!number) return std::nullopt;
    if (std::trunc(*number) != *number) {
        report_expected(node, "a whole number", diagnostics);
    } else if (*number < Limits::min() || *number > Limits::max()) {
        report_misfit(node, "an int", diagnostics);
    } else {
        return static_cast<std::int32_t>(*number);
    }
    return std::nullopt;
}

std::optional<Value> read_vector(const Node& node, Type type, Diagnostics& diagnostics) {
    if (node.items.size() != words_in(type)) {
        report_expected(node, type == Type::Vec2 ? "a vec2 such as [1, 2]" : "a vec3 such as [1, 2, 3]",
                        diagnostics);
        return std::nullopt;
    }
    Value::Bits bits{};
    bool complete = true;
    for (std::size_t i = 0; i < node.items.size(); ++i) {
        const std::optional<float> part = read_float(node.items[i], diagnostics);
        bits[i] = std::bit_cast<std::uint32_t>(part.value_or(0));
        complete = complete && part.has_value();
    }
    if (!complete) return std::nullopt;
    return Value(type, bits);
}

std::optional<Value> read_moment(const Node& node, Diagnostics& diagnostics) {
    if (node.text.value == "never") return Moment{};
    const std::optional<Number> time = parse_number(node.text.value);
    if (time && time->fits && time->value >= 0 && time->value <= to_seconds(longest_time))
        return Moment::at(time->value);
    report_expected(node, "'never', or a time since the world's start such as 0 or 5s", diagnostics);
    return std::nullopt;
}

}  // namespace

std::optional<bool> parse_bool(std::string_view text) {
    if (text == "true" || text == "True" || text == "TRUE") return true;
    if (text == "false" || text == "False" || text == "FALSE") return false;
    return std::nullopt;
}

bool is_number(std::string_view text) {
    return parse_number(text).has_value();
}

bool has_rejected_part(const Node& node) {
    return node.rejected || std::any_of(node.items.begin(), node.items.end(), has_rejected_part) ||
           std::any_of(node.entries.begin(), node.entries.end(),
                       [](const Entry& entry) { return has_rejected_part(entry.value); });
}

void report_expected(const Node& node, std::string_view what, Diagnostics& diagnostics) {
    if (node.rejected) return;
    diagnostics.error(node.text.where, fmt::format("expected {}, found {}", what, describe(node)));
}

void report_unknown_key(const Text& key, std::span<const std::string_view> known, std::string_view owner,
                        Diagnostics& diagnostics) {
    std::string hint = diagnostics.full() ? "" : did_you_mean(key.value, known);
    if (key.value.find(':') != std::string::npos) {
        hint = "; put a space after the colon";
    } else if (hint.empty()) {
        for (const std::string_view name : known)
            hint += fmt::format("{}{}", hint.empty() ? "; the keys are " : ", ", name);
    }
    diagnostics.error(key.where, fmt::format("unknown key '{}' in {}{}", key.value, owner, hint));
}

bool check_keys(const Node& map, std::span<const std::string_view> known, std::string_view owner,
                Diagnostics& diagnostics) {
    bool all_known = true;
    for (const Entry& entry : map.entries) {
        if (std::find(known.begin(), known.end(), entry.key.value) != known.end()) continue;
        report_unknown_key(entry.key, known, owner, diagnostics);
        all_known = false;
    }
    return all_known;
}

std::span<const Entry> read_entries(const Node& node, std::string_view what, Diagnostics& diagnostics) {
    if (node.kind != Node::Kind::Map && node.kind != Node::Kind::Null)
        report_expected(node, what, diagnostics);
    return node.entries;
}

std::vector<const Entry*> read_ordered_entries(const Node& node, std::string_view what,
                                               Diagnostics& diagnostics) {
    std::vector<const Entry*> entries;
    for (const Node& map : one_or_many(node)) {
        if (map.unordered && map.entries.size() > 1)
            diagnostics.error(
                map.text.where,
                "the order counts here, and a keyed table has none; write {{a = ...}, {b = ...}}");
        for (const Entry& entry : read_entries(map, what, diagnostics)) entries.push_back(&entry);
    }
    return entries;
}

std::span<const Node> one_or_many(const Node& node) {
    if (node.kind == Node::Kind::List || node.kind == Node::Kind::Null) return node.items;
    return {&node, 1};
}

std::optional<Text> read_text(const Node& node, std::string_view what, Diagnostics& diagnostics) {
    if (node.kind == Node::Kind::Scalar && !node.text.function) return node.text;
    report_expected(node, what, diagnostics);
    return std::nullopt;
}

std::optional<bool> read_bool(const Node& node, Diagnostics& diagnostics) {
    const std::optional<bool> value = parse_bool(node.text.value);
    if (!value) report_expected(node, "true or false", diagnostics);
    return value;
}

std::optional<double> read_number(const Node& node, Diagnostics& diagnostics) {
    const std::optional<Number> number = parse_number(node.text.value);
    if (number && number->fits) return number->value;
    if (number) {
        report_misfit(node, "a float", diagnostics);
    } else {
        report_expected(node, "a number such as 1.5, 1000 or 2s", diagnostics);
    }
    return std::nullopt;
}

std::optional<std::uint64_t> read_whole_number(const Node& node, std::uint64_t least, std::uint64_t most,
                                               Diagnostics& diagnostics) {
    const std::optional<std::uint64_t> value = parse_whole(node.text.value);
    if (value && *value >= least && *value <= most) return value;
    report_expected(node, fmt::format("a whole number from {} to {}", least, most), diagnostics);
    return std::nullopt;
}

std::optional<Value> read_value(const Node& node, Type type, Diagnostics& diagnostics) {
    switch (type) {
    case Type::Float: return read_float(node, diagnostics);
    case Type::Int: return read_int(node, diagnostics);
    case Type::Bool: return read_bool(node, diagnostics);
    case Type::Vec2:
    case Type::Vec3: return read_vector(node, type, diagnostics);
    case Type::Agent:
        if (node.text.value == "none") return Agent{};
        report_expected(node, "'none'", diagnostics);
        break;
    case Type::Symbol:
        if (const auto text = read_text(node, "a symbol", diagnostics)) return Symbol(text->value);
        break;
    case Type::Moment: return read_moment(node, diagnostics);
    case Type::List:
    case Type::Map:
        diagnostics.error(node.text.where, fmt::format("a {} cannot be given here", name_of(type)));
        break;
    }
    return std::nullopt;
}

}  // namespace formic::formats
