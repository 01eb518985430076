// Which of a block's rules fire.
#pragma once

#include <cstddef>
#include <functional>

#include "fuzzy/planner.hpp"

namespace formic::fuzzy {

/// A block's rules, by their numbers. A rule's degree can depend on those that have fired before it.
struct RuleSteps {
    std::size_t count = 0;
    double least_degree = tolerance;  ///< At which a rule fires.
    std::function<Column(std::size_t rule)> degree;
    /// `degree` is 0 in the rows where the rule does not fire.
    std::function<void(std::size_t rule, Column degree)> fire;
};

void plan_activation(const Activation& activation, const RuleSteps& rules, Planner& planner);

}  // namespace formic::fuzzy
