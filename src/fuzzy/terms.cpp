#include "fuzzy/terms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "fuzzy/exact_curves.hpp"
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

bool has_nan(const Term& term) {
    for (std::size_t i = 0; i < term.parameters.size(); ++i) {
        if (std::isnan(term.parameters[i]) && !term.moving.contains(i)) return true;
    }
    return std::isnan(term.height);
}

std::string fault_of(const Term& term, std::size_t inputs) {
    const std::vector<double>& p = term.parameters;
    if (!term.moving.empty() && !has_exact_curve(term.shape))
        return fmt::format("needs a number in place of '{}'", term.moving.begin()->second.value);
    if (term.shape != Shape::Constant && has_nan(term)) return "has nan among its numbers";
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
    if (term.shape == Shape::Arc || term.shape == Shape::SemiEllipse)
        return p[0] != p[1] && std::isfinite(p[1] - p[0]) ? "" : "needs two finite ends that differ";
    if (term.shape != Shape::Triangle && term.shape != Shape::Trapezoid && term.shape != Shape::Rectangle)
        return {};
    const bool in_order =
        std::ranges::none_of(p, [&](double place) { return place < p.front() || place > p.back(); });
    return in_order ? "" : "needs its numbers in order from left to right";
}

/// A side that starts at infinity is level. Within `slack` of the top, the degree is 1.
Column plan_trapezoid(Column x, const std::array<double, 4>& corners, double slack, Planner& planner) {
    const auto [start, top_start, top_end, end] = corners;
    return planner.add(
        Op::Trapezoid, {x},
        {start, start == -unbounded ? start : top_start - slack, end == unbounded ? end : top_end + slack,
         end, 1 / std::abs(top_start - start), 1 / std::abs(end - top_end)});
}

/// From 0 at `start` to 1 at `end`, and on from there in the given direction.
Column plan_slope(Column x, double start, double end, double direction, double slack, Planner& planner) {
    if (direction == start || std::abs(direction - start) < slack) return Planner::zero;
    return direction > start ? plan_trapezoid(x, {start, end, unbounded, unbounded}, slack, planner)
                             : plan_trapezoid(x, {-unbounded, -unbounded, end, start}, slack, planner);
}

Column plan_points(Column x, const std::vector<double>& p, double slack, Planner& planner) {
    const double first = p[0] + slack;
    Column degree = planner.constant(p[1]);
    for (std::size_t i = 0; i + 2 < p.size(); i += 2) {
        if (p[i + 2] == p[i]) continue;
        const double slope = (p[i + 3] - p[i + 1]) / (p[i + 2] - p[i]);
        degree = planner.add(Op::Segment, {x, degree},
                             {std::max(first, p[i]), p[i], p[i + 2], p[i + 1], slope, p[i + 3]});
    }
    const double last = p[p.size() - 2];
    return planner.add(Op::Segment, {x, degree},
                       {std::max(first, last - slack), last, last, p.back(), 0, p.back()});
}

/// A quarter of an ellipse from `start` to `end`, or half of one.
Column plan_ellipse(const Term& term, Column x, Planner& planner) {
    const double start = term.parameters[0];
    const double radius = (term.parameters[1] - start) / (term.shape == Shape::Arc ? 1 : 2);
    const Column way = planner.add(Op::Divide, {planner.scaled(x, 1, -start), planner.constant(radius)});
    const Column radii = planner.add(Op::Clamp, {way}, {0, term.shape == Shape::Arc ? 1.0 : 2.0});
    return planner.add(Op::Root, {planner.product(radii, planner.scaled(radii, -1, 2))});
}

Column plan_linear(const std::vector<double>& p, std::span<const NamedColumn> inputs, Planner& planner) {
    const auto input = [&](std::size_t i) { return i < inputs.size() ? inputs[i].column : Planner::zero; };
    const auto factor = [&](std::size_t i) { return i < inputs.size() ? p[i] : 0; };
    Column sum = planner.add(Op::Plane, {input(0), input(1)},
                             {factor(0), factor(1), p.size() > inputs.size() ? p.back() : 0});
    for (std::size_t i = 2; i < inputs.size(); ++i) sum = planner.add(Op::Plane, {sum, input(i)}, {1, p[i]});
    return sum;
}

