// A cube is a string of `0`, `1` and `-`, which stands for either.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "automata/refusal.hpp"

namespace formic::automata {

inline constexpr std::size_t most_input_bits = 1024;

inline bool is_cube(std::string_view text) {
    return text.find_first_not_of("01-") == std::string_view::npos;
}

/// Refuses any other text.
inline void require_cube(std::string_view text, std::size_t bits) {
    if (text.size() != bits || !is_cube(text))
        refuse("the input '{}' is not {} of the characters 0, 1 and -", text, bits);
}

/// What both stand for. None if that is nothing, or if they are not cubes of one width.
inline std::optional<std::string> common_cube(std::string_view a, std::string_view b) {
    if (a.size() != b.size() || !is_cube(a) || !is_cube(b)) return std::nullopt;
    std::string common(a);
    for (std::size_t bit = 0; bit < a.size(); ++bit) {
        if (a[bit] == '-') common[bit] = b[bit];
        if (b[bit] != '-' && b[bit] != common[bit]) return std::nullopt;
    }
    return common;
}

}  // namespace formic::automata
