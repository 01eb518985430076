#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <stdexcept>

#include "base/maths.hpp"
#include "base/time.hpp"
#include "base/types.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

bool both_ints(const Value& a, const Value& b) {
    return a.type() == Type::Int && b.type() == Type::Int;
}

std::int32_t integer(const Value& value) {
    return value.as<std::int32_t>().value();
}

bool is_vector(const Value& value) {
    return value.type() == Type::Vec2 || value.type() == Type::Vec3;
}

template <class Operation>
Value part_by_part(const Value& a, const Value& b, Operation operation) {
    if (!is_vector(a) && !is_vector(b)) return operation(number(a), number(b));
    Value result = is_vector(a) ? a : b;
    for (std::size_t i = 0; i < words_in(result.type()); ++i) {
        result = with_part(result, i, operation(part(a, i), part(b, i)));
    }
    return result;
}

// Ints wrap around: the exact result is cut to 32 bits.
template <class Operation>
Value arithmetic(const Value& a, const Value& b, Operation operation) {
    if (!both_ints(a, b)) return part_by_part(a, b, operation);
    return static_cast<std::int32_t>(operation(std::int64_t{integer(a)}, std::int64_t{integer(b)}));
}

bool equal(const Value& a, const Value& b) {
    if (a.type() == Type::Float || b.type() == Type::Float) return number(a) == number(b);
    if (a.type() == Type::Vec2) return a.as<Vec2>() == b.as<Vec2>();
    if (a.type() == Type::Vec3) return a.as<Vec3>() == b.as<Vec3>();
    return a == b;
}

float seconds_between(Moment from, Moment to) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (from == to) return 0;
    if (from == Moment{}) return infinity;
    if (to == Moment{}) return -infinity;
    return static_cast<float>(to_seconds(time_of(to) - time_of(from)));
}

}  // namespace

float number(const Value& value) {
    return convert(value, Type::Float).value().as<float>().value();
}

bool truth(const Value& value) {
    return value.as<bool>().value();
}

bool is_nan(const Value& value) {
    return value.type() == Type::Float && std::isnan(number(value));
}

float part(const Value& value, std::size_t index) {
    return is_vector(value) ? std::bit_cast<float>(value.bits().at(index)) : number(value);
}

Value with_part(const Value& vector, std::size_t index, float value) {
    Value::Bits bits = vector.bits();
    bits.at(index) = std::bit_cast<std::uint32_t>(value);
    return {vector.type(), bits};
}

Value stored_as(Type type, const Value& value) {
    const Value converted = convert(value, type).value();
    if (!holds_floats(type)) return converted;
    return part_by_part(converted, converted, [](float x, float /*same*/) { return maths::canonical(x); });
}

Value operator+(const Value& a, const Value& b) {
    if (const auto moment = a.as<Moment>()) return moved(*moment, number(b));
    if (b.type() == Type::Moment) return b + a;
    return arithmetic(a, b, std::plus{});
}

Value operator-(const Value& a, const Value& b) {
    if (const auto moment = a.as<Moment>()) {
        const auto earlier = b.as<Moment>();
        return earlier ? Value(seconds_between(*earlier, *moment)) : Value(moved(*moment, -number(b)));
    }
    return arithmetic(a, b, std::minus{});
}

Value operator*(const Value& a, const Value& b) {
    return arithmetic(a, b, std::multiplies{});
}

Value operator/(const Value& a, const Value& b) {
    return part_by_part(a, b, std::divides{});
}

Value operator-(const Value& a) {
    return arithmetic(a, a, [](auto x, auto /*same*/) { return -x; });
}

bool less(const Value& a, const Value& b) {
    if (const auto moment = a.as<Moment>()) return time_of(*moment) < time_of(b.as<Moment>().value());
    return both_ints(a, b) ? integer(a) < integer(b) : number(a) < number(b);
}

Value apply_operator(expr::Operator op, const Value& a, const Value& b) {
    using enum expr::Operator;
    switch (op) {
    case Add: return a + b;
    case Subtract: return a - b;
    case Multiply: return a * b;
    case Divide: return a / b;
    case Remainder:
        if (both_ints(a, b)) return maths::remainder(integer(a), integer(b));
        return maths::remainder(number(a), number(b));
    case Less: return less(a, b);
    case LessEqual: return less(a, b) || equal(a, b);
    case Greater: return less(b, a);
    case GreaterEqual: return less(b, a) || equal(a, b);
    case Equal: return equal(a, b);
    case NotEqual: return !equal(a, b);
    default: throw std::logic_error("not an operator on two values");
    }
}

}  // namespace formic::reference
