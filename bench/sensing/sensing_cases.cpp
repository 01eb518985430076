#include <algorithm>
#include <string_view>

#include "cases.hpp"
#include "peers/grid_walkers.hpp"
#include "runtime/world/tool_access.hpp"
#include "sensing/sensing_world.hpp"
#include "turns.hpp"

namespace formic::bench {
namespace {

GridWalkers walkers_of(const Layout& layout) {
    const auto flat = [](Vec3 v) { return Vec2{v.x, v.y}; };
    GridWalkers::Sides sides;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const Placement& agent : layout.sides[side]) {
            sides[side].push_back({flat(agent.position), flat(agent.velocity), flat(agent.home), agent.roam,
                                   agent.hp, agent.armor});
        }
    }
    return {std::move(sides), layout.width};
}

bool agree(const GridWalkers& walkers, const SensingWorld& world) {
    for (std::size_t side = 0; side < 2; ++side) {
        const std::vector<Vec3> positions = world.positions(side);
        for (std::size_t row = 0; row < positions.size(); ++row) {
            const GridWalker& walker = walkers.sides()[side][row];
            if (world.sensed(side, row) != SensingWorld::Sensed{walker.enemy, walker.friends}) return false;
            if (positions[row] != Vec3{walker.position.x, walker.position.y, 0}) return false;
        }
    }
    return true;
}

double speed_goal(Role role, const Settings& settings) {
    if (role == Role::Hunter) return 1;
    const std::string_view target =
        runtime::vector_target_name(settings.target.value_or(runtime::vector_targets().front()));
    return target.starts_with("AVX3") ? 2 : 1.5;
}

auto against_grid(Role role, Spread spread, std::size_t agents) {
    return [=](const Settings& settings, Report& report) {
        const std::size_t ticks = std::clamp<std::size_t>(400'000 / agents, 4, 128);
        RunTimes times;
        bool equal = true;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            const Layout layout = lay_out(spread, agents, run);
            GridWalkers walkers = walkers_of(layout);
            SensingWorld world(role, layout, settings.target);
            const auto tick_by_hand = [&] {
                if (role == Role::Hunter) {
                    walkers.tick_as_hunters(SensingWorld::dt);
                } else {
                    walkers.tick_as_scouts(SensingWorld::dt);
                }
            };
            // The first tick allocates.
            tick_by_hand();
            world.tick();
            Turns turns;
            for (std::size_t tick = 0; tick < ticks; ++tick) {
                turns.play(tick_by_hand, [&] { world.tick(); });
                equal = equal && agree(walkers, world);
            }
            times.add(turns, agents);
        }
        report.standings({{"grid", times.baseline}, {"Formic", times.subject, equal}});
        report.at_least(speed_goal(role, settings), times.speed(), "speed vs the grid");
    };
}

}  // namespace

std::vector<Case> sensing_cases() {
    return {
        {"sensing/1k/even", "1,000 agents each find the nearest enemy and count their friends",
         against_grid(Role::Scout, Spread::Even, 1'000)},
        {"sensing/10k/even", "the same with 10,000", against_grid(Role::Scout, Spread::Even, 10'000)},
        {"sensing/100k/even", "the same with 100,000", against_grid(Role::Scout, Spread::Even, 100'000)},
        {"sensing/1k/clumps", "1,000 of them in 20 clumps, at ten times the density",
         against_grid(Role::Scout, Spread::Clumps, 1'000)},
        {"sensing/10k/clumps", "the same with 10,000", against_grid(Role::Scout, Spread::Clumps, 10'000)},
        {"sensing/100k/clumps", "the same with 100,000", against_grid(Role::Scout, Spread::Clumps, 100'000)},
        {"best/1k/even", "1,000 agents each choose an enemy in sight, by a condition and a score",
         against_grid(Role::Hunter, Spread::Even, 1'000)},
        {"best/10k/even", "the same with 10,000", against_grid(Role::Hunter, Spread::Even, 10'000)},
        {"best/100k/even", "the same with 100,000", against_grid(Role::Hunter, Spread::Even, 100'000)},
        {"best/10k/clumps", "10,000 of them in 20 clumps",
         against_grid(Role::Hunter, Spread::Clumps, 10'000)},
    };
}

}  // namespace formic::bench
