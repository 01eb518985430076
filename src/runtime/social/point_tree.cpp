#include "runtime/social/point_tree.hpp"

#include <cmath>
#include <utility>

namespace formic::runtime {
namespace {

constexpr std::uint32_t leaf_points = 96;
// A half has more than this share of its box.
constexpr std::uint32_t least_share = 16;

}  // namespace

void PointTree::make_room(std::uint32_t size) {
    loose_.clear();
    boxes_.clear();
    sorted_.make_room(size);
    if (!loose_.try_make_room(size) || !boxes_.try_make_room(2 * (size / (leaf_points / least_share)) + 1))
        out_of_memory();
}

void PointTree::build(const PointArrays& by_row, std::uint32_t size) {
    loose_.clear();
    boxes_.clear();
    for (std::uint32_t row = 0; row < size; ++row) {
        const Position position = by_row.position(row);
        if (!std::isnan(position[0])) loose_.push_back({position, row});
    }
    if (!loose_.empty()) add_box(0, static_cast<std::uint32_t>(loose_.size()));
    std::uint32_t place = 0;
    for (const Point& point : loose_) {
        sorted_.set_position(place, point.position);
        sorted_.points().rows[place++] = point.row;
    }
    sorted_.end_at(place);
}

void PointTree::add_box(std::uint32_t first, std::uint32_t end) {
    const std::span points = loose_.span().subspan(first, end - first);
    Box box{points[0].position, points[0].position, first, end, nowhere, 0};
    for (const Point& point : points) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.low[axis] = std::min(box.low[axis], point.position[axis]);
            box.high[axis] = std::max(box.high[axis], point.position[axis]);
        }
        box.lowest_row = std::min(box.lowest_row, point.row);
    }
    const std::size_t index = boxes_.size();
    boxes_.push_back(box);
    if (points.size() <= leaf_points) return;

    std::size_t axis = 0;
    for (const std::size_t other : {1, 2})
        axis = box.high[other] - box.low[other] > box.high[axis] - box.low[axis] ? other : axis;
    // Halving the box takes one pass with no branch. Where that is lopsided, the points are halved.
    const float middle = box.low[axis] / 2 + box.high[axis] / 2;
    std::size_t half = 0;
    for (Point& point : box.low == box.high ? points.first(0) : points) {
        const bool lower = point.position[axis] < middle;
        std::swap(point, points[half]);
        half += lower ? 1 : 0;
    }
    if (std::min(half, points.size() - half) <= points.size() / least_share) {
        half = points.size() / 2;
        std::nth_element(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(half), points.end(),
                         [&](const Point& a, const Point& b) {
                             return std::pair(a.position[axis], a.row) < std::pair(b.position[axis], b.row);
                         });
    }
    const auto split = static_cast<std::uint32_t>(first + half);
    add_box(first, split);
    boxes_[index].second_half = static_cast<std::uint32_t>(boxes_.size());
    add_box(split, end);
}

inline float PointTree::Box::squared_distance(const Position& from) const {
    return squared_length(
        [&](std::size_t axis) { return std::min(std::max(from[axis], low[axis]), high[axis]) - from[axis]; });
}

inline bool PointTree::Box::is_within(const Question& question) const {
    const auto farthest = [&](std::size_t axis) {
        return std::max(high[axis] - question.from[axis], question.from[axis] - low[axis]);
    };
    return squared_length(farthest) <= question.limit;
}

Nearest PointTree::nearest(const Question& question) const {
    Nearest best{question.limit, nowhere};
    if (!boxes_.empty()) search(boxes_[0], boxes_[0].squared_distance(question.from), question, best);
    return best.row != nowhere ? best : Nearest();
}

void PointTree::search(const Box& box, float squared, const Question& question, Nearest& best) const {
    const Nearest hoped{squared, box.lowest_row};
    if (!hoped.beats(best)) return;
    if (box.low == box.high && box.lowest_row != question.but) {
        best = hoped;
    } else if (box.second_half == 0) {
        const Nearest found = scans_.nearest_in(sorted_.points(), box.first, box.end, question);
        if (found.beats(best)) best = found;
    } else {
        const Box* near = &box + 1;
        const Box* far = &boxes_[box.second_half];
        float to_near = near->squared_distance(question.from);
        float to_far = far->squared_distance(question.from);
        if (to_far < to_near) {
            std::swap(near, far);
            std::swap(to_near, to_far);
        }
        search(*near, to_near, question, best);
        search(*far, to_far, question, best);
    }
}

std::uint32_t PointTree::count(const Box& box, const Question& question) const {
    if (!(box.squared_distance(question.from) <= question.limit)) return 0;
    if (box.is_within(question)) return box.end - box.first;
    if (box.second_half == 0) return scans_.count_in(sorted_.points(), box.first, box.end, question);
    return count(*(&box + 1), question) + count(boxes_[box.second_half], question);
}

void PointTree::list(const Box& box, const Question& question, Row asker, Sightings& to) const {
    if (!(box.squared_distance(question.from) <= question.limit)) return;
    if (box.second_half == 0 || box.is_within(question))
        return scans_.list_in(sorted_.points(), box.first, box.end, question, asker, to);
    list(*(&box + 1), question, asker, to);
    list(boxes_[box.second_half], question, asker, to);
}

}  // namespace formic::runtime
