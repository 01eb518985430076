#include "compiler/fractions.hpp"

#include <cstdint>

namespace formic::compiler {
namespace {

/// From here up, a float has no digits after the point.
constexpr float first_coarse_float = 0x1p23F;

class Fractions {
public:
    explicit Fractions(Calculator& calculator) : calculator_(calculator) {}

    Fraction rounded(const Operand& value) { return {apply(Op::ToInt, value.words[0])}; }

    // Truncating before a division by an int gives what truncating after it would.
    Fraction quotient(const Fraction& a, Word divisor) {
        const Word left = apply(Op::IntRemainder, a.whole, divisor);
        const Word rest = choose(apply(Op::IntEqual, left, number(0)), *a.rest, left);
        return {apply(Op::IntDivide, a.whole, divisor), apply(Op::IntMultiply, rest, sign(divisor))};
    }

    Fraction remainder(const Fraction& a, Word divisor) {
        return {apply(Op::IntRemainder, a.whole, divisor),
                choose(apply(Op::IntEqual, divisor, number(0)), number(0), *a.rest)};
    }

    /// Of an int and a float that has a fraction, in either order.
    Fraction sum(const Operand& a, const Operand& b, bool subtracts, const Operand& result) {
        const bool int_is_first = a.type.base == Type::Int;
        const Operand& other = int_is_first ? b : a;
        const Word whole = apply(subtracts ? Op::IntSubtract : Op::IntAdd, whole_of(a), whole_of(b));
        const Word rest = other.fraction->rest ? *other.fraction->rest : rest_of_rounded(other);
        const Fraction exact = carried(whole, subtracts && int_is_first ? opposite(rest) : rest);
        if (other.fraction->rest) return exact;
        const Operand size = calculator_.each(Op::Abs, int_is_first ? a : b);
        const Word is_small = calculator_.less(size, calculator_.constant(first_coarse_float)).words[0];
        return {choose(is_small, rounded(result).whole, exact.whole)};
    }

    /// None if it has been rounded.
    std::optional<Fraction> exactly(const Operand& value) {
        if (value.type.base == Type::Int) return Fraction{value.words[0], number(0)};
        return value.fraction->rest ? value.fraction : std::nullopt;
    }

    Word opposite(Word a) { return apply(Op::IntSubtract, number(0), a); }

private:
    Word whole_of(const Operand& value) { return truncated(calculator_, value).words[0]; }

    Word rest_of_rounded(const Operand& value) {
        const Operand whole = truncated(calculator_, value);
        return apply(Op::IntSubtract, calculator_.less(whole, value).words[0],
                     calculator_.less(value, whole).words[0]);
    }

    // A rest that points toward zero takes one from the whole.
    Fraction carried(Word whole, Word rest) {
        const Word step = sign(rest);
        const Word carries = apply(Op::IntLess, apply(Op::IntMultiply, sign(whole), step), number(0));
        return {choose(carries, apply(Op::IntAdd, whole, step), whole),
                choose(carries, opposite(step), step)};
    }

    Word sign(Word a) { return apply(Op::IntMax, apply(Op::IntMin, a, number(1)), number(-1)); }
    Word choose(Word condition, Word a, Word b) { return apply(Op::Select, condition, a, b); }
    Word number(std::int32_t value) { return calculator_.constant(value).words[0]; }

    template <class... Operands>
    Word apply(Op op, Operands... operands) {
        return calculator_.node(Type::Int, op, {operands...}).words[0];
    }

    Calculator& calculator_;
};

}  // namespace

bool is_made_of_ints(const Operand& value) {
    return value.type.base == Type::Int || value.fraction;
}

Operand truncated(Calculator& calculator, const Operand& value) {
    if (value.type.base != Type::Float) return {{Type::Int}, value.words};
    return {{Type::Int}, {(value.fraction ? *value.fraction : Fractions(calculator).rounded(value)).whole}};
}

std::optional<Fraction> fraction_of(Calculator& calculator, expr::Operator op, const Operand& a,
                                    const Operand& b, const Operand& result) {
    using enum expr::Operator;
    if (!is_made_of_ints(a) || !is_made_of_ints(b)) return std::nullopt;
    Fractions fractions(calculator);
    if ((op == Add || op == Subtract) && a.type.base != b.type.base)
        return fractions.sum(a, b, op == Subtract, result);
    const std::optional<Fraction> dividend = b.type.base == Type::Int ? fractions.exactly(a) : std::nullopt;
    if (op == Divide && dividend) return fractions.quotient(*dividend, b.words[0]);
    if (op == Remainder && dividend) return fractions.remainder(*dividend, b.words[0]);
    return fractions.rounded(result);
}

Fraction negated(Calculator& calculator, const Fraction& fraction) {
    Fractions fractions(calculator);
    return {fractions.opposite(fraction.whole),
            fraction.rest ? std::optional(fractions.opposite(*fraction.rest)) : std::nullopt};
}

}  // namespace formic::compiler
