#include "tools/equivalence/names.hpp"

#include <fmt/core.h>

#include "expr/parser.hpp"
#include "tools/equivalence/code.hpp"

namespace formic::equivalence {
namespace {

using expr::Expression;
using Syntax = Expression::Kind;

void move_to(Expression& expression, std::uint32_t offset) {
    expression.offset = offset;
    for (Expression& operand : expression.operands) move_to(operand, offset);
}

bool divides(const Expression& part) {
    return part.kind == Syntax::Binary && part.op == expr::Operator::Divide;
}

}  // namespace

void refuse(Diagnostics& diagnostics, const Location& where, std::string_view reason) {
    diagnostics.error(where, fmt::format("this behaviour cannot be flattened: {}", reason));
}

CodeNames::CodeNames(const model::Behavior& behavior, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const model::Variable& declared : behavior.variables) variables_[declared.name.value] = &declared;
    for (const auto& declared : behavior.host) functions_[declared.name.value] = "host query";
    for (const auto& declared : behavior.fuzzy) functions_[declared.name.value] = "fuzzy system";
    for (const auto& declared : behavior.networks) functions_[declared.name.value] = "network";
}

void CodeNames::expand(Expression& expression, const Text& text, std::span<const model::State* const> states,
                       const std::set<std::string>& locals) const {
    if (asks_state(expression)) return;
    // The first argument of a sense is the name of a behaviour.
    const bool senses = expression.kind == Syntax::Call && !functions_.contains(expression.name) &&
                        (expression.name == "nearest" || expression.name == "count_near");
    const bool asks_members = expression.kind == Syntax::Call && expression.operands.size() == 2 &&
                              is_word(expression.operands[0], "members");
    const std::string before = asks_members ? code_of(expression) : "";
    for (Expression& operand : std::span(expression.operands).subspan(senses ? 1 : 0))
        expand(operand, text, states, locals);
    // There the names in the value would be those of the member.
    if (asks_members && code_of(expression) != before)
        refuse(diagnostics_, text.at(expression.offset),
               "a question to the members reads a value under 'with'");
    if (expression.kind != Syntax::Name) return;
    for (; !states.empty(); states = states.first(states.size() - 1)) {
        for (const model::Argument& given : states.back()->arguments) {
            if (given.name.value != expression.name || !given.parameter ||
                given.parameter->name.where.file != text.where.file)
                continue;
            if (locals.contains(expression.name)) {
                return refuse(diagnostics_, text.at(expression.offset),
                              fmt::format("'{}' is both a local and a param under 'with'", expression.name));
            }
            const std::uint32_t offset = expression.offset;
            expression = value_of(given, states);
            return move_to(expression, offset);
        }
    }
}

Expression CodeNames::value_of(const model::Argument& given,
                               std::span<const model::State* const> states) const {
    Expression value = expr::parse_expression(given.value, diagnostics_).value_or(Expression());
    expand(value, given.value, states);
    if (find_part(value, [&](const Expression& part) { return asks_state(part); }) != nullptr)
        refuse(diagnostics_, given.value.where, "a value under 'with' reads 'in'");
    const Type type = given.parameter ? given.parameter->type.type : Type::Float;
    if (type == Type::Int && find_part(value, divides) != nullptr)
        return {.kind = Syntax::Call, .name = "int", .operands = {value}};
    if (type != Type::Float) return value;
    if (value.kind == Syntax::Int) value.kind = Syntax::Float;
    const model::Variable* const named = variable(value);
    if (value.kind == Syntax::Float || (named != nullptr && named->type.type == Type::Float)) return value;
    return {.kind = Syntax::Call, .name = "float", .operands = {value}};
}

const model::Variable* CodeNames::variable(const Expression& name) const {
    const auto found = name.kind == Syntax::Name ? variables_.find(name.name) : variables_.end();
    return found != variables_.end() ? found->second : nullptr;
}

bool CodeNames::asks_state(const Expression& expression) const {
    return expression.kind == Syntax::Call && expression.name == "in" && !functions_.contains("in");
}

std::string CodeNames::objection_to(const Expression& part) const {
    static const std::set<std::string> impure{"random", "wander", "alive", "nearest", "count_near"};
    const std::string& name = part.name;
    if (const model::Variable* declared = variable(part))
        return declared->role == Role::Var ? fmt::format("the var '{}'", name) : "";
    if (part.kind == Syntax::Name) return name == "pi" || name == "none" ? "" : fmt::format("'{}'", name);
    if (asks_state(part)) return "'in' inside a calculation";
    if (part.kind == Syntax::Call) {
        if (const auto own = functions_.find(name); own != functions_.end())
            return fmt::format("the {} '{}'", own->second, name);
        return impure.contains(name) ? fmt::format("'{}'", name) : "";
    }
    if (part.kind != Syntax::Field) return {};
    if (is_word(part.operands[0], "event")) return fmt::format("'event.{}'", name);
    const auto is_agent = [&](const Expression& inner) {
        const model::Variable* const declared = variable(inner);
        return declared != nullptr && declared->type.type == Type::Agent;
    };
    return find_part(part, is_agent) != nullptr ? fmt::format("another agent's '{}'", name) : "";
}

std::optional<Obstacle> CodeNames::beyond_inputs(const Expression& expression) const {
    if (expression.kind == Syntax::Field && is_word(expression.operands[0], "self"))
        return beyond_inputs({.kind = Syntax::Name, .offset = expression.offset, .name = expression.name});
    if (std::string what = objection_to(expression); !what.empty()) return Obstacle{expression.offset, what};
    for (const Expression& operand : expression.operands) {
        if (auto obstacle = beyond_inputs(operand)) return obstacle;
    }
    return std::nullopt;
}

}  // namespace formic::equivalence
