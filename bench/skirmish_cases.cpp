#include <cmath>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "cases.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr std::uint32_t battle_ticks = 320;  // Time to meet, fight, retreat and regroup.
constexpr double battle_dt = 1.0 / 16;
constexpr std::size_t red_soldiers = 8;
constexpr std::size_t blue_soldiers = 5;
constexpr std::size_t agents_a_field = red_soldiers + blue_soldiers + 2;
constexpr float field_width = 100;

std::vector<Program> load_sides() {
    std::vector<std::string> paths;
    for (const char* name : {"red_captain", "red", "blue_captain", "blue"})
        paths.push_back(fmt::format(FORMIC_BENCH_DIR "/../examples/skirmish/{}.yaml", name));
    return *load_all(paths);
}

/// A square of fields, on each of which two squads meet.
class Battle {
public:
    Battle(std::size_t agents, VectorTarget target) : world_(make_world({.seed = 1}, target)) {
        for (const Program& program : load_sides()) *world_.add(program);
        const auto fields = static_cast<std::uint32_t>(agents / agents_a_field);
        const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(fields)));
        for (std::uint32_t field = 0; field < fields; ++field) {
            const std::uint32_t row = field / columns;
            const Vec2 red_camp{field_width * static_cast<float>(field % columns),
                                field_width * static_cast<float>(row)};
            // The camps are at different distances, so that the fields are not in step.
            const Vec2 blue_camp{red_camp.x + static_cast<float>(16 + sentry::hash(field) % 24), red_camp.y};
            muster("red", red_soldiers, red_camp, blue_camp);
            muster("blue", blue_soldiers, blue_camp, red_camp);
        }
        *world_.start();
    }

    /// In nanoseconds.
    double time_a_tick(Report& report) {
        const std::size_t mustered = soldiers();
        const double time = nanoseconds_for([&] {
            for (std::uint32_t tick = 0; tick < battle_ticks; ++tick) *world_.tick(battle_dt);
        });
        report.check(soldiers() < mustered && soldiers() > mustered / 2,
                     "some soldiers fell, and most did not");
        return time / battle_ticks;
    }

private:
    void muster(const std::string& side, std::size_t count, Vec2 camp, Vec2 objective) {
        Population& captains = *world_.find(side + "_captain");
        const Agent captain = captains.create(1)->front();
        *captains.set(captain, "camp", camp);
        *captains.set(captain, "objective", objective);
        const std::vector<Agent> squad = *world_.find(side)->create(count);
        for (const Agent soldier : squad) *world_.join(soldier, captain);
    }

    std::size_t soldiers() { return world_.find("red")->size() + world_.find("blue")->size(); }

    World world_;
};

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
            times.push_back(Battle(agents, settings.target).time_a_tick(report));
            if (fewer) times_of_fewer.push_back(Battle(*fewer, settings.target).time_a_tick(report));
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
