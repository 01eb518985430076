#pragma once

#include <cstddef>
#include <numeric>

#include "race.hpp"

namespace formic::bench {

/// Times two rivals in turns, so that whatever else the machine does falls on both alike.
struct Turns {
    /// Gives each one turn. They alternate in going first.
    template <class Baseline, class Subject>
    void play(const Baseline& baseline_turn, const Subject& subject_turn) {
        const bool baseline_first = baseline.size() % 2 == 0;
        if (baseline_first) baseline.push_back(nanoseconds_for(baseline_turn));
        subject.push_back(nanoseconds_for(subject_turn));
        if (!baseline_first) baseline.push_back(nanoseconds_for(baseline_turn));
    }

    /// The nanoseconds of each turn.
    Samples baseline;
    Samples subject;
};

inline double mean(const Samples& samples) {
    return std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

/// Two rivals' nanoseconds for an agent-tick, in each run.
struct RunTimes {
    void add(const Turns& run, std::size_t agent_ticks_a_turn) {
        baseline.push_back(mean(run.baseline) / static_cast<double>(agent_ticks_a_turn));
        subject.push_back(mean(run.subject) / static_cast<double>(agent_ticks_a_turn));
    }

    /// The subject's, as multiples of the baseline's.
    [[nodiscard]] double speed() const { return median_ratio(baseline, subject); }
    [[nodiscard]] double time() const { return median_ratio(subject, baseline); }

    Samples baseline;
    Samples subject;
};

}  // namespace formic::bench
