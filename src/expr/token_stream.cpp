#include "expr/token_stream.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "expr/parser.hpp"

namespace formic::expr {
namespace {

// Its tokens take over a hundred times as much.
constexpr std::size_t longest_piece_of_code = std::size_t{1} << 20U;

constexpr auto advice_for_tokens = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"=", "to compare, write '=='"},
    {"AND", "write 'and'"},
    {"And", "write 'and'"},
    {"OR", "write 'or'"},
    {"Or", "write 'or'"},
    {"in", "to test for an item or a key, write contains(xs, x)"},
    {"is", "to compare, write '=='; to test for a kind, is(agent, wolf)"},
    {"not", "put it and its operand in parentheses"},
    {"then", "write if condition { ... }"},
});

bool is_number(const Token& token) {
    return token.kind == Token::Kind::Digits || token.kind == Token::Kind::Number;
}

std::string describe(const Token& token) {
    if (token.kind == Token::Kind::End) return "the end";
    if (token.kind == Token::Kind::LineBreak) return "the end of the line";
    return token.kind == Token::Kind::Symbol ? std::string(token.text) : fmt::format("'{}'", token.text);
}

}  // namespace

TokenStream::TokenStream(const Text& text, Diagnostics& diagnostics)
    : text_(text), diagnostics_(diagnostics) {
    const bool fits = text.value.size() <= longest_piece_of_code;
    tokens_ = tokenize(fits ? text.value : std::string_view());
    if (!fits)
        fail(peek(),
             fmt::format("this code is longer than {} MiB; split it up", longest_piece_of_code >> 20U));
}

void TokenStream::drop_line_breaks() {
    std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Kind::LineBreak; });
}

const Token& TokenStream::peek(std::size_t ahead) const {
    return failed_ || next_ + ahead >= tokens_.size() ? tokens_.back() : tokens_[next_ + ahead];
}

const Token& TokenStream::take() {
    const Token& token = peek();
    if (token.kind != Token::Kind::End) ++next_;
    return token;
}

bool TokenStream::accept(std::string_view spelling) {
    if (!peek().is(spelling)) return false;
    take();
    return true;
}

bool TokenStream::accept_past_line_breaks(std::string_view spelling) {
    const std::size_t start = next_;
    skip_line_breaks();
    if (accept(spelling)) return true;
    next_ = start;
    return false;
}

void TokenStream::skip_line_breaks() {
    while (peek().kind == Token::Kind::LineBreak) take();
}

void TokenStream::fail(const Token& at, std::string message) {
    if (!std::exchange(failed_, true)) report(text_, at.offset, std::move(message), diagnostics_);
}

void TokenStream::fail_expecting(std::string_view wanted) {
    if (failed_) return;
    const Token& found = peek();
    if (found.kind == Token::Kind::Invalid) return fail(found, found.problem);
    const std::string help = advice();
    fail(found,
         fmt::format("expected {}, found {}{}{}", wanted, describe(found), help.empty() ? "" : "; ", help));
}

std::string TokenStream::advice() const {
    const Token& found = peek();
    for (const auto& [spelling, help] : advice_for_tokens) {
        if (found.is(spelling)) return std::string(help);
    }
    if (next_ == 0) return {};
    const Token& before = tokens_[next_ - 1];
    if (is_number(before) && found.is(",") && is_number(peek(1)) && peek(1).offset == before.end() + 1) {
        return fmt::format("a fraction takes a point: {}.{}", before.text, peek(1).text);
    }
    if (is_number(before) && (found.is("s") || found.is("ms"))) {
        return fmt::format("write {}{} with no space", before.text, found.text);
    }
    if (before.is("NOT") || before.is("Not")) return "write 'not'";
    if (found.kind == Token::Kind::Word && peek(1).text.ends_with('=')) {
        return "separate statements with ';', or give each a line of a '|' block";
    }
    return {};
}

void TokenStream::recover() {
    failed_ = false;
    std::size_t braces = 0;
    while (peek().kind != Token::Kind::End) {
        if (braces == 0 && accept_past_line_breaks("else")) continue;
        if (braces == 0 && accept_past_line_breaks("{")) ++braces;
        const Token& token = peek();
        const bool closes_block = token.is("}") && nesting_ > 0;
        if (braces == 0 && (token.kind == Token::Kind::LineBreak || token.is(";") || closes_block)) return;
        if (token.is("{")) ++braces;
        if (token.is("}") && braces > 0) --braces;
        take();
    }
}

void TokenStream::open(const Token& at) {
    if (++nesting_ > max_nesting) fail(at, fmt::format("code nests more than {} levels deep", max_nesting));
}

}  // namespace formic::expr
