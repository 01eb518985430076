// A scenario with a `tune` section, as the subject of a search and its fitness.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/tune.hpp>

#include "tools/scenario/scenario.hpp"
#include "tools/tune/arena/fitness.hpp"
#include "tools/tune/tuner.hpp"

namespace formic::tuning {

struct TrialResult {
    double fitness = no_fitness;
    std::optional<Diagnostic> fault;  ///< The first that the scenario does not expect.
};

struct TuneScenario {
    /// The error lists every problem that can be found without running it.
    static Result<TuneScenario> read(const std::string& path);

    /// Writes no file, so any number of threads may call it. An error means that the scenario cannot run.
    [[nodiscard]] Result<TrialResult> play(std::span<const Program> candidate, std::uint64_t seed) const;

    scenario::Scenario scenario;
    TuneSubject subject;
    Jury jury;
    TuneSettings settings;
    std::vector<std::string> notes;  ///< About params that are left out.
};

/// The fitness by generation, as SVG.
std::string plot(std::string_view title, std::span<const Generation> history);

}  // namespace formic::tuning
