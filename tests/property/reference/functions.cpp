// Each function is its definition in docs/language.md, spelt in C++.
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "base/maths.hpp"
#include "base/transcendental.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

using Arguments = std::span<const Value>;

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
Value left_to_right(Arguments arguments) {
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

Value apply_function(const std::string& function, Arguments arguments) {
    static const std::unordered_map<std::string_view, Value (*)(Arguments)> functions{
        {"min", left_to_right<min>},
        {"max", left_to_right<max>},
        {"clamp", [](Arguments a) { return min(max(a[0], a[1]), a[2]); }},
        {"abs", [](Arguments a) { return abs(a[0]); }},
        {"sign", [](Arguments a) { return sign(a[0]); }},
        {"floor", [](Arguments a) -> Value { return std::floor(number(a[0])); }},
        {"ceil", [](Arguments a) -> Value { return std::ceil(number(a[0])); }},
        {"round", [](Arguments a) -> Value { return std::round(number(a[0])); }},
        {"int", [](Arguments a) { return to_int(a[0]); }},
        {"float", [](Arguments a) { return to_float(a[0]); }},
        {"sqrt", [](Arguments a) -> Value { return std::sqrt(number(a[0])); }},
        {"exp", [](Arguments a) -> Value { return maths::exp(number(a[0])); }},
        {"log", [](Arguments a) -> Value { return maths::log(number(a[0])); }},
        {"pow", [](Arguments a) -> Value { return maths::pow(number(a[0]), number(a[1])); }},
        {"sin", [](Arguments a) -> Value { return maths::sin(number(a[0])); }},
        {"cos", [](Arguments a) -> Value { return maths::cos(number(a[0])); }},
        {"tan", [](Arguments a) -> Value { return maths::sin(number(a[0])) / maths::cos(number(a[0])); }},
        {"atan2", [](Arguments a) -> Value { return maths::atan2(number(a[0]), number(a[1])); }},
        {"asin", [](Arguments a) -> Value { return maths::atan2(number(a[0]), other_leg(number(a[0]))); }},
        {"acos", [](Arguments a) -> Value { return maths::atan2(other_leg(number(a[0])), number(a[0])); }},
        {"lerp", [](Arguments a) { return lerp(a[0], a[1], number(a[2])); }},
        {"vec2",
         [](Arguments a) {
             return Value(Vec2{number(a[0]), number(a[1])});
         }},
        {"vec3",
         [](Arguments a) {
             return Value(Vec3{number(a[0]), number(a[1]), number(a[2])});
         }},
        {"dot", [](Arguments a) -> Value { return dot(a[0], a[1]); }},
        {"cross", [](Arguments a) { return cross(a[0], a[1]); }},
        {"length", [](Arguments a) -> Value { return length(a[0]); }},
        {"distance", [](Arguments a) -> Value { return length(a[1] - a[0]); }},
        {"normalize", [](Arguments a) { return normalize(a[0]); }},
        {"limit", [](Arguments a) { return limit(a[0], number(a[1])); }},
        {"rotate", [](Arguments a) { return rotate(a[0], number(a[1])); }},
        {"seek", [](Arguments a) { return seek(a[0], a[1], a[2]); }},
        {"flee", [](Arguments a) { return normalize(a[0] - a[1]) * a[2]; }},
        {"arrive", [](Arguments a) { return arrive(a[0], a[1], a[2], a[3]); }},
    };
    return functions.at(function)(arguments);
}

}  // namespace formic::reference
