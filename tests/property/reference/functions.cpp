// Each function is its definition in docs/language.md, spelt in C++.
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "base/maths.hpp"
#include "base/transcendental.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

using Operands = std::span<const Value>;

Value choose(bool first, const Value& a, const Value& b) {
    const Value& chosen = first ? a : b;
    return a.type() == b.type() ? chosen : Value(number(chosen));
}

Value min(const Value& a, const Value& b) {
    return choose(less(b, a), b, a);
}

Value max(const Value& a, const Value& b) {
    return choose(less(a, b), b, a);
}

template <Value (*Combine)(const Value&, const Value&)>
Value left_to_right(Operands arguments) {
    Value result = arguments.front();
    for (const Value& next : arguments.subspan(1)) result = Combine(result, next);
    return result;
}

Value abs(const Value& x) {
    if (x.type() == Type::Float) return std::fabs(number(x));
    return less(x, 0) ? -x : x;
}

Value sign(const Value& x) {
    const std::int32_t result = static_cast<int>(less(0, x)) - static_cast<int>(less(x, 0));
    return x.type() == Type::Int ? Value(result) : Value(number(result));
}

Value to_int(const Value& x) {
    if (x.type() == Type::Bool) return truth(x) ? 1 : 0;
    return x.type() == Type::Int ? x : Value(maths::to_int(number(x)));
}

Value to_float(const Value& x) {
    return number(x.type() == Type::Bool ? to_int(x) : x);
}

float other_leg(float x) {
    return std::sqrt((1 - x) * (1 + x));
}

Value cross(const Value& a, const Value& b) {
    const auto area = [&](std::size_t i, std::size_t j) {
        return part(a, i) * part(b, j) - part(a, j) * part(b, i);
    };
    if (a.type() == Type::Vec2) return area(0, 1);
    return Vec3{area(1, 2), area(2, 0), area(0, 1)};
}

float length(const Value& v) {
    return std::sqrt(dot(v, v));
}

Value lerp(const Value& a, const Value& b, float t) {
    if (a.type() == Type::Int) return lerp(number(a), b, t);
    return a + (b - a) * t;
}

Value ramp(float x, float from, float to) {
    return max(0.0F, min((x - from) / (to - from), 1.0F));
}

Value trapezoid(float x, float a, float b, float c, float d) {
    if (x < b) return a < x ? ramp(x, a, b) : Value(0.0F);
    if (c < x) return x < d ? ramp(x, d, c) : Value(0.0F);
    return std::isnan(x) ? 0.0F : 1.0F;
}

Value limit(const Value& v, float most) {
    return length(v) > most ? v * (most / length(v)) : v;
}

Value rotate(const Value& v, float angle) {
    const float x = part(v, 0);
    const float y = part(v, 1);
    return Vec2{x * maths::cos(angle) - y * maths::sin(angle), x * maths::sin(angle) + y * maths::cos(angle)};
}

Value seek(const Value& position, const Value& target, const Value& speed) {
    return normalize(target - position) * speed;
}

Value arrive(const Value& position, const Value& target, const Value& speed, const Value& radius) {
    return seek(position, target, speed * min(1, length(target - position) / radius));
}

}  // namespace

float dot(const Value& a, const Value& b) {
    const float planar = part(a, 0) * part(b, 0) + part(a, 1) * part(b, 1);
    return a.type() == Type::Vec2 ? planar : planar + part(a, 2) * part(b, 2);
}

Value normalize(const Value& vector) {
    return length(vector) > 0 ? vector / length(vector) : Value(vector.type(), {});
}

Value apply_function(const std::string& function, Operands arguments) {
    static const std::unordered_map<std::string_view, Value (*)(Operands)> functions{
        {"min", left_to_right<min>},
        {"max", left_to_right<max>},
        {"clamp", [](Operands a) { return min(max(a[0], a[1]), a[2]); }},
        {"abs", [](Operands a) { return abs(a[0]); }},
        {"sign", [](Operands a) { return sign(a[0]); }},
        {"floor", [](Operands a) -> Value { return std::floor(number(a[0])); }},
        {"ceil", [](Operands a) -> Value { return std::ceil(number(a[0])); }},
        {"round", [](Operands a) -> Value { return std::round(number(a[0])); }},
        {"int", [](Operands a) { return to_int(a[0]); }},
        {"float", [](Operands a) { return to_float(a[0]); }},
        {"symbol", [](Operands a) { return Value(Type::Symbol, to_int(a[0]).bits()); }},
        {"sqrt", [](Operands a) -> Value { return std::sqrt(number(a[0])); }},
        {"exp", [](Operands a) -> Value { return maths::exp(number(a[0])); }},
        {"log", [](Operands a) -> Value { return maths::log(number(a[0])); }},
        {"pow", [](Operands a) -> Value { return maths::pow(number(a[0]), number(a[1])); }},
        {"sin", [](Operands a) -> Value { return maths::sin(number(a[0])); }},
        {"cos", [](Operands a) -> Value { return maths::cos(number(a[0])); }},
        {"tan", [](Operands a) -> Value { return maths::sin(number(a[0])) / maths::cos(number(a[0])); }},
        {"atan2", [](Operands a) -> Value { return maths::atan2(number(a[0]), number(a[1])); }},
        {"asin", [](Operands a) -> Value { return maths::atan2(number(a[0]), other_leg(number(a[0]))); }},
        {"acos", [](Operands a) -> Value { return maths::atan2(other_leg(number(a[0])), number(a[0])); }},
        {"lerp", [](Operands a) { return lerp(a[0], a[1], number(a[2])); }},
        {"ramp", [](Operands a) { return ramp(number(a[0]), number(a[1]), number(a[2])); }},
        {"triangle",
         [](Operands a) {
             return trapezoid(number(a[0]), number(a[1]), number(a[2]), number(a[2]), number(a[3]));
         }},
        {"trapezoid",
         [](Operands a) {
             return trapezoid(number(a[0]), number(a[1]), number(a[2]), number(a[3]), number(a[4]));
         }},
        {"vec2",
         [](Operands a) {
             return Value(Vec2{number(a[0]), number(a[1])});
         }},
        {"vec3",
         [](Operands a) {
             return Value(Vec3{number(a[0]), number(a[1]), number(a[2])});
         }},
        {"dot", [](Operands a) -> Value { return dot(a[0], a[1]); }},
        {"cross", [](Operands a) { return cross(a[0], a[1]); }},
        {"length", [](Operands a) -> Value { return length(a[0]); }},
        {"distance", [](Operands a) -> Value { return length(a[1] - a[0]); }},
        {"normalize", [](Operands a) { return normalize(a[0]); }},
        {"limit", [](Operands a) { return limit(a[0], number(a[1])); }},
        {"rotate", [](Operands a) { return rotate(a[0], number(a[1])); }},
        {"seek", [](Operands a) { return seek(a[0], a[1], a[2]); }},
        {"flee", [](Operands a) { return normalize(a[0] - a[1]) * a[2]; }},
        {"arrive", [](Operands a) { return arrive(a[0], a[1], a[2], a[3]); }},
    };
    return functions.at(function)(arguments);
}

}  // namespace formic::reference
