// Whether a condition can hold, and for what values.
#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/analysis/budget.hpp"
#include "tools/analysis/finding.hpp"
#include "tools/analysis/prover.hpp"
#include "tools/analysis/terms.hpp"

namespace formic::analysis {

/// From the best case for a conjunction to the worst.
enum class Verdict : std::uint8_t {
    Possible,
    Undecided,  ///< It depends on an operation that the solver has no exact form for.
    OutOfBudget,
    Impossible,
};

constexpr bool is_open(Verdict verdict) {
    return verdict == Verdict::Undecided || verdict == Verdict::OutOfBudget;
}

struct Answer {
    Verdict verdict = Verdict::Possible;
    std::map<Term, Bits> values;  ///< If it is possible: for each leaf. They have been tried.
};

class Solver {
public:
    Solver(Terms& terms, SolverBudget budget);

    Answer ask(Term condition);
    /// `symbols` has the texts to show symbols by.
    [[nodiscard]] std::vector<Example> examples(const std::map<Term, Bits>& values,
                                                std::span<const std::string> symbols) const;

private:
    /// Conditions that together are this one, and share no quantity's word.
    std::vector<Term> independent_parts(Term condition);
    /// With a free quantity for each computed value that is compared. It holds wherever the condition does.
    Term outline(Term condition);
    Answer solve(Term condition);
    Proof prove(const Formula& formula, Prover::Arithmetic arithmetic);

    Terms& terms_;
    Prover prover_;
    std::uint32_t steps_each_;
    std::uint64_t exact_steps_left_;
    std::unordered_map<Term, Answer> answers_;
};

Example example_of(std::string name, const Value& value, Role role,
                   std::span<const std::string> symbols = {});

}  // namespace formic::analysis
