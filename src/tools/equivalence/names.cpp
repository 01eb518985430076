#include "tools/equivalence/names.hpp"

#include <algorithm>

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

const model::Function::Parameter* parameter_of(const model::Function* function, const Expression& name) {
    if (function == nullptr) return nullptr;
    const auto found = std::ranges::find_if(function->params,
                                            [&](const auto& own) { return is_word(name, own.name.value); });
    return found != function->params.end() ? &*found : nullptr;
}

// Which argument of a built-in function is the name of a kind.
std::optional<std::size_t> place_of_kind(const std::string& function) {
    if (function == "is") return 1;
    const bool senses =
        function == "nearest" || function == "count_near" || function == "near" || function == "agents";
    return senses ? std::optional<std::size_t>(0) : std::nullopt;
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
    for (const model::Function& declared : behavior.functions) {
        functions_[declared.name.value] = "function";
        expr::Block body;
        if (auto value = declared.value ? expr::parse_expression(*declared.value, diagnostics) : std::nullopt)
            body.push_back({0, expr::Invoke{std::move(*value)}});
        for (const Text& code : declared.actions)
            std::ranges::move(expr::parse_statements(code, diagnostics), std::back_inserter(body));
        own_functions_.emplace(declared.name.value, Function{&declared, std::move(body)});
    }
    for (auto& named : own_functions_) study(named.second);
}

void CodeNames::study(Function& function) {
    if (std::exchange(function.is_studied, true)) return;
    const auto note_part = [&](const Expression& part) {
        if (part.kind == Syntax::Name && parameter_of(function.declared, part) == nullptr)
            function.names.insert(part.name);
        if (is_word(part, "time_in_state") || is_word(part, "event") || asks_state(part) ||
            asks_cooldown(part))
            function.tie = fmt::format("reads '{}'", part.name);
        if (const auto called = own_functions_.find(part.name);
            part.kind == Syntax::Call && called != own_functions_.end()) {
            study(called->second);
            function.names.insert(called->second.names.begin(), called->second.names.end());
            if (function.tie.empty()) function.tie = called->second.tie;
        }
        function.has_agents = function.has_agents || is_agent(part, function.declared);
        return false;
    };
    for (expr::Statement& statement : function.body) {
        find_part(statement, note_part);
        for_each_statement(statement, [&](const expr::Statement& inner) {
            if (post_of(inner, EffectKind::Raise) != nullptr) function.tie = "has a 'raise'";
            if (post_of(inner, EffectKind::Reset) != nullptr) function.tie = "has a 'reset'";
            if (despawns_itself(inner)) function.tie = "has a 'despawn'";
        });
        for_each_expression(statement, [&](const Expression& whole) {
            if (const auto obstacle = beyond_inputs(whole, function.declared))
                function.objection = obstacle->what;
        });
    }
}

const CodeNames::Function* CodeNames::function(const Expression& call) const {
    const auto found = call.kind == Syntax::Call ? own_functions_.find(call.name) : own_functions_.end();
    return found != own_functions_.end() ? &found->second : nullptr;
}

void CodeNames::check_call(const Expression& call, const Text& text,
                           std::span<const model::State* const> states) const {
    const Function* const called = function(call);
    if (called == nullptr) return;
    std::string tie = called->tie;
    for (const model::State* state : states) {
        for (const model::Argument& given : state->arguments) {
            if (called->names.contains(given.name.value)) tie = "reads a value under 'with'";
        }
    }
    if (!tie.empty())
        refuse(diagnostics_, text.at(call.offset), fmt::format("the function '{}' {}", call.name, tie));
}

