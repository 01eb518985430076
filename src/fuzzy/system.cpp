#include "fuzzy/system.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/transcendental.hpp"

namespace formic::fuzzy {
namespace {

/// How far to each side of one of its positions a term goes on changing. The figures are jFuzzyLogic's, where
/// they decide the range of an output that has none.
std::pair<double, double> reach_of(const Term& term, std::size_t place) {
    const std::vector<double>& p = term.parameters;
    if (p.size() != parameter_names(term.shape).size()) return {0, 0};
    const auto both_ways = [](double reach) { return std::pair(std::abs(reach), std::abs(reach)); };
    switch (term.shape) {
    case Shape::Bell:  // To a degree of a thousandth.
        return both_ways(p[1] * (p[2] > 0 ? maths::series::exp(maths::series::log(999) / (2 * p[2])) : 4));
    case Shape::Gaussian: return both_ways(4 * p[1]);
    case Shape::GaussianProduct:
        return {place == 0 ? 4 * std::abs(p[1]) : 0, place == 0 ? 0 : 4 * std::abs(p[3])};
    case Shape::Cosine:
    case Shape::Spike: return both_ways(p[1] / 2);
    case Shape::ClippedSigmoidDifference:
    case Shape::Sigmoid:
    case Shape::SigmoidDifference:
    case Shape::SigmoidProduct: {
        const double slope = p[place == 0 ? 1 : 2];
        return both_ways(slope == 0 ? 0 : 9 / slope);
    }
    default: return {0, 0};
    }
}

}  // namespace

std::vector<std::string_view> parameter_names(Shape shape) {
    switch (shape) {
    case Shape::Bell: return {"center", "width", "slope"};
    case Shape::Binary: return {"start", "direction"};
    case Shape::Concave: return {"inflection", "end"};
    case Shape::Constant: return {"value"};
    case Shape::Cosine:
    case Shape::Spike: return {"center", "width"};
    case Shape::Gaussian: return {"mean", "deviation"};
    case Shape::GaussianProduct: return {"mean", "deviation", "mean", "deviation"};
    case Shape::PiShape:
    case Shape::Trapezoid: return {"start", "top", "top", "end"};
    case Shape::Arc:
    case Shape::Ramp:
    case Shape::Rectangle:
    case Shape::SemiEllipse:
    case Shape::SShape:
    case Shape::ZShape: return {"start", "end"};
    case Shape::Sigmoid: return {"inflection", "slope"};
    case Shape::ClippedSigmoidDifference:
    case Shape::SigmoidDifference:
    case Shape::SigmoidProduct: return {"inflection", "slope", "slope", "inflection"};
    case Shape::Triangle: return {"start", "top", "end"};
    case Shape::Discrete:
    case Shape::Function:
    case Shape::Linear: break;
    }
    return {};
}

std::vector<std::size_t> positions(const Term& term) {
    constexpr std::array<std::string_view, 4> others{"width", "slope", "direction", "deviation"};
    const std::vector<std::string_view> names = parameter_names(term.shape);
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < term.parameters.size(); ++i) {
        const bool is_position = term.shape == Shape::Discrete
                                     ? i % 2 == 0
                                     : i < names.size() && std::ranges::count(others, names[i]) == 0;
        if (is_position && std::isfinite(term.parameters[i])) found.push_back(i);
    }
    return found;
}

void order_positions(Term& term, const Term& original) {
    const std::vector<std::size_t> places = positions(term);
    std::vector<double> values;
    values.reserve(places.size());
    for (const std::size_t place : places) values.push_back(term.parameters[place]);
    std::ranges::sort(values);
    if (!places.empty() && original.parameters[places.front()] > original.parameters[places.back()])
        std::ranges::reverse(values);
    for (std::size_t i = 0; i < places.size(); ++i) term.parameters[places[i]] = values[i];
    if (term.shape == Shape::Binary && term.parameters.size() == 2)
        term.parameters[1] = original.parameters[1] > original.parameters[0] ? unbounded : -unbounded;
}

std::pair<double, double> span_of_terms(const Variable& variable) {
    double low = unbounded;
    double high = -unbounded;
    for (const Term& term : variable.terms) {
        for (const std::size_t place : positions(term)) {
            const auto [left, right] = reach_of(term, place);
            low = std::min(low, term.parameters[place] - left);
            high = std::max(high, term.parameters[place] + right);
        }
    }
    return {low, high};
}

std::pair<double, double> extent(const Variable& variable) {
    auto [low, high] = span_of_terms(variable);
    if (low > high) low = high = 0;
    if (std::isfinite(variable.min)) low = variable.min;
    if (std::isfinite(variable.max)) high = variable.max;
    if (low < high) return {low, high};
    return std::isfinite(variable.max) ? std::pair(high - 1, high) : std::pair(low, low + 1);
}

}  // namespace formic::fuzzy
