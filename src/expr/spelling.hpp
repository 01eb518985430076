#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/id_table.hpp"
#include "expr/syntax.hpp"

namespace formic::expr {

/// How tightly an operator binds.
enum class Strength : std::uint8_t { Any, Or, And, Not, Equality, Order, Sum, Product, Sign, Atom };

struct OperatorInfo {
    Operator kind;
    std::string_view spelling;
    Strength strength;
    std::string_view alias{};
};

inline constexpr auto operators = std::to_array<OperatorInfo>({
    {Operator::Add, "+", Strength::Sum},
    {Operator::Subtract, "-", Strength::Sum},
    {Operator::Multiply, "*", Strength::Product},
    {Operator::Divide, "/", Strength::Product},
    {Operator::Remainder, "%", Strength::Product},
    {Operator::Less, "<", Strength::Order},
    {Operator::LessEqual, "<=", Strength::Order},
    {Operator::Greater, ">", Strength::Order},
    {Operator::GreaterEqual, ">=", Strength::Order},
    {Operator::Equal, "==", Strength::Equality},
    {Operator::NotEqual, "!=", Strength::Equality},
    {Operator::And, "and", Strength::And, "&&"},
    {Operator::Or, "or", Strength::Or, "||"},
    {Operator::Not, "not", Strength::Not},
    {Operator::Negate, "-", Strength::Sign},
});
static_assert(is_in_order_of_ids(operators));

/// The expression as code, on one line.
std::string spell(const Expression& expression);

}  // namespace formic::expr
