// The events that wait for an uninterruptible state, or for one that defers them.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/interpret/arrival.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

void capture_kept_events(const AgentTable& table, SavedPopulation& saved);

/// The transitions of a behaviour that pass each event on, in written order.
class Passers {
public:
    explicit Passers(const AgentTable& table) : table_(table) {}

    std::span<const SavedPasser> of(EventTypeId type);

private:
    const AgentTable& table_;
    std::map<EventTypeId, std::vector<SavedPasser>> lists_;
};

/// Gives saved events back to agents that have their states.
class KeptEventReader {
public:
    KeptEventReader(const AgentTable& table, Matching& matching, std::vector<LooseEvent>& released)
        : table_(table), matching_(matching), released_(released) {}

    /// Has the event go on waiting, or adds it to those that are released, or reports it as dropped. `type`
    /// is the world's number for it. `is_held_up` tells whether the agent still has its uninterruptible
    /// states.
    void put_back(const SavedKeptEvent& event, EventTypeId type, bool is_held_up);

private:
    /// The `QueuedEvent::label` of a deferred event.
    Symbol marks_of_passers(const SavedKeptEvent& event, EventTypeId type);

    const AgentTable& table_;
    Matching& matching_;
    Passers passers_{table_};
    std::vector<LooseEvent>& released_;
    std::uint32_t row_ = ~0U;
    std::vector<StateIndex> states_;  ///< Those of `row_`, active or suspended.
};

}  // namespace formic::runtime
