#include <algorithm>

#include <fmt/core.h>

#include "cases.hpp"
#include "mixed/twin_check.hpp"
#include "turns.hpp"

namespace formic::bench {
namespace {

/// A battle of this many takes long enough to even out the noise by itself, so it is fought once.
constexpr std::size_t agents_for_one_run = 100'000;
constexpr std::size_t ticks_between_checks = 100;

double percentile_99(Samples samples) {
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() * 99 / 100];
}

struct Fight {
    Turns turns;
    std::size_t agents = 0;
    bool equal = true;
};

Fight fight(std::size_t wanted, const Settings& settings, Report& report) {
    MixedGame game(wanted, settings.target);
    MixedTwin twin(game.battle.armies());
    Fight result{.agents = game.agents};
    for (std::size_t tick = 1; tick <= MixedGame::ticks; ++tick) {
        result.turns.play([&] { twin.tick(); }, [&] { game.tick(); });
        if (tick % ticks_between_checks == 0) result.equal = result.equal && agrees_with_twin(game, twin);
    }
    report.check(game.battle.some_fell_and_most_did_not(), "some soldiers fell, and most did not");
    return result;
}

auto against_twin(std::size_t wanted) {
    return [=](const Settings& settings, Report& report) {
        RunTimes times;
        Samples switch_times;
        Samples peaks;
        Samples twin_peaks;
        bool equal = true;
        for (std::size_t run = 0; run < (wanted < agents_for_one_run ? settings.runs : 1); ++run) {
            // A processor learns the branches of a smaller crowd by heart.
            switch_times.push_back(time_switch(std::max<std::size_t>(wanted, 10'000)));
            const Fight result = fight(wanted, settings, report);
            times.add(result.turns, result.agents);
            peaks.push_back(percentile_99(result.turns.subject) / mean(result.turns.subject));
            twin_peaks.push_back(percentile_99(result.turns.baseline) / mean(result.turns.baseline));
            equal = equal && result.equal;
        }
        const double switch_ticks = median_ratio(times.subject, switch_times);
        report.standings({{"twin", times.baseline}, {"Formic", times.subject, equal}});
        fmt::print("  {:.1f} switch ticks an agent (the twin: {:.1f})\n", switch_ticks,
                   median_ratio(times.baseline, switch_times));
        fmt::print("  the 99th percentile of a tick is {:.2f} times the mean (the twin: {:.2f})\n",
                   median(peaks), median(twin_peaks));
        if (wanted < 1'000) return;
        report.at_least(1, times.speed(), "speed vs the twin");
        report.at_most(12, switch_ticks, "switch ticks an agent");
        report.at_most(1.5, median(peaks), "99th percentile vs the mean");
    };
}

}  // namespace

std::vector<Case> mixed_cases() {
    return {
        {"mixed/100", "the skirmish, with a game that answers queries and runs tasks; 100 agents",
         against_twin(100)},
        {"mixed/1k", "the same with 1,000", against_twin(1'000)},
        {"mixed/10k", "the same with 10,000", against_twin(10'000)},
        {"mixed/100k", "the same with 100,000, in one run", against_twin(100'000)},
    };
}

}  // namespace formic::bench
