#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fuzzy/terms.hpp"

namespace formic::fuzzy {

/// Gathers what rules conclude about one output, and plans its value.
class OutputPlanner {
public:
    OutputPlanner(const Output& output, Planner& planner, Diagnostics& diagnostics);

    /// `firing` is the rule's degree, and `degree` is that after the hedges of the conclusion.
    void conclude(std::size_t term, Norm implication, Column firing, Column degree);
    /// How far the rules so far have concluded this term.
    [[nodiscard]] Column degree_of(std::size_t term) const { return degrees_[term]; }
    /// NaN if the output is not enabled.
    Column value(const Readable& readable, std::optional<Column> previous);

private:
    struct Conclusion {
        std::size_t term;
        Norm implication;
        Column degree;
    };

    Column across_range();
    Column weighted(const Readable& readable);
    std::vector<Conclusion> weighings();
    bool reads_terms_backwards();

    const Output& output_;
    Planner& planner_;
    Diagnostics& diagnostics_;
    std::vector<Conclusion> conclusions_;
    std::vector<Column> degrees_;
    Column fired_ = Planner::zero;
    bool has_hedges_ = false;
};

}  // namespace formic::fuzzy