void CodeNames::expand(Expression& expression, const Text& text, std::span<const model::State* const> states,
                       const std::set<std::string>& locals) const {
    if (asks_state(expression)) return;
    check_call(expression, text, states);
    const bool is_built_in = expression.kind == Syntax::Call && !functions_.contains(expression.name);
    const std::optional<std::size_t> kind = is_built_in ? place_of_kind(expression.name) : std::nullopt;
    const bool names_element = expression.kind == Syntax::Call && !expression.operands.empty() &&
                               expression.operands[0].kind == Syntax::Each;
    std::set<std::string> inner_locals = locals;
    if (names_element) inner_locals.insert(expression.operands[0].name);
    const bool asks_members = expression.kind == Syntax::Call && expression.operands.size() >= 2 &&
                              is_word(expression.operands[0], "members");
    const std::string before = asks_members ? code_of(expression) : "";
    for (std::size_t i = 0; i < expression.operands.size(); ++i) {
        if (kind != i) expand(expression.operands[i], text, states, inner_locals);
    }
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
            const auto is_hidden = [&](const Expression& part) {
                return part.kind == Syntax::Name && locals.contains(part.name);
            };
            if (const Expression* hidden = find_part(expression, is_hidden))
                refuse(
                    diagnostics_, text.at(offset),
                    fmt::format("a value under 'with' reads '{}', which a local hides here", hidden->name));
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

bool CodeNames::asks_cooldown(const Expression& expression) const {
    return expression.kind == Syntax::Call && expression.name == "ready" && !functions_.contains("ready");
}

bool CodeNames::is_agent(const Expression& part, const model::Function* inside) const {
    if (const auto* parameter = parameter_of(inside, part)) return parameter->type.type == Type::Agent;
    if (const model::Variable* declared = variable(part)) return declared->type.type == Type::Agent;
    const Function* const called = function(part);
    return called != nullptr && called->has_agents;
}

std::string CodeNames::objection_to(const Expression& part, const model::Function* inside) const {
    static const std::set<std::string> impure{"random", "wander", "alive", "nearest", "count_near", "is",
                                              "near",   "agents", "range", "since",   "ready",      "free"};
    const std::string& name = part.name;
    if (parameter_of(inside, part) != nullptr) return {};
    if (const model::Variable* declared = variable(part)) {
        const Type type = declared->type.type;
        if (declared->role == Role::Var) return fmt::format("the var '{}'", name);
        return is_collection(type) || type == Type::Moment ? fmt::format("the {} '{}'", name_of(type), name)
                                                           : "";
    }
    if (part.kind == Syntax::Name) return name == "pi" || name == "none" ? "" : fmt::format("'{}'", name);
    if (asks_state(part)) return "'in' inside a calculation";
    if (const Function* called = function(part))
        return called->objection.empty() ? ""
                                         : fmt::format("{}, in the function '{}'", called->objection, name);
    if (part.kind == Syntax::Call) {
        if (const auto own = functions_.find(name); own != functions_.end())
            return fmt::format("the {} '{}'", own->second, name);
        return impure.contains(name) ? fmt::format("'{}'", name) : "";
    }
    if (part.kind != Syntax::Field) return {};
    if (is_word(part.operands[0], "event")) return fmt::format("'event.{}'", name);
    const auto is_other = [&](const Expression& inner) { return is_agent(inner, inside); };
    return find_part(part, is_other) != nullptr ? fmt::format("another agent's '{}'", name) : "";
}

std::optional<Obstacle> CodeNames::beyond_inputs(const Expression& expression) const {
    return beyond_inputs(expression, nullptr);
}

std::optional<Obstacle> CodeNames::beyond_inputs(const Expression& expression,
                                                 const model::Function* inside) const {
    if (expression.kind == Syntax::Field && is_word(expression.operands[0], "self"))
        return beyond_inputs({.kind = Syntax::Name, .offset = expression.offset, .name = expression.name});
    if (std::string what = objection_to(expression, inside); !what.empty())
        return Obstacle{expression.offset, what};
    for (const Expression& operand : expression.operands) {
        if (auto obstacle = beyond_inputs(operand, inside)) return obstacle;
    }
    return std::nullopt;
}

}  // namespace formic::equivalence
