// What a world tells its host after a tick. Views in these last until the next tick.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic {

/// A transition that an agent took. Across parallel regions, `from` and `to` stop at the parallel state. If
/// it has no target, they are the same. So they are for an event that a state defers or a `wait_for` hears.
struct TraceEntry {
    Agent agent;
    StateId from;            ///< The innermost state that it was in.
    StateId to;              ///< The innermost state that it came to.
    double time = 0;         ///< The world's time, in seconds.
    std::string_view cause;  ///< The trigger as written, such as `when dist < sight`.
};

/// An event that an agent gave to the host with `emit`.
struct Emission {
    Agent agent;
    std::string_view event;
    std::span<const NamedValue> fields;  ///< All of the event's, in declared order.
};

/// What a `log` statement wrote.
struct LogLine {
    Agent agent;
    double time = 0;
    std::string_view text;
};

/// A message that could not be delivered.
struct DroppedMessage {
    std::string_view event;
    Agent sender;  ///< `none` for the host.
    Agent receiver;
    double time = 0;
    std::string_view reason;  ///< Such as "the receiver is not alive".
};

/// Why an agent was stopped.
struct Fault {
    Agent agent;
    StateId state;  ///< The state whose transition or code caused it.
    Diagnostic diagnostic;
};

}  // namespace formic
