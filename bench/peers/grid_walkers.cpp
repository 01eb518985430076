#include "peers/grid_walkers.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace formic::bench {
namespace {

constexpr float sight = 10;
constexpr float earshot = 5;

void walk(GridWalker& walker, float dt) {
    walker.position += walker.velocity * dt;
    if (std::abs(walker.position.x - walker.home.x) > walker.roam) walker.velocity.x = -walker.velocity.x;
    if (std::abs(walker.position.y - walker.home.y) > walker.roam) walker.velocity.y = -walker.velocity.y;
}

std::uint32_t best_prey(const GridWalker& hunter, const Grid& grid, const std::vector<GridWalker>& enemies) {
    std::uint32_t best = nobody;
    float best_score = -std::numeric_limits<float>::infinity();
    grid.scan(hunter.position, sight, [&](const Grid::Point& point, float squared) {
        if (squared > sight * sight) return;
        const GridWalker& enemy = enemies[point.row];
        if (enemy.armor >= hunter.armor) return;
        const float score = -enemy.hp - 5 * std::sqrt(squared);
        if (score < best_score || (score == best_score && point.row > best)) return;
        best = point.row;
        best_score = score;
    });
    return best;
}

}  // namespace

GridWalkers::GridWalkers(Sides sides, float map_width)
    : sides_(std::move(sides)),
      grids_{Grid({map_width, map_width}, sight), Grid({map_width, map_width}, sight)} {}

void GridWalkers::tick_as_scouts(float dt) {
    rebuild_grids();
    for (std::size_t side = 0; side < 2; ++side) {
        for (GridWalker& scout : sides_[side]) {
            NearestPoint nearest(sight);
            grids_[1 - side].scan(scout.position, sight, [&](const Grid::Point& point, float squared) {
                nearest.offer(point, squared);
            });
            scout.enemy = nearest.point.row;
            scout.friends = grids_[side].count_within(scout.position, earshot) - 1;
            walk(scout, dt);
        }
    }
}

void GridWalkers::tick_as_hunters(float dt) {
    rebuild_grids();
    for (std::size_t side = 0; side < 2; ++side) {
        for (GridWalker& hunter : sides_[side]) {
            hunter.enemy = best_prey(hunter, grids_[1 - side], sides_[1 - side]);
            walk(hunter, dt);
        }
    }
}

void GridWalkers::rebuild_grids() {
    for (std::size_t side = 0; side < 2; ++side)
        grids_[side].rebuild(sides_[side], [](const GridWalker&) { return true; });
}

}  // namespace formic::bench
