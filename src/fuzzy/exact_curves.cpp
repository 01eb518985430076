#include "fuzzy/exact_curves.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/transcendental.hpp"
#include "fuzzy/terms.hpp"

namespace formic::fuzzy {
namespace {

/// It is exactly 1 in the middle and 0 at the ends.
double cosine_hump(double offset, double width) {
    const double turns = std::abs(offset / width);
    const double sine = maths::series::sine_of_turns(turns / 2);
    return turns >= 0.5 ? 0 : 1 - sine * sine;
}

double bell_hump(double widths, double slope) {
    return 1 / (1 + power(std::abs(widths), 2 * slope));
}

Column exact_trapezoid(Column x, const std::array<Column, 4>& corners, Planner& planner) {
    const auto [start, top_start, top_end, end] = corners;
    // The top of an upright side counts.
    const Column rise = planner.combine(Norm::Maximum, planner.add(Op::Share, {x, start, top_start}),
                                        planner.add(Op::Same, {x, top_start}));
    return planner.product(rise, planner.scaled(planner.add(Op::Share, {x, top_end, end}), -1, 1));
}

Column exact_points(Column x, std::span<const Column> p, Planner& planner) {
    Column degree = p[1];
    for (std::size_t i = 0; i + 2 < p.size(); i += 2) {
        const Column share = planner.add(Op::Share, {x, p[i], p[i + 2]});
        const Column gain = planner.product(planner.difference(p[i + 3], p[i + 1]), share);
        degree = planner.select(share, planner.sum(p[i + 1], gain), degree);
    }
    return degree;
}

}  // namespace

bool has_exact_curve(Shape shape) {
    constexpr std::array shapes{
        Shape::Bell,     Shape::ClippedSigmoidDifference, Shape::Cosine,  Shape::Discrete,
        Shape::Gaussian, Shape::GaussianProduct,          Shape::Sigmoid, Shape::Trapezoid,
        Shape::Triangle};
    return std::ranges::count(shapes, shape) != 0;
}

Column plan_exact_curve(Shape shape, std::span<const Column> p, Column x, Planner& planner) {
    const auto past = [&](Column place) { return planner.difference(x, place); };
    const auto gaussian = [&](Column offset, Column deviation) {
        const Column deviations = planner.add(Op::Divide, {offset, deviation});
        return planner.add(Op::WideExp, {planner.scaled(planner.product(deviations, deviations), -0.5)});
    };
    const auto sigmoid = [&](Column inflection, Column slope) {
        const Column odds =
            planner.add(Op::WideExp, {planner.product(planner.difference(inflection, x), slope)});
        return planner.add(Op::Divide, {planner.constant(1), planner.scaled(odds, 1, 1)});
    };
    switch (shape) {
    case Shape::Bell: return planner.call(bell_hump, planner.add(Op::Divide, {past(p[0]), p[1]}), p[2]);
    case Shape::ClippedSigmoidDifference: {
        const Column first = sigmoid(p[0], p[1]);
        return planner.add(Op::Clamp, {planner.difference(first, sigmoid(p[3], p[2]))}, {0, 1});
    }
    case Shape::Cosine: return planner.call(cosine_hump, past(p[0]), p[1]);
    case Shape::Gaussian: return gaussian(past(p[0]), p[1]);
    case Shape::GaussianProduct: {
        const Column left = gaussian(planner.add(Op::Clamp, {past(p[0])}, {-unbounded, 0}), p[1]);
        return planner.product(left, gaussian(planner.add(Op::Clamp, {past(p[2])}, {0, unbounded}), p[3]));
    }
    case Shape::Sigmoid: return sigmoid(p[0], p[1]);
    case Shape::Trapezoid: return exact_trapezoid(x, {p[0], p[1], p[2], p[3]}, planner);
    case Shape::Triangle: return exact_trapezoid(x, {p[0], p[1], p[1], p[2]}, planner);
    default: return exact_points(x, p, planner);
    }
}

}  // namespace formic::fuzzy
