#pragma once

#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// Finds the rows of each state group in the block that is open. With few groups that is a mask, of all their
/// rows. Otherwise it is a list, of those that ran when the step began.
class RowGroups {
public:
    explicit RowGroups(Evaluator& evaluator);

    [[nodiscard]] bool try_reserve(std::uint32_t rows);
    void begin_tick() { held_when_masked_ = -1; }
    /// For a step of the tick. It brings the block's `groups` up to date.
    void regroup();
    /// In place of that, for a step that only these rows need, in ascending order.
    void regroup(Rows rows);
    /// Whether each state has so few rows that `RowPlans` are quicker.
    [[nodiscard]] bool are_thin(std::uint32_t leaves);
    /// In ascending order, and in the arena. Some may hold no agent.
    Rows running_rows();
    Selection rows_in(const RowGroup& group) {
        const LinkedStateGroup& state_group = state_groups_[group.state_group];
        if (evaluator_.block().swept) return mask_of(group.state_group);
        return Rows(evaluator_.column<Row>(evaluator_.slots().grouped + state_group.region) + group.first,
                    group.count);
    }
    /// Whether some of the rows that it has given may not run.
    [[nodiscard]] bool may_be_held(const Selection& rows) const {
        return rows.mask != nullptr ? !evaluator_.block().all_run()
                                    : evaluator_.block().held != held_when_listed_;
    }
    /// A mask of the rows that run.
    const std::uint64_t* running();

private:
    /// Lists the groups that `sizes` has rows for. Gives how many of them end a region.
    std::uint32_t list_groups(const std::uint16_t* sizes);
    [[nodiscard]] bool few_run_for(std::uint32_t leaves);
    void sort_all();
    void sort_many(Rows rows);
    void sort_few(Rows rows);
    /// Adds the row at a place of the sorted ones to a group, and to those around it.
    void count_outward(StateGroupIndex index, std::uint16_t place);
    Selection mask_of(StateGroupIndex index);

    Evaluator& evaluator_;
    std::span<const LinkedStateGroup> state_groups_;
    Buffer<std::uint16_t> cursors_;  ///< By state group.
    Buffer<std::uint16_t> placed_;   ///< By region.
    Buffer<std::uint16_t> sizes_;    ///< By state group.
    Buffer<std::uint8_t> as_bytes_;  ///< The state groups of `copied_region_`.
    std::int32_t copied_region_ = -1;
    Buffer<std::uint64_t> running_;
    // In a tick, rows can only stop, so the block's `held` tells whether they have changed.
    std::int32_t held_when_masked_ = -1;
    std::int32_t held_when_listed_ = 0;
};

}  // namespace formic::runtime
