// Runs in which two flattened behaviours act differently.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/equivalence/flat.hpp"

namespace formic::equivalence {

struct Counterexample {
    Index start = 0;  ///< The combination at spawning.
    /// Whole ticks: some messages and then `Letter::tick`, all with one combination.
    std::vector<Letter> word;
    std::array<Actions, 2> actions;  ///< From where they part, to the end of the tick or the spawning.
    std::array<Index, 2> states{};   ///< At the end.
};

struct Counterexamples {
    /// The shortest first, and only one for each pair of actions. With none, the first two machines do the
    /// same in every tick of every run.
    std::vector<Counterexample> of_actions;
    std::optional<Counterexample> of_states;  ///< A run that ends with `leaves_apart`.
};

/// Whether the solver found values for all its letters, so that it can be run.
bool has_values(const Flat& flat, const Counterexample& counterexample);

Result<Counterexamples> find_counterexamples(const Flat& flat, std::size_t most,
                                             const automata::Budget& budget);

struct Demonstration {
    const Counterexample* counterexample = nullptr;
    std::string scenario;
    std::string note;  ///< What it shows.
};

/// Runs counterexamples as scenarios, to find one that really shows a difference.
/// It prefers what `formic test` can fail on to what only `formic run` prints.
std::optional<Demonstration> find_evidence(const Flat& flat, std::span<const Counterexample> counterexamples,
                                           const std::string& scenario_path);

}  // namespace formic::equivalence
