// The events that wait for an uninterruptible state, or for one that defers them.
#pragma once

#include <vector>

#include "runtime/agents/agent_table.hpp"
#include "runtime/interpret/arrival.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

void capture_kept_events(const AgentTable& table, SavedPopulation& saved);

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
    const AgentTable& table_;
    Matching& matching_;
    std::vector<LooseEvent>& released_;
    std::uint32_t row_ = ~0U;
    std::vector<StateIndex> states_;  ///< Those of `row_`, active or suspended.
};

}  // namespace formic::runtime
