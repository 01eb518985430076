#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <memory>

#include <fmt/core.h>

#include "cases.hpp"
#include "invented/formic_crowd.hpp"
#include "invented/waves.hpp"
#include "turns.hpp"

namespace formic::bench::invented {
namespace {

constexpr std::array crowd_sizes = std::to_array<std::size_t>({FORMIC_INVENTED_AGENTS});
/// All agents start in one leaf, and need this long to spread over the machine.
constexpr std::size_t warm_up_ticks = 512;
/// One tick of a small crowd is too short for the clock, and many in a row would teach the processor its
/// branches, which a game's other work wipes out. So a turn is one tick each of enough crowds for this many
/// agents.
constexpr std::size_t agents_a_turn = 1'000;

/// Crowds of one implementation, which tick one after another.
using Crowds = std::vector<std::unique_ptr<Crowd>>;

bool agree(const Crowd& a, const Crowd& b, std::size_t agents) {
    using Bits = std::array<std::uint32_t, variable_names.size()>;
    for (std::size_t row = 0; row < agents; ++row) {
        if (a.leaf(row) != b.leaf(row)) return false;
        if (std::bit_cast<Bits>(a.variables(row)) != std::bit_cast<Bits>(b.variables(row))) return false;
    }
    return true;
}

/// In a tick. It takes a crowd of its own, as counting would warm the cache for the switch.
double share_that_changes_state(const Machine& machine) {
    constexpr std::size_t agents = 1'000;
    constexpr std::size_t ticks = 256;
    const std::unique_ptr<Crowd> crowd = machine.make_switch(agents);
    Waves waves(agents, 0);
    std::vector<std::size_t> leaves(agents);
    std::size_t changes = 0;
    for (std::size_t tick = 0; tick < warm_up_ticks + ticks; ++tick) {
        waves.advance();
        crowd->tick(waves.inputs());
        for (std::size_t row = 0; row < agents; ++row) {
            if (tick >= warm_up_ticks && leaves[row] != crowd->leaf(row)) ++changes;
            leaves[row] = crowd->leaf(row);
        }
    }
    return static_cast<double>(changes) / (agents * ticks);
}

/// Gives Formic's speed as a multiple of the switch's.
double race_the_switch(const Machine& machine, std::size_t agents, const Settings& settings, Report& report) {
    const std::size_t crowds = std::max<std::size_t>(agents_a_turn / agents, 1);
    const std::size_t ticks = std::clamp<std::size_t>(4'000'000 / (crowds * agents), 32, 1024);
    const Program program = load_machine(machine.leaves);
    std::vector<Waves> waves;
    Crowds by_hand;
    Crowds by_formic;
    for (std::size_t i = 0; i < crowds; ++i) {
        waves.emplace_back(agents, i);
        by_hand.push_back(machine.make_switch(agents));
        by_formic.push_back(make_formic_crowd(program, agents, settings.target));
    }
    const auto tick_all = [&](const Crowds& all) {
        for (std::size_t i = 0; i < crowds; ++i) all[i]->tick(waves[i].inputs());
    };
    const auto play = [&](std::size_t count) {
        Turns turns;
        for (std::size_t tick = 0; tick < count; ++tick) {
            for (Waves& each : waves) each.advance();
            turns.play([&] { tick_all(by_hand); }, [&] { tick_all(by_formic); });
        }
        return turns;
    };

    play(warm_up_ticks);
    RunTimes times;
    bool equal = true;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        times.add(play(ticks), crowds * agents);
        for (std::size_t i = 0; i < crowds; ++i) equal = equal && agree(*by_hand[i], *by_formic[i], agents);
    }
    report.standings({{"switch", times.baseline}, {"Formic", times.subject, equal}});
    fmt::print("  {:.1f}% of the agents change state in a tick\n", 100 * share_that_changes_state(machine));
    return times.speed();
}

std::string short_count(std::size_t count) {
    return count % 1000 == 0 ? fmt::format("{}k", count / 1000) : fmt::format("{}", count);
}

/// Formic's speeds in the races that have been run, by leaves and agents.
using Speeds = std::map<std::pair<std::size_t, std::size_t>, double>;

void report_mean(Speeds& speeds, const Settings& settings, Report& report) {
    Samples logarithms;
    for (const Machine& machine : machines()) {
        for (const std::size_t agents : crowd_sizes) {
            const std::pair key{machine.leaves, agents};
            if (!speeds.contains(key)) {
                fmt::print("  {} leaves, {} agents\n", machine.leaves, agents);
                speeds[key] = race_the_switch(machine, agents, settings, report);
            }
            logarithms.push_back(std::log(speeds[key]));
        }
    }
    const double speed = std::exp(mean(logarithms));
    fmt::print("  {:.2f} times the speed of the switch, over {} races\n", speed, logarithms.size());
    report.at_least(0.75, speed, "geometric mean of speed vs the switch");
}

}  // namespace
}  // namespace formic::bench::invented

namespace formic::bench {

std::vector<Case> invented_cases() {
    using namespace invented;
    const auto speeds = std::make_shared<Speeds>();
    std::vector<Case> cases;
    for (const Machine& machine : machines()) {
        for (const std::size_t agents : crowd_sizes) {
            cases.push_back(
                {fmt::format("invented/{}/{}", machine.leaves, short_count(agents)),
                 fmt::format("{} agents in an invented machine of {} leaves", agents, machine.leaves),
                 [=](const Settings& settings, Report& report) {
                     (*speeds)[{machine.leaves, agents}] = race_the_switch(machine, agents, settings, report);
                 }});
        }
    }
    cases.push_back(
        {"invented/mean", "the geometric mean over all machines and crowds",
         [=](const Settings& settings, Report& report) { report_mean(*speeds, settings, report); }});
    return cases;
}

}  // namespace formic::bench
