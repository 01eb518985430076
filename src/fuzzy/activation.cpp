#include "fuzzy/activation.hpp"

#include <algorithm>
#include <vector>

namespace formic::fuzzy {
namespace {

Column firing_past(const Activation& activation, Activation::Comparison comparison, Column degree,
                   double faintest, Planner& planner) {
    const double under = activation.threshold - tolerance;
    const double over = activation.threshold + tolerance;
    const auto between = [&](double least, double most) {
        return planner.band(degree, std::max(least, faintest), most);
    };
    switch (comparison) {
    case Activation::Comparison::Less: return between(0, under);
    case Activation::Comparison::LessOrEqual: return between(0, over);
    case Activation::Comparison::Equal: return between(under, over);
    case Activation::Comparison::NotEqual: return planner.sum(between(0, under), between(over, unbounded));
    case Activation::Comparison::GreaterOrEqual: return between(under, unbounded);
    case Activation::Comparison::Greater: break;
    }
    return between(over, unbounded);
}

void fire_earliest(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    Column room = planner.constant(activation.count);
    for (std::size_t turn = 0; turn < rules.count; ++turn) {
        const std::size_t rule =
            activation.method == Activation::Method::First ? turn : rules.count - 1 - turn;
        const Column able = firing_past(activation, Activation::Comparison::GreaterOrEqual,
                                        rules.degree(rule), rules.least_degree, planner);
        const Column degree = planner.select(room, able, Planner::zero);
        room = planner.select(degree, planner.scaled(room, 1, -1), room);
        rules.fire(rule, degree);
    }
}

/// Of rules with equal degrees, the earlier one goes first.
void fire_ranked(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    std::vector<Column> degrees;
    std::vector<Column> claims;  // Larger for a better rule, and 0 once it has been chosen.
    for (std::size_t rule = 0; rule < rules.count; ++rule) {
        const Column degree = degrees.emplace_back(planner.band(rules.degree(rule), rules.least_degree));
        const Column inverse =
            planner.select(degree, planner.add(Op::Divide, {planner.constant(1), degree}), Planner::zero);
        claims.push_back(activation.method == Activation::Method::Highest ? degree : inverse);
    }
    for (std::size_t round = 0;
         round < std::min<std::size_t>(activation.count, rules.count) && !planner.full(); ++round) {
        Column best = Planner::zero;
        for (const Column claim : claims) best = planner.combine(Norm::Maximum, best, claim);
        for (Column& claim : claims) {
            const Column chosen = planner.add(Op::Same, {claim, best});
            claim = planner.select(chosen, Planner::zero, claim);
            best = planner.select(chosen, Planner::zero, best);
        }
    }
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        rules.fire(rule, planner.select(claims[rule], Planner::zero, degrees[rule]));
}

void fire_in_proportion(const RuleSteps& rules, Planner& planner) {
    std::vector<Column> degrees;
    Column total = Planner::zero;
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        total = planner.sum(total, degrees.emplace_back(rules.degree(rule)));
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        rules.fire(rule, planner.band(planner.add(Op::Divide, {degrees[rule], total}), rules.least_degree));
}

}  // namespace

void plan_activation(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    switch (activation.method) {
    case Activation::Method::First:
    case Activation::Method::Last: fire_earliest(activation, rules, planner); break;
    case Activation::Method::Highest:
    case Activation::Method::Lowest: fire_ranked(activation, rules, planner); break;
    case Activation::Method::Proportional: fire_in_proportion(rules, planner); break;
    case Activation::Method::Threshold:
        for (std::size_t rule = 0; rule < rules.count; ++rule)
            rules.fire(rule, firing_past(activation, activation.comparison, rules.degree(rule),
                                         rules.least_degree, planner));
        break;
    case Activation::Method::General:
        for (std::size_t rule = 0; rule < rules.count; ++rule)
            rules.fire(rule, planner.band(rules.degree(rule), rules.least_degree));
    }
}

}  // namespace formic::fuzzy
