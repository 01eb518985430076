#include "expr/spelling.hpp"

#include <array>

#include <fmt/core.h>

namespace formic::expr {
namespace {

struct OperatorSpelling {
    std::string_view text;
    int strength;
};

// In the order of `Operator`.
constexpr auto operator_spellings = std::to_array<OperatorSpelling>({{"+", 6},
                                                                     {"-", 6},
                                                                     {"*", 7},
                                                                     {"/", 7},
                                                                     {"%", 7},
                                                                     {"<", 5},
                                                                     {"<=", 5},
                                                                     {">", 5},
                                                                     {">=", 5},
                                                                     {"==", 4},
                                                                     {"!=", 4},
                                                                     {"and", 2},
                                                                     {"or", 1},
                                                                     {"not ", 3},
                                                                     {"-", 8}});
constexpr int strongest = 9;

std::string spell_within(const Expression& inner, int least_strength) {
    const bool has_operator = inner.kind == Expression::Kind::Unary || inner.kind == Expression::Kind::Binary;
    const bool bare =
        !has_operator || operator_spellings[static_cast<std::size_t>(inner.op)].strength >= least_strength;
    return bare ? spell(inner) : fmt::format("({})", spell(inner));
}

}  // namespace

std::string spell(const Expression& expression) {
    const auto& [text, strength] = operator_spellings[static_cast<std::size_t>(expression.op)];
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
    case Expression::Kind::Int:
    case Expression::Kind::Float: return fmt::format("{}", expression.number);
    case Expression::Kind::Bool: return expression.number != 0 ? "true" : "false";
    case Expression::Kind::Symbol: return fmt::format("'{}'", expression.name);
    case Expression::Kind::Name: return expression.name;
    case Expression::Kind::Field:
        return fmt::format("{}.{}", spell_within(operands[0], strongest), expression.name);
    case Expression::Kind::Unary: return fmt::format("{}{}", text, spell_within(operands[0], strength));
    case Expression::Kind::Binary:
        return fmt::format("{} {} {}", spell_within(operands[0], strength), text,
                           spell_within(operands[1], strength + 1));
    case Expression::Kind::Call: break;
    }
    std::string arguments;
    for (const Expression& operand : operands) arguments += (arguments.empty() ? "" : ", ") + spell(operand);
    return fmt::format("{}({})", expression.name, arguments);
}

}  // namespace formic::expr
