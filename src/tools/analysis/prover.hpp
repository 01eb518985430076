// Puts a formula to Z3.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tools/analysis/terms.hpp"

namespace z3 {
class context;  // NOLINT(readability-identifier-naming)
}

namespace formic::analysis {

struct Proof {
    enum class Result : std::uint8_t { Impossible, Candidate, OutOfSteps };

    Result result = Result::OutOfSteps;
    std::vector<Bits> values;  ///< For each leaf. They need not hold in the operations that were left open.
    std::uint64_t steps = 0;
};

class Prover {
public:
    /// What has no exact form is left open: it may give any value within simple bounds.
    enum class Arithmetic : std::uint8_t { Open, Exact };

    Prover();
    Prover(const Prover&) = delete;
    Prover& operator=(const Prover&) = delete;
    ~Prover();

    Proof prove(const Formula& formula, Arithmetic arithmetic, std::uint32_t most_steps);

private:
    std::unique_ptr<z3::context> context_;  ///< Made when it is first needed.
    std::uint64_t steps_ = 0;
};

}  // namespace formic::analysis
