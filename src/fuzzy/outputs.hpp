#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fuzzy/terms.hpp"

namespace formic::fuzzy {

/// Gathers what rules conclude about one output, and plans its value.
class OutputPlanner {
public:
    OutputPlanner(const Output& output, Dialect dialect, std::optional<Column> previous, Planner& planner,
                  Diagnostics& diagnostics);

    /// `firing` is the rule's degree, and `degree` is that after the hedges of the conclusion.
    void conclude(std::size_t term, Norm implication, Column firing, Column degree);
    /// How far the rules so far have concluded this term.
    [[nodiscard]] Column degree_of(std::size_t term) const { return degrees_[term]; }
    /// For an output with `lock_previous`.
    [[nodiscard]] std::optional<Column> previous() const { return previous_; }
    /// Its value where no rule fires.
    Column resting_value();
    /// NaN if the output is not enabled.
    Column value(const Readable& readable);

private:
    struct Conclusion {
        std::size_t term;
        Norm implication;
        Column degree;
    };

    struct Weighing {
        Column weight;
        Column value;
        std::optional<double> constant;  ///< The value, where it is a finite number that is known.
    };

    Column across_range(const Readable& readable);
    std::vector<Column> moving_degrees(const Term& term, const std::vector<double>& places,
                                       const Readable& readable);
    Column weighted(const Readable& readable);
    std::vector<Conclusion> grouped_conclusions();
    Weighing weigh(const Conclusion& conclusion, const Readable& readable);
    void join_equal_values(std::vector<Weighing>& weighings);
    /// The term as one with an inverse, if the output takes its value from that.
    [[nodiscard]] std::optional<Term> invertible(const Term& term) const;
    void check_kinds();

    const Output& output_;
    Dialect dialect_;
    std::optional<Column> previous_;
    Planner& planner_;
    Diagnostics& diagnostics_;
    std::vector<Conclusion> conclusions_;
    std::vector<Column> degrees_;
    Column fired_ = Planner::zero;
    bool has_hedges_ = false;
};

}  // namespace formic::fuzzy
