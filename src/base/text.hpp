// Small questions about text, as bytes. No locale changes an answer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace formic {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Changes only the letters of ASCII.
constexpr char small_letter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Every byte beyond ASCII counts as part of a letter.
constexpr bool is_letter_or_digit(char c) {
    return is_digit(c) || (small_letter(c) >= 'a' && small_letter(c) <= 'z') || (c & 0x80) != 0;
}

/// False for the later bytes of a character in UTF-8.
constexpr bool starts_character(char c) {
    return (c & 0xC0) != 0x80;
}

constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

constexpr std::string_view trim(std::string_view text, std::string_view unwanted = " \t\r\n") {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

/// Each word of the list stands between spaces, the first and the last too.
constexpr bool is_among(std::string_view word, std::string_view list) {
    if (word.empty() || contains(word, " ")) return false;
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
    }
    return false;
}

}  // namespace formic
