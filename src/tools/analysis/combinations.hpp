// Which conditions can hold together, and for what inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "program/program_data.hpp"
#include "tools/analysis/budget.hpp"
#include "tools/analysis/check.hpp"

namespace formic::analysis {

/// A bool that a program computes, such as a guard. To ask about a part of one, give a `Computed` with the
/// same prelude and that part's node.
struct Condition {
    const runtime::ProgramData* program = nullptr;
    const runtime::Computed* value = nullptr;
};

struct Combination {
    std::vector<bool> holds;  ///< For each condition.
    /// Every input, var, global, free param and `event.FIELD` that the conditions read.
    std::vector<Example> examples;
    /// Whether the examples were tried in the engine's own arithmetic, and give `holds`. If not, the solver
    /// could neither rule this combination out nor show it, as with `sin` or a host query, and there are
    /// none.
    bool shown = true;
};

struct Combinations {
    enum class End : std::uint8_t {
        Complete,  ///< No other combination can happen.
        TooMany,
        OutOfBudget,
    };

    std::vector<Combination> found;  ///< Ordered by `holds`.
    End end = End::Complete;
};

struct CombinationOptions {
    std::size_t most = 4096;
    bool free_params = false;  ///< Otherwise each program's params have its defaults.
    bool with_nan = true;      ///< Whether floats with no declared range can be NaN or infinite.
    SolverBudget budget;
};

/// Data of one name and type is the same in all the programs, and is within the widest of its declared
/// ranges. The same goes for the fields of events. Examples are finite and short where they can be.
Combinations combinations(std::span<const Condition> conditions, const CombinationOptions& options = {});

}  // namespace formic::analysis
