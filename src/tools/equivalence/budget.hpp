#pragma once

#include <cstddef>

#include <formic/automata.hpp>

#include "tools/analysis/budget.hpp"

namespace formic::equivalence {

/// Where flattening and comparing give up, with an error that names the part.
struct Budget {
    automata::Budget search;
    std::size_t combinations = 1024;  ///< Of conditions.
    analysis::Budget solver;
};

}  // namespace formic::equivalence
