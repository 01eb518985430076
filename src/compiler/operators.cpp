// Operators, and `if`, which shares the short-circuiting of `and` and `or`.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/fractions.hpp"
#include "expr/spelling.hpp"

namespace formic::compiler {
namespace {

using expr::Operator;

std::string quoted(Operator op) {
    return fmt::format("'{}'", expr::operators[static_cast<std::size_t>(op)].spelling);
}

struct Arithmetic {
    Op for_floats;
    std::optional<Op> for_ints{};
    std::int64_t (*exact)(std::int64_t, std::int64_t) = nullptr;
};

// In the order of `Operator`.
constexpr auto arithmetic_operators = std::to_array<Arithmetic>({
    {Op::Add, Op::IntAdd, [](std::int64_t a, std::int64_t b) { return a + b; }},
    {Op::Subtract, Op::IntSubtract, [](std::int64_t a, std::int64_t b) { return a - b; }},
    {Op::Multiply, Op::IntMultiply, [](std::int64_t a, std::int64_t b) { return a * b; }},
    {Op::Divide},
    {Op::Remainder, Op::IntRemainder, [](std::int64_t a, std::int64_t b) { return b == 0 ? 0 : a % b; }},
});

bool is_arithmetic(Operator op) {
    return static_cast<std::size_t>(op) < arithmetic_operators.size();
}

bool applies_to(Operator op, const StaticType& a, const StaticType& b) {
    if (a.is_number() && b.is_number()) return true;
    const bool vectors = a.is_vector() && a.base == b.base;
    switch (op) {
    case Operator::Equal:
    case Operator::NotEqual:
        return a.base == b.base && !is_collection(a.base) &&
               (a.enumeration == nullptr || b.enumeration == nullptr || a.has_enum_of(b));
    case Operator::Add:
    case Operator::Subtract: return vectors;
    case Operator::Multiply:
    case Operator::Divide:
        return vectors || (a.is_vector() && b.is_number()) || (a.is_number() && b.is_vector());
    case Operator::Remainder: return false;
    default: return a.base == Type::Moment && b.base == Type::Moment;
    }
}

Operand compare(Calculator& calculator, Operator op, const Operand& left, const Operand& right) {
    switch (op) {
    case Operator::Less: return calculator.less(left, right);
    case Operator::LessEqual: return calculator.less_or_equal(left, right);
    case Operator::Greater: return calculator.less(right, left);
    case Operator::GreaterEqual: return calculator.less_or_equal(right, left);
    case Operator::Equal: return calculator.equal(left, right);
    default: return calculator.not_equal(left, right);
    }
}

}  // namespace

Checked ExpressionCompiler::truth_or_degree(const Expression& operand, Operator op) {
    const Checked value = evaluate(operand);
    return value && value->type.base == Type::Float ? value
                                                    : require(operand, value, {Type::Bool}, quoted(op));
}

Checked ExpressionCompiler::unary(const Expression& operation, Use use) {
    const Expression& inner = operation.operands[0];
    if (operation.op == Operator::Not) {
        const Checked truth = truth_or_degree(inner, operation.op);
        if (!truth) return std::nullopt;
        return truth->type.base == Type::Float
                   ? calculator_.each(Op::Subtract, calculator_.constant(1.0F), *truth)
                   : calculator_.node(Type::Bool, Op::Not, {truth->words[0]});
    }
    const Checked value = evaluate(inner, use);
    if (!value) return std::nullopt;
    if (!value->type.is_number() && !value->type.is_vector()) {
        return mismatch(inner, quoted(operation.op), "a number or a vector", value->type);
    }
    Operand result = calculator_.negate(*value);
    if (value->fraction) result.fraction = negated(calculator_, *value->fraction);
    return value->literal ? with_literal(operation, result, -*value->literal) : result;
}

Checked ExpressionCompiler::binary(const Expression& operation, Use use) {
    if (operation.op == Operator::And || operation.op == Operator::Or) return logic(operation);
    if (!is_arithmetic(operation.op)) use = Use::Plain;
    Checked a = evaluate(operation.operands[0], use);
    Checked b = evaluate(operation.operands[1], use);
    agree_on_enum(a, b);
    if (!a || !b) return std::nullopt;
    if (Checked result = moment_arithmetic(operation, *a, *b)) return result;
    if (!applies_to(operation.op, a->type, b->type)) {
        const bool has_moment = a->type.base == Type::Moment || b->type.base == Type::Moment;
        return fail(operation.offset,
                    fmt::format("{} does not work on {} and {}{}", quoted(operation.op), a->type.describe(),
                                b->type.describe(),
                                has_moment ? "; since(...) gives the seconds since a moment" : ""));
    }
    if (is_arithmetic(operation.op)) return arithmetic(operation, *a, *b, use);
    return compare(calculator_, operation.op, *a, *b);
}

// Gives nothing for any other operation, and reports nothing.
Checked ExpressionCompiler::moment_arithmetic(const Expression& operation, const Operand& a,
                                              const Operand& b) {
    const bool from_moment = a.type.base == Type::Moment;
    if (operation.op == Operator::Subtract && from_moment) {
        if (b.type.base == Type::Moment) return calculator_.seconds_between(a, b);
        if (b.type.is_number()) return calculator_.moved(a, calculator_.negate(calculator_.to_float(b)));
    }
    if (operation.op != Operator::Add) return std::nullopt;
    if (from_moment && b.type.is_number()) return calculator_.moved(a, b);
    if (b.type.base == Type::Moment && a.type.is_number()) return calculator_.moved(b, a);
    return std::nullopt;
}

void ExpressionCompiler::agree_on_enum(Checked& a, Checked& b) {
    if (!a || !b) return;
    if (a->type.enumeration != nullptr && !b->symbols.empty()) {
        b = as_enum(*b, a->type);
    } else if (b->type.enumeration != nullptr && !a->symbols.empty()) {
        a = as_enum(*a, b->type);
    }
}

Checked ExpressionCompiler::arithmetic(const Expression& operation, const Operand& a, const Operand& b,
                                       Use use) {
    const Arithmetic& rule = arithmetic_operators[static_cast<std::size_t>(operation.op)];
    Operand result = rule.for_ints ? calculator_.arithmetic(rule.for_floats, *rule.for_ints, a, b)
                                   : calculator_.each(rule.for_floats, a, b);
    if (result.type.base == Type::Int)
        return a.literal && b.literal ? with_literal(operation, result, rule.exact(*a.literal, *b.literal))
                                      : result;
    if (use == Use::Truncated) result.fraction = fraction_of(calculator_, operation.op, a, b, result);
    return result;
}

Checked ExpressionCompiler::with_literal(const Expression& operation, Operand result, std::int64_t exact) {
    if (!std::in_range<std::int32_t>(exact)) {
        return fail(operation.offset,
                    fmt::format("this gives {}, which an int cannot hold; write one of the numbers "
                                "as a float, with '.0'",
                                exact));
    }
    result.literal = exact;
    return result;
}

Checked ExpressionCompiler::logic(const Expression& operation) {
    const auto side = [&](std::size_t index) {
        return evaluate_as(operation.operands[index], {Type::Bool}, quoted(operation.op));
    };
    const bool both = operation.op == Operator::And;
    const Checked left = truth_or_degree(operation.operands[0], operation.op);
    if (left && left->type.base == Type::Float) {
        const Checked right = evaluate(operation.operands[1]);
        if (right && right->type.is_number())
            return calculator_.each(both ? Op::Min : Op::Max, *left, *right);
        return right ? require(operation.operands[0], left, {Type::Bool}, quoted(operation.op)) : right;
    }
    if (!left || !has_effects(operation.operands[1])) {
        const Checked right = side(1);
        if (!left || !right) return std::nullopt;
        return calculator_.node(Type::Bool, both ? Op::And : Op::Or, {left->words[0], right->words[0]});
    }
    const Word settled = emit_.constant(both ? 0 : 1);
    Checked right;
    Fork fork = emit_.fork(left->words[0]);
    emit_.in_arm(fork, both ? 0 : 1, [&] { right = side(1); });
    emit_.join(fork);
    if (!right) return std::nullopt;
    const Word asked = right->words[0];
    return Operand{{Type::Bool},
                   {both ? emit_.merge(fork, asked, settled) : emit_.merge(fork, settled, asked)}};
}

Checked ExpressionCompiler::choice(const Expression& call, Use use) {
    if (call.operands.size() != 3) return wrong_count(call, "3 arguments");
    const Checked condition = evaluate_as(call.operands[0], {Type::Bool}, "'if'");
    std::optional<Fork> fork;
    if (condition && (has_effects(call.operands[1]) || has_effects(call.operands[2]))) {
        fork = emit_.fork(condition->words[0]);
    }
    const auto in_each_arm = [&](const auto& write) {
        for (std::size_t arm = 0; arm < 2; ++arm) {
            if (fork) {
                emit_.in_arm(*fork, arm, [&] { write(arm); });
            } else {
                write(arm);
            }
        }
        if (fork) emit_.join(*fork);
    };

    std::array<Checked, 2> checked;
    in_each_arm([&](std::size_t arm) { checked[arm] = evaluate(call.operands[arm + 1], use); });
    agree_on_enum(checked[0], checked[1]);
    const auto& [then, otherwise] = checked;
    if (!condition || !then || !otherwise) return std::nullopt;
    if (then->stored || otherwise->stored)
        return fail(call.offset, "'if(...)' cannot choose between lists or maps; write if condition { ... }");
    const auto type = unit_.declarations.common_type(then->type, otherwise->type);
    if (!type) {
        return fail(start_of(call.operands[2]),
                    fmt::format("the results of 'if' must be of one type, but are {} and {}",
                                then->type.describe(), otherwise->type.describe()));
    }

    std::array results{*then, *otherwise};
    Operand result{.type = *type, .symbols = symbols_of_either(*then, *otherwise)};
    in_each_arm([&](std::size_t arm) { results[arm] = calculator_.convert(results[arm], result.type); });
    const auto chosen = [&](Word a, Word b) {
        return fork ? emit_.merge(*fork, a, b) : emit_.compute(Op::Select, {condition->words[0], a, b});
    };
    for (std::uint32_t i = 0; i < type->words(); ++i)
        result.words[i] = chosen(results[0].words[i], results[1].words[i]);
    if (type->base == Type::Float && is_made_of_ints(*then) && is_made_of_ints(*otherwise)) {
        result.fraction = Fraction{
            chosen(truncated(calculator_, *then).words[0], truncated(calculator_, *otherwise).words[0])};
    }
    return result;
}

bool ExpressionCompiler::has_effects(const Expression& expression) const {
    if (unit_.inlining.is_in_curve()) return false;
    // An argument may hide a call.
    if (expression.kind == Expression::Kind::Name)
        return (site_.subtree != nullptr || unit_.arguments.is_computed(expression.name)) &&
               is_argument(expression.name);
    if (expression.kind == Expression::Kind::Index) return true;  // It may fault.
    if (expression.kind == Expression::Kind::Call) {
        const auto forms = find_builtin(expression.name);
        if (const model::Function* function = unit_.declarations.own_function(expression.name)) {
            if (has_effects(*function)) return true;
        } else if (unit_.declarations.is_callable(expression.name) || asks_set(expression) ||
                   senses(expression) || works_on_collection(expression.name) ||
                   (!forms.empty() && forms.front().has(Builtin::Draws))) {
            return true;  // Or is worth skipping.
        }
    }
    return std::any_of(expression.operands.begin(), expression.operands.end(),
                       [&](const Expression& operand) { return has_effects(operand); });
}

}  // namespace formic::compiler
