#include "fuzzy/terms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "fuzzy/names.hpp"

namespace formic::fuzzy {
namespace {

std::string fault_of_points(const std::vector<double>& numbers) {
    if (numbers.empty() || numbers.size() % 2 != 0) return "needs points: a place and a degree for each";
    for (std::size_t i = 2; i < numbers.size(); i += 2) {
        if (numbers[i] < numbers[i - 2]) return "needs its points in order from left to right";
    }
    return {};
}

std::string fault_of(const Term& term, std::size_t inputs) {
    const std::vector<double>& p = term.parameters;
    const auto is_nan = [](double number) { return std::isnan(number); };
    if (term.shape != Shape::Constant && (std::ranges::any_of(p, is_nan) || is_nan(term.height)))
        return "has nan among its numbers";
    if (term.height < 0) return "has a negative height";
    if (term.shape == Shape::Discrete) return fault_of_points(p);
    if (term.shape == Shape::Linear) {
        if (p.size() == inputs || p.size() == inputs + 1) return {};
        return fmt::format("needs a factor for each of the {} inputs, and then a constant", inputs);
    }
    const std::vector<std::string_view> names = parameter_names(term.shape);
    if (p.size() != names.size()) return fmt::format("needs these numbers: {}", fmt::join(names, ", "));
    for (std::size_t i = 0; i < p.size(); ++i) {
        if ((names[i] == "width" || names[i] == "deviation") && p[i] == 0)
            return fmt::format("needs a {} other than 0", names[i]);
    }
    if (term.shape != Shape::Triangle && term.shape != Shape::Trapezoid && term.shape != Shape::Rectangle)
        return {};
    const bool in_order =
        std::ranges::all_of(p, [&](double place) { return place >= p.front() && place <= p.back(); });
    return in_order ? "" : "needs its numbers in order from left to right";
}

/// A side that starts at infinity is level.
Column plan_trapezoid(Column x, double start, double top_start, double top_end, double end,
                      Planner& planner) {
    return planner.add(Op::Trapezoid, {x},
                       {start, start == -unbounded ? start : top_start - tolerance,
                        end == unbounded ? end : top_end + tolerance, end, 1 / std::abs(top_start - start),
                        1 / std::abs(end - top_end)});
}

/// From 0 at `start` to 1 at `end`, and on from there in the given direction.
Column plan_slope(Column x, double start, double end, double direction, Planner& planner) {
    if (std::abs(direction - start) < tolerance) return Planner::zero;
    return direction > start ? plan_trapezoid(x, start, end, unbounded, unbounded, planner)
                             : plan_trapezoid(x, -unbounded, -unbounded, end, start, planner);
}

Column plan_points(Column x, const std::vector<double>& p, Planner& planner) {
    const double first = p[0] + tolerance;
    Column degree = planner.constant(p[1]);
    for (std::size_t i = 0; i + 2 < p.size(); i += 2) {
        if (p[i + 2] == p[i]) continue;
        const double slope = (p[i + 3] - p[i + 1]) / (p[i + 2] - p[i]);
        degree =
            planner.add(Op::Segment, {x, degree}, {std::max(first, p[i]), p[i], p[i + 2], p[i + 1], slope});
    }
    const double last = p[p.size() - 2];
    return planner.add(Op::Segment, {x, degree},
                       {std::max(first, last - tolerance), last, last, p.back(), 0});
}

Column plan_linear(const std::vector<double>& p, std::span<const NamedColumn> inputs, Planner& planner) {
    const auto input = [&](std::size_t i) { return i < inputs.size() ? inputs[i].column : Planner::zero; };
    const auto factor = [&](std::size_t i) { return i < inputs.size() ? p[i] : 0; };
    Column sum = planner.add(Op::Plane, {input(0), input(1)},
                             {factor(0), factor(1), p.size() > inputs.size() ? p.back() : 0});
    for (std::size_t i = 2; i < inputs.size(); ++i) sum = planner.add(Op::Plane, {sum, input(i)}, {1, p[i]});
    return sum;
}

Column plan_curve(const Term& term, Column x, Planner& planner) {
    const std::vector<double>& p = term.parameters;
    const auto rising = [&](double start, double end) {
        return planner.add(Op::SCurve, {x}, {start, end, 1 / (end - start)});
    };
    const auto sigmoid = [&](double inflection, double slope) {
        return planner.add(Op::Sigmoid, {x}, {inflection, slope});
    };
    const auto gaussian = [&](Column place, double mean, double deviation) {
        return planner.add(Op::Gaussian, {place}, {mean, -0.5 / (deviation * deviation)});
    };
    switch (term.shape) {
    case Shape::Bell: return planner.add(Op::Bell, {x}, {p[0], 1 / p[1], 2 * p[2]});
    case Shape::Binary: return plan_slope(x, p[0], p[0], p[1], planner);
    case Shape::Concave: return planner.add(Op::Concave, {x}, {p[1], p[1] - p[0], p[1] >= p[0] ? 1.0 : -1.0});
    case Shape::Cosine: return planner.add(Op::Cosine, {x}, {p[0], 1 / p[1]});
    case Shape::Discrete: return plan_points(x, p, planner);
    case Shape::Gaussian: return gaussian(x, p[0], p[1]);
    case Shape::GaussianProduct: {
        const Column left = gaussian(planner.add(Op::Clamp, {x}, {-unbounded, p[0]}), p[0], p[1]);
        return planner.product(left, gaussian(planner.add(Op::Clamp, {x}, {p[2], unbounded}), p[2], p[3]));
    }
    case Shape::PiShape:
        return planner.product(rising(p[0], p[1]), planner.scaled(rising(p[2], p[3]), -1, 1));
    case Shape::Ramp: return plan_slope(x, p[0], p[1], p[1], planner);
    case Shape::Rectangle: return plan_trapezoid(x, p[0], p[0], p[1], p[1], planner);
    case Shape::Sigmoid: return sigmoid(p[0], p[1]);
    case Shape::SigmoidDifference:
        return planner.add(Op::Distance, {sigmoid(p[0], p[1]), sigmoid(p[3], p[2])});
    case Shape::SigmoidProduct: return planner.product(sigmoid(p[0], p[1]), sigmoid(p[3], p[2]));
    case Shape::Spike: return planner.add(Op::Spike, {x}, {p[0], 10 / p[1]});
    case Shape::SShape: return rising(p[0], p[1]);
    case Shape::Trapezoid: return plan_trapezoid(x, p[0], p[1], p[2], p[3], planner);
    case Shape::Triangle: return plan_trapezoid(x, p[0], p[1], p[1], p[2], planner);
    case Shape::ZShape: return planner.scaled(rising(p[0], p[1]), -1, 1);
    default: return planner.constant(p[0]);
    }
}

Column plan_raised_curve(const Term& term, Column x, Planner& planner) {
    return planner.scaled(plan_curve(term, x, planner), term.height);
}

/// Each half of the curve offers a place, and the one whose degree is nearer wins.
Column plan_inverse_s_curve(const Term& term, Column degree, Planner& planner) {
    const double start = term.parameters[0];
    const double end = term.parameters[1];
    const auto offer = [&](double from, bool by_what_is_missing) {
        const Column half =
            by_what_is_missing ? planner.scaled(degree, -0.5, 0.5) : planner.scaled(degree, 0.5);
        return planner.scaled(planner.add(Op::Root, {half}), std::abs(end - start), from);
    };
    const auto miss = [&](Column place) {
        return planner.add(Op::Distance, {degree, plan_raised_curve(term, place, planner)});
    };
    const Column early = offer(start, term.shape == Shape::ZShape);
    const Column late = offer(end, term.shape == Shape::SShape);
    return planner.select(planner.band(planner.difference(miss(late), miss(early)), 0), early, late);
}

}  // namespace

void check_term(const Term& term, std::size_t inputs, Diagnostics& diagnostics) {
    const std::string fault = fault_of(term, inputs);
    if (fault.empty()) return;
    diagnostics.error(term.name.where, fmt::format("the {} term '{}' {}", keyword_of(shape_names, term.shape),
                                                   term.name.value, fault));
}

Column plan_degree(const Term& term, Column x, const Readable& readable, Planner& planner,
                   Diagnostics& diagnostics) {
    if (term.shape == Shape::Linear)
        return plan_linear(term.parameters, std::span(readable.variables).first(readable.inputs), planner);
    if (term.shape != Shape::Function) return plan_raised_curve(term, x, planner);
    std::vector<NamedColumn> names{{"x", x}};
    names.insert(names.end(), readable.variables.begin(), readable.variables.end());
    return plan_formula(term.formula, names, planner, diagnostics).value_or(Planner::zero);
}

bool is_monotonic(const Term& term) {
    constexpr std::array shapes{Shape::Concave, Shape::Ramp, Shape::Sigmoid, Shape::SShape, Shape::ZShape};
    return std::ranges::count(shapes, term.shape) != 0;
}

Column plan_tsukamoto(const Term& term, const Variable& variable, Column degree, Planner& planner) {
    const std::vector<double>& p = term.parameters;
    switch (term.shape) {
    case Shape::Ramp: return planner.scaled(degree, p[1] - p[0], p[0]);
    case Shape::Sigmoid:
        return planner.add(
            Op::InverseSigmoid, {degree},
            {p[0], p[1], p[1] >= 0 ? variable.min : variable.max, p[1] >= 0 ? variable.max : variable.min});
    case Shape::Concave: {
        // FLL takes the degree as a place on the curve first.
        const Column way = planner.add(
            Op::Divide, {planner.constant(p[0] - p[1]), plan_raised_curve(term, degree, planner)});
        return planner.scaled(way, 1, 2 * p[1] - p[0]);
    }
    default: return plan_inverse_s_curve(term, degree, planner);
    }
}

std::optional<std::vector<double>> degrees_at(const Term& term, std::vector<double> places,
                                              Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    if (term.shape == Shape::Linear) {
        diagnostics.error(
            term.name.where,
            fmt::format("the linear term '{}' needs a weighted defuzzifier, such as weighted_average",
                        term.name.value));
        return std::nullopt;
    }
    Planner planner;
    planner.output(0, plan_degree(term, planner.input(0), {}, planner, diagnostics));
    if (planner.full())
        diagnostics.error(term.name.where, fmt::format("the term '{}' is too large", term.name.value));
    if (diagnostics.count() != errors) return std::nullopt;
    return tabulate(std::move(planner).finish(), std::move(places));
}

}  // namespace formic::fuzzy
