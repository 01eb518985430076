#pragma once

#include <string>

#include "expr/syntax.hpp"

namespace formic::expr {

/// The expression as code, on one line.
std::string spell(const Expression& expression);

}  // namespace formic::expr
