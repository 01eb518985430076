#include "fuzzy/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "fuzzy/tsukamoto.hpp"

namespace formic::fuzzy {
namespace {

Figure::Curve without_margins(const std::vector<double>& degrees) {
    const auto counts = [](double degree) { return degree != 0; };
    const auto first = std::ranges::find_if(degrees, counts);
    const auto last = std::find_if(degrees.rbegin(), std::make_reverse_iterator(first), counts).base();
    return {static_cast<std::size_t>(first - degrees.begin()), {first, last}};
}

std::vector<double> places_of(const Figure& figure) {
    std::vector<double> places(figure.defuzzifier.resolution);
    for (std::size_t i = 0; i < places.size(); ++i) {
        // jFuzzyLogic adds up its steps, and their rounding decides on which side of an edge a point is.
        places[i] = figure.dialect == Dialect::JFuzzyLogic && i > 0 ? places[i - 1] + figure.spacing()
                                                                    : figure.point(static_cast<double>(i));
    }
    return places;
}

}  // namespace

OutputPlanner::OutputPlanner(const Output& output, Dialect dialect, std::optional<Column> previous,
                             Planner& planner, Diagnostics& diagnostics)
    : output_(output),
      dialect_(dialect),
      previous_(previous),
      planner_(planner),
      diagnostics_(diagnostics),
      degrees_(output.terms.size(), Planner::zero) {}

void OutputPlanner::conclude(std::size_t term, Norm implication, Column firing, Column degree) {
    conclusions_.push_back({term, implication, degree});
    fired_ = planner_.sum(fired_, firing);
    has_hedges_ = has_hedges_ || degree != firing;
    degrees_[term] = output_.aggregation == Norm::None
                         ? planner_.sum(degrees_[term], degree)
                         : planner_.combine(output_.aggregation, degrees_[term], degree);
}

Column OutputPlanner::resting_value() {
    const Column fallback = planner_.constant(output_.fallback);
    return previous_ ? planner_.add(Op::NumberOr, {*previous_, fallback}) : fallback;
}

Column OutputPlanner::value(const Readable& readable) {
    if (!output_.enabled) return planner_.constant(no_value);
    Column result = resting_value();
    if (!conclusions_.empty()) {
        Column concluded =
            looks_across_range(output_.defuzzifier) ? across_range(readable) : weighted(readable);
        if (is_exact(dialect_)) concluded = planner_.add(Op::NumberOr, {concluded, result});
        result = planner_.select(fired_, concluded, result);
    }
    return output_.lock_range ? planner_.add(Op::Clamp, {result}, {output_.min, output_.max}) : result;
}

std::vector<Column> OutputPlanner::moving_degrees(const Term& term, const std::vector<double>& places,
                                                  const Readable& readable) {
    std::vector<Column> degrees;
    const std::size_t errors = diagnostics_.count();
    for (const double place : places) {
        if (term.moving.empty() || planner_.full() || diagnostics_.count() != errors) break;
        degrees.push_back(plan_degree(term, planner_.constant(place), readable, planner_, diagnostics_));
    }
    return degrees;
}

Column OutputPlanner::across_range(const Readable& readable) {
    Figure figure{output_.defuzzifier, output_.aggregation, output_.min, output_.max, dialect_};
    const std::vector<double> places = places_of(figure);
    // Past a degree of 1, which sums can reach, these two lift a term where it is 0, and need not grow.
    bool is_tame = std::ranges::none_of(conclusions_, [](const Conclusion& each) {
        return each.implication == Norm::BoundedDifference || each.implication == Norm::DrasticProduct;
    });
    const double too_high = is_tame ? unbounded : 1 + tolerance;
    for (const Term& term : output_.terms) {
        Figure::Curve& curve = figure.curves.emplace_back();
        if (term.moving.empty())
            curve.degrees = degrees_at(term, places, diagnostics_, dialect_).value_or(curve.degrees);
        curve.is_wild = !std::ranges::all_of(
            curve.degrees, [&](double degree) { return degree > -tolerance && degree < too_high; });
        is_tame = is_tame && !curve.is_wild;
    }
    for (Figure::Curve& curve : figure.curves) {
        if (is_tame) curve = without_margins(curve.degrees);
    }

    // Under the maximum, only the strongest of the rules for a term shows.
    std::map<std::pair<std::size_t, Norm>, std::size_t> layer_of;
    for (const auto& [term, implication, degree] : conclusions_) {
        const auto [known, is_new] = layer_of.emplace(std::pair(term, implication), figure.layers.size());
        if (is_new || !is_tame || output_.aggregation != Norm::Maximum) {
            figure.layers.push_back(
                {term, implication, degree, moving_degrees(output_.terms[term], places, readable)});
        } else {
            Column& strongest = figure.layers[known->second].degree;
            strongest = planner_.combine(Norm::Maximum, strongest, degree);
        }
    }
    return planner_.defuzzify(std::move(figure));
}

std::optional<Term> OutputPlanner::invertible(const Term& term) const {
    const Defuzzifier::Kind kind = output_.defuzzifier.kind;
    if (kind == Defuzzifier::Kind::TakagiSugeno) return std::nullopt;
    // Unless it is told, fuzzylite goes by the shape alone.
    if (kind == Defuzzifier::Kind::Automatic && is_fuzzylite(dialect_) && !is_monotonic(term.shape))
        return std::nullopt;
    return as_monotonic(term, output_);
}

void OutputPlanner::check_kinds() {
    bool has_crisp = false;
    bool has_inverse = false;
    for (const Conclusion& each : conclusions_) {
        const Term& term = output_.terms[each.term];
        if (is_crisp(term)) {
            has_crisp = true;
        } else if (invertible(term)) {
            has_inverse = true;
        } else if (!is_fuzzylite(dialect_) && output_.defuzzifier.kind != Defuzzifier::Kind::TakagiSugeno) {
            diagnostics_.error(term.name.where,
                               fmt::format("'{}' is neither a number nor a curve that only rises or only "
                                           "falls, so it needs a defuzzifier such as the centroid",
                                           term.name.value));
        }
    }
    if (has_crisp && has_inverse && output_.defuzzifier.kind == Defuzzifier::Kind::Automatic) {
        diagnostics_.error(
            output_.name.where,
            fmt::format("'{}' has both Takagi-Sugeno and Tsukamoto terms; name the kind in its defuzzifier, "
                        "as in 'weighted_average tsukamoto'",
                        output_.name.value));
    }
}

/// The rules for a term count as one where its value does not depend on their degrees.
std::vector<OutputPlanner::Conclusion> OutputPlanner::grouped_conclusions() {
    const bool aggregates = output_.defuzzifier.method == Defuzzifier::Method::CentroidOfSingletons ||
                            dialect_ == Dialect::Fuzzylite8;
    std::vector<Conclusion> all;
    std::map<std::size_t, std::size_t> place_of_term;
    for (const Conclusion& each : conclusions_) {
        const Shape shape = output_.terms[each.term].shape;
        const auto [known, is_new] = place_of_term.emplace(each.term, all.size());
        if (is_new || !(aggregates || shape == Shape::Constant || shape == Shape::Linear)) {
            all.push_back(each);
            if (dialect_ == Dialect::JFuzzyLogic && aggregates) all.back().degree = degrees_[each.term];
        } else {
            Column& weight = all[known->second].degree;
            weight = aggregates ? degrees_[each.term] : planner_.sum(weight, each.degree);
        }
    }
    return all;
}

OutputPlanner::Weighing OutputPlanner::weigh(const Conclusion& conclusion, const Readable& readable) {
    const Term& term = output_.terms[conclusion.term];
    if (const std::optional<Term> monotonic = invertible(term))
        return {conclusion.degree, plan_inverse(*monotonic, output_, conclusion.degree, dialect_, planner_)};
    const bool is_known = term.shape == Shape::Constant && std::isfinite(term.parameters[0]);
    return {conclusion.degree, plan_value(term, conclusion.degree, readable, planner_, diagnostics_),
            is_known ? std::optional(term.parameters[0]) : std::nullopt};
}

/// Singletons at one place are one singleton, whichever terms they come from.
void OutputPlanner::join_equal_values(std::vector<Weighing>& weighings) {
    for (std::size_t i = 0; i < weighings.size() && !planner_.full(); ++i) {
        for (Weighing& later : std::span(weighings).subspan(i + 1)) {
            Weighing& first = weighings[i];
            if (first.constant && later.constant && first.constant != later.constant) continue;
            const Column same = planner_.add(Op::Same, {first.value, later.value});
            first.weight = planner_.select(
                same, planner_.combine(output_.aggregation, first.weight, later.weight), first.weight);
            later.weight = planner_.select(same, Planner::zero, later.weight);
        }
    }
}

Column OutputPlanner::weighted(const Readable& readable) {
    check_kinds();
    std::vector<Weighing> weighings;
    for (const Conclusion& each : grouped_conclusions()) weighings.push_back(weigh(each, readable));
    if (dialect_ == Dialect::JFuzzyLogic &&
        output_.defuzzifier.method == Defuzzifier::Method::CentroidOfSingletons &&
        output_.aggregation != Norm::None && output_.aggregation != Norm::UnboundedSum)
        join_equal_values(weighings);
    Column sum = Planner::zero;
    Column weights = Planner::zero;
    for (const auto& [weight, value, constant] : weighings) {
        weights = planner_.sum(weights, weight);
        sum = constant ? planner_.add(Op::Plane, {sum, weight}, {1, *constant})
                       : planner_.add(Op::Weigh, {sum, weight, value});
    }
    if (!has_hedges_) fired_ = weights;  // It is 0 in the same rows, and saves a step for each rule.
    return output_.defuzzifier.method == Defuzzifier::Method::WeightedSum
               ? sum
               : planner_.add(Op::Divide, {sum, weights});
}

}  // namespace formic::fuzzy
