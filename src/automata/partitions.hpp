// Sorting a table's states into classes. The sink takes part.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "automata/table.hpp"

namespace formic::automata {

struct Classes {
    std::vector<Index> of;  ///< By state.
    Index count = 0;
};

/// States share a class if they have the same key.
Classes classes_by(std::span<const Index> keys);

/// States share a class if they do in `own`, and on each input give the same output and reach the same class
/// of `reached`. `expected` is a guess at the number of classes.
Classes refine(Table& table, const std::vector<Index>& own, const std::vector<Index>& reached,
               std::size_t expected = 0);

/// `first` and its refinements, while something splits.
std::vector<Classes> refinements(Table& table, Classes first,
                                 std::size_t most = std::numeric_limits<std::size_t>::max());

/// The classes of equivalent states.
Classes equivalence_classes(Table& table);

}  // namespace formic::automata
