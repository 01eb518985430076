#pragma once

#include <cstdint>

namespace formic::analysis {

/// How hard the solver tries. It counts work, not time, so an answer is the same on every machine.
struct Budget {
    /// For one question, in thousands of the solver's steps.
    std::uint32_t effort = 5'000;
};

}  // namespace formic::analysis
