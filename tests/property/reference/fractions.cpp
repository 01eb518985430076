#include "property/reference/fractions.hpp"

#include <cmath>

#include "base/maths.hpp"
#include "base/types.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

int side_of(double x) {
    return static_cast<int>(x > 0) - static_cast<int>(x < 0);
}

std::int32_t whole_of(const Number& x) {
    return x.truncated().as<std::int32_t>().value();
}

// Any number between two ints does for all of them, so the one in the middle stands for it.
double middle(std::int32_t whole, int side) {
    return whole + side / 2.0;
}

Fraction split(double exact) {
    const double whole = std::trunc(exact);
    return {static_cast<std::int32_t>(static_cast<std::int64_t>(whole)), side_of(exact - whole)};
}

Fraction sum(const Number& a, const Number& b, bool subtracts, const Fraction& rounded) {
    const Number& whole = a.fraction ? b : a;
    const Number& other = a.fraction ? a : b;
    const std::optional<int> known = other.fraction->side;
    if (!known && std::abs(number(whole.value)) < 0x1p23F) return rounded;
    const int side = known.value_or(side_of(double{number(other.value)} - number(other.truncated())));
    const Value wrapped = subtracts ? a.truncated() - b.truncated() : a.truncated() + b.truncated();
    const Fraction exact =
        split(middle(wrapped.as<std::int32_t>().value(), subtracts && b.fraction ? -side : side));
    return known ? exact : Fraction{exact.whole};
}

}  // namespace

Value Number::truncated() const {
    if (value.type() == Type::Int) return value;
    return fraction ? fraction->whole : maths::to_int(number(value));
}

Value Number::as(Type type) const {
    return convert(type == Type::Int ? truncated() : value, type).value();
}

Number operator-(const Number& a) {
    if (!a.fraction) return {-a.value};
    Fraction opposite{whole_of({-a.truncated()})};
    if (a.fraction->side) opposite.side = -*a.fraction->side;
    return {-a.value, opposite};
}

Number apply_operator(expr::Operator op, const Number& a, const Number& b) {
    using enum expr::Operator;
    const Value value = apply_operator(op, a.value, b.value);
    if (value.type() != Type::Float || !a.is_made_of_ints() || !b.is_made_of_ints()) return {value};
    const Fraction rounded{maths::to_int(number(value))};
    if (op == Add || op == Subtract)
        return {value, a.fraction && b.fraction ? rounded : sum(a, b, op == Subtract, rounded)};
    if (op == Multiply || b.fraction || (a.fraction && !a.fraction->side)) return {value, rounded};
    const std::int32_t divisor = whole_of(b);
    if (divisor == 0) return {value, Fraction{0, 0}};
    const double dividend = middle(whole_of(a), a.fraction ? *a.fraction->side : 0);
    return {value, split(op == Divide ? dividend / divisor : std::fmod(dividend, divisor))};
}

}  // namespace formic::reference
