// What steps do to one row. They choose between values where they could branch, so that loops over them
// vectorise.
#pragma once

#include <cmath>

#include "base/transcendental.hpp"
#include "fuzzy/plan.hpp"

#define FORMIC_POINTWISE [[gnu::always_inline]] inline double

namespace formic::fuzzy::pointwise {

namespace series = maths::series;

FORMIC_POINTWISE lower(double a, double b) {
    return a < b ? a : b;
}
// A NaN gives way to the other number in these two.
FORMIC_POINTWISE minimum(double a, double b) {
    const double smaller = lower(a, b);
    return b == b ? smaller : a;
}
FORMIC_POINTWISE maximum(double a, double b) {
    const double larger = a > b ? a : b;
    return b == b ? larger : a;
}

[[gnu::always_inline]] inline bool near(double a, double b) {
    return std::abs(a - b) < tolerance;
}

FORMIC_POINTWISE algebraic_product(double a, double b) {
    return a * b;
}
FORMIC_POINTWISE bounded_difference(double a, double b) {
    return maximum(a + b - 1, 0);
}
FORMIC_POINTWISE drastic_product(double a, double b) {
    const double smaller = minimum(a, b);
    return near(maximum(a, b), 1) ? smaller : 0;
}
FORMIC_POINTWISE einstein_product(double a, double b) {
    return a * b / (2 - (a + b - a * b));
}
FORMIC_POINTWISE hamacher_product(double a, double b) {
    return near(a + b, 0) ? 0 : a * b / (a + b - a * b);
}
FORMIC_POINTWISE nilpotent_minimum(double a, double b) {
    const double smaller = minimum(a, b);
    return a + b >= 1 + tolerance ? smaller : 0;
}
FORMIC_POINTWISE algebraic_sum(double a, double b) {
    return a + b - a * b;
}
FORMIC_POINTWISE bounded_sum(double a, double b) {
    return minimum(a + b, 1);
}
FORMIC_POINTWISE drastic_sum(double a, double b) {
    const double larger = maximum(a, b);
    return near(minimum(a, b), 0) ? larger : 1;
}
FORMIC_POINTWISE einstein_sum(double a, double b) {
    return (a + b) / (1 + a * b);
}
FORMIC_POINTWISE hamacher_sum(double a, double b) {
    return near(a * b, 1) ? 1 : (a + b - 2 * a * b) / (1 - a * b);
}
FORMIC_POINTWISE nilpotent_maximum(double a, double b) {
    const double larger = maximum(a, b);
    return a + b <= 1 - tolerance ? larger : 1;
}
FORMIC_POINTWISE normalized_sum(double a, double b) {
    return a + b > 1 ? 1 : a + b;
}
FORMIC_POINTWISE unbounded_sum(double a, double b) {
    return a + b;
}

FORMIC_POINTWISE fill(double /*unused*/, const Numbers& k) {
    return k[0];
}
FORMIC_POINTWISE plane(double a, double b, const Numbers& k) {
    return a * k[0] + b * k[1] + k[2];
}
FORMIC_POINTWISE divide(double a, double b) {
    return a / b;
}
FORMIC_POINTWISE distance(double a, double b) {
    return std::abs(a - b);
}
FORMIC_POINTWISE band(double x, const Numbers& k) {
    const double above = x >= k[0] ? x : 0;
    return x <= k[1] ? above : 0;
}
FORMIC_POINTWISE band_of_product(double a, double b, const Numbers& k) {
    return band(a * b, k);
}
FORMIC_POINTWISE band_of_minimum(double a, double b, const Numbers& k) {
    return band(minimum(a, b), k);
}
FORMIC_POINTWISE clamp(double x, const Numbers& k) {
    const double above = x < k[0] ? k[0] : x;
    return above > k[1] ? k[1] : above;
}
FORMIC_POINTWISE select(double flag, double a, double b) {
    return flag != 0 ? a : b;
}
FORMIC_POINTWISE same(double a, double b) {
    return a == b ? 1 : 0;
}
/// A rule that does not fire adds nothing, even if its value is NaN.
FORMIC_POINTWISE weigh(double sum, double weight, double value) {
    return weight != 0 ? sum + weight * value : sum;
}
FORMIC_POINTWISE number_or(double a, double b) {
    return a == a ? a : b;
}
FORMIC_POINTWISE finite_or(double a, double b) {
    return std::abs(a) < unbounded ? a : b;
}

/// A degree that rounding has pushed just out of its range still has one.
FORMIC_POINTWISE root(double x) {
    return std::sqrt(x > -1e-12 ? std::abs(x) : x);
}
FORMIC_POINTWISE extremely(double x) {
    return x <= 0.5 ? 2 * x * x : 1 - 2 * (1 - x) * (1 - x);
}
FORMIC_POINTWISE seldom(double x) {
    const double part = root(0.5 * (x <= 0.5 ? x : 1 - x));
    return x <= 0.5 ? part : 1 - part;
}

/// How far `x` has come from `start` to `end`, between 0 and 1.
FORMIC_POINTWISE share(double x, double start, double end) {
    const double later = x >= end ? 1 : (x - start) / (end - start);
    return x <= start ? 0 : later;
}
/// Over the whole range of a double, since even the faintest degrees are weighed against each other.
FORMIC_POINTWISE wide_exp(double x) {
    const double fourth_root = x < -708 ? 0 : series::exp(x / 4);
    return (fourth_root * fourth_root) * (fourth_root * fourth_root);
}

FORMIC_POINTWISE trapezoid(double x, const Numbers& k) {
    const auto [start, top_start, top_end, end, rise, fall] = k;
    const double later = x <= top_end ? 1 : (end - x) * fall;
    const double degree = x < top_start ? (x - start) * rise : later;
    return degree < 0 ? 0 : degree;
}

/// One line of a discrete term, which takes over from `earlier` to the right of `k[0]`.
FORMIC_POINTWISE segment(double x, double earlier, const Numbers& k) {
    const auto [after, start, end, degree, slope, end_degree] = k;
    const double along = x >= end ? end_degree : degree + (x - start) * slope;
    return x <= after ? earlier : along;
}

FORMIC_POINTWISE s_curve(double x, const Numbers& k) {
    const double between = extremely((x - k[0]) * k[2]);
    const double later = x > k[1] - tolerance ? 1 : between;
    return x < k[0] + tolerance ? 0 : later;
}

FORMIC_POINTWISE sigmoid(double x, const Numbers& k) {
    return 1 / (1 + series::exp(k[1] * (k[0] - x)));
}
/// A sigmoid reaches neither 0 nor 1, so `k[2]` and `k[3]` stand in there.
FORMIC_POINTWISE inverse_sigmoid(double degree, const Numbers& k) {
    const double between = k[0] - series::log(1 / degree - 1) / k[1];
    const double unless_full = degree <= 0 ? k[2] : between;
    return near(degree, 1) ? k[3] : unless_full;
}
FORMIC_POINTWISE gaussian(double x, const Numbers& k) {
    return series::exp((x - k[0]) * (x - k[0]) * k[1]);
}
FORMIC_POINTWISE bell(double x, const Numbers& k) {
    return 1 / (1 + series::exp(k[2] * series::log(std::abs((x - k[0]) * k[1]))));
}
FORMIC_POINTWISE spike(double x, const Numbers& k) {
    return series::exp(-std::abs((x - k[0]) * k[1]));
}
FORMIC_POINTWISE cosine(double x, const Numbers& k) {
    const double turns = (x - k[0]) * k[1];
    const double degree = 0.5 + 0.5 * series::sine_of_turns(turns + 0.25);
    const double within = degree < 0 ? 0 : degree;
    return std::abs(turns) > 0.5 ? 0 : within;
}
/// `k` holds the end, the way to it from the inflection, and the sign of that.
FORMIC_POINTWISE concave(double x, const Numbers& k) {
    const double left = k[0] - x;
    return left * k[2] < tolerance ? 1 : k[1] / (k[1] + left);
}

}  // namespace formic::fuzzy::pointwise

#undef FORMIC_POINTWISE
