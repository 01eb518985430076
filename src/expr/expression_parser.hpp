#pragma once

#include "expr/syntax.hpp"
#include "expr/token_stream.hpp"

namespace formic::expr {

/// Reads the longest expression that comes next. The result means nothing if the stream fails.
Expression read_expression(TokenStream& tokens);

}  // namespace formic::expr
