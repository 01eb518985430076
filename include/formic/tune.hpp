// Searching for good params, fuzzy terms and network weights. Link formic::tune.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

namespace formic {

/// Plays one trial with a candidate's programs, and gives its fitness: the higher, the better. One that is
/// not finite, or an exception, ranks the candidate last. It should depend on its arguments alone.
using Fitness = std::function<double(std::span<const Program> candidate, std::uint64_t seed)>;

enum class TuneMethod : std::uint8_t { CmaEs, Genetic };

/// With the programs, the values and the fitness, these decide the winner.
struct TuneSettings {
    TuneMethod method = TuneMethod::CmaEs;
    std::uint64_t seed = 0;  ///< Of the search, and of the first trial. The other trials count up from it.
    std::uint32_t generations = 50;
    std::uint32_t population = 32;    ///< Candidates in a generation.
    std::uint32_t seeds = 4;          ///< A candidate's fitness is the mean of so many trials.
    std::uint32_t unseen_seeds = 16;  ///< More trials at the end, for the start and the winner.
    double spread = 0.3;              ///< The size of the first steps, as a part of each value's range.
    double crossover = 0.9;           ///< Genetic: the chance that a child has two parents.
    double mutation = 0.2;            ///< Genetic: the chance that one of a child's numbers changes.
    std::uint32_t elites = 2;         ///< Genetic: so many of the best go on unchanged.
};

/// How one generation did. A fitness is NaN where no candidate has one.
struct Generation {
    std::uint32_t number = 0;  ///< From 1. The start alone is generation 0.
    double best_so_far = 0;
    double best = 0;
    double median = 0;  ///< Of those that have not failed.
    std::uint32_t failed = 0;
};

struct TuneOptions {
    TuneSettings settings{};
    /// Such as `ant.speed`, `runner.pace` or `ant`. If empty, every param that has a `min` and a `max`.
    std::vector<std::string> values{};
    /// How many threads call the fitness at once, at most 256; 0 is one for each core.
    std::uint32_t threads = 1;
    /// A file to keep the search in after each generation, if not empty.
    std::string checkpoint{};
    /// Goes on from the checkpoint.
    bool resume = false;
    /// If set, the winner's files for `tuned` go to this folder; if empty, to where each behaviour is.
    std::optional<std::string> output{};
    /// Hears of each generation, with all those before it. False ends the search, and no values are written.
    std::function<bool(std::span<const Generation> history)> progress{};
};

/// The mean fitness on the seeds that the search used, and on others. NaN if a trial failed.
struct TuneScores {
    double training = 0;
    double unseen = 0;
};

/// A param, all the parameters of a fuzzy term, or the weights of a network.
struct TunedValue {
    std::string name;
    std::vector<double> start;
    std::vector<double> winner;
};

struct Tuned {
    /// The winner, in the order given. To record or watch it, load it from the written files instead.
    std::vector<Program> programs;
    std::vector<TunedValue> values;
    TuneScores start;
    TuneScores winner;
    std::vector<Generation> history;
    std::vector<std::string> files;  ///< Those that were written for `tuned`.
    std::vector<std::string>
        kept;  ///< Copies of the values and the checkpoint that this search has replaced.
};

/// Searches from the programs' own values for the fittest. The same arguments give the same winner on every
/// machine, with any number of threads.
Result<Tuned> tune(std::span<const Program> programs, const Fitness& fitness,
                   const TuneOptions& options = {});

}  // namespace formic
