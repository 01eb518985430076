// Truncating what is made of ints and `/`, without the loss of digits that going through a float would bring.
#pragma once

#include <optional>

#include "compiler/calculator.hpp"
#include "expr/syntax.hpp"

namespace formic::compiler {

/// Whether it is an int, or has a `Fraction`.
bool is_made_of_ints(const Operand& value);

/// `int(value)`, of a number or a bool.
Operand truncated(Calculator& calculator, const Operand& value);

/// Of `result`, the float that an arithmetic operator has made of `a` and `b`. None unless both are made of
/// ints.
std::optional<Fraction> fraction_of(Calculator& calculator, expr::Operator op, const Operand& a,
                                    const Operand& b, const Operand& result);

Fraction negated(Calculator& calculator, const Fraction& fraction);

}  // namespace formic::compiler
