#include "cases.hpp"
#include "peers/grid.hpp"
#include "sensing/sensing_world.hpp"
#include "turns.hpp"

namespace formic::bench {
namespace {

using Positions = std::array<std::vector<Vec3>, 2>;

SensingWorld::Sensed by_brute_force(const Positions& positions, std::size_t side, std::size_t row,
                                    const Placement& agent) {
    const auto squared_distance = [&](Vec3 other) {
        const Vec3 offset = other - positions[side][row];
        return dot(offset, offset);
    };
    NearestPoint nearest(agent.sight);
    std::uint32_t enemy = 0;
    for (const Vec3 other : positions[1 - side]) nearest.offer({.row = enemy++}, squared_distance(other));
    int friends = -1;  // It will count itself.
    for (const Vec3 other : positions[side]) {
        if (squared_distance(other) <= agent.earshot * agent.earshot) ++friends;
    }
    return {nearest.point.row, friends};
}

/// Ticks once more, and checks one agent in 16, and all that see very far or stand outside the square.
bool senses_right(SensingWorld& world, const Layout& layout) {
    const Positions positions{world.positions(0), world.positions(1)};
    world.tick();
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t row = 0; row < positions[side].size(); ++row) {
            const Placement& agent = layout.sides[side][row];
            const bool unusual = agent.sight >= layout.width || length(agent.home) > layout.width;
            if (row % 16 != 0 && !unusual) continue;
            if (world.sensed(side, row) != by_brute_force(positions, side, row, agent)) return false;
        }
    }
    return true;
}

auto against_even_spread(Spread spread) {
    return [=](const Settings& settings, Report& report) {
        constexpr std::size_t agents = 20'000;
        constexpr std::size_t ticks = 8;
        RunTimes times;
        bool right = true;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            const Layout layout = lay_out(spread, agents, run);
            SensingWorld even(Role::Scout, lay_out(Spread::Even, agents, run), settings.target);
            SensingWorld shaped(spread == Spread::Cube ? Role::Flier : Role::Scout, layout, settings.target);
            // The first tick allocates.
            even.tick();
            shaped.tick();
            Turns turns;
            for (std::size_t tick = 0; tick < ticks; ++tick)
                turns.play([&] { even.tick(); }, [&] { shaped.tick(); });
            times.add(turns, agents);
            right = right && senses_right(shaped, layout);
        }
        report.check(right, "the agents sensed what brute force finds");
        Report::relative_time(times, "an even spread in 2D");
    };
}

}  // namespace

std::vector<Case> shape_cases() {
    return {
        {"shapes/3d", "20,000 agents sense in a cube", against_even_spread(Spread::Cube)},
        {"shapes/radii", "20,000 agents that see from 2.5 to 40 m, and a few of them across the map",
         against_even_spread(Spread::MixedRadii)},
        {"shapes/outliers", "20,000 agents, of which one in 100 is up to a billion metres off",
         against_even_spread(Spread::Outliers)},
        {"shapes/spot", "20,000 agents on one spot", against_even_spread(Spread::OneSpot)},
    };
}

}  // namespace formic::bench
