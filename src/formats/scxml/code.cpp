#include "formats/scxml/code.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "expr/parser.hpp"

namespace formic::formats::scxml {

bool ValueSet::include(const ValueSet& other) {
    const auto summary = [this] { return std::tuple(sort, optional, open, generated, strings.size()); };
    const auto before = summary();
    if (sort == Sort::Unknown && other.sort != Sort::Undefined) sort = other.sort;
    if (sort == Sort::String && other.sort == Sort::Delay) sort = Sort::Delay;
    generated = generated || other.generated;
    replaceable = replaceable || other.replaceable;
    optional = optional || other.optional;
    open = open || other.open;
    if (!open) strings.insert(other.strings.begin(), other.strings.end());
    open = open || strings.size() > most_branches;
    if (open) strings.clear();
    return summary() != before;
}

std::string Code::within(Level least) const {
    return level < least ? "(" + text + ")" : text;
}

std::string_view describe(Sort sort) {
    constexpr auto descriptions = std::to_array<std::string_view>(
        {"a value", "a number", "a boolean", "a string", "a delay", "undefined"});
    return descriptions[static_cast<std::size_t>(sort)];
}

bool is_quotable(std::string_view text) {
    constexpr std::size_t absent = std::string_view::npos;
    return text.find_first_of("\r\n") == absent && (text.find('\'') == absent || text.find('"') == absent);
}

std::string quote(std::string_view text) {
    return fmt::format("{0}{1}{0}", text.find('\'') == std::string_view::npos ? '\'' : '"', text);
}

std::string spell_event(const std::string& name) {
    return expr::is_identifier(name) ? name : quote(name);
}

std::string field_list(const std::vector<std::string>& entries) {
    return entries.empty() ? "" : fmt::format("({})", fmt::join(entries, ", "));
}

Code number_literal(double number) {
    Code code{.range = {Sort::Number}, .literal = true, .number = number};
    if (number == 0 && std::signbit(number)) {
        code.text = "-0.0";
        code.level = Level::Sign;
    } else if (std::isfinite(number)) {
        code.text = fmt::format("{}", number);
        code.level = std::signbit(number) ? Level::Sign : Level::Atom;
        code.integral = number == std::trunc(number);
    } else {
        code.text = fmt::format("{}.0 / 0.0", std::isnan(number) ? 0 : number > 0 ? 1 : -1);
        code.level = Level::Product;
    }
    return code;
}

Code boolean_literal(bool value) {
    return {.text = value ? "true" : "false",
            .range = {Sort::Boolean},
            .literal = true,
            .number = value ? 1. : 0.};
}

Code string_literal(const std::string& text) {
    return {.text = quote(text), .range = {.sort = Sort::String, .strings = {text}}, .literal = true};
}

Code undefined_as(Sort sort) {
    Code code = sort == Sort::String    ? string_literal(std::string(undefined_string))
                : sort == Sort::Boolean ? boolean_literal(false)
                                        : number_literal(std::numeric_limits<double>::quiet_NaN());
    code.range = {.sort = sort, .optional = true};
    return code;
}

Code flag(std::string text) {
    return {std::move(text), {Sort::Boolean}};
}

Code compare(const Code& left, std::string_view sign, const Code& right) {
    return {fmt::format("{} {} {}", left.within(Level::Sum), sign, right.within(Level::Sum)),
            {Sort::Boolean},
            Level::Comparison};
}

Code both(const Code& left, const Code& right) {
    if (left.literal) return left.number != 0 ? right : left;
    if (right.literal) return right.number != 0 ? left : right;
    return {left.within(Level::And) + " and " + right.within(Level::And), {Sort::Boolean}, Level::And};
}

Code either(const Code& left, const Code& right) {
    if (left.literal) return left.number != 0 ? left : right;
    if (right.literal) return right.number != 0 ? right : left;
    return {left.text + " or " + right.text, {Sort::Boolean}, Level::Or};
}

Code negation(const Code& condition) {
    if (condition.literal) return boolean_literal(condition.number == 0);
    return {"not " + condition.within(Level::Atom), {Sort::Boolean}, Level::Not};
}

std::string braced(std::string_view statements) {
    if (statements.empty()) return "{ }";
    std::string text = "{\n  ";
    for (const char c : statements) {
        text += c;
        if (c == '\n') text += "  ";
    }
    return text + "\n}";
}

}  // namespace formic::formats::scxml
