#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/agents/tick_context.hpp"
#include "runtime/social/point_grid.hpp"
#include "runtime/social/point_tree.hpp"

namespace formic::runtime {

/// Where the agents of one population are. A grid answers most questions. Those that it finds hard go through
/// all the agents, until they are so many that a tree pays. No answer depends on which of these gives it.
class SpatialIndex {
public:
    SpatialIndex(std::int64_t target, std::uint32_t axes, Allocator& allocator);

    // For a tick, call these in order. Threads can share the parts of each step.
    /// Gives the number of parts.
    std::uint32_t plan(const RemoteColumn& positions, std::uint32_t living, std::uint32_t threads);
    void count_part(std::uint32_t part);
    void add_up_parts() { grid_.add_up(); }
    void place_part(std::uint32_t part) { grid_.place(by_row_.points(), part); }

    /// For code outside a tick that is about to ask this many times. A few questions do not pay for a grid.
    void catch_up(const RemoteColumn& positions, std::uint32_t living, std::uint64_t epoch,
                  std::size_t questions);

    // Several threads can ask at once.
    void nearest(const Questions& questions, Nearest* answers);
    void count(const Questions& questions, std::uint32_t* answers);
    /// Answers one question at least, and stops once there are `enough` sightings. Gives how many it has
    /// answered. Those of one question are in no order.
    std::uint32_t list(const Questions& questions, const Row* askers, std::uint32_t enough, Sightings& to);

    /// The most sightings that a question can have.
    [[nodiscard]] std::uint32_t size() const { return size_; }
    /// By row, as they were when the index was made.
    [[nodiscard]] const std::uint32_t* generations() const { return generations_.data(); }

private:
    enum class Tree : std::uint8_t { Unbuilt, Building, Built };

    void make_room(const RemoteColumn& positions);
    void collect(const float* positions, std::uint32_t first, std::uint32_t end);
    /// `position_of(row)` is NaN for nobody.
    template <class PositionOf>
    void plan_grid(std::uint32_t living, std::uint32_t parts, const PositionOf& position_of);
    /// Builds the tree once they are enough.
    void note_hard_questions(std::uint32_t questions);
    [[nodiscard]] bool has_tree() const { return tree_state_.load(std::memory_order_acquire) == Tree::Built; }

    const PointScans& scans_;
    std::uint32_t axes_;
    RemoteColumn source_;
    std::uint32_t size_ = 0;  ///< The rows up to the last living one, and on to a whole step.
    PointArrays by_row_;
    std::uint32_t numbered_ = 0;  ///< How many of those have their row written beside them.
    Buffer<std::uint32_t> generations_;
    PointGrid grid_;
    bool has_grid_ = false;
    std::uint64_t epoch_ = 0;
    std::size_t questions_ = 0;
    PointTree tree_;
    std::atomic<Tree> tree_state_{Tree::Unbuilt};
    std::atomic<std::uint32_t> hard_questions_{0};
};

}  // namespace formic::runtime
