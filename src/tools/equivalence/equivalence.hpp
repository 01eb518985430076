// Behaviours as Mealy machines. docs/equivalence.md says which behaviours qualify, and what is proven.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <formic/automata.hpp>
#include <formic/result.hpp>

#include "tools/equivalence/budget.hpp"

namespace formic::equivalence {

/// A complete Mealy machine for each file, all over one alphabet. Equal outputs have equal names.
/// To ask whether two behaviours run alike, use `compare`: the machines leave out the actions of spawning,
/// and let inputs change in the middle of a tick.
Result<std::vector<automata::Automaton>> flatten(std::span<const std::string> paths,
                                                 const FlatBudget& budget = {});

struct PairComparison {
    enum class Verdict : std::uint8_t {
        Equivalent,
        Different,  ///< `scenario` shows it, or leads to calls of the host that are sure to differ.
        Unproven,   ///< Their actions differ, but no scenario was found that shows it.
    };

    Verdict verdict = Verdict::Equivalent;
    // These are empty if they are equivalent.
    automata::Word counterexample;  ///< Empty too if they differ when they are spawned.
    std::string actions_of_a;       ///< From where they part, to the end of that tick.
    std::string actions_of_b;
    std::string scenario;  ///< YAML, if they are different.
    /// Sentences for the user: what the scenario shows or why there is none, and what a proof leaves out.
    std::vector<std::string> notes;
};

/// The scenario finds its behaviour when it is saved as `scenario_path`. Nothing is written.
Result<PairComparison> compare(const std::string& a, const std::string& b, const std::string& scenario_path,
                               const FlatBudget& budget = {});

struct Rewritten {
    std::string yaml;
    std::size_t states = 0;  ///< How many it has.
    std::vector<std::string> notes;
};

/// The minimal machine as a flat behaviour, proven equivalent, to be saved as `new_path`. Nothing is written.
Result<Rewritten> rewrite_minimal(const std::string& path, const std::string& new_path,
                                  const FlatBudget& budget = {});

}  // namespace formic::equivalence
