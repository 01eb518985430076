#pragma once

#include <cstddef>

#include <formic/automata.hpp>

#include "tools/analysis/budget.hpp"

namespace formic::equivalence {

/// Where flattening and comparing give up, with an error that names the part.
struct FlatBudget {
    automata::Budget search;
    std::size_t combinations = 1024;  ///< Of conditions.
    analysis::SolverBudget solver;
};

}  // namespace formic::equivalence
