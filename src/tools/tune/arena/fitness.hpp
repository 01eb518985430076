// A scenario's fitness. The expression becomes behaviours that join the finished world and work it out as
// they enter: one for each question to a group, which takes that group as its squad, and one for the whole.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "tools/scenario/stage.hpp"
#include "tools/tune/models.hpp"

namespace formic::tuning {

struct Judge {
    Program program;
    std::string result;                ///< The var that it sets. Later judges have it too.
    std::optional<std::size_t> group;  ///< The entry of `agents` that it asks.
};

struct Jury {
    std::vector<Judge> judges;       ///< The last gives the fitness.
    std::vector<std::size_t> named;  ///< The entries of single agents, which every judge has as vars.
};

std::optional<Jury> compile_fitness(const Text& fitness, const scenario::Scenario& scenario,
                                    const Models& models, Diagnostics& diagnostics);

/// It breaks up the world's squads, so the run must be over.
Result<double> measure(const Jury& jury, const scenario::Scenario& scenario, scenario::Stage& stage);

}  // namespace formic::tuning
