#pragma once

#include <cstdint>

#include "base/time.hpp"
#include "runtime/agents/events.hpp"

namespace formic::runtime {

/// An event on its way from the host or an agent to an agent.
struct Message {
    Flicks due = 0;
    Agent sender;
    Agent receiver;
    EventTypeId event_type = EventTypes::none;
    Symbol label;
    bool from_host = false;
    bool counted = false;  ///< Against its sender's limit.
    bool cancellable = false;

    // The post office sets these.
    bool pooled = false;
    Word payload = 0;  ///< A single word itself, and otherwise a record.
    std::uint64_t serial = 0;
};

}  // namespace formic::runtime
