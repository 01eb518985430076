// What the interpreter must know of agents that a reload or a load has put into states.
#pragma once

#include <cstdint>
#include <vector>

#include "program/indexes.hpp"
#include "runtime/agents/events.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// What is left to do for agents that have been put into the states of another version of their behaviour.
struct Arrival {
    enum class Kind : std::uint8_t {
        Timers,  ///< They were in the state, and it has new timers.
        Around,  ///< It is new, and lies around states that they were in.
        Inside,  ///< They are in none of its children.
        Region,  ///< It is a region that they are not in.
    };
    Kind kind;
    StateIndex state;
};

/// An event that waits for an agent, while a patch has it in no queue.
struct LooseEvent {
    Agent agent;
    QueuedEvent header;
    std::vector<Word> payload;
};

/// The cell `previous` has the latest child in its lower half, and the one before in its upper.
inline void note_child(Word& previous, StateIndex child) {
    if (static_cast<StateIndex>(previous) != child) previous = previous << 16U | child;
}

}  // namespace formic::runtime
