#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "expr/lexer.hpp"
#include "expr/syntax.hpp"

namespace formic::expr {

/// The parsers' place in the code. After an error it seems to be at the end, so they unwind with no checks.
class TokenStream {
public:
    TokenStream(const Text& text, Diagnostics& diagnostics);

    /// For an expression that stands alone, which may be broken anywhere.
    void drop_line_breaks();

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    bool accept(std::string_view spelling);
    /// As `accept`, but also finds it at the start of a later line.
    bool accept_past_line_breaks(std::string_view spelling);
    void skip_line_breaks();

    void fail(const Token& at, std::string message);
    /// Reports the next token, and names the slip if it is a usual one.
    void fail_expecting(std::string_view wanted);
    [[nodiscard]] bool failed() const { return failed_; }
    /// Skips the rest of the statement that failed.
    void recover();

    /// Brackets each part that the parsers recurse into. `open` fails if they nest too deeply.
    void open(const Token& at);
    void close() { --nesting_; }

private:
    [[nodiscard]] std::string advice() const;

    const Text& text_;
    Diagnostics& diagnostics_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    std::size_t nesting_ = 0;
    bool failed_ = false;
};

/// Reads the longest expression that comes next. The result means nothing if the stream fails.
Expression read_expression(TokenStream& tokens);
/// Whether `name in` comes next, or that many tokens later.
bool starts_each(const TokenStream& tokens, std::size_t ahead = 0);
/// Reads `name in SET`, which must come next.
Expression read_each(TokenStream& tokens);

}  // namespace formic::expr
