#include "fuzzy/tsukamoto.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "fuzzy/terms.hpp"

namespace formic::fuzzy {
namespace {

bool points_are_monotonic(const std::vector<double>& p) {
    std::vector<double> degrees;
    for (std::size_t i = 1; i < p.size(); i += 2) degrees.push_back(p[i]);
    return degrees.front() != degrees.back() &&
           (std::ranges::is_sorted(degrees) || std::ranges::is_sorted(degrees, std::greater()));
}

/// Each degree with its place, from the lowest degree to the first place of the highest.
Term turned_over(const std::vector<double>& p) {
    const bool rises = p[1] < p.back();
    const double top = std::max(p[1], p.back());
    Term turned{.shape = Shape::Discrete};
    for (std::size_t step = 0; step < p.size(); step += 2) {
        const std::size_t i = rises ? step : p.size() - 2 - step;
        turned.parameters.insert(turned.parameters.end(), {p[i + 1], p[i]});
        if (p[i + 1] == top) break;
    }
    return turned;
}

}  // namespace

bool is_monotonic(Shape shape) {
    constexpr std::array shapes{Shape::Arc,     Shape::Concave, Shape::Ramp,
                                Shape::Sigmoid, Shape::SShape,  Shape::ZShape};
    return std::ranges::count(shapes, shape) != 0;
}

std::optional<Term> as_monotonic(const Term& term, const Variable& variable) {
    const std::vector<double>& p = term.parameters;
    if (!term.moving.empty()) return std::nullopt;
    if (is_monotonic(term.shape) || (term.shape == Shape::Discrete && points_are_monotonic(p))) return term;
    const auto ramp = [&](double start, double end) {
        return Term{term.name, Shape::Ramp, {start, end}, term.height};
    };
    if (term.shape == Shape::Binary) return ramp(p[0], p[0]);
    if (term.shape != Shape::Trapezoid && term.shape != Shape::Triangle) return std::nullopt;
    const double top_end = p[p.size() - 2];
    const bool rises = p.front() != -unbounded && p[1] > variable.min;
    const bool falls = p.back() != unbounded && top_end < variable.max;
    if (rises == falls) return std::nullopt;
    return rises ? ramp(p.front(), p[1]) : ramp(p.back(), top_end);
}

Column plan_inverse(const Term& term, const Variable& variable, Column degree, Dialect dialect,
                    Planner& planner) {
    const std::vector<double>& p = term.parameters;
    const Column unlimited = planner.scaled(degree, 1 / term.height);
    const Column level = planner.add(Op::Clamp, {unlimited}, {0, 1});
    const auto along = [&](Column share) { return planner.scaled(share, p[1] - p[0], p[0]); };
    switch (term.shape) {
    case Shape::Arc: {
        const Column rest = planner.add(Op::Root, {planner.scaled(planner.product(level, level), -1, 1)});
        return along(planner.scaled(rest, -1, 1));
    }
    case Shape::Concave:
        return planner.scaled(planner.add(Op::Divide, {planner.constant(p[0] - p[1]), level}), 1,
                              2 * p[1] - p[0]);
    case Shape::Discrete: {
        Diagnostics none;  // Only a formula can have errors.
        return plan_degree(turned_over(p), unlimited, {}, planner, none);
    }
    case Shape::Sigmoid:
        return planner.add(
            Op::InverseSigmoid, {level},
            {p[0], p[1], p[1] >= 0 ? variable.min : variable.max, p[1] >= 0 ? variable.max : variable.min});
    // An S is the curve of the hedge `extremely`, which `seldom` undoes.
    case Shape::SShape: return along(planner.add(Op::Seldom, {level}));
    case Shape::ZShape: return along(planner.add(Op::Seldom, {planner.scaled(level, -1, 1)}));
    // fuzzylite 8 adds up the degrees for a term, and follows a ramp's line past its top.
    default: return along(dialect == Dialect::Fuzzylite8 ? unlimited : level);
    }
}

}  // namespace formic::fuzzy
