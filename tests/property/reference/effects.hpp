// What code leaves for the commit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "base/time.hpp"
#include "property/reference/container.hpp"
#include "property/reference/reports.hpp"

namespace formic::reference {

/// A population and a row. Effects commit in this order.
using Place = std::pair<std::size_t, std::uint32_t>;

struct Message {
    std::string event;
    Fields fields;
    Agent sender;
    Agent receiver;
    Flicks due = 0;
    std::optional<Place> origin;       ///< Empty for the host, whatever `sender` says.
    std::optional<std::string> label;  ///< Only a delayed message has one.
    bool is_broadcast = false;

    /// Whether an agent has sent it to itself alone.
    [[nodiscard]] bool is_own() const { return origin && sender == receiver && !is_broadcast; }
};

struct Broadcast {
    Message message;
    std::string kind;
};

struct Cancellation {
    Agent sender;
    std::string label;
};

struct Birth {
    std::size_t population = 0;
    Fields values;
    Containers containers;
    Stopped fault;  ///< What to report if it is refused.
};

struct Death {
    Agent agent;
};

/// A message to the members of its sender.
struct Order {
    Message message;
};

struct Joining {
    Agent member;
    Agent leader;
    Stopped fault;  ///< What to report if it is refused.
};

struct Leaving {
    Agent member;
};

struct Effect {
    Place place;
    std::variant<Message, Broadcast, Cancellation, Birth, Death, Order, Joining, Leaving, Move, Emitted,
                 Logged, Stopped>
        what;
};

}  // namespace formic::reference
