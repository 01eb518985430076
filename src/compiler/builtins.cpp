#include "compiler/builtins.hpp"

#include <algorithm>

#include "compiler/fractions.hpp"

namespace formic::compiler {
namespace {

using Arguments = Builtin::Arguments;

// Float arithmetic that reads like the definitions in the manual.
class Floats {
public:
    Floats(Calculator& calculator, const Operand& value) : calculator_(&calculator), value_(value) {}

    operator const Operand&() const { return value_; }
    [[nodiscard]] std::uint32_t size() const { return value_.type.words(); }
    [[nodiscard]] Word word() const { return value_.words[0]; }
    [[nodiscard]] Floats number(float x) const { return with(calculator_->constant(x)); }
    [[nodiscard]] Floats zero() const { return with(calculator_->constant(Value(value_.type.base, {}))); }
    [[nodiscard]] Floats apply(Op op) const { return with(calculator_->each(op, value_)); }
    [[nodiscard]] Floats apply(Op op, const Floats& b) const {
        return with(calculator_->each(op, value_, b));
    }
    [[nodiscard]] Floats is_nan() const { return with(calculator_->not_equal(value_, value_)); }
    [[nodiscard]] Floats choose(const Floats& a, const Floats& b) const {
        return with(calculator_->select(value_, a, b));
    }

    Floats operator[](std::uint32_t index) const { return with(part_of(value_, index)); }
    Floats operator+(const Floats& b) const { return apply(Op::Add, b); }
    Floats operator-(const Floats& b) const { return apply(Op::Subtract, b); }
    Floats operator*(const Floats& b) const { return apply(Op::Multiply, b); }
    Floats operator/(const Floats& b) const { return apply(Op::Divide, b); }
    Floats operator<(const Floats& b) const { return with(calculator_->less(value_, b)); }

    static Floats vec2(const Floats& x, const Floats& y) {
        return x.with({{Type::Vec2}, {x.word(), y.word()}});
    }
    static Floats vec3(const Floats& x, const Floats& y, const Floats& z) {
        return x.with({{Type::Vec3}, {x.word(), y.word(), z.word()}});
    }

private:
    [[nodiscard]] Floats with(const Operand& value) const { return {*calculator_, value}; }

