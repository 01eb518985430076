// The scouts and hunters of bench/sensing, by hand.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "peers/grid.hpp"

namespace formic::bench {

struct GridWalker {
    Vec2 position;
    Vec2 velocity;
    Vec2 home;
    float roam = 0;
    float hp = 0;
    float armor = 0;
    std::uint32_t enemy = nobody;
    int friends = 0;
};

class GridWalkers {
public:
    using Sides = std::array<std::vector<GridWalker>, 2>;

    GridWalkers(Sides sides, float map_width);

    void tick_as_scouts(float dt);
    void tick_as_hunters(float dt);
    [[nodiscard]] const Sides& sides() const { return sides_; }

private:
    void rebuild_grids();

    Sides sides_;
    std::array<Grid, 2> grids_;
};

}  // namespace formic::bench
