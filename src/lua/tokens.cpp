#include "lua/tokens.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"

namespace formic::lua {
namespace {

bool is_word_part(char c) {
    return c == '_' || is_letter_or_digit(c);
}

// The length of a `[==[ ... ]==]` that starts the text, or 0.
std::size_t long_bracket(std::string_view text) {
    if (!text.starts_with('[')) return 0;
    const std::size_t second = text.find_first_not_of('=', 1);
    if (second == std::string_view::npos || text[second] != '[') return 0;
    const std::size_t close = text.find("]" + std::string(second - 1, '=') + "]", second);
    return close == std::string_view::npos ? text.size() : close + second + 1;
}

std::size_t numeral_length(std::string_view text) {
    const char exponent = text.size() > 1 && small_letter(text[1]) == 'x' ? 'p' : 'e';
    const auto goes_on = [&](std::size_t at) {
        const bool is_sign = text[at] == '+' || text[at] == '-';
        return is_sign ? small_letter(text[at - 1]) == exponent : is_word_part(text[at]) || text[at] == '.';
    };
    std::size_t end = 1;
    while (end < text.size() && goes_on(end)) ++end;
    return end;
}

}  // namespace

std::size_t token_length(std::string_view text) {
    if (is_numeral(text)) return numeral_length(text);
    std::size_t end = 1;
    if (is_word_part(text[0])) {
        while (end < text.size() && is_word_part(text[end])) ++end;
        return end;
    }
    if (text[0] == '"' || text[0] == '\'') {
        while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    if (text[0] == ' ') return 1;
    if (const std::size_t length = long_bracket(text)) return length;
    if (text.starts_with("--")) {
        const std::size_t length = long_bracket(text.substr(2));
        return length > 0 ? length + 2 : std::min(text.find_first_of("\r\n"), text.size());
    }
    if (text.starts_with("...")) return 3;
    return is_any_of(text.substr(0, 2), {"==", "~=", "<=", ">=", "<<", ">>", "//", "::", ".."}) ? 2 : 1;
}

bool is_blank(std::string_view token) {
    return static_cast<unsigned char>(token[0]) <= ' ' || token.starts_with("--");
}

bool is_word(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_part);
}

bool is_numeral(std::string_view token) {
    if (token.starts_with('.')) token.remove_prefix(1);
    return !token.empty() && is_digit(token[0]);
}

bool is_any_of(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), token) != words.end();
}

}  // namespace formic::lua
