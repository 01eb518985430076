#pragma once

#include <cstdint>

namespace formic::analysis {

/// How hard the analysis tries. It counts work, not time, so a busy machine gives the same answers.
struct SolverBudget {
    static constexpr std::uint32_t most_effort = 4'000'000;
    /// Exact arithmetic gets this many times `effort` for all its questions together.
    static constexpr std::uint32_t hard_questions = 10;

    /// For one question, in thousands of the solver's steps. The other searches grow with it.
    std::uint32_t effort = 5'000;
};

}  // namespace formic::analysis
