// The one walk of what agents remember. Hashes and saves depend on its order.
//
// A cursor stands at some agents that are in the same states. It says where the walk goes next, and deals
// with each value on the way. `ColumnCursor` reads a living world, and `SaveCursor` a save. A cursor has:
//
//     void region(StateIndex tip)               the states of the next region follow
//     void state(StateIndex)                    the memory of this state follows
//     void lasting(StateIndex)                  the same for what it keeps while it is not active
//     void field(const MemoryField&)            for all its agents
//     void history(StateIndex)                  the same
//     void for_each_agent(visit)                calls `visit(cursor)` with a cursor at each alone
//
// and when it stands at one agent:
//
//     void previous(StateIndex owner)           the children that `back` goes by
//     std::uint32_t progress(const NodeMemory&) 0 unless the node is running
//     void pass_over(const NodeMemory& parent)  a child that is not the running one
//     void end_tree()
//     void for_each_frame(StateIndex, visit)    calls `visit(cursor)` with a cursor at each, from the top
//     Tips suspended_inside(StateIndex owner)   of the frame that it stands at
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "program/memory_description.hpp"

namespace formic::runtime {

/// The innermost state of each region, in written order. An idle region has `no_state`, or is left out.
using Tips = std::vector<StateIndex>;

/// From a tip out to the head of its region, but not as far as `outer`.
template <class Visit>
void for_each_state_around(const MemoryDescription& memory, StateIndex tip, StateIndex outer,
                           const Visit& visit) {
    for (StateIndex index = tip; index != outer && index != no_state;) {
        visit(index);
        index = memory.states[index].parent;
        if (memory.states[index].has_regions) break;
    }
}

template <class Cursor>
void walk_node(const NodeMemory& node, Cursor& cursor) {
    const std::uint32_t progress = cursor.progress(node);
    if (progress == 0) return;
    for (const MemoryField& field : node.while_running) cursor.field(field);
    const bool runs_one_child = info_of(node.kind).progress == TreeKindInfo::Progress::Child;
    std::uint32_t number = 1;
    for (const NodeMemory* child = &node + 1; child != &node + node.size; child += child->size, ++number) {
        if (runs_one_child && number != progress) {
            cursor.pass_over(node);
        } else {
            walk_node(*child, cursor);
        }
    }
}

/// Goes through what the active states inside `outer` remember, with the states on their stacks.
template <class Cursor>
void walk_states(const MemoryDescription& memory, std::span<const StateIndex> tips, StateIndex outer,
                 Cursor& cursor) {
    const auto walk_state = [&](StateIndex index) {
        const StateMemory& state = memory.states[index];
        cursor.state(index);
        for (const MemoryField& field : state.while_active) cursor.field(field);
        if (!state.has_previous && state.tree.empty() && !state.has_stack) return;
        cursor.for_each_agent([&](Cursor& agent) {
            if (state.has_previous) agent.previous(index);
            if (!state.tree.empty()) {
                walk_node(state.tree[0], agent);
                agent.end_tree();
            }
            if (!state.has_stack) return;
            agent.for_each_frame(index, [&](Cursor& frame) {
                if (state.has_previous) frame.previous(index);
                walk_states(memory, frame.suspended_inside(index), index, frame);
            });
        });
    };
    for (const StateIndex tip : tips) {
        cursor.region(tip);
        for_each_state_around(memory, tip, outer, walk_state);
    }
}

/// Goes through all that some started agents remember, but for their variables.
template <class Cursor>
void walk_memory(const MemoryDescription& memory, std::span<const StateIndex> tips, Cursor& cursor) {
    walk_states(memory, tips, no_state, cursor);
    for (const StateIndex index : memory.with_lasting) {
        cursor.lasting(index);
        for (const MemoryField& field : memory.states[index].lasting) cursor.field(field);
        if (memory.states[index].has_history) cursor.history(index);
    }
}

}  // namespace formic::runtime
