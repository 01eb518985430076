#pragma once

#include "runtime/agents/agent_table.hpp"
#include "runtime/agents/stack_frame.hpp"

namespace formic::runtime {

/// What one agent's states remember: in its columns, or in a frame of one of its stacks.
class AgentView {
public:
    AgentView(const AgentTable& table, std::uint32_t row) : table_(table), row_(row) {}

    [[nodiscard]] AgentView in_frame(const State& owner, WordPool::Id frame) const {
        AgentView view(table_, row_);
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
    [[nodiscard]] Row row_in_block() const { return block().own(row_); }
    [[nodiscard]] bool is_suspended() const { return owner_ != nullptr; }
    [[nodiscard]] WordPool::Id frame_id() const { return frame_; }
    [[nodiscard]] StackFrame frame() const { return {*owner_, block().pool[frame_]}; }

    [[nodiscard]] std::int64_t get(const MemoryField& field) const {
        using enum MemoryField::Kind;
        if (field.kind == Number) return cell(field.column);
        if (field.kind == Bookmark) return memory(field.column);
        if (field.kind == Handle)
            return static_cast<std::int64_t>(std::uint64_t{cell(field.column + 1)} << 32U |
                                             cell(field.column));
        if (is_suspended() && field.kind != Cooldown) return frame().clock(field.column);
        return time(field);
    }
    void set(const MemoryField& field, std::int64_t value) const {
        using enum MemoryField::Kind;
        if (field.kind == Number) {
            cell(field.column) = static_cast<Word>(value);
        } else if (field.kind == Bookmark) {
            memory(field.column) = static_cast<StateIndex>(value);
        } else if (field.kind == Handle) {
            cell(field.column) = static_cast<Word>(value);
            cell(field.column + 1) = static_cast<Word>(static_cast<std::uint64_t>(value) >> 32U);
        } else if (is_suspended() && field.kind != Cooldown) {
            frame().set_clock(field.column, value);
        } else {
            time(field) = value;
        }
    }
    [[nodiscard]] StateIndex innermost(std::uint32_t region) const {
        return is_suspended() ? static_cast<StateIndex>(frame().region(region))
                              : table_.innermost(region, row_);
    }
    [[nodiscard]] Word& cell(std::uint32_t index) const {
        return is_suspended() ? frame().cell(index) : column<Word>(slots().cells + index);
    }
    /// One of the program's `memories`.
    [[nodiscard]] StateIndex& memory(std::uint32_t index) const {
        return column<StateIndex>(slots().memories + index);
    }
    /// The innermost state of a region, as the history of `owner` has it.
    [[nodiscard]] StateIndex& remembered(const State& owner, std::uint32_t region) const {
        return memory(owner.memory.value_or(0) + saved_region(owner, region));
    }

    /// Calls `visit(step)` for each `FinishedStep` of the state's tree.
    template <class Visit>
    void for_each_finished_step(StateIndex state, const Visit& visit) const {
        block().finished_steps.for_each(row_in_block(), frame_, [&](FinishedStep& step) {
            if (step.state == state) visit(step);
        });
    }

    /// The same for those that wait with a bookmark.
    template <class Visit>
    void for_each_shelved_step(const MemoryField& bookmark, const Visit& visit) const {
        if (get(bookmark) != 0)
            block().finished_steps.for_each(row_in_block(), FinishedStep::shelf_of(bookmark.column), visit);
    }

    template <class T>
    [[nodiscard]] T& column(Slot slot) const {
        return table_.storage().values<T>(slot)[row_];
    }
    [[nodiscard]] const ProgramData& program() const { return table_.program(); }
    [[nodiscard]] const ColumnSlots& slots() const { return table_.storage().slots(); }
    [[nodiscard]] Block& block() const { return table_.block_of(row_); }
    [[nodiscard]] std::uint32_t row() const { return row_; }

private:
    [[nodiscard]] Flicks& time(const MemoryField& field) const {
        const bool lasts = field.kind == MemoryField::Kind::Cooldown;
        return column<Flicks>((lasts ? slots().cooldowns : slots().clocks) + field.column);
    }

    const AgentTable& table_;
    std::uint32_t row_;
    const State* owner_ = nullptr;
    WordPool::Id frame_ = 0;
};

}  // namespace formic::runtime
