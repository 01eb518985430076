#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/memory/buffer.hpp"
#include "runtime/social/point_scans.hpp"

namespace formic::runtime {

/// The memory of some `Points`.
class PointArrays {
public:
    PointArrays(std::uint32_t axes, Allocator& allocator)
        : axes_(axes),
          coordinates_{Buffer<float>(allocator), Buffer<float>(allocator), Buffer<float>(allocator)},
          rows_(allocator) {}

    /// Makes room for so many, and a scan's step behind them. Those that it has keep their places.
    void make_room(std::uint32_t size) {
        if (size + scan_step <= rows_.size()) return;
        for (std::uint32_t axis = 0; axis < axes_; ++axis) {
            coordinates_[axis].resize(size + scan_step);
            points_.coordinates[axis] = coordinates_[axis].data();
        }
        rows_.resize(size + scan_step);
        points_.rows = rows_.data();
    }
    /// Puts nobody in the step that starts here.
    void end_at(std::uint32_t size) const {
        for (std::uint32_t axis = 0; axis < axes_; ++axis)
            std::fill_n(points_.coordinates[axis] + size, scan_step, std::numeric_limits<float>::quiet_NaN());
        std::fill_n(points_.rows + size, scan_step, nowhere);
    }

    [[nodiscard]] Position position(std::uint32_t place) const {
        const auto& [x, y, z] = points_.coordinates;
        return {x[place], y[place], z != nullptr ? z[place] : 0};
    }
    void set_position(std::uint32_t place, const Position& position) const {
        for (std::uint32_t axis = 0; axis < axes_; ++axis) points_.coordinates[axis][place] = position[axis];
    }
    [[nodiscard]] const Points& points() const { return points_; }

private:
    std::uint32_t axes_;
    std::array<Buffer<float>, 3> coordinates_;
    Buffer<std::uint32_t> rows_;
    Points points_;
};

/// Rounding never reverses an order, so the bounds that a box gives for this hold exactly for its points.
template <class Part>
[[gnu::always_inline]] inline float squared_length(const Part& part) {
    return part(0) * part(0) + part(1) * part(1) + part(2) * part(2);
}

}  // namespace formic::runtime
