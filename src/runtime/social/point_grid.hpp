#pragma once

#include <span>

#include "runtime/social/point_arrays.hpp"

namespace formic::runtime {

/// Cells that suit so many points, of which `sample` has a few.
GridShape shape_for(std::span<const Position> sample, std::uint32_t points);

/// Sorts points into the cells of a grid, by counting. The work comes in parts, which threads can share.
class PointGrid {
public:
    PointGrid(const PointScans& scans, std::uint32_t axes, Allocator& allocator)
        : scans_(scans), sorted_(axes, allocator), cells_(allocator), cursors_(allocator) {}

    // Call these in order, and the two that take a part for each of the parts.
    /// `size` is a multiple of `scan_step`. No later step allocates.
    void plan(const GridShape& shape, std::uint32_t size, std::uint32_t parts);
    void count(const Points& points, std::uint32_t part);
    void add_up();
    void place(const Points& points, std::uint32_t part);

    /// The place of a part's first point.
    [[nodiscard]] std::uint32_t start_of(std::uint32_t part) const {
        return static_cast<std::uint32_t>(std::uint64_t{size_} / scan_step * part / parts_ * scan_step);
    }
    [[nodiscard]] std::uint32_t parts() const { return parts_; }
    [[nodiscard]] const Grid& grid() const { return grid_; }

private:
    /// With an entry for each cell and one for nobody, behind one that stays 0.
    [[nodiscard]] std::uint32_t* cursors_of(std::uint32_t part) const {
        return cursors_.data() + std::size_t{part} * (grid_.shape.size() + 2) + 1;
    }

    const PointScans& scans_;
    Grid grid_;
    std::uint32_t size_ = 0;
    std::uint32_t parts_ = 1;
    PointArrays sorted_;
    Buffer<std::uint32_t> cells_;  ///< Of each unsorted point.
    Buffer<std::uint32_t> cursors_;
};

/// Some tens of points tell where most of a crowd is.
inline constexpr std::uint32_t largest_sample = 128;

}  // namespace formic::runtime
