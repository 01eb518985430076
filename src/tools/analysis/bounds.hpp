// Tells at a glance that two conditions cannot both hold, as with `mode == 1` and `mode == 2`. Where many
// transitions fan out on one value, that spares the solver a question about all the others for each.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "tools/analysis/terms.hpp"

namespace formic::analysis {

class Bounds {
public:
    explicit Bounds(const Terms& terms) : terms_(terms) {}

    /// False says nothing.
    bool exclude_each_other(Term a, Term b) { return are_apart(a, b, false); }
    /// The same by data that the behaviour does not assign, so also if its code runs between the two.
    bool exclude_each_other_for_good(Term a, Term b) { return are_apart(a, b, true); }

private:
    /// With both ends.
    struct Range {
        double low;
        double high;
    };
    /// A condition holds only if the subject lies in one of the ranges.
    struct Bound {
        Term subject;
        bool is_float;
        std::vector<Range> ranges;
        bool is_unassigned = false;
    };

    bool are_apart(Term a, Term b, bool only_unassigned);
    const std::vector<Bound>& bounds_of(Term condition);
    [[nodiscard]] std::optional<Bound> bound_of_alternatives(Term disjunction) const;
    [[nodiscard]] std::optional<Bound> bound_of_test(Term test) const;

    const Terms& terms_;
    std::unordered_map<Term, std::vector<Bound>> bounds_;
};

}  // namespace formic::analysis
