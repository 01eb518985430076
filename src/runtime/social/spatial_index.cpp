#include "runtime/social/spatial_index.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "runtime/agents/handles.hpp"

namespace formic::runtime {
namespace {

// Building either takes about as long as so many scans of all the points.
constexpr std::size_t questions_worth_a_grid = 48;
constexpr std::uint32_t questions_worth_a_tree = 256;
constexpr std::uint32_t fewest_rows_a_part = 16'384;
// Each part has a count for every cell.
constexpr std::uint32_t most_parts = 4;
constexpr std::uint32_t points_for_each_sampled = 32;
constexpr std::uint32_t smallest_sample = 8;

constexpr float nobody = std::numeric_limits<float>::quiet_NaN();

bool is_finite(const Position& position) {
    return std::isfinite(position[0]) && std::isfinite(position[1]) && std::isfinite(position[2]);
}

/// NaN for a row that holds no agent, or one that is nowhere.
Position position_in(const void* column, const RemoteColumn& source, std::uint32_t axes, std::uint32_t row) {
    const float* const parts = static_cast<const float*>(column) + std::size_t{row} * axes;
    const Position position{parts[0], parts[1], axes == 3 ? parts[2] : 0};
    return is_living(source.roster->generations[row]) && is_finite(position)
               ? position
               : Position{nobody, nobody, nobody};
}

Question question_at(const Questions& questions, std::uint32_t i) {
    const auto& [x, y, z] = questions.from;
    const Position from{x[i], y[i], z != nullptr ? z[i] : 0};
    const float radius = questions.radii[i];
    return {from, radius >= 0 && is_finite(from) ? radius * radius : -1, questions.but[i]};
}

/// Takes the asker off each count that has it. The point at `size` is nobody.
template <std::size_t Axes>
void leave_out(Points by_row, std::uint32_t size, Questions questions, std::uint32_t* counts) {
    for (std::size_t i = 0; i < questions.count; ++i) {
        const std::uint32_t row = std::min(questions.but[i], size);
        const float squared = squared_length([&](std::size_t axis) {
            return axis < Axes ? by_row.coordinates[axis][row] - questions.from[axis][i] : 0;
        });
        counts[i] -= std::min(counts[i],
                              static_cast<std::uint32_t>(squared <= questions.radii[i] * questions.radii[i]));
    }
}

std::uint32_t all_are_hard(const Questions& questions, std::uint32_t* hard) {
    std::iota(hard, hard + questions.count, 0);
    return questions.count;
}

}  // namespace

SpatialIndex::SpatialIndex(std::int64_t target, std::uint32_t axes, Allocator& allocator)
    : scans_(point_scans_for(target, axes)),
      axes_(axes),
      by_row_(axes, allocator),
      generations_(allocator),
      grid_(scans_, axes, allocator),
      tree_(scans_, axes, allocator) {}

// Building.

void SpatialIndex::make_room(const RemoteColumn& positions) {
    source_ = positions;
    std::uint32_t rows = positions.roster->rows;
    while (rows > 0 && !is_living(positions.roster->generations[rows - 1])) --rows;
    size_ = round_up(rows, scan_step);
    by_row_.make_room(size_);
    for (; numbered_ < size_; ++numbered_) by_row_.points().rows[numbered_] = numbered_;
    numbered_ = size_;
    by_row_.end_at(size_);
    generations_.resize(size_);
    tree_.make_room(size_);
    tree_state_.store(Tree::Unbuilt, std::memory_order_relaxed);
    hard_questions_.store(0, std::memory_order_relaxed);
}

void SpatialIndex::collect(const float* positions, std::uint32_t first, std::uint32_t end) {
    const std::uint32_t* const generations = source_.roster->generations;
    const std::uint32_t used = std::min(end, source_.roster->rows);
    std::fill(std::copy(generations + first, generations + used, generations_.data() + first),
              generations_.data() + end, 0);
    scans_.collect(positions, generations_.data(), first, end, by_row_.points());
}

// The rows of the sample are unevenly spaced, since agents are often made in a pattern.
template <class PositionOf>
void SpatialIndex::plan_grid(std::uint32_t living, std::uint32_t parts, const PositionOf& position_of) {
    std::array<Position, largest_sample> sample;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::uint32_t wanted =
        living <= scan_step ? 0
                            : std::clamp(living / points_for_each_sampled, smallest_sample, largest_sample);
    const std::uint32_t rows = std::min(size_, source_.roster->rows);
    std::size_t sampled = 0;
    for (std::uint32_t i = 0, row = 0; i < wanted; ++i) {
        const std::uint64_t fraction = std::uint64_t{i} << 16U | (i * 40'503U & 0xFFFFU);
        row = std::max(row, static_cast<std::uint32_t>(fraction * rows / wanted >> 16U));
        while (row < rows && std::isnan(position_of(row)[0])) ++row;
        if (row < rows) sample[sampled++] = position_of(row++);
    }
    grid_.plan(shape_for({sample.data(), sampled}, living), size_, parts);
    has_grid_ = true;
}

std::uint32_t SpatialIndex::plan(const RemoteColumn& positions, std::uint32_t living, std::uint32_t threads) {
    make_room(positions);
    epoch_ = 0;
    plan_grid(living, std::clamp(size_ / fewest_rows_a_part, 1U, std::min(threads, most_parts)),
              [&](std::uint32_t row) { return position_in(positions.live, positions, axes_, row); });
    return grid_.parts();
}

void SpatialIndex::count_part(std::uint32_t part) {
    collect(static_cast<const float*>(source_.live), grid_.start_of(part), grid_.start_of(part + 1));
    grid_.count(by_row_.points(), part);
}

// The host may have written any position through a column, so all are read anew.
void SpatialIndex::catch_up(const RemoteColumn& positions, std::uint32_t living, std::uint64_t epoch,
                            std::size_t questions) {
    if (std::exchange(epoch_, epoch) != epoch) {
        make_room(positions);
        collect(static_cast<const float*>(positions.live), 0, size_);
        const std::uint32_t rows = std::min(size_, positions.roster->rows);
        for (std::uint32_t row = 0; row < rows; ++row) {
            const void* const entering = std::memchr(positions.entering + row, 1, rows - row);
            if (entering == nullptr) break;
            row = static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(entering) - positions.entering);
            by_row_.set_position(row, position_in(positions.published, positions, axes_, row));
        }
        has_grid_ = false;
        questions_ = 0;
    }
    questions_ += questions;
    if (has_grid_ || questions_ < questions_worth_a_grid) return;
    plan_grid(living, 1, [&](std::uint32_t row) { return by_row_.position(row); });
    grid_.count(by_row_.points(), 0);
    add_up_parts();
    place_part(0);
}

// While one thread builds it, the others go on without.
void SpatialIndex::note_hard_questions(std::uint32_t questions) {
    Tree state = tree_state_.load(std::memory_order_relaxed);
    if (state != Tree::Unbuilt ||
        hard_questions_.fetch_add(questions, std::memory_order_relaxed) + questions <
            questions_worth_a_tree ||
        !tree_state_.compare_exchange_strong(state, Tree::Building))
        return;
    tree_.build(by_row_, size_);
    tree_state_.store(Tree::Built, std::memory_order_release);
}

// Asking.

void SpatialIndex::nearest(const Questions& questions, Nearest* answers) {
    std::array<std::uint32_t, most_questions> hard;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::uint32_t left = has_grid_ ? scans_.nearest(grid_.grid(), questions, answers, hard.data())
                                         : all_are_hard(questions, hard.data());
    if (left > 0) note_hard_questions(left);
    for (const std::uint32_t i : std::span(hard.data(), left)) {
        const Question question = question_at(questions, i);
        answers[i] =
            has_tree() ? tree_.nearest(question) : scans_.nearest_in(by_row_.points(), 0, size_, question);
    }
}

void SpatialIndex::count(const Questions& questions, std::uint32_t* answers) {
    std::array<std::uint32_t, most_questions> hard;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::uint32_t left = has_grid_ ? scans_.count(grid_.grid(), questions, answers, hard.data())
                                         : all_are_hard(questions, hard.data());
    if (left > 0) note_hard_questions(left);
    for (const std::uint32_t i : std::span(hard.data(), left)) {
        const Question question = question_at(questions, i);
        answers[i] =
            has_tree() ? tree_.count(question) : scans_.count_in(by_row_.points(), 0, size_, question);
    }
    if (std::all_of(questions.but, questions.but + questions.count,
                    [](std::uint32_t row) { return row == nowhere; }))
        return;
    axes_ == 2 ? leave_out<2>(by_row_.points(), size_, questions, answers)
               : leave_out<3>(by_row_.points(), size_, questions, answers);
}

std::uint32_t SpatialIndex::list(const Questions& questions, const Row* askers, std::uint32_t enough,
                                 Sightings& to) {
    const std::uint32_t answered = has_grid_ ? scans_.list(grid_.grid(), questions, askers, enough, to) : 0;
    if (answered > 0) return answered;
    const Question question = question_at(questions, 0);
    note_hard_questions(1);
    if (has_tree()) {
        tree_.list(question, askers[0], to);
    } else {
        scans_.list_in(by_row_.points(), 0, size_, question, askers[0], to);
    }
    return 1;
}

}  // namespace formic::runtime
