#pragma once

#include "runtime/social/point_arrays.hpp"

namespace formic::runtime {

/// A k-d tree. It is slower to build than a grid, and copes with any crowding and any radius.
class PointTree {
public:
    PointTree(const PointScans& scans, std::uint32_t axes, Allocator& allocator)
        : scans_(scans), loose_(allocator), sorted_(axes, allocator), boxes_(allocator) {}

    /// Then `build` allocates nothing.
    void make_room(std::uint32_t size);
    void build(const PointArrays& by_row, std::uint32_t size);

    [[nodiscard]] Nearest nearest(const Question& question) const;
    /// It leaves nobody out.
    [[nodiscard]] std::uint32_t count(const Question& question) const {
        return boxes_.empty() ? 0 : count(boxes_[0], question);
    }
    void list(const Question& question, Row asker, Sightings& to) const {
        if (!boxes_.empty()) list(boxes_[0], question, asker, to);
    }

private:
    struct Point {
        Position position;
        std::uint32_t row;
    };
    /// A node, with the points from `first` up to `end`. Its first half follows it.
    struct Box {
        Position low;
        Position high;
        std::uint32_t first;
        std::uint32_t end;
        std::uint32_t lowest_row;
        std::uint32_t second_half;  ///< 0 in a leaf.

        [[nodiscard]] float squared_distance(const Position& from) const;
        [[nodiscard]] bool is_within(const Question& question) const;
    };

    void add_box(std::uint32_t first, std::uint32_t end);
    /// `squared` is the distance of the box.
    void search(const Box& box, float squared, const Question& question, Nearest& best) const;
    [[nodiscard]] std::uint32_t count(const Box& box, const Question& question) const;
    void list(const Box& box, const Question& question, Row asker, Sightings& to) const;

    const PointScans& scans_;
    Buffer<Point> loose_;
    PointArrays sorted_;
    Buffer<Box> boxes_;
};

}  // namespace formic::runtime
