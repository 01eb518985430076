// What a world tells its host, in a form that can be kept and compared.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "property/reference/events.hpp"

namespace formic::reference {

struct Move {
    Agent agent;
    std::string from;
    std::string to;
    double time = 0;
    friend bool operator==(const Move&, const Move&) = default;
};

struct Emitted {
    Agent agent;
    std::string event;
    Fields fields;
    friend bool operator==(const Emitted&, const Emitted&) = default;
};

struct Logged {
    Agent agent;
    std::string text;
    double time = 0;
    friend bool operator==(const Logged&, const Logged&) = default;
};

struct Dropped {
    Agent agent;  ///< The receiver.
    Agent sender;
    std::string event;
    double time = 0;
    friend bool operator==(const Dropped&, const Dropped&) = default;
};

struct Stopped {
    Agent agent;
    /// The manual does not say in which state the fault of a host function is, so that has none.
    std::optional<std::string> state;
    friend bool operator==(const Stopped& a, const Stopped& b) {
        return a.agent == b.agent && (!a.state || !b.state || a.state == b.state);
    }
};

struct Reports {
    std::vector<Move> trace;
    std::vector<Emitted> emitted;
    std::vector<Logged> logged;
    std::vector<Dropped> dropped;
    std::vector<Stopped> faults;
};

}  // namespace formic::reference
