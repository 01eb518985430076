#pragma once

#include <string>
#include <string_view>

namespace formic {

/// A byte that is not valid UTF-8 becomes U+FFFD.
std::u32string decode_utf8(std::string_view text);
/// Decodes the text too.
std::u32string lower_case(std::string_view text);
void append_utf8(std::string& text, char32_t character);
/// How many cells of a terminal the text takes.
std::size_t display_width(std::string_view text);

}  // namespace formic
