#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "program/indexes.hpp"
#include "runtime/memory/rows.hpp"
#include "runtime/memory/word_pool.hpp"

namespace formic::runtime {

/// A node that an agent had finished when its tree was patched, and that the new tree may come to again.
/// Driving it then gives its result, once, and runs nothing.
struct FinishedStep {
    Row row = 0;
    StateIndex state = no_state;  ///< The one with the tree, or `no_state` once the step is forgotten.
    std::uint32_t place = 0;      ///< In that state's `StateMemory::tree`.
    WordPool::Id frame = 0;       ///< That of the stack on which the state is suspended, a shelf, or 0.
    bool succeeded = false;
    /// It is not finished, but has a `finally` and has lost all that ran below it. Driving it goes on with
    /// it. If the tree does not come to it again, it counts as halted.
    bool is_open = false;

    /// In place of a frame, for the steps of a halted node with this bookmark. They count while that is not
    /// 0.
    static constexpr WordPool::Id shelf_of(std::uint32_t bookmark) { return ~bookmark; }
};

/// Those of a block. Only a reload or a load adds any, and they are gone when the trees next end.
class FinishedSteps {
public:
    explicit FinishedSteps(Allocator& allocator) : steps_(allocator) {}

    [[nodiscard]] bool empty() const { return remembered_ == 0; }
    /// Call `sort` after the last.
    void add(const FinishedStep& step) {
        steps_.push_back(step);
        ++remembered_;
    }
    void sort() const {
        std::ranges::stable_sort(steps_.span(), {},
                                 [](const FinishedStep& step) { return std::pair(step.row, step.place); });
    }

    /// Calls `visit(step)` for each that the row has in this frame.
    template <class Visit>
    void for_each(Row row, WordPool::Id frame, const Visit& visit) const {
        if (empty()) return;
        const std::span all = steps_.span();
        for (auto step = std::ranges::lower_bound(all, row, {}, &FinishedStep::row);
             step != all.end() && step->row == row; ++step) {
            if (step->state != no_state && step->frame == frame) visit(*step);
        }
    }
    void forget(FinishedStep& step) {
        step.state = no_state;
        if (--remembered_ == 0) steps_.clear();
    }
    void forget_all(Row row) {
        const std::span all = steps_.span();
        for (auto step = std::ranges::lower_bound(all, row, {}, &FinishedStep::row);
             step != all.end() && step->row == row; ++step) {
            if (step->state != no_state) forget(*step);
        }
    }

    void clear() {
        steps_.clear();
        remembered_ = 0;
    }
    void copy(SnapshotStream& stream) { stream(steps_, remembered_); }

private:
    Buffer<FinishedStep> steps_;
    std::size_t remembered_ = 0;
};

}  // namespace formic::runtime
