#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace formic::expr {

struct Token {
    enum class Kind : std::uint8_t {
        End,
        LineBreak,
        Word,         ///< A name or a keyword.
        Digits,       ///< A number with no point, exponent or unit.
        Number,       ///< Any other number.
        Symbol,       ///< `text` includes the quotes.
        Punctuation,  ///< An operator, a bracket or a separator.
        Invalid,      ///< `problem` says why.
    };

    Kind kind = Kind::End;
    std::uint32_t offset = 0;
    std::string_view text;
    double number = 0;
    std::string problem;

    [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
    [[nodiscard]] std::uint32_t end() const { return offset + static_cast<std::uint32_t>(text.size()); }
};

/// The last token is `End`. Comments are left out, and so are line breaks inside parentheses or brackets.
std::vector<Token> tokenize(std::string_view code);

/// How many bytes at the start of `text` form a name.
std::size_t name_length(std::string_view text);

}  // namespace formic::expr
