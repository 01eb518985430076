#include <optional>

#include <fmt/core.h>

#include "battle.hpp"
#include "cases.hpp"

namespace formic::bench {
namespace {

/// In nanoseconds.
double time_a_tick(std::size_t agents, const Settings& settings, Report& report) {
    constexpr double battle_dt = 1.0 / 16;
    constexpr auto ticks = static_cast<int>(Battle::seconds / battle_dt);
    Battle battle(FORMIC_BENCH_DIR "/../examples/skirmish", {"captain", "soldier"}, {"captain", "soldier"},
                  settings.target);
    battle.muster(agents);
    const double time = nanoseconds_for([&] {
        for (int tick = 0; tick < ticks; ++tick) *battle.world.tick(battle_dt);
    });
    report.check(battle.some_fell_and_most_did_not(), "some soldiers fell, and most did not");
    return time / ticks;
}

void print_time(std::size_t agents, const Samples& times) {
    fmt::print("  {:>7} agents: {:.3f} ms a tick, or {:.2f} ns an agent-tick\n", agents, median(times) / 1e6,
               median(times) / static_cast<double>(agents));
}

/// With `fewer`, the case has a goal, which compares it with a battle of that size.
auto skirmish(std::size_t agents, std::optional<std::size_t> fewer = {}) {
    return [=](const Settings& settings, Report& report) {
        Samples times;
        Samples times_of_fewer;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            times.push_back(time_a_tick(agents, settings, report));
            if (fewer) times_of_fewer.push_back(time_a_tick(*fewer, settings, report));
        }
        print_time(agents, times);
        if (!fewer) return;
        print_time(*fewer, times_of_fewer);
        report.at_most(14, median_ratio(times, times_of_fewer), fmt::format("time vs {} agents", *fewer));
    };
}

}  // namespace

std::vector<Case> skirmish_cases() {
    return {
        {"skirmish/1k", "1,000 agents of examples/skirmish, in squads that sense and fight", skirmish(1'000)},
        {"skirmish/100k", "100,000 of them against 10,000, at equal density", skirmish(100'000, 10'000)},
    };
}

}  // namespace formic::bench
