// The tokens of Lua. Only those of a valid chunk mean anything.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace formic::lua {

/// Of the token, comment or single space that starts the text, which is not empty.
std::size_t token_length(std::string_view text);
/// A space or a comment.
bool is_blank(std::string_view token);
/// A name or a keyword.
bool is_word(std::string_view text);
bool is_numeral(std::string_view token);
bool is_any_of(std::string_view token, std::initializer_list<std::string_view> words);

}  // namespace formic::lua
