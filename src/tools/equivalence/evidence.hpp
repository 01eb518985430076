// Runs counterexamples as scenarios, to find one that really shows a difference.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "tools/equivalence/counterexamples.hpp"

namespace formic::equivalence {

struct Evidence {
    const Counterexample* counterexample = nullptr;
    std::string scenario;
    std::string note;  ///< What it shows.
};

/// It prefers what `formic test` can fail on to what only `formic run` prints.
std::optional<Evidence> find_evidence(const Flat& flat, std::span<const Counterexample> counterexamples,
                                      const std::string& scenario_path);

}  // namespace formic::equivalence
