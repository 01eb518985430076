// Messages for the places where YAML reads code differently from how its writer meant it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/source.hpp"

namespace formic::formats {

inline constexpr std::string_view colon_trap =
    "YAML reads ': ' as the end of a key; put the whole value in double quotes";

/// For a value that starts with `!`, `&` or `*`.
std::string indicator_trap(char indicator);

/// An error as libyaml gives it.
struct SyntaxError {
    std::string_view problem;
    std::string_view context;  ///< Such as "while parsing a flow mapping"; may be empty.
    Location where;
    Location context_start;
};

/// Reports the error by its likely cause.
void explain(const SyntaxError& error, Diagnostics& diagnostics);

/// What a piece of code has opened and not closed.
struct Unclosed {
    int parentheses = 0;
    char quote = 0;
    bool comment = false;

    void scan(std::string_view code);
    [[nodiscard]] bool any() const { return parentheses > 0 || quote != 0; }
};

/// Reports a plain scalar that YAML ended in the middle of a call or a symbol, and gives what that left open.
Unclosed check_cut_short(const Text& plain, Diagnostics& diagnostics);

/// All of `list<vec2, 16>`, if YAML has ended this plain scalar at a comma in such a type.
std::optional<Location> find_split_type(const Text& plain);

/// Where a line has a no-break or wide space in its indentation, or after its `-` or its `key:`.
std::optional<std::size_t> find_false_space(std::string_view line);
/// Reports such a space in a plain scalar, which YAML has made of what was meant for a key or an item.
bool check_false_space(const Text& plain, Diagnostics& diagnostics);

/// Reports the `5` of `{speed: 1,5}`, which YAML takes for a key.
bool check_decimal_comma(const Text& key, Diagnostics& diagnostics);

/// Reports the wide comma or colon of `{a，b}` or `{a：1}`, which YAML takes for one key.
bool check_wide_punctuation(const Text& key, Diagnostics& diagnostics);

/// The text of the file that a location covers.
std::string_view written(const Location& where);

}  // namespace formic::formats
