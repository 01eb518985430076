#include "fuzzy/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

namespace formic::fuzzy {
namespace {

Figure::Curve without_margins(const std::vector<double>& degrees) {
    const auto counts = [](double degree) { return degree != 0; };
    const auto first = std::ranges::find_if(degrees, counts);
    const auto last = std::find_if(degrees.rbegin(), std::make_reverse_iterator(first), counts).base();
    return {static_cast<std::size_t>(first - degrees.begin()), {first, last}};
}

}  // namespace

OutputPlanner::OutputPlanner(const Output& output, Planner& planner, Diagnostics& diagnostics)
    : output_(output),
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

Column OutputPlanner::value(const Readable& readable, std::optional<Column> previous) {
    if (!output_.enabled) return planner_.constant(no_value);
    Column result = planner_.constant(output_.fallback);
    if (previous) result = planner_.add(Op::NumberOr, {*previous, result});
    if (!conclusions_.empty()) {
        const Column concluded =
            looks_across_range(output_.defuzzifier) ? across_range() : weighted(readable);
        result = planner_.select(fired_, concluded, result);
    }
    return output_.lock_range ? planner_.add(Op::Clamp, {result}, {output_.min, output_.max}) : result;
}

Column OutputPlanner::across_range() {
    Figure figure{output_.defuzzifier, output_.aggregation, output_.min, output_.max};
    std::vector<double> places(figure.defuzzifier.resolution);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = figure.point(static_cast<double>(i));
    // Past a degree of 1, which sums can reach, these two lift a term where it is 0, and need not grow.
    const bool is_tame = std::ranges::none_of(conclusions_, [](const Conclusion& each) {
        return each.implication == Norm::BoundedDifference || each.implication == Norm::DrasticProduct;
    });
    for (const Term& term : output_.terms) {
        std::vector<double> degrees = degrees_at(term, places, diagnostics_).value_or(std::vector<double>());
        figure.curves.push_back(is_tame ? without_margins(degrees) : Figure::Curve{0, std::move(degrees)});
    }

    // Under the maximum, only the strongest of the rules for a term shows.
    std::map<std::pair<std::size_t, Norm>, std::size_t> layer_of;
    for (const auto& [term, implication, degree] : conclusions_) {
        const auto [known, is_new] = layer_of.emplace(std::pair(term, implication), figure.layers.size());
        if (is_new || !is_tame || output_.aggregation != Norm::Maximum) {
            figure.layers.push_back({term, implication, degree});
        } else {
            Column& strongest = figure.layers[known->second].degree;
            strongest = planner_.combine(Norm::Maximum, strongest, degree);
        }
    }
    return planner_.defuzzify(std::move(figure));
}

bool OutputPlanner::reads_terms_backwards() {
    if (output_.defuzzifier.kind != Defuzzifier::Kind::Automatic)
        return output_.defuzzifier.kind == Defuzzifier::Kind::Tsukamoto;
    const auto concludes = [&](bool (*is_kind)(const Term&)) {
        return std::ranges::any_of(conclusions_,
                                   [&](const Conclusion& each) { return is_kind(output_.terms[each.term]); });
    };
    if (concludes(is_crisp) && concludes(is_monotonic)) {
        diagnostics_.error(
            output_.name.where,
            fmt::format("'{}' has both Takagi-Sugeno and Tsukamoto terms; name the kind in its defuzzifier, "
                        "as in 'weighted_average tsukamoto'",
                        output_.name.value));
    }
    return true;
}

/// The rules for a term count as one where its value does not depend on their degrees.
std::vector<OutputPlanner::Conclusion> OutputPlanner::weighings() {
    const bool aggregates = output_.defuzzifier.method == Defuzzifier::Method::CentroidOfSingletons;
    std::vector<Conclusion> all;
    std::map<std::size_t, std::size_t> place_of_term;
    for (const Conclusion& each : conclusions_) {
        const Shape shape = output_.terms[each.term].shape;
        const auto [known, is_new] = place_of_term.emplace(each.term, all.size());
        if (is_new || !(aggregates || shape == Shape::Constant || shape == Shape::Linear)) {
            all.push_back(each);
        } else {
            Column& weight = all[known->second].degree;
            weight = aggregates ? degrees_[each.term] : planner_.sum(weight, each.degree);
        }
    }
    return all;
}

Column OutputPlanner::weighted(const Readable& readable) {
    const bool backwards = reads_terms_backwards();
    Column sum = Planner::zero;
    Column weights = Planner::zero;
    for (const Conclusion& each : weighings()) {
        const Term& term = output_.terms[each.term];
        weights = planner_.sum(weights, each.degree);
        if (term.shape == Shape::Constant && std::isfinite(term.parameters[0])) {
            sum = planner_.add(Op::Plane, {sum, each.degree}, {1, term.parameters[0]});
            continue;
        }
        const Column value = backwards && is_monotonic(term)
                                 ? plan_tsukamoto(term, output_, each.degree, planner_)
                                 : plan_degree(term, each.degree, readable, planner_, diagnostics_);
        sum = planner_.add(Op::Weigh, {sum, each.degree, value});
    }
    if (!has_hedges_) fired_ = weights;  // It is 0 in the same rows, and saves a step for each rule.
    return output_.defuzzifier.method == Defuzzifier::Method::WeightedSum
               ? sum
               : planner_.add(Op::Divide, {sum, weights});
}

}  // namespace formic::fuzzy
