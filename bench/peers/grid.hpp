// The usual hand-written spatial index: a counting-sorted grid over a map of known size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include <formic/vectors.hpp>

namespace formic::bench {

inline constexpr std::uint32_t nobody = std::numeric_limits<std::uint32_t>::max();

class Grid {
public:
    struct Point {
        Vec2 position;
        std::uint32_t row = nobody;
    };

    /// The map reaches from the origin to `corner`. A point outside it goes into the nearest cell.
    Grid(Vec2 corner, float cell_width)
        : cells_a_metre_(1 / cell_width),
          columns_(static_cast<int>(corner.x / cell_width) + 1),
          lines_(static_cast<int>(corner.y / cell_width) + 1),
          starts_(static_cast<std::size_t>(columns_ * lines_) + 2) {}

    /// Takes the `position` of each agent for which `is_present` holds.
    template <class Body, class Test>
    void rebuild(const std::vector<Body>& agents, const Test& is_present) {
        std::fill(starts_.begin(), starts_.end(), 0);
        unsorted_.clear();
        for (std::uint32_t row = 0; row < agents.size(); ++row) {
            if (!is_present(agents[row])) continue;
            const Vec2 position = agents[row].position;
            const int cell = line_of(position.y) * columns_ + column_of(position.x);
            unsorted_.push_back({{position, row}, cell});
            ++starts_[cell + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        points_.resize(unsorted_.size());
        for (const Entry& entry : unsorted_) points_[starts_[entry.cell + 1]++] = entry.point;
    }

    /// Calls `visit(point, squared_distance)` for each point in the cells that the circle's square touches.
    template <class Visit>
    void scan(Vec2 from, float radius, const Visit& visit) const {
        const float reach = radius * 1.001F;  // So that rounding loses no point on the rim.
        const int left = column_of(from.x - reach);
        const int right = column_of(from.x + reach);
        const int last_line = line_of(from.y + reach);
        for (int line = line_of(from.y - reach); line <= last_line; ++line) {
            const Point* end = points_.data() + starts_[line * columns_ + right + 1];
            for (const Point* point = points_.data() + starts_[line * columns_ + left]; point != end;
                 ++point) {
                const Vec2 offset = point->position - from;
                visit(*point, dot(offset, offset));
            }
        }
    }

    [[nodiscard]] int count_within(Vec2 from, float radius) const {
        int count = 0;
        scan(from, radius, [&](const Point&, float squared) { count += squared <= radius * radius ? 1 : 0; });
        return count;
    }

private:
    struct Entry {
        Point point;
        int cell = 0;
    };

    [[nodiscard]] int column_of(float x) const {
        return std::clamp(static_cast<int>(x * cells_a_metre_), 0, columns_ - 1);
    }
    [[nodiscard]] int line_of(float y) const {
        return std::clamp(static_cast<int>(y * cells_a_metre_), 0, lines_ - 1);
    }

    float cells_a_metre_;
    int columns_;
    int lines_;
    std::vector<std::uint32_t> starts_;  ///< In `points_`, by cell.
    std::vector<Point> points_;
    std::vector<Entry> unsorted_;
};

/// The nearest of the points offered that is within a radius. Among equals, it has the lowest row.
struct NearestPoint {
    explicit NearestPoint(float radius) : squared(radius * radius) {}

    void offer(const Grid::Point& other, float other_squared) {
        if (other_squared > squared || (other_squared == squared && other.row > point.row)) return;
        point = other;
        squared = other_squared;
    }

    Grid::Point point;
    float squared;
};

}  // namespace formic::bench
