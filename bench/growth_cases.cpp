// Jobs whose cost must not grow with something that they do not touch. Each is timed in a small and a large
// setting.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <string>

#include <fmt/core.h>

#include "cases.hpp"
#include "tools/analysis/check.hpp"

namespace formic::bench {
namespace {

constexpr std::string_view guard_text = R"(
inputs: {dist: 100}
vars: {speed: 0}
states:
  idle: {transitions: [{when: dist < 20, to: combat}]}
  combat: {update: speed += dt}
)";

Program behavior_called(const std::string& name, std::string_view text) {
    return *load_text({name + ".yaml", text});
}

template <class Work>
double median_microseconds(const Settings& settings, const Work& work) {
    work();
    Samples times(4 * settings.runs);
    for (double& time : times) time = nanoseconds_for(work) / 1e3;
    return median(times);
}

void print_pair(std::string_view what, double small, double large) {
    fmt::print("  {:<28}{:>12.1f}{:>12.1f}\n", what, small, large);
}

void measure_recorded_populations(const Settings& settings, Report& report) {
    const std::string path =
        std::filesystem::temp_directory_path() / fmt::format("formic-bench-{}.rec", getpid());
    const auto time_tick = [&](int populations) {
        World world = make_world({}, settings.target);
        for (int number = 0; number < populations; ++number) {
            Population& population = *world.add(behavior_called(
                fmt::format("caller{}", number), "vars: {x: 0}\nhost: {f: {action: []}}\nupdate: f()"));
            *population.bind("f", [](Agent) {});
            *population.create(3);
        }
        *world.record(path);
        return median_microseconds(settings, [&] { *world.tick(0.1); });
    };
    const double few = time_tick(100);
    const double many = time_tick(1000);
    std::filesystem::remove(path);
    print_pair("a recorded tick, in us", few, many);
    report.at_most(25, many / few, "1,000 recorded populations, in 100");
}

void measure_neighbour(const Settings& settings, Report& report) {
    const Program boss = behavior_called("boss", "vars: {x: 0}");
    const auto time_reload = [&](std::size_t neighbours) {
        World world = make_world({}, settings.target);
        *world.add(behavior_called("guard", guard_text))->create(neighbours);
        static_cast<void>(*world.add(boss)->spawn());
        *world.tick(0.1);
        return median_microseconds(settings, [&] { static_cast<void>(*world.reload(boss)); });
    };
    const double few = time_reload(1000);
    const double many = time_reload(1'000'000);
    print_pair("a reload, in us", few, many);
    report.at_most(2, many / few, "a reload beside 1,000,000 agents, in one beside 1,000");
}

struct ShrunkCosts {
    double snapshot_bytes;
    double save_bytes;
    double snapshot;
    double restore;
    double save;
    double hash;
    double tick;
};

ShrunkCosts costs_after_peak(const Settings& settings, std::size_t peak, bool in_any_order) {
    constexpr std::size_t survivors = 100;
    World world = make_world({}, settings.target);
    Population& guards = *world.add(behavior_called("guard", guard_text));
    std::vector<Agent> agents = *guards.create(peak);
    *world.start();
    if (in_any_order) std::ranges::shuffle(agents, std::minstd_rand());
    for (const Agent agent : std::span(agents).subspan(survivors)) *guards.despawn(agent);
    Snapshot snapshot;
    *world.snapshot(snapshot);
    return {static_cast<double>(snapshot.size()),
            static_cast<double>(world.save_bytes()->size()),
            median_microseconds(settings, [&] { *world.snapshot(snapshot); }),
            median_microseconds(settings, [&] { *world.restore(snapshot); }),
            median_microseconds(settings, [&] { static_cast<void>(*world.save_bytes()); }),
            median_microseconds(settings, [&] { static_cast<void>(world.hash()); }),
            median_microseconds(settings, [&] { *world.tick(0.1); })};
}

// The order in which rows were freed decides later handles. So a random one has to be stored, and has no
// goal.
void measure_shrunk(const Settings& settings, Report& report) {
    const ShrunkCosts small = costs_after_peak(settings, 100, false);
    const ShrunkCosts ordered = costs_after_peak(settings, 1'000'000, false);
    const ShrunkCosts shuffled = costs_after_peak(settings, 1'000'000, true);
    fmt::print("  {:<28}{:>12}{:>12}{:>12}\n", "", "no peak", "in order", "shuffled");
    for (const auto& [what, cost] :
         {std::pair("a snapshot, in bytes", &ShrunkCosts::snapshot_bytes),
          std::pair("a save, in bytes", &ShrunkCosts::save_bytes),
          std::pair("a snapshot, in us", &ShrunkCosts::snapshot),
          std::pair("a restore, in us", &ShrunkCosts::restore),
          std::pair("a save, in us", &ShrunkCosts::save), std::pair("the hash, in us", &ShrunkCosts::hash),
          std::pair("a tick, in us", &ShrunkCosts::tick)})
        fmt::print("  {:<28}{:>12.1f}{:>12.1f}{:>12.1f}\n", what, small.*cost, ordered.*cost, shuffled.*cost);
    report.at_most(10, ordered.snapshot_bytes / small.snapshot_bytes,
                   "a snapshot's size, in that with no peak");
    report.at_most(2, ordered.save_bytes / small.save_bytes, "a save's size, in that with no peak");
    report.at_most(10, std::max(ordered.hash, shuffled.hash) / small.hash, "the hash, in that with no peak");
}

void measure_fanout(const Settings& settings, Report& report) {
    const auto time_check = [&](int states) {
        std::string text = "inputs: {d: int}\nvars: {x: 0}\ntransitions:\n";
        for (int i = 1; i <= states; ++i)
            text += fmt::format("  - {{when: d == {0} and not in(s{0}), to: s{0}}}\n", i);
        text += "states:\n";
        for (int i = 1; i <= states; ++i) text += fmt::format("  s{0}: {{update: x += {0}}}\n", i);
        const std::vector programs{behavior_called("fan", text)};
        bool is_clean = true;
        const double time =
            median_microseconds(settings, [&] { is_clean = analysis::check(programs, {})->empty(); });
        report.check(is_clean, "it finds nothing");
        return time;
    };
    const double few = time_check(30);
    const double many = time_check(300);
    print_pair("a check, in us", few, many);
    report.at_most(20, many / few, "checking 300 transitions, in 30");
}

}  // namespace

std::vector<Case> growth_cases() {
    return {
        {"growth/record", "recording 1,000 populations that call the host, against 100",
         measure_recorded_populations},
        {"growth/reload", "reloading one agent beside 1,000,000, against beside 1,000", measure_neighbour},
        {"growth/shrunk", "100 agents that are left of 1,000,000, against 100", measure_shrunk},
        {"growth/check", "checking 300 transitions that fan out on one input, against 30", measure_fanout},
    };
}

}  // namespace formic::bench
