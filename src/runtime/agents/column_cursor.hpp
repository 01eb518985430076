// Shows a visitor what living agents remember, in the order of `walk_memory`.
#pragma once

#include <span>
#include <vector>

#include "program/memory_walk.hpp"
#include "runtime/agents/agent_view.hpp"

namespace formic::runtime {

/// A visitor derives from this, and hides the calls that it wants. Each is for one agent, but for `region`
/// and `state`.
struct MemoryVisitor {
    void region(StateIndex /*tip*/) {}
    void state(StateIndex /*state*/, const AgentView& /*view*/) {}
    /// `state` is the one that the field, or its node, belongs to.
    void field(StateIndex /*state*/, const MemoryField& /*field*/, const AgentView& /*view*/) {}
    void history(StateIndex /*owner*/, const AgentView& /*view*/) {}
    void previous(Word /*children*/) {}
    /// `progress` is 0 unless the node is running. That of a task is 1.
    void node(const NodeMemory& /*node*/, Word /*progress*/, const AgentView& /*view*/) {}
    void task(const NodeMemory& /*node*/, WordPool::Id /*record*/, const AgentView& /*view*/) {}
    void pass_over(const TreeNode& /*parent*/) {}
    void end_tree(StateIndex /*state*/, const AgentView& /*view*/) {}
    void stack(Word /*depth*/) {}
    void frame(StateIndex /*owner*/, const AgentView& /*view*/) {}
    void suspended(const Tips& /*tips*/) {}
};

/// Adds the tip of the region of `head`, and those of the regions inside it.
template <class Innermost>
void find_tips(const ProgramData& program, StateIndex head, const Innermost& innermost, Tips& tips) {
    const StateIndex tip = innermost(program.states[head].region);
    tips.push_back(tip);
    if (!program.states[tip].parallel) return;
    for (StateIndex child = tip + 1; child < program.states[tip].end; child = program.states[child].end) {
        if (program.states[child].restores == History::None) find_tips(program, child, innermost, tips);
    }
}

/// The cursor of `walk_memory` for agents in their columns.
template <class Visitor>
class ColumnCursor {
public:
    ColumnCursor(const AgentView& view, std::span<const std::uint32_t> rows, Visitor& visitor,
                 StateIndex state = no_state)
        : program_(view.program()), view_(view), rows_(rows), visitor_(visitor), state_(state) {}

    void region(StateIndex tip) { visitor_.region(tip); }
    void state(StateIndex index) { visitor_.state(state_ = index, view_); }
    void lasting(StateIndex index) { state_ = index; }
    void field(const MemoryField& field) {
        for (const std::uint32_t row : rows_) visitor_.field(state_, field, view_.at(row));
    }
    void history(StateIndex owner) {
        for (const std::uint32_t row : rows_) visitor_.history(owner, view_.at(row));
    }
    template <class Visit>
    void for_each_agent(const Visit& visit) {
        for (const std::uint32_t& row : rows_) {
            ColumnCursor agent(view_.at(row), {&row, 1}, visitor_, state_);
            visit(agent);
        }
    }

    void previous(StateIndex owner) { visitor_.previous(view_.cell(*program_.states[owner].previous)); }
    Word progress(const NodeMemory& node) {
        const TreeNode& source = program_.tree_nodes[node.source];
        const Word cell = source.cell ? view_.cell(*source.cell) : 0;
        const Word progress = cell != 0 ? progress_of(source, cell) : 0;
        visitor_.node(node, progress, view_);
        if (cell != 0 && info_of(node.kind).progress == TreeKindInfo::Progress::Task)
            visitor_.task(node, cell, view_);
        return progress;
    }
    void pass_over(const NodeMemory& parent) { visitor_.pass_over(program_.tree_nodes[parent.source]); }
    void end_tree() { visitor_.end_tree(state_, view_); }

    template <class Visit>
    void for_each_frame(StateIndex owner, const Visit& visit) {
        const State& state = program_.states[owner];
        const WordPool::Id top = view_.cell(*state.stack);
        visitor_.stack(top != 0 ? view_.in_frame(state, top).frame().depth() : 0);
        for (WordPool::Id id = top; id != 0; id = view_.in_frame(state, id).frame().below()) {
            ColumnCursor frame(view_.in_frame(state, id), rows_, visitor_);
            visitor_.frame(owner, frame.view_);
            visit(frame);
        }
    }
    Tips suspended_inside(StateIndex owner) {
        Tips tips;
        find_tips(
            program_, owner, [&](std::uint32_t region) { return view_.innermost(region); }, tips);
        visitor_.suspended(tips);
        return tips;
    }

private:
    /// A node with no cell of its own has that of its only child that can run.
    [[nodiscard]] Word progress_of(const TreeNode& node, Word cell) const {
        const TreeKindInfo::Progress progress = info_of(node.kind).progress;
        if (node.own_cells > 0) return progress == TreeKindInfo::Progress::Task ? 1 : cell;
        Word number = 1;
        while (!program_.tree_nodes[node.children[number - 1]].cell) ++number;
        return progress == TreeKindInfo::Progress::Child ? number : 1;
    }

    const ProgramData& program_;
    AgentView view_;
    std::span<const std::uint32_t> rows_;
    Visitor& visitor_;
    StateIndex state_;
};

/// Visits one agent. `tips` is scratch, which a caller with many agents can use again.
template <class Visitor>
void visit_memory(const AgentTable& table, std::uint32_t row, Visitor& visitor, Tips& tips) {
    tips.clear();
    find_tips(
        table.program(), root_state, [&](std::uint32_t region) { return table.innermost(region, row); },
        tips);
    ColumnCursor cursor(AgentView(table, row), {&row, 1}, visitor);
    walk_memory(table.program().memory, tips, cursor);
}

template <class Visitor>
void visit_memory(const AgentTable& table, std::uint32_t row, Visitor& visitor) {
    Tips tips;
    visit_memory(table, row, visitor, tips);
}

/// The records of the agent's tasks, running or suspended, in an order that a save keeps.
inline std::vector<WordPool::Id> tasks_of(const AgentTable& table, std::uint32_t row) {
    struct TaskLister : MemoryVisitor {
        void task(const NodeMemory& /*node*/, WordPool::Id record, const AgentView& /*view*/) {
            records.push_back(record);
        }
        std::vector<WordPool::Id> records;
    };
    TaskLister lister;
    visit_memory(table, row, lister);
    return std::move(lister.records);
}

}  // namespace formic::runtime
