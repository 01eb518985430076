#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "expr/syntax.hpp"

namespace formic::expr {

// These keep the trees shallow enough to recurse on.
/// Parentheses, braces and prefix operators inside each other.
inline constexpr std::size_t max_nesting = 64;
/// Operations that each work on the result of the last, and `if` statements that lie inside each other.
inline constexpr std::size_t max_chain = 256;

std::optional<Expression> parse_expression(const Text& text, Diagnostics& diagnostics);

std::optional<TaskStart> parse_task(const Text& text, Diagnostics& diagnostics);

/// A statement with a syntax error is reported and left out. A `let` keeps its name, with an empty
/// `Name` for a value, so that its uses need not be errors too.
Block parse_statements(const Text& text, Diagnostics& diagnostics);

/// Whether code could spell this: letters of any script, digits and `_`, not starting with a digit.
bool is_identifier(std::string_view text);
bool is_keyword(std::string_view text);

/// Adds an error at byte `offset` of the code.
void report(const Text& text, std::uint32_t offset, std::string message, Diagnostics& diagnostics);

}  // namespace formic::expr
