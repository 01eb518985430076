#include "sensing/layout.hpp"

#include <cmath>

#include <formic/vectors.hpp>

#include "dice.hpp"

namespace formic::bench {
namespace {

constexpr float area_an_agent = 40;
constexpr float volume_an_agent = area_an_agent * 4 / 3 * Placement{}.sight;
constexpr std::size_t clumps = 20;
constexpr float top_speed = 4;

Vec3 point_within(float reach, Spread spread, Dice& dice) {
    return {dice.between(-reach, reach), dice.between(-reach, reach),
            spread == Spread::Cube ? dice.between(-reach, reach) : 0};
}

Placement place_around(Vec3 home, float roam, Spread spread, Dice& dice) {
    return {.position = home + point_within(roam, spread, dice),
            .velocity = point_within(top_speed, spread, dice),
            .home = home,
            .roam = roam,
            .hp = dice.between(1, 100),
            .armor = dice.between(0, 10)};
}

void make_irregular(Placement& agent, Spread spread, float width, Dice& dice) {
    if (spread == Spread::MixedRadii) {
        agent.sight = dice.below(1000) == 0 ? width : agent.sight * std::exp2(dice.between(-2, 2));
        agent.earshot = agent.sight / 2;
    }
    if (spread == Spread::Outliers && dice.below(100) == 0) {
        const Vec3 direction = normalize(point_within(1, spread, dice));
        agent.home += direction * std::pow(10.0F, dice.between(3, 9));
        agent.position = agent.home;
    }
    if (spread == Spread::OneSpot) {
        agent.position = agent.home;
        agent.velocity = {};
    }
}

}  // namespace

Layout lay_out(Spread spread, std::size_t agents, std::uint64_t seed) {
    Dice dice(seed);
    const std::size_t agents_a_side = agents / 2;
    const auto count = static_cast<float>(agents_a_side);
    const float width =
        spread == Spread::Cube ? std::cbrt(count * volume_an_agent) : std::sqrt(count * area_an_agent);
    const Vec3 middle{width / 2, width / 2, spread == Spread::Cube ? width / 2 : 0};

    std::vector<Vec3> homes{middle};
    float roam = width / 2;
    if (spread == Spread::Clumps) {
        roam /= std::sqrt(10.0F * clumps);
        homes.resize(clumps);
        for (Vec3& home : homes) home = middle + point_within(width / 2 - roam, spread, dice);
    }

    Layout layout{width};
    for (std::vector<Placement>& side : layout.sides) {
        side.resize(agents_a_side);
        for (Placement& agent : side) {
            agent = place_around(homes[dice.below(homes.size())], roam, spread, dice);
            make_irregular(agent, spread, width, dice);
        }
    }
    return layout;
}

}  // namespace formic::bench
