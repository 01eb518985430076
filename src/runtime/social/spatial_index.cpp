#include "runtime/social/spatial_index.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/types.hpp"
#include "runtime/agents/handles.hpp"

namespace formic::runtime {
namespace {

using Position = SpatialIndex::Position;

constexpr std::uint32_t leaf_points = 16;
constexpr std::size_t questions_worth_a_tree = 32;
constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

// Rounding never reverses an order, so a box's bounds on this hold exactly for its points.
template <class Part>
[[gnu::always_inline]] inline float squared_length(const Part& part) {
    return part(0) * part(0) + part(1) * part(1) + part(2) * part(2);
}

float squared_between(const Position& a, const Position& b) {
    return squared_length([&](std::size_t axis) { return b[axis] - a[axis]; });
}

bool is_finite(const Position& position) {
    return std::isfinite(position[0]) && std::isfinite(position[1]) && std::isfinite(position[2]);
}

}  // namespace

void SpatialIndex::rebuild(const RemoteColumn& positions) {
    collect(positions, true);
    build(leaf_points);
    epoch_ = 0;
}

void SpatialIndex::catch_up(const RemoteColumn& positions, std::uint64_t epoch, std::size_t questions) {
    if (std::exchange(epoch_, epoch) != epoch) {
        collect(positions, false);
        build(nowhere);
        questions_ = 0;
    }
    if (questions_ < questions_worth_a_tree && questions_ + questions >= questions_worth_a_tree)
        build(leaf_points);
    questions_ += questions;
}

void SpatialIndex::collect(const RemoteColumn& positions, bool published) {
    const std::uint32_t axes = words_in(positions.initial.type());
    points_.clear();
    places_.resize(positions.roster->rows);
    for (std::uint32_t row = 0; row < positions.roster->rows; ++row) {
        Point point{{}, {row, positions.roster->generations[row]}};
        const auto* const column = static_cast<const float*>(
            published || positions.entering[row] != 0 ? positions.published : positions.live);
        const float* const parts = column + std::size_t{row} * axes;
        point.position = {parts[0], parts[1], axes == 3 ? parts[2] : 0};
        if (is_living(point.agent.generation) && is_finite(point.position)) points_.push_back(point);
    }
}

void SpatialIndex::build(std::uint32_t leaf_size) {
    boxes_.clear();
    // Room for well over the usual number, so that agents who merely move about cause no allocation.
    if (!boxes_.try_make_room(points_.size() / 3 + 1)) out_of_memory();
    if (!points_.empty()) add_box(0, static_cast<std::uint32_t>(points_.size()), leaf_size);
    std::fill(places_.begin(), places_.end(), nowhere);
    for (std::uint32_t place = 0; const Point& point : points_) places_[point.agent.row] = place++;
}

void SpatialIndex::add_box(std::uint32_t first, std::uint32_t end, std::uint32_t leaf_size) {
    const std::span points = points_.span().subspan(first, end - first);
    Box box{points[0].position, points[0].position, first, end, nowhere, 0, 0, 0, 0};
    for (const Point& point : points) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.low[axis] = std::min(box.low[axis], point.position[axis]);
            box.high[axis] = std::max(box.high[axis], point.position[axis]);
        }
        box.lowest_row = std::min(box.lowest_row, point.agent.row);
    }
    const std::size_t index = boxes_.size();
    boxes_.push_back(box);
    if (points.size() <= leaf_size) return;

    std::size_t axis = 0;
    for (const std::size_t other : {1, 2})
        axis = box.high[other] - box.low[other] > box.high[axis] - box.low[axis] ? other : axis;
    // Halving the box takes one pass with no branch. Where that is lopsided, the points are halved.
    const float middle = box.low[axis] / 2 + box.high[axis] / 2;
    std::size_t half = 0;
    for (Point& point : points) {
        const bool lower = point.position[axis] < middle;
        std::swap(point, points[half]);
        half += lower ? 1 : 0;
    }
    if (std::min(half, points.size() - half) <= points.size() / 16) {
        half = points.size() / 2;
        std::nth_element(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(half), points.end(),
                         [&](const Point& a, const Point& b) {
                             return std::pair(a.position[axis], a.agent.row) <
                                    std::pair(b.position[axis], b.agent.row);
                         });
    }
    const auto split = static_cast<std::uint32_t>(first + half);
    add_box(first, split, leaf_size);
    const auto second_half = static_cast<std::uint32_t>(boxes_.size());
    add_box(split, end, leaf_size);
    boxes_[index].second_half = second_half;
    boxes_[index].axis = static_cast<std::uint32_t>(axis);
    boxes_[index].first_high = boxes_[index + 1].high[axis];
    boxes_[index].second_low = boxes_[second_half].low[axis];
}

