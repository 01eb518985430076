#include "runtime/social/point_grid.hpp"

#include <cmath>
#include <functional>
#include <utility>

namespace formic::runtime {
namespace {

// A square of cells holds about this many points, so that a strip across a usual radius fits a scan's step.
constexpr double points_a_square = 11;
constexpr double cells_a_square = 8;
// A float counts further than this exactly.
constexpr double most_cells_along = 1U << 22U;
constexpr double least_side = 1e-18;

/// Where the sample lies along an axis, without those that are far from the rest.
std::pair<double, double> extent_of(std::span<const Position> sample, std::size_t axis) {
    std::array<float, largest_sample> room{};
    const std::span values(room.data(), sample.size());
    std::ranges::transform(sample, values.begin(), [&](const Position& position) { return position[axis]; });
    const auto [least, greatest] = std::ranges::minmax(values);
    if (least == greatest) return {least, least};
    const auto tail = static_cast<std::ptrdiff_t>(values.size() / 8);
    std::nth_element(values.begin(), values.begin() + tail, values.end());
    const double low = values.begin()[tail];
    std::nth_element(values.begin() + tail, values.end() - tail - 1, values.end());
    const double high = values.end()[-tail - 1];
    const double unseen = (high - low) / static_cast<double>(values.size());
    return {std::max(least - unseen, low - (high - low) / 2),
            std::min(greatest + unseen, high + (high - low) / 2)};
}

/// A crowd that is thin along an axis fills a plane or a line.
double side_for(std::array<double, 3> lengths, std::uint32_t points) {
    std::ranges::sort(lengths, std::greater());
    const double share = points_a_square / points;
    double side = std::cbrt(lengths[0] * lengths[1] * lengths[2] * share);
    if (side >= lengths[2]) side = std::sqrt(lengths[0] * lengths[1] * share);
    if (side >= lengths[1]) side = lengths[0] * share;
    return std::max(side, least_side);
}

template <std::size_t Axes>
void scatter(Points from, std::uint32_t first, std::uint32_t end, const std::uint32_t* cells,
             std::uint32_t* cursors, Points to) {
    for (std::uint32_t row = first; row < end; ++row) {
        const std::uint32_t place = cursors[cells[row]]++;
        for (std::size_t axis = 0; axis < Axes; ++axis)
            to.coordinates[axis][place] = from.coordinates[axis][row];
        to.rows[place] = row;
    }
}

}  // namespace

GridShape shape_for(std::span<const Position> sample, std::uint32_t points) {
    GridShape shape;
    if (sample.empty()) return shape;
    std::array<double, 3> lengths{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = extent_of(sample, axis);
        shape.origin[axis] = static_cast<float>(std::max<double>(low, std::numeric_limits<float>::lowest()));
        lengths[axis] = high - low;
    }
    const double side = side_for(lengths, points);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double scale = (axis == 0 ? cells_a_square : 1) / side;
        shape.scale[axis] = static_cast<float>(scale);
        shape.cells[axis] =
            static_cast<std::uint32_t>(std::clamp(lengths[axis] * scale + 0.5, 1.0, most_cells_along));
    }
    shape.across = shape.cells[2] > shape.cells[1] ? 2 : 1;
    shape.strides[shape.across] = shape.cells[0];
    shape.strides[3 - shape.across] = shape.cells[0] * shape.cells[shape.across];
    return shape;
}

void PointGrid::plan(const GridShape& shape, std::uint32_t size, std::uint32_t parts) {
    size_ = size;
    parts_ = parts;
    sorted_.make_room(size);
    sorted_.end_at(size);
    cells_.resize(size);
    // Room for any shape, so that agents who merely move about cause no allocation.
    cursors_.clear();
    cursors_.resize(std::size_t{parts} * (std::max(shape.size(), 2 * size) + 2));
    grid_.shape = shape;
    grid_.points = sorted_.points();
    // Once a cursor of the last part has passed its points, it is where the next cell starts.
    grid_.starts = cursors_of(parts - 1) - 1;
}

void PointGrid::count(const Points& points, std::uint32_t part) {
    const std::uint32_t first = start_of(part);
    const std::uint32_t end = start_of(part + 1);
    scans_.find_cells(grid_.shape, points, first, end, cells_.data());
    std::uint32_t* const counts = cursors_of(part);
    std::fill_n(counts - 1, grid_.shape.size() + 2, 0);
    for (const std::uint32_t cell : cells_.span().subspan(first, end - first)) ++counts[cell];
}

void PointGrid::add_up() {
    const std::size_t cells = grid_.shape.size() + 1;
    const std::size_t stride = cells + 1;
    std::uint32_t* const counts = cursors_of(0);
    std::uint32_t place = 0;
    if (parts_ == 1) {
        for (std::uint32_t& count : std::span(counts, cells)) place += std::exchange(count, place);
        return;
    }
    for (std::size_t cell = 0, parts = parts_; cell < cells; ++cell) {
        for (std::size_t part = 0; part < parts; ++part)
            place += std::exchange(counts[part * stride + cell], place);
    }
}

void PointGrid::place(const Points& points, std::uint32_t part) {
    const auto sort = points.coordinates[2] != nullptr ? scatter<3> : scatter<2>;
    sort(points, start_of(part), start_of(part + 1), cells_.data(), cursors_of(part), grid_.points);
}

}  // namespace formic::runtime
