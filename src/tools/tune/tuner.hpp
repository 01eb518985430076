// The course of a search, from its start or its checkpoint to the winner's files.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <formic/tune.hpp>

#include "tools/tune/genome.hpp"
#include "tools/tune/trials.hpp"

namespace formic::tuning {

/// What is tuned.
struct Subject {
    std::vector<Program> programs;
    Genome genome;
    std::uint64_t fingerprint = 0;
    std::vector<std::string> inputs{};  ///< Files that are read, besides the programs' own.
};

/// Gives the fitness in each trial of a round.
using Referee = std::function<std::vector<double>(const Round& round)>;

inline constexpr const char* nothing_to_tune =
    "there is nothing to tune: give a param a 'min' and a 'max', or name a fuzzy system or a network "
    "under 'values'";

/// The options' `values` and `threads` have had their effect on the other two. If no candidate has a
/// fitness, the winner is the start, and no values are written.
Result<Tuned> search(const Subject& subject, const Referee& referee, const TuneOptions& options);

}  // namespace formic::tuning