Column plan_curve(const Term& term, Column x, double slack, Planner& planner) {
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
    case Shape::Arc:
    case Shape::SemiEllipse: return plan_ellipse(term, x, planner);
    case Shape::Bell: return planner.add(Op::Bell, {x}, {p[0], 1 / p[1], 2 * p[2]});
    case Shape::Binary: return plan_slope(x, p[0], p[0], p[1], slack, planner);
    case Shape::Concave: return planner.add(Op::Concave, {x}, {p[1], p[1] - p[0], p[1] >= p[0] ? 1.0 : -1.0});
    case Shape::Cosine: return planner.add(Op::Cosine, {x}, {p[0], 1 / p[1]});
    case Shape::Discrete: return plan_points(x, p, slack, planner);
    case Shape::Gaussian: return gaussian(x, p[0], p[1]);
    case Shape::GaussianProduct: {
        const Column left = gaussian(planner.add(Op::Clamp, {x}, {-unbounded, p[0]}), p[0], p[1]);
        return planner.product(left, gaussian(planner.add(Op::Clamp, {x}, {p[2], unbounded}), p[2], p[3]));
    }
    case Shape::PiShape:
        return planner.product(rising(p[0], p[1]), planner.scaled(rising(p[2], p[3]), -1, 1));
    case Shape::Ramp: return plan_slope(x, p[0], p[1], p[1], slack, planner);
    case Shape::Rectangle: return plan_trapezoid(x, {p[0], p[0], p[1], p[1]}, slack, planner);
    case Shape::Sigmoid: return sigmoid(p[0], p[1]);
    case Shape::SigmoidDifference:
        return planner.add(Op::Distance, {sigmoid(p[0], p[1]), sigmoid(p[3], p[2])});
    case Shape::SigmoidProduct: return planner.product(sigmoid(p[0], p[1]), sigmoid(p[3], p[2]));
    case Shape::Spike: return planner.add(Op::Spike, {x}, {p[0], 10 / p[1]});
    case Shape::SShape: return rising(p[0], p[1]);
    case Shape::Trapezoid: return plan_trapezoid(x, {p[0], p[1], p[2], p[3]}, slack, planner);
    case Shape::Triangle: return plan_trapezoid(x, {p[0], p[1], p[1], p[2]}, slack, planner);
    case Shape::ZShape: return planner.scaled(rising(p[0], p[1]), -1, 1);
    default: return planner.constant(p[0]);
    }
}

/// But for their last bit, straight lines between fixed places are exact as they are, in fewer steps.
bool needs_exact_curve(const Term& term, const Readable& readable) {
    if (!term.moving.empty() || term.shape == Shape::ClippedSigmoidDifference) return true;
    const bool is_straight =
        term.shape == Shape::Discrete || term.shape == Shape::Trapezoid || term.shape == Shape::Triangle;
    const bool is_finite =
        std::ranges::all_of(term.parameters, [](double number) { return std::isfinite(number); });
    return is_exact(readable.dialect) && has_exact_curve(term.shape) && is_finite &&
           (readable.has_ties || !is_straight);
}

std::vector<Column> plan_parameters(const Term& term, const Readable& readable, Planner& planner,
                                    Diagnostics& diagnostics) {
    std::vector<Column> columns;
    columns.reserve(term.parameters.size());
    for (const double number : term.parameters) columns.push_back(planner.constant(number));
    for (const auto& [index, formula] : term.moving) {
        columns[index] = plan_formula(formula, readable.variables, readable.dialect, planner, diagnostics)
                             .value_or(Planner::zero);
    }
    return columns;
}

Column plan_function(const Term& term, std::span<const NamedColumn> names, Dialect dialect, Planner& planner,
                     Diagnostics& diagnostics) {
    return plan_formula(term.formula, names, dialect, planner, diagnostics).value_or(Planner::zero);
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
    if (is_crisp(term) && readable.dialect == Dialect::JFuzzyLogic) {  // It is a singleton.
        const Column place =
            term.shape == Shape::Constant
                ? planner.constant(term.parameters[0])
                : plan_function(term, readable.variables, readable.dialect, planner, diagnostics);
        return planner.add(Op::Same, {x, place});
    }
    if (term.shape == Shape::Function) {
        std::vector<NamedColumn> names{{"x", x}};
        names.insert(names.end(), readable.variables.begin(), readable.variables.end());
        return plan_function(term, names, readable.dialect, planner, diagnostics);
    }
    const Column curve =
        needs_exact_curve(term, readable)
            ? plan_exact_curve(term.shape, plan_parameters(term, readable, planner, diagnostics), x, planner)
            : plan_curve(term, x, tolerance_in(readable.dialect), planner);
    return planner.scaled(curve, term.height);
}

Column plan_value(const Term& term, Column degree, const Readable& readable, Planner& planner,
                  Diagnostics& diagnostics) {
    if (term.shape == Shape::Constant) return planner.constant(term.parameters[0]);
    if (term.shape != Shape::Function) return plan_degree(term, degree, readable, planner, diagnostics);
    std::vector<NamedColumn> names = readable.variables;
    if (readable.dialect != Dialect::JFuzzyLogic) names.push_back({"x", degree});
    const Column value = plan_function(term, names, readable.dialect, planner, diagnostics);
    Diagnostics reported;
    if (is_fuzzylite(readable.dialect) && value != plan_degree(term, degree, readable, planner, reported)) {
        diagnostics.error(term.formula.where,
                          "fuzzylite takes 'x' here as the rule's degree, not as the variable; rename that");
    }
    return value;
}

std::optional<std::vector<double>> degrees_at(const Term& term, std::vector<double> places,
                                              Diagnostics& diagnostics, Dialect dialect) {
    const std::size_t errors = diagnostics.count();
    if (term.shape == Shape::Linear) {
        diagnostics.error(
            term.name.where,
            fmt::format("the linear term '{}' needs a weighted defuzzifier, such as weighted_average",
                        term.name.value));
        return std::nullopt;
    }
    Planner planner;
    planner.output(0, plan_degree(term, planner.input(0), {.dialect = dialect}, planner, diagnostics));
    if (planner.full())
        diagnostics.error(term.name.where, fmt::format("the term '{}' is too large", term.name.value));
    if (diagnostics.count() != errors) return std::nullopt;
    return tabulate(std::move(planner).finish(), std::move(places));
}

}  // namespace formic::fuzzy
