#include "expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fmt/core.h>
#include <utf8proc.h>

namespace formic::expr {
namespace {

struct Spelling {
    std::string_view text;
    std::string_view advice{};  // Given for what other languages have and this one has not.
};

// A spelling comes before any that it starts with.
constexpr auto spellings = std::to_array<Spelling>({
    {"===", "write '=='"},
    {"!==", "write '!='"},
    {"~=", "write '!='"},
    {"<>", "write '!='"},
    {"=<", "write '<='"},
    {"=>", "write '>='"},
    {":=", "write '='"},
    {"++", "write '+= 1'"},
    {"**", "write pow(x, y)"},
    {"^", "write pow(x, y)"},
    {"//", "a comment starts with '#'"},
    {"/*", "a comment starts with '#'"},
    {"?", "write if(condition, a, b)"},
    {"=="},
    {"!="},
    {"<="},
    {">="},
    {"&&"},
    {"||"},
    {"+="},
    {"-="},
    {"*="},
    {"/="},
    {"%="},
    {"&", "write 'and'"},
    {"|", "write 'or'"},
    {"+"},
    {"-"},
    {"*"},
    {"/"},
    {"%"},
    {"<"},
    {">"},
    {"="},
    {"!"},
    {"("},
    {")"},
    {"["},
    {"]"},
    {"{"},
    {"}"},
    {","},
    {";"},
    {"."},
});

// What word processors and input methods put in place of plain punctuation.
constexpr auto lookalikes = std::to_array<std::pair<std::u32string_view, std::string_view>>({
    {U"‘’‚`´", "'"},
    {U"“”„«»「」", "\""},
    {U"‐‑–—−", "-"},
    {U"×·", "*"},
    {U"÷", "/"},
    {U"≤", "<="},
    {U"≥", ">="},
    {U"≠", "!="},
    {U"。", "."},
    {U"、", ","},
});

constexpr double float_overflow = 0x1.ffffffp127;  // The least number that rounds to an infinite float.

struct Character {
    std::int32_t code = 0xFFFD;
    std::size_t length = 1;
};

Character first_character(std::string_view text) {
    std::int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    return length > 0 ? Character{code, static_cast<std::size_t>(length)} : Character{};
}

bool starts_name(std::int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return code == '_' || category == UTF8PROC_CATEGORY_NL ||
           (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
}

bool continues_name(std::int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    const bool joiner = code == 0x200C || code == 0x200D;  // Persian and Indic words are spelt with these.
    return starts_name(code) || joiner || category == UTF8PROC_CATEGORY_MN ||
           category == UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_ND;
}

bool digit_at(std::string_view text, std::size_t index) {
    return index < text.size() && text[index] >= '0' && text[index] <= '9';
}

// White space and comments.
std::size_t blank_length(std::string_view text) {
    if (text.front() == '#') return std::min(text.find_first_of("\r\n"), text.size());
    const auto [code, length] = first_character(text);
    return code == '\t' || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? length : 0;
}

Token invalid(std::string_view text, std::string problem) {
    return {.kind = Token::Kind::Invalid, .text = text, .problem = std::move(problem)};
}

Token read_number(std::string_view rest) {
    double number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    const std::string_view digits = rest.substr(0, static_cast<std::size_t>(end - rest.data()));
    const std::string_view unit = rest.substr(digits.size(), name_length(rest.substr(digits.size())));
    const std::string_view text = rest.substr(0, digits.size() + unit.size());
    if (!unit.empty() && unit != "s" && unit != "ms") {
        return invalid(text, fmt::format("'{}' is not a number; the only units are 's' and 'ms'", text));
    }
    if (unit == "ms") number /= 1000;
    if (error != std::errc() || number >= float_overflow) {
        return invalid(text, fmt::format("{} is out of the range of a float", text));
    }
    const bool whole = text.find_first_not_of("0123456789") == std::string_view::npos;
    return {.kind = whole ? Token::Kind::Digits : Token::Kind::Number, .text = text, .number = number};
}

Token read_symbol(std::string_view rest) {
    const std::size_t end = rest.find_first_of(rest.front() == '"' ? "\"\r\n" : "'\r\n", 1);
    if (end == std::string_view::npos || rest[end] != rest.front()) {
        return invalid(rest.substr(0, end), fmt::format("this symbol has no closing {}", rest.front()));
    }
    return {.kind = Token::Kind::Symbol, .text = rest.substr(0, end + 1)};
}

std::string plain_form(std::int32_t code) {
    const bool full_width = code >= 0xFF01 && code <= 0xFF5E;
    if (full_width) return {static_cast<char>(code - 0xFF01 + '!')};
    for (const auto& [fancy, plain] : lookalikes) {
        if (fancy.find(static_cast<char32_t>(code)) != std::u32string_view::npos) return std::string(plain);
    }
    return {};
}

Token read_stray(std::string_view rest) {
    const auto [code, length] = first_character(rest);
    const std::string_view text = rest.substr(0, length);
    if (utf8proc_charwidth(code) == 0 || code == Character().code) {
        return invalid(text, fmt::format("unexpected character U+{:04X}", code));
    }
    const std::string plain = plain_form(code);
    return invalid(text,
                   fmt::format("unexpected '{}'{}{}", text, plain.empty() ? "" : "; type a plain ", plain));
}

Token read_token(std::string_view rest) {
    const char first = rest.front();
    if (first == '\n' || first == '\r') return {.kind = Token::Kind::LineBreak, .text = rest.substr(0, 1)};
    if (first == '\'' || first == '"') return read_symbol(rest);
    if (digit_at(rest, first == '.' ? 1 : 0)) return read_number(rest);
    if (const std::size_t length = name_length(rest))
        return {.kind = Token::Kind::Word, .text = rest.substr(0, length)};
    for (const auto& [text, advice] : spellings) {
        if (!rest.starts_with(text)) continue;
        if (!advice.empty()) return invalid(text, fmt::format("unexpected '{}'; {}", text, advice));
        return {.kind = Token::Kind::Punctuation, .text = text};
    }
    return read_stray(rest);
}

// A parenthesis that is never closed joins nothing, so that its error stays on its own line.
void join_lines_in_parentheses(std::vector<Token>& tokens) {
    std::vector<Token> joined;
    std::vector<std::size_t> line_breaks;
    std::vector<std::size_t> open;  // For each parenthesis, how many line breaks came before it.
    std::vector<bool> inside(tokens.size());
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind == Token::Kind::LineBreak) line_breaks.push_back(i);
        if (tokens[i].is("(") || tokens[i].is("[")) open.push_back(line_breaks.size());
        if (!(tokens[i].is(")") || tokens[i].is("]")) || open.empty()) continue;
        for (; line_breaks.size() > open.back(); line_breaks.pop_back()) inside[line_breaks.back()] = true;
        open.pop_back();
    }
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!inside[i]) joined.push_back(std::move(tokens[i]));
    }
    tokens = std::move(joined);
}

}  // namespace

std::size_t name_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size()) {
        const Character next = first_character(text.substr(length));
        if (!(length == 0 ? starts_name(next.code) : continues_name(next.code))) break;
        length += next.length;
    }
    return length;
}

std::vector<Token> tokenize(std::string_view code) {
    std::vector<Token> tokens;
    std::uint32_t offset = 0;
    while (offset < code.size()) {
        if (const std::size_t blank = blank_length(code.substr(offset))) {
            offset += static_cast<std::uint32_t>(blank);
            continue;
        }
        Token& token = tokens.emplace_back(read_token(code.substr(offset)));
        token.offset = offset;
        offset = token.end();
    }
    tokens.push_back({.offset = offset});
    join_lines_in_parentheses(tokens);
    return tokens;
}

}  // namespace formic::expr
