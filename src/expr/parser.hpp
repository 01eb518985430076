#pragma once

#include <optional>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "expr/syntax.hpp"

namespace formic::expr {

std::optional<Expression> parse_expression(const Text& text, Diagnostics& diagnostics);

/// A statement with a syntax error is reported and left out.
Block parse_statements(const Text& text, Diagnostics& diagnostics);

/// Whether code could spell this: letters of any script, digits and `_`, not starting with a digit.
bool is_identifier(std::string_view text);

}  // namespace formic::expr
