// The loops that measure the distances to many points, compiled once for each instruction set. All sets give
// the same answers.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "runtime/memory/rows.hpp"

namespace formic::runtime {

using Position = std::array<float, 3>;

/// In place of a row.
inline constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();
/// A scan takes this many points at a time. Every array that it touches has room for as many past its end.
inline constexpr std::uint32_t scan_step = 16;
inline constexpr std::uint32_t most_questions = 256;

/// Agents and where they are. A place that holds nobody has NaN for its coordinates.
struct Points {
    std::array<float*, 3> coordinates{};  ///< In two dimensions the third is null.
    std::uint32_t* rows = nullptr;
};

/// Cuts space into cells. Those at the edges reach out without end. Cells are narrow along the first axis,
/// and numbered along it first, so that a strip of them is one run of points.
struct GridShape {
    Position origin{};
    Position scale{1, 1, 1};  ///< Cells for each unit of length.
    std::array<std::uint32_t, 3> cells{1, 1, 1};
    std::array<std::uint32_t, 3> strides{1, 1, 1};
    std::uint32_t across = 1;  ///< Of the other two axes, the one that has more cells.

    [[nodiscard]] std::uint32_t size() const { return cells[0] * cells[1] * cells[2]; }
};

struct Grid {
    GridShape shape;
    Points points;                          ///< In the order of their cells.
    const std::uint32_t* starts = nullptr;  ///< For each cell, and one more, the place of its first point.
};

/// Who is within a radius of a position?
struct Question {
    Position from;
    float limit;        ///< The square of the radius, or negative if nobody can be within it.
    std::uint32_t but;  ///< The row that does not count.
};

/// Up to `most_questions` of them.
struct Questions {
    std::array<const float*, 3> from;
    const float* radii;
    const std::uint32_t* but;
    std::uint32_t count;
};

struct Nearest {
    float squared = std::numeric_limits<float>::infinity();
    std::uint32_t row = nowhere;

    [[nodiscard]] bool beats(const Nearest& other) const {
        return squared < other.squared || (squared == other.squared && row < other.row);
    }
};

/// Those who are near, each beside the agent that asked.
struct Sightings {
    std::uint32_t* rows;
    Row* askers;
    std::uint32_t size = 0;
};

struct PointScans {
    /// Copies rows of a column of positions, from and to a multiple of `scan_step`, to the same places.
    void (*collect)(const float* positions, const std::uint32_t* generations, std::uint32_t first,
                    std::uint32_t end, const Points& to);
    /// For such a run. A place that holds nobody gets the cell after the last.
    void (*find_cells)(const GridShape& shape, const Points& points, std::uint32_t first, std::uint32_t end,
                       std::uint32_t* cells);

    // These go through the points from `first` up to `end`. Counts leave nobody out.
    Nearest (*nearest_in)(const Points& points, std::uint32_t first, std::uint32_t end,
                          const Question& question);
    std::uint32_t (*count_in)(const Points& points, std::uint32_t first, std::uint32_t end,
                              const Question& question);
    void (*list_in)(const Points& points, std::uint32_t first, std::uint32_t end, const Question& question,
                    Row asker, Sightings& to);

    // These leave the questions that would take too many points, and list their numbers in `hard`. They give
    // how many those are.
    std::uint32_t (*nearest)(const Grid& grid, const Questions& questions, Nearest* answers,
                             std::uint32_t* hard);
    std::uint32_t (*count)(const Grid& grid, const Questions& questions, std::uint32_t* answers,
                           std::uint32_t* hard);
    /// Stops at such a question, or once there are `enough` sightings. Gives how many it has answered.
    std::uint32_t (*list)(const Grid& grid, const Questions& questions, const Row* askers,
                          std::uint32_t enough, Sightings& to);
};

/// For one of `vector_targets()`, and two or three axes.
const PointScans& point_scans_for(std::int64_t target, std::uint32_t axes);

}  // namespace formic::runtime
