#include "runtime/agents/block.hpp"

namespace formic::runtime {

bool Block::admits_effect_in_full_outbox(Row row) {
    if (outbox_order.size() < shared_effect_room + own_effect_room * waited) return true;
    if (effects_by_row.empty()) {
        std::fill_n(effects_by_row.extend(capacity), capacity, 0);
        for (const std::uint64_t order : outbox_order) ++effects_by_row[(order >> 32U) - first_row];
    }
    return effects_by_row[row]++ < own_effect_room;
}

void Block::clear() {
    held = 0;
    held_rows = {};
    turns.clear();
    turn_times = {};
    transitions = 0;
    regrouped = false;
    std::fill(occupants.begin(), occupants.end(), 0);
    std::fill(state_group_sizes.begin(), state_group_sizes.end(), 0);
    pool.clear();
    tasks.clear();
    finished_steps.clear();
}

bool Blocks::try_reserve(std::uint32_t rows, const ProgramData& program) {
    const std::size_t states = program.states.size();
    const std::size_t state_groups = program.state_groups.size();
    while (blocks_.size() * rows_each() < rows) {
        auto block = std::make_unique<Block>(static_cast<std::uint32_t>(blocks_.size()) * rows_each(),
                                             rows_each(), allocator_);
        if (!block->occupants.try_reserve(states) || !block->state_group_sizes.try_reserve(state_groups) ||
            !block->groups.try_reserve(state_groups))
            return false;
        std::fill_n(block->state_group_sizes.extend(state_groups), state_groups, 0);
        std::fill_n(block->occupants.extend(states), states, 0);
        blocks_.push_back(std::move(block));
    }
    return true;
}

void Blocks::take_tasks_from(const Blocks& earlier) const {
    std::uint64_t started = 0;
    for (const auto& block : earlier.blocks_) started = std::max(started, block->tasks_started);
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        if (shift_ == earlier.shift_ && i < earlier.blocks_.size())
            std::swap(blocks_[i]->tasks, earlier.blocks_[i]->tasks);
        blocks_[i]->tasks_started = started;
    }
}

}  // namespace formic::runtime
