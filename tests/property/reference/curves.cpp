#include "property/reference/curves.hpp"

#include <array>

#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

template <class... Floats>
float built_in(const std::string& function, Floats... arguments) {
    return number(apply_function(function, std::array{Value(arguments)...}));
}

float between_points(const std::vector<model::Curve::Pair>& points, float x) {
    std::size_t left = 0;
    while (left + 1 < points.size() && x >= points[left + 1][0].value) ++left;
    const auto& [a, p] = points[left];
    if (left + 1 == points.size()) return p.value;
    const auto& [b, q] = points[left + 1];
    return built_in("lerp", p.value, q.value, built_in("ramp", x, a.value, b.value));
}

}  // namespace

float value_on(const model::Curve& curve, float x) {
    using enum model::Curve::Shape;
    if (curve.shape == Piecewise) return between_points(curve.points, x);
    const auto share = [&](float input) {
        return built_in("ramp", input, curve.input[0].value, curve.input[1].value);
    };
    const auto logistic = [&](float t) {
        const float middle = curve.midpoint ? share(curve.midpoint->value) : 0.5F;
        return 1 / (1 + built_in("exp", (curve.steepness ? curve.steepness->value : 10) * (middle - t)));
    };
    const float t = share(x);
    const float s = curve.shape == Linear  ? t
                    : curve.shape == Power ? built_in("pow", t, curve.exponent.value)
                                           : built_in("ramp", logistic(t), logistic(0), logistic(1));
    if (!curve.output) return s;
    const auto& [p, q] = *curve.output;
    return s < 1 ? built_in("lerp", p.value, q.value, s) : q.value;
}

}  // namespace formic::reference
