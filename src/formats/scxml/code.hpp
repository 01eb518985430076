// Pieces of Formic's language, with what is known of their values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace formic::formats::scxml {

struct Slot;

/// An ECMAScript type. `Undefined` is that of the word itself, which fits any other.
enum class Sort : std::uint8_t { Unknown, Number, Boolean, String, Undefined };

/// The symbol that stands for a string that is undefined. A number is NaN then.
inline constexpr std::string_view undefined_string = "undefined";
/// The most branches that one element may become.
inline constexpr std::size_t most_branches = 128;

/// The values that something can have.
struct ValueSet {
    Sort sort = Sort::Unknown;
    bool optional = false;  ///< It may be undefined.
    bool open = false;      ///< It may be a string that is not listed.
    std::set<std::string> strings;

    /// Adds the other's values, but keeps a sort that is known. True if that changed anything.
    bool include(const ValueSet& other);
};

/// How tightly an expression binds.
enum class Level : std::uint8_t { Or, And, Not, Comparison, Sum, Product, Sign, Atom };

struct Code {
    std::string text;
    ValueSet range;
    Level level = Level::Atom;
    bool integral = false;  ///< Formic takes it for an int.
    bool literal = false;
    double number = 0;     ///< Of a literal number or boolean.
    Slot* slot = nullptr;  ///< The variable or field, if it is nothing more.

    [[nodiscard]] Sort sort() const { return range.sort; }
    /// The text, in parentheses if it binds less tightly than `least`.
    [[nodiscard]] std::string within(Level least) const;
};

/// Such as "a number".
std::string_view describe(Sort sort);

/// Symbols have no escapes, so some text cannot be one.
bool is_quotable(std::string_view text);
std::string quote(std::string_view text);

Code number_literal(double number);
Code boolean_literal(bool value);
Code string_literal(const std::string& text);
/// What stands for `undefined` among values of this sort.
Code undefined_as(Sort sort);

/// A condition that is a name or a call.
Code flag(std::string text);
Code compare(const Code& left, std::string_view sign, const Code& right);
Code both(const Code& left, const Code& right);
Code either(const Code& left, const Code& right);
Code negation(const Code& condition);

/// Statements as the body of an `if`.
std::string braced(std::string_view statements);

}  // namespace formic::formats::scxml
