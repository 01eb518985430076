// A cube is a string of `0`, `1` and `-`, which stands for either.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace formic::automata {

inline constexpr std::size_t most_input_bits = 1024;

bool is_cube(std::string_view text);
/// Refuses any other text.
void require_cube(std::string_view text, std::size_t bits);
/// What both stand for. None if that is nothing, or if they are not cubes of one width.
std::optional<std::string> common_cube(std::string_view a, std::string_view b);

}  // namespace formic::automata
