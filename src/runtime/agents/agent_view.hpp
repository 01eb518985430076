#pragma once

#include <vector>

#include "runtime/agents/stack_frame.hpp"
#include "runtime/agents/tasks.hpp"
#include "runtime/world/population_runner.hpp"

namespace formic::runtime {

/// What one agent's states remember: in its columns, or in a frame of one of its stacks.
class AgentView {
public:
    AgentView(const Crowd& crowd, std::uint32_t row) : crowd_(crowd), row_(row) {}

    [[nodiscard]] AgentView in_frame(const State& owner, WordPool::Id frame) const {
        AgentView view(crowd_, row_);
        view.owner_ = &owner;
        view.frame_ = frame;
        return view;
    }
    /// The same for another agent. A frame has only one.
    [[nodiscard]] AgentView at(std::uint32_t row) const {
        AgentView view = *this;
        view.row_ = row;
        return view;
    }
    [[nodiscard]] bool is_suspended() const { return owner_ != nullptr; }
    [[nodiscard]] StackFrame frame() const { return {*owner_, block().pool[frame_]}; }

    [[nodiscard]] StateIndex innermost(std::uint32_t region) const {
        return owner_ != nullptr ? static_cast<StateIndex>(frame().region(region))
                                 : crowd_.innermost(region, row_);
    }
    [[nodiscard]] Word& cell(std::uint32_t index) const {
        return owner_ != nullptr ? frame().cell(index) : column<Word>(slots().cells + index);
    }
    [[nodiscard]] Flicks clock(ClockIndex index) const {
        return owner_ != nullptr ? frame().clock(index) : column<Flicks>(slots().clocks + index);
    }
    void set_clock(ClockIndex index, Flicks time) const {
        owner_ != nullptr ? frame().set_clock(index, time)
                          : void(column<Flicks>(slots().clocks + index) = time);
    }
    [[nodiscard]] Flicks& cooldown(std::uint32_t index) const {
        return column<Flicks>(slots().cooldowns + index);
    }
    [[nodiscard]] StateIndex& memory(const State& owner, std::uint32_t region) const {
        return column<StateIndex>(slots().memories + owner.memory.value_or(0) + saved_region(owner, region));
    }
    [[nodiscard]] bool is_running(const TreeNode& node) const { return node.cell && cell(*node.cell) != 0; }

    template <class T>
    [[nodiscard]] T& column(Slot slot) const {
        return crowd_.storage().values<T>(slot)[row_];
    }
    [[nodiscard]] const ColumnSlots& slots() const { return crowd_.storage().slots(); }
    [[nodiscard]] Block& block() const { return crowd_.block_of(row_); }
    [[nodiscard]] std::uint32_t row() const { return row_; }

private:
    const Crowd& crowd_;
    std::uint32_t row_;
    const State* owner_ = nullptr;
    WordPool::Id frame_ = 0;
};

/// The records of the agent's tasks, running or suspended, in an order that a save keeps.
std::vector<WordPool::Id> tasks_of(const Crowd& crowd, std::uint32_t row);
/// For each of the first rows, a digest of all but its variables. It is 0 for a free row.
void digest_machines(const Crowd& crowd, std::span<Word> digests);

}  // namespace formic::runtime
