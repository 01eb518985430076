#include "expr/spelling.hpp"

#include <fmt/core.h>

namespace formic::expr {
namespace {

// In parentheses, unless it binds more tightly than `outer`, or as tightly where `may_equal`.
std::string spell_within(const Expression& inner, Strength outer, bool may_equal = true) {
    const bool has_operator = inner.kind == Expression::Kind::Unary || inner.kind == Expression::Kind::Binary;
    const Strength own =
        has_operator ? operators[static_cast<std::size_t>(inner.op)].strength : Strength::Atom;
    return own > outer || (may_equal && own == outer) ? spell(inner) : fmt::format("({})", spell(inner));
}

}  // namespace

std::string spell(const Expression& expression) {
    const auto& [op, text, strength, alias] = operators[static_cast<std::size_t>(expression.op)];
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
    case Expression::Kind::Int:
    case Expression::Kind::Float: return fmt::format("{}", expression.number);
    case Expression::Kind::Bool: return expression.number != 0 ? "true" : "false";
    case Expression::Kind::Symbol: return fmt::format("'{}'", expression.name);
    case Expression::Kind::Name: return expression.name;
    case Expression::Kind::Field:
        return fmt::format("{}.{}", spell_within(operands[0], Strength::Atom), expression.name);
    case Expression::Kind::Unary:
        return fmt::format("{}{}{}", text, op == Operator::Not ? " " : "",
                           spell_within(operands[0], strength));
    case Expression::Kind::Binary:
        return fmt::format("{} {} {}", spell_within(operands[0], strength), text,
                           spell_within(operands[1], strength, false));
    case Expression::Kind::Index:
        return fmt::format("{}[{}]", spell_within(operands[0], Strength::Atom), spell(operands[1]));
    case Expression::Kind::Each: return fmt::format("{} in {}", expression.name, spell(operands[0]));
    case Expression::Kind::Call: break;
    }
    std::string arguments;
    for (const Expression& operand : operands) arguments += (arguments.empty() ? "" : ", ") + spell(operand);
    return fmt::format("{}({})", expression.name, arguments);
}

}  // namespace formic::expr
