// What the interpreter must know of agents that a reload or a load has put into states.
#pragma once

#include <cstdint>
#include <optional>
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

/// The code that runs for an agent when a patch takes a state or a running node from it.
struct Cleanup {
    StateIndex state = no_state;
    /// The place of the node whose `finally` runs, in the state's `StateMemory::tree`. Without it, `exit`
    /// runs.
    std::optional<std::uint32_t> node{};
    Flicks time_in_state = 0;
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
