// Where the agents of the sensing workloads start.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <formic/value.hpp>

namespace formic::bench {

enum class Spread : std::uint8_t {
    Even,        ///< Over a square with 40 m² for each agent of a side.
    Clumps,      ///< In 20 clumps that both sides share, and that cover a tenth of that square.
    Cube,        ///< Evenly in three dimensions, with as many enemies in sight as on the square.
    MixedRadii,  ///< As `Even`. Sight is from 2.5 to 40 m, and for one agent in 1,000 the width of the
                 ///< square.
    Outliers,    ///< As `Even`, but one agent in 100 is from a thousand to a billion metres off.
    OneSpot,     ///< All stand at one point.
};

struct Placement {
    Vec3 position;
    Vec3 velocity;
    Vec3 home;
    float roam = 0;  ///< How far from home it goes along each axis.
    float sight = 10;
    float earshot = 5;
    float hp = 0;
    float armor = 0;
};

struct Layout {
    float width = 0;
    std::array<std::vector<Placement>, 2> sides;
};

Layout lay_out(Spread spread, std::size_t agents, std::uint64_t seed);

}  // namespace formic::bench