    Calculator* calculator_;
    Operand value_;
};

Floats float_term(Calculator& c, const Operand& value) {
    return {c, value.type.is_vector() ? value : c.to_float(value)};
}

template <class... Terms>
Operand call_with_floats(Floats (*formula)(const Terms&...), Calculator& c, Arguments arguments) {
    return [&]<std::size_t... I>(std::index_sequence<I...>)->Operand {
        const std::array terms{float_term(c, arguments[I])...};
        return formula(terms[I]...);
    }
    (std::index_sequence_for<Terms...>{});
}

template <auto Formula>
Operand formula(Calculator& c, Arguments arguments) {
    return call_with_floats(Formula, c, arguments);
}

template <Op Operation>
Operand primitive(Calculator& c, Arguments a) {
    return a.size() == 1 ? c.each(Operation, a[0]) : c.each(Operation, a[0], a[1]);
}

template <Op ForFloats, Op ForInts>
Operand fold(Calculator& c, Arguments arguments) {
    Operand result = arguments[0];
    for (const Operand& next : arguments.subspan(1)) result = c.arithmetic(ForFloats, ForInts, result, next);
    return result;
}

Operand clamp(Calculator& c, Arguments a) {
    return c.arithmetic(Op::Min, Op::IntMin, c.arithmetic(Op::Max, Op::IntMax, a[0], a[1]), a[2]);
}

Operand abs(Calculator& c, Arguments a) {
    if (a[0].type.base == Type::Float) return c.each(Op::Abs, a[0]);
    return c.arithmetic(Op::Max, Op::IntMax, a[0], c.negate(a[0]));
}

Operand sign(Calculator& c, Arguments a) {
    const auto number = [&](std::int32_t n) { return Floats(c, c.convert(c.constant(n), a[0].type)); };
    const Floats x(c, a[0]);
    return (number(0) < x).choose(number(1), (x < number(0)).choose(number(-1), number(0)));
}

Operand to_int(Calculator& c, Arguments a) {
    return truncated(c, a[0]);
}

Operand to_symbol(Calculator& c, Arguments a) {
    return {{Type::Symbol}, truncated(c, a[0]).words};
}

Operand whole_quotient(Calculator& c, Arguments a) {
    Operand quotient = c.each(Op::Divide, a[0], a[1]);
    quotient.fraction = fraction_of(c, expr::Operator::Divide, a[0], a[1], quotient);
    return truncated(c, quotient);
}

Operand to_float(Calculator& c, Arguments a) {
    return c.to_float(a[0]);
}

Operand alive(Calculator& c, Arguments a) {
    return c.node(Type::Bool, Op::Alive, {a[0].words[0], a[0].words[1]});
}

Floats tan(const Floats& x) {
    return x.apply(Op::Sin) / x.apply(Op::Cos);
}

Floats other_leg(const Floats& x) {
    return ((x.number(1) - x) * (x.number(1) + x)).apply(Op::Sqrt);
}

Floats asin(const Floats& x) {
    return x.apply(Op::Atan2, other_leg(x));
}

Floats acos(const Floats& x) {
    return other_leg(x).apply(Op::Atan2, x);
}

Floats lerp(const Floats& a, const Floats& b, const Floats& t) {
    return a + (b - a) * t;
}

// A NaN has the degree 0.
Floats ramp(const Floats& x, const Floats& from, const Floats& to) {
    return x.number(0).apply(Op::Max, ((x - from) / (to - from)).apply(Op::Min, x.number(1)));
}

Floats trapezoid(const Floats& x, const Floats& a, const Floats& b, const Floats& c, const Floats& d) {
    return (x < b).choose((a < x).choose(ramp(x, a, b), x.number(0)),
                          (c < x).choose((x < d).choose(ramp(x, d, c), x.number(0)),
                                         x.is_nan().choose(x.number(0), x.number(1))));
}

Floats triangle(const Floats& x, const Floats& a, const Floats& b, const Floats& c) {
    return trapezoid(x, a, b, b, c);
}

Floats dot(const Floats& a, const Floats& b) {
    const Floats products = a * b;
    const Floats flat = products[0] + products[1];
    return a.size() == 2 ? flat : flat + products[2];
}

Floats cross(const Floats& a, const Floats& b) {
    const auto area = [&](std::uint32_t i, std::uint32_t j) { return a[i] * b[j] - a[j] * b[i]; };
    return a.size() == 2 ? area(0, 1) : Floats::vec3(area(1, 2), area(2, 0), area(0, 1));
}

Floats length(const Floats& v) {
    return dot(v, v).apply(Op::Sqrt);
}

Floats distance(const Floats& a, const Floats& b) {
    return length(b - a);
}

Floats normalize(const Floats& v) {
    const Floats size = length(v);
    return (v.number(0) < size).choose(v / size, v.zero());
}

Floats limit(const Floats& v, const Floats& most) {
    const Floats size = length(v);
    return (most < size).choose(v * (most / size), v);
}

Floats rotate(const Floats& v, const Floats& angle) {
    const Floats sine = angle.apply(Op::Sin);
    const Floats cosine = angle.apply(Op::Cos);
    return Floats::vec2(v[0] * cosine - v[1] * sine, v[0] * sine + v[1] * cosine);
}

Floats seek(const Floats& position, const Floats& target, const Floats& speed) {
    return normalize(target - position) * speed;
}

Floats flee(const Floats& position, const Floats& threat, const Floats& speed) {
    return normalize(position - threat) * speed;
}

Floats arrive(const Floats& position, const Floats& target, const Floats& speed, const Floats& radius) {
    return seek(position, target,
                speed * speed.number(1).apply(Op::Min, distance(position, target) / radius));
}

Operand random(Calculator& c, Arguments a) {
    return a.empty() ? c.random() : lerp(float_term(c, a[0]), float_term(c, a[1]), {c, c.random()});
}

Operand wander(Calculator& c, Arguments a) {
    const std::array range{c.constant(-1.0F), c.constant(1.0F)};
    Operand nudge{a[0].type};
    for (std::uint32_t i = 0; i < nudge.type.words(); ++i) nudge.words[i] = random(c, range).words[0];
    return normalize(normalize({c, a[0]}) + Floats(c, nudge) * Floats(c, a[2])) * Floats(c, a[1]);
}

constexpr Parameter any_number = Parameter::Number;
constexpr Parameter vector = Parameter::Vector;

constexpr auto table = std::to_array<Builtin>({
    {"alive", {Parameter::Agent}, alive},
    {"min", {any_number, any_number}, fold<Op::Min, Op::IntMin>, Builtin::KeepsInts | Builtin::Variadic},
    {"max", {any_number, any_number}, fold<Op::Max, Op::IntMax>, Builtin::KeepsInts | Builtin::Variadic},
    {"clamp", {any_number, any_number, any_number}, clamp, Builtin::KeepsInts},
    {"abs", {any_number}, abs, Builtin::KeepsInts},
    {"sign", {any_number}, sign},
    {"floor", {any_number}, primitive<Op::Floor>},
    {"ceil", {any_number}, primitive<Op::Ceil>},
    {"round", {any_number}, primitive<Op::Round>},
    {"int", {Parameter::NumberOrBool}, to_int, Builtin::Truncates},
    {"div", {any_number, any_number}, whole_quotient, Builtin::Truncates},
    {"float", {Parameter::NumberOrBool}, to_float},
    {"symbol", {any_number}, to_symbol, Builtin::Truncates},
    {"sqrt", {any_number}, primitive<Op::Sqrt>},
    {"exp", {any_number}, primitive<Op::Exp>},
    {"log", {any_number}, primitive<Op::Log>},
    {"pow", {any_number, any_number}, primitive<Op::Pow>},
    {"sin", {any_number}, primitive<Op::Sin>},
    {"cos", {any_number}, primitive<Op::Cos>},
    {"atan2", {any_number, any_number}, primitive<Op::Atan2>},
    {"tan", {any_number}, formula<tan>},
    {"asin", {any_number}, formula<asin>},
    {"acos", {any_number}, formula<acos>},
    {"lerp", {Parameter::NumberOrVector, Parameter::NumberOrVector, any_number}, formula<lerp>},
    {"ramp", {any_number, any_number, any_number}, formula<ramp>},
    {"triangle", {any_number, any_number, any_number, any_number}, formula<triangle>},
    {"trapezoid", {any_number, any_number, any_number, any_number, any_number}, formula<trapezoid>},
    {"random", {}, random, Builtin::Draws},
    {"random", {any_number, any_number}, random, Builtin::Draws},
    {"vec2", {any_number, any_number}, formula<Floats::vec2>},
    {"vec3", {any_number, any_number, any_number}, formula<Floats::vec3>},
    {"dot", {vector, vector}, formula<dot>},
    {"cross", {vector, vector}, formula<cross>},
    {"length", {vector}, formula<length>},
    {"distance", {vector, vector}, formula<distance>},
    {"normalize", {vector}, formula<normalize>},
    {"limit", {vector, any_number}, formula<limit>},
    {"rotate", {Parameter::Vec2, any_number}, formula<rotate>},
    {"seek", {vector, vector, any_number}, formula<seek>},
    {"flee", {vector, vector, any_number}, formula<flee>},
    {"arrive", {vector, vector, any_number, any_number}, formula<arrive>},
    {"wander", {vector, any_number, any_number}, wander, Builtin::Draws},
});

}  // namespace

std::size_t Builtin::arity() const {
    return static_cast<std::size_t>(std::find(parameters.begin(), parameters.end(), Parameter::None) -
                                    parameters.begin());
}

std::span<const Builtin> builtins() {
    return table;
}

std::span<const Builtin> find_builtin(std::string_view name) {
    const auto named = [&](const Builtin& builtin) { return builtin.name == name; };
    const auto* first = std::find_if(table.begin(), table.end(), named);
    return {first, std::find_if_not(first, table.end(), named)};
}

}  // namespace formic::compiler
