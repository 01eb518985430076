// Runs in which two flattened behaviours act differently.
#pragma once

#include <vector>

#include "bridge/flat.hpp"

namespace formic::bridge {

struct Witness {
    Index start = 0;  ///< The combination at spawning.
    /// Whole ticks: some messages and then `Letter::tick`, all with one combination.
    std::vector<Letter> word;
    std::array<Actions, 2> actions;  ///< From where they part, to the end of the tick or the spawning.
};

/// The shortest first, and only one for each pair of actions. With none, the first two machines do the same
/// in every tick of every run.
Result<std::vector<Witness>> find_witnesses(const Flat& flat, std::size_t most,
                                            const automata::Budget& budget);

}  // namespace formic::bridge
