// The course of a search, from its start or its checkpoint to the winner's files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <formic/tune.hpp>

#include "runtime/world/thread_pool.hpp"
#include "tools/tune/genome.hpp"

namespace formic::tuning {

/// Each candidate on each seed. The trials are numbered with those of one candidate together.
struct Round {
    std::vector<Point> candidates;
    std::uint64_t first_seed = 0;
    std::uint32_t seeds = 0;

    [[nodiscard]] std::size_t trials() const { return candidates.size() * seeds; }
    template <class Archive>
    void fields(Archive& archive) {
        archive(candidates, first_seed, seeds);
    }
};

/// Plays candidates on many seeds, on several threads.
class Trials {
public:
    /// 0 threads are one for each core.
    Trials(const Genome& genome, Fitness fitness, std::uint32_t threads);

    /// The fitness in trial number `first`, and in every `stride`th after it. NaN where one fails.
    std::vector<double> play(const Round& round, std::size_t first = 0, std::size_t stride = 1);

private:
    const Genome& genome_;
    Fitness fitness_;
    runtime::ThreadPool pool_;
};

/// What is tuned.
struct TuneSubject {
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
Result<Tuned> search(const TuneSubject& subject, const Referee& referee, const TuneOptions& options);

}  // namespace formic::tuning
