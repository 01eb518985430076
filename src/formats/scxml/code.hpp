// Pieces of Formic's language, with what is known of their values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace formic::formats::scxml {

struct Slot;

/// An ECMAScript type. `Undefined` is that of the word itself, which fits any other. A `Delay` is a string
/// that reaches a `delayexpr`. It is held as seconds, so that the host can give any time.
enum class Sort : std::uint8_t { Unknown, Number, Boolean, String, Delay, Undefined };

/// The symbol that stands for a string that is undefined. A number is NaN then.
inline constexpr std::string_view undefined_string = "undefined";
/// The most branches that one element may become.
inline constexpr std::size_t most_branches = 128;

/// The values that something can have.
struct ValueSet {
    Sort sort = Sort::Unknown;
    bool optional = false;     ///< It may be undefined.
    bool open = false;         ///< It may be a string that is not listed.
    bool generated = false;    ///< It may be an id that a <send> has made.
    bool replaceable = false;  ///< It comes from a variable, which the host can set to anything.
    std::set<std::string> strings;

    /// Adds the other's values. A sort that is known stays, except that a string becomes a delay. True if
    /// that changed anything.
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
    double number = 0;     ///< Of a literal that is no string.
    Slot* slot = nullptr;  ///< The variable or field, if it is nothing more.
    // Of a choice among strings that could all be delays.
    std::string seconds{};
    std::vector<Slot*> sources{};

    [[nodiscard]] Sort sort() const { return range.sort; }
    /// The text, in parentheses if it binds less tightly than `least`.
    [[nodiscard]] std::string within(Level least) const;
};

/// Such as "a number".
std::string_view describe(Sort sort);

/// Symbols have no escapes, so some text cannot be one.
bool is_quotable(std::string_view text);
std::string quote(std::string_view text);
/// The name of an event as a statement has it.
std::string spell_event(const std::string& name);
/// What follows that name, for entries such as `damage = 5`.
std::string field_list(const std::vector<std::string>& entries);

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
