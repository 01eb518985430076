#pragma once

#include <optional>

#include "expr/syntax.hpp"
#include "expr/token_stream.hpp"

namespace formic::expr {

bool ends_statement(const Token& token);

/// Reads `send`, `raise` and their kin, if one of them is next. Their words stay free to be used as names.
std::optional<Post> read_post(TokenStream& tokens);

}  // namespace formic::expr
