// Rewrites a chunk so that it means the same in Lua 5.4 and in LuaJIT. No metamethod can change what an
// operator does with numbers, so those in which the two differ become calls, and whole numbers become floats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace formic::lua {

/// What a translated chunk takes: `join(a, b, ..., nil)` for `..`, then `^`, `%` and `#`, and last
/// `made(digest, function)`, which is told of each function that another one makes.
inline constexpr std::array<std::string_view, 5> operator_names{
    "formic_join", "formic_power", "formic_remainder", "formic_length", "formic_made"};

/// A function inside another, from its parameters to its `end`.
struct InnerFunction {
    std::uint64_t digest = 0;  ///< Of its tokens. It is not 0, and a double can hold it.
    std::size_t offset = 0;
    std::size_t length = 0;
    bool is_method = false;
};

struct Translation {
    /// With the same lines. Called with the operators, it gives the function that the source would have been.
    std::string text;
    /// It uses what only Lua 5.4 has for integers, and so keeps them.
    bool has_integers = false;
    std::vector<InnerFunction> functions;
};

/// The source must be valid Lua. It throws for one that this Lua would misread.
Translation translate(std::string_view source, bool with_integers);

}  // namespace formic::lua
