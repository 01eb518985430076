#pragma once

#include <array>
#include <cstdint>

#include "runtime/agents/tick_context.hpp"
#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

/// Where the agents of one population are: a k-d tree, which needs no cell size and copes with any crowding.
/// Its answers do not depend on its shape.
class SpatialIndex {
public:
    using Position = std::array<float, 3>;

    explicit SpatialIndex(Allocator& allocator) : points_(allocator), boxes_(allocator), places_(allocator) {}

    /// For a tick, from the published positions.
    void rebuild(const RemoteColumn& positions);
    /// For code outside a tick that is about to ask this many times. A few questions do not pay for a tree.
    void catch_up(const RemoteColumn& positions, std::uint64_t epoch, std::size_t questions);

    struct Nearest {
        Agent agent;
        float squared = 0;  ///< Its distance.
    };
    [[nodiscard]] Nearest nearest(const Position& from, float radius, Agent but) const;
    [[nodiscard]] std::uint32_t count_near(const Position& from, float radius, Agent but) const;
    /// In no order. Gives the end of the list.
    Agent* list_near(const Position& from, float radius, Agent but, Agent* to) const;
    [[nodiscard]] std::size_t size() const { return points_.size(); }

private:
    struct Point {
        Position position;
        Agent agent;
    };
    /// A node of the tree, with the points from `first` up to `end`. Its first half follows it.
    struct Box {
        Position low;
        Position high;
        std::uint32_t first;
        std::uint32_t end;
        std::uint32_t lowest_row;
        std::uint32_t second_half;  ///< 0 in a leaf.
        std::uint32_t axis;         ///< Along which the halves lie.
        float first_high;
        float second_low;
    };
    struct Search {
        Position from;
        float squared;  ///< The radius, or the distance of `found`.
        Agent but;
        Agent found;
    };

    void collect(const RemoteColumn& positions, bool published);
    void build(std::uint32_t leaf_size);
    void add_box(std::uint32_t first, std::uint32_t end, std::uint32_t leaf_size);
    /// Goes down for as long as only one half is within reach, which takes one comparison a level.
    [[nodiscard]] const Box& narrow(const Box& outer, const Position& from, float squared) const;
    void search(const Box& outer, Search& best) const;
    [[nodiscard]] std::uint32_t count(const Box& outer, const Position& from, float squared) const;
    Agent* list(const Box& outer, const Search& wanted, Agent* to) const;
    [[nodiscard]] static float squared_distance(const Box& box, const Position& from);

    Buffer<Point> points_;
    Buffer<Box> boxes_;
    Buffer<std::uint32_t> places_;  ///< In `points_`, by row.
    std::uint64_t epoch_ = 0;
    std::size_t questions_ = 0;
};

}  // namespace formic::runtime
