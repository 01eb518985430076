#include "cases.hpp"
#include "mixed/mixed_game.hpp"
#include "sentry_inputs.hpp"
#include "turns.hpp"

namespace formic::bench {
namespace {

void set_every_interval(Population& population, std::uint32_t interval) {
    for (std::size_t row = 0; row < population.size(); ++row)
        *population.set_tick_interval(population.agent_at(row), interval);
}

void mixed_at_intervals(const Settings& settings, Report& report) {
    constexpr std::size_t agents = 10'000;
    RunTimes times;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        MixedGame full(agents, settings.target);
        MixedGame paced(agents, settings.target);
        for (std::size_t side = 0; side < 2; ++side) {
            set_every_interval(*paced.battle.world.find(MixedGame::captains[side]), 8);
            set_every_interval(*paced.battle.world.find(MixedGame::soldiers[side]), 8);
        }
        Turns turns;
        for (std::size_t tick = 0; tick < MixedGame::ticks; ++tick)
            turns.play([&] { full.tick(); }, [&] { paced.tick(); });
        times.add(turns, full.agents);
        report.check(paced.battle.some_fell_and_most_did_not(), "some soldiers fell, and most did not");
    }
    Report::relative_time(times, "a full tick");
    report.at_most(0.333, times.time(), "time vs a full tick");
}

Pacing all_at(std::uint32_t interval) {
    return [=](World&, Population& sentries) { set_every_interval(sentries, interval); };
}

void one_at_an_interval(World& /*world*/, Population& sentries) {
    *sentries.set_tick_interval(sentries.agent_at(sentries.size() / 2), 8);
}

// Ticks of no length move no timer and no variable.
void all_set_back(World& world, Population& sentries) {
    set_every_interval(sentries, 8);
    for (int tick = 0; tick < 8; ++tick) *world.tick(0);
    set_every_interval(sentries, 1);
}

void most_paused(World& /*world*/, Population& sentries) {
    for (std::uint32_t row = 0; row < sentries.size(); ++row) {
        if (sentry::hash(7 * row + 3) % 8 != 0) *sentries.set_paused(sentries.agent_at(row), true);
    }
}

/// Whether a paced crowd must reach the totals of a full one, or must not.
enum class PacedTotals : std::uint8_t { Same, Different };

auto sentries_paced(const Pacing& pacing, PacedTotals totals, double goal) {
    return [=](const Settings& settings, Report& report) {
        constexpr std::size_t agents = 100'000;
        const auto full = [&](std::size_t count) {
            return make_formic(count, Variant::Plain, make_world({}, settings.target));
        };
        const auto paced = [&](std::size_t count) {
            return make_formic(count, pacing, make_world({}, settings.target));
        };
        const auto standings =
            race({{"full", full}, {"paced", paced}}, agents, settings.runs, sentry::expected_totals(agents));
        report.check(standings[0].totals_right, "the full crowd reached the totals");
        report.check(standings[1].totals_right == (totals == PacedTotals::Same),
                     "the totals changed just if some agents ran less often");
        const RunTimes times{standings[0].tick_times, standings[1].tick_times};
        Report::relative_time(times, "a full tick");
        report.at_most(goal, times.time(), "time vs a full tick");
    };
}

}  // namespace

std::vector<Case> interval_cases() {
    // Where the work is that of a full tick, the goal leaves room for noise.
    constexpr double as_a_full_tick = 1.1;
    return {
        {"interval/mixed", "10,000 agents of the mixed game, all at a tick interval of 8",
         mixed_at_intervals},
        {"interval/sentry/2", "100,000 sentries, all at a tick interval of 2",
         sentries_paced(all_at(2), PacedTotals::Different, 1)},
        {"interval/sentry/8", "100,000 sentries, all at a tick interval of 8",
         sentries_paced(all_at(8), PacedTotals::Different, 1)},
        {"interval/sentry/one", "100,000 sentries, of which one has a tick interval",
         sentries_paced(one_at_an_interval, PacedTotals::Different, as_a_full_tick)},
        {"interval/sentry/reset", "100,000 sentries that had a tick interval, and are set back to 1",
         sentries_paced(all_set_back, PacedTotals::Same, as_a_full_tick)},
        {"interval/sentry/paused", "100,000 sentries, of which seven in eight are paused, at random",
         sentries_paced(most_paused, PacedTotals::Different, 1)},
    };
}

}  // namespace formic::bench