inline const SpatialIndex::Box& SpatialIndex::narrow(const Box& outer, const Position& from,
                                                     float squared) const {
    const auto is_beyond = [&](float gap) { return gap > 0 && gap * gap > squared; };
    const Box* box = &outer;
    while (box->second_half != 0) {
        if (is_beyond(box->second_low - from[box->axis])) {
            ++box;
        } else if (is_beyond(from[box->axis] - box->first_high)) {
            box = &boxes_[box->second_half];
        } else {
            break;
        }
    }
    return *box;
}

inline float SpatialIndex::squared_distance(const Box& box, const Position& from) {
    return squared_length([&](std::size_t axis) {
        return std::min(std::max(from[axis], box.low[axis]), box.high[axis]) - from[axis];
    });
}

SpatialIndex::Nearest SpatialIndex::nearest(const Position& from, float radius, Agent but) const {
    if (boxes_.empty() || !(radius >= 0) || !is_finite(from)) return {};
    Search best{from, radius * radius, but, {nowhere, 0}};
    search(boxes_[0], best);
    return {best.found.row != nowhere ? best.found : Agent{}, best.squared};
}

void SpatialIndex::search(const Box& outer, Search& best) const {
    const Box& box = narrow(outer, best.from, best.squared);
    const auto improves = [&](float squared, std::uint32_t row) {
        return squared <= best.squared && (squared < best.squared || row < best.found.row);
    };
    if (!improves(squared_distance(box, best.from), box.lowest_row)) return;
    if (box.second_half == 0) {
        for (const Point& point : points_.span().subspan(box.first, box.end - box.first)) {
            const float squared = squared_between(best.from, point.position);
            if (!improves(squared, point.agent.row) || point.agent == best.but) continue;
            best.squared = squared;
            best.found = point.agent;
        }
        return;
    }
    std::array<const Box*, 2> halves{&box + 1, &boxes_[box.second_half]};
    const float along = best.from[box.axis];
    if (box.second_low - along < along - box.first_high) std::swap(halves[0], halves[1]);
    for (const Box* half : halves) search(*half, best);
}

std::uint32_t SpatialIndex::count_near(const Position& from, float radius, Agent but) const {
    if (boxes_.empty() || !(radius >= 0) || !is_finite(from)) return 0;
    const float squared = radius * radius;
    const std::uint32_t place = but.row < places_.size() ? places_[but.row] : nowhere;
    const bool counted = place != nowhere && points_[place].agent == but &&
                         squared_between(from, points_[place].position) <= squared;
    return count(boxes_[0], from, squared) - (counted ? 1 : 0);
}

std::uint32_t SpatialIndex::count(const Box& outer, const Position& from, float squared) const {
    const Box& box = narrow(outer, from, squared);
    if (squared_distance(box, from) > squared) return 0;
    const auto farthest = [&](std::size_t axis) {
        return std::max(box.high[axis] - from[axis], from[axis] - box.low[axis]);
    };
    if (squared_length(farthest) <= squared) return box.end - box.first;
    if (box.second_half != 0)
        return count(*(&box + 1), from, squared) + count(boxes_[box.second_half], from, squared);
    std::uint32_t near = 0;
    for (std::uint32_t i = box.first; i < box.end; ++i)
        near += squared_between(from, points_[i].position) <= squared ? 1 : 0;
    return near;
}

Agent* SpatialIndex::list_near(const Position& from, float radius, Agent but, Agent* to) const {
    if (boxes_.empty() || !(radius >= 0) || !is_finite(from)) return to;
    return list(boxes_[0], {from, radius * radius, but, {}}, to);
}

Agent* SpatialIndex::list(const Box& outer, const Search& wanted, Agent* to) const {
    const Box& box = narrow(outer, wanted.from, wanted.squared);
    if (squared_distance(box, wanted.from) > wanted.squared) return to;
    if (box.second_half != 0) return list(boxes_[box.second_half], wanted, list(*(&box + 1), wanted, to));
    for (const Point& point : points_.span().subspan(box.first, box.end - box.first)) {
        *to = point.agent;
        const bool is_within = squared_between(wanted.from, point.position) <= wanted.squared;
        to += static_cast<int>(is_within) & static_cast<int>(point.agent != wanted.but);
    }
    return to;
}

}  // namespace formic::runtime
