// Times contenders turn by turn, so that whatever else the machine does falls on all of them alike.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "contender.hpp"

namespace formic::bench {

/// Nanoseconds for one agent, in each run.
using Samples = std::vector<double>;

struct Entrant {
    std::string name;
    std::function<std::unique_ptr<Contender>(std::size_t agents)> make;
    std::optional<sentry::Totals> own_totals;  ///< If its behaviour is not that of the others.
};

struct Standing {
    std::string name;
    Samples tick_times;
    bool totals_right = true;
};

/// Runs the whole workload `runs` times. Where no totals are known, the first entrant's count as right.
std::vector<Standing> race(const std::vector<Entrant>& entrants, std::size_t agents, std::size_t runs,
                           const std::optional<sentry::Totals>& known);

/// The nanoseconds of an agent-tick of the hand-written switch, in one run.
double time_switch(std::size_t agents);

double median(Samples samples);
/// The median over the runs of `top / bottom`.
double median_ratio(const Samples& top, const Samples& bottom);

template <class Work>
double nanoseconds_for(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace formic::bench
