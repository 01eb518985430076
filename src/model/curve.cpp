#include "model/curve.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "base/number_text.hpp"

namespace formic::model {
namespace {

// So that no difference of two overflows.
constexpr float largest_curve_number = 1e30F;
constexpr float least_steepness = 1;
constexpr float greatest_steepness = 1000;

std::string spelt(const Curve::Number& number) {
    return spell_number(shortest_decimal(number.value));
}

std::vector<Curve::Number> numbers_of(const Curve& curve) {
    std::vector<Curve::Number> numbers{curve.input[0], curve.input[1], curve.exponent};
    if (curve.output) numbers.insert(numbers.end(), curve.output->begin(), curve.output->end());
    if (curve.midpoint) numbers.push_back(*curve.midpoint);
    if (curve.steepness) numbers.push_back(*curve.steepness);
    for (const Curve::Pair& point : curve.points) numbers.insert(numbers.end(), point.begin(), point.end());
    return numbers;
}

void check_points(const Text& name, std::span<const Curve::Pair> points, Diagnostics& diagnostics) {
    if (points.size() < 2) return diagnostics.error(name.where, "a piecewise curve needs at least 2 points");
    if (points.size() > most_curve_points)
        return diagnostics.error(points[most_curve_points][0].where,
                                 fmt::format("a curve can have at most {} points", most_curve_points));
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Curve::Number& before = points[i - 1][0];
        const Curve::Number& input = points[i][0];
        if (input.value == before.value) {
            diagnostics.error(input.where, fmt::format("the curve has a point at {} already; for a step, put "
                                                       "the two a little apart",
                                                       spelt(input)));
        } else if (input.value < before.value) {
            diagnostics.error(input.where,
                              fmt::format("the points must be in rising order of their inputs, but {} "
                                          "comes after {}",
                                          spelt(input), spelt(before)));
        }
    }
}

void check_shape(const Curve& curve, Diagnostics& diagnostics) {
    const auto [low, high] = std::minmax(curve.input[0].value, curve.input[1].value);
    if (low == high) {
        diagnostics.error(curve.input[1].where, "the range of inputs is empty; its two ends must differ");
    } else if (curve.midpoint && (curve.midpoint->value < low || curve.midpoint->value > high)) {
        diagnostics.error(curve.midpoint->where,
                          fmt::format("the midpoint is an input, so it must lie between {} and {}",
                                      spelt(curve.input[0]), spelt(curve.input[1])));
    }
    if (curve.shape == Curve::Shape::Power && curve.exponent.value <= 0)
        diagnostics.error(curve.exponent.where,
                          "the exponent must be above 0; for a curve that falls, write 'output: [1, 0]'");
    const float steepness = curve.steepness ? curve.steepness->value : usual_steepness;
    if (steepness < least_steepness || steepness > greatest_steepness)
        diagnostics.error(curve.steepness->where,
                          fmt::format("the steepness must be from {} to {}, whatever the range of inputs; "
                                      "for a curve that falls, write 'output: [1, 0]'",
                                      least_steepness, greatest_steepness));
}

bool is_sound_curve(const Text& name, const Curve& curve, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    for (const Curve::Number& number : numbers_of(curve)) {
        if (std::isnan(number.value) || std::abs(number.value) > largest_curve_number)
            diagnostics.error(number.where, "a number of a curve must be from -1e30 to 1e30");
    }
    if (diagnostics.count() > errors) return false;
    if (curve.shape == Curve::Shape::Piecewise) {
        check_points(name, curve.points, diagnostics);
    } else {
        check_shape(curve, diagnostics);
    }
    return diagnostics.count() == errors;
}

// A float in code, also if it is whole.
std::string literal_of(const Curve::Number& number) {
    std::string text = spelt(number);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return text;
}

std::string ramp_code(std::string_view input, const Curve::Number& from, const Curve::Number& to) {
    return fmt::format("ramp({}, {}, {})", input, literal_of(from), literal_of(to));
}

// From the point `first` up to the point `end`. Halving keeps the code shallow, and a NaN goes to the left.
std::string pieces_code(std::span<const Curve::Pair> points, std::size_t first, std::size_t end) {
    if (end - first > 1) {
        const std::size_t middle = (first + end) / 2;
        return fmt::format("if(x >= {}, {}, {})", literal_of(points[middle][0]),
                           pieces_code(points, middle, end), pieces_code(points, first, middle));
    }
    const auto& [input, output] = points[first];
    if (end == points.size()) return literal_of(output);
    return fmt::format("lerp({}, {}, {})", literal_of(output), literal_of(points[end][1]),
                       ramp_code("x", input, points[end][0]));
}

// From exactly 0 to exactly 1.
std::string shape_code(const Curve& curve) {
    const auto& [from, to] = curve.input;
    std::string share = ramp_code("x", from, to);
    if (curve.shape == Curve::Shape::Linear) return share;
    if (curve.shape == Curve::Shape::Power)
        return fmt::format("pow({}, {})", share, literal_of(curve.exponent));
    const std::string middle = curve.midpoint ? ramp_code(literal_of(*curve.midpoint), from, to) : "0.5";
    const std::string steepness = literal_of(curve.steepness.value_or(Curve::Number{usual_steepness}));
    const auto logistic = [&](std::string_view of) {
        return fmt::format("1.0 / (1.0 + exp({} * ({} - {})))", steepness, middle, of);
    };
    return fmt::format("ramp({}, {}, {})", logistic(share), logistic("0.0"), logistic("1.0"));
}

std::string curve_code(const Curve& curve) {
    if (curve.shape == Curve::Shape::Piecewise) return pieces_code(curve.points, 0, curve.points.size());
    if (!curve.output) return shape_code(curve);
    // `lerp` alone can miss its end by a rounding.
    return fmt::format("if({0} < 1.0, lerp({1}, {2}, {0}), {2})", shape_code(curve),
                       literal_of((*curve.output)[0]), literal_of((*curve.output)[1]));
}

}  // namespace

std::optional<Function> function_of(const Text& name, Curve curve, Diagnostics& diagnostics) {
    if (!is_sound_curve(name, curve, diagnostics)) return std::nullopt;
    Function function{.name = name,
                      .params = {{{"x", name.where}, {Type::Float}}},
                      .result = TypeName{Type::Float},
                      .value = Text{curve_code(curve), {name.where.file, name.where.offset, 0}}};
    function.curve = std::make_shared<const Curve>(std::move(curve));
    return function;
}

}  // namespace formic::model
