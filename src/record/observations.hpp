#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <formic/explanation.hpp>

#include "program/program_data.hpp"

namespace formic::runtime {

/// What the agent that is being explained did in one tick, apart from testing transitions.
struct Observations {
    struct Drive {
        enum class Status : std::uint8_t { Success, Failure, Running };
        TreeIndex node = 0;
        Status status = Status::Running;
    };
    struct Firing {
        std::uint32_t transition = 0;
        std::uint32_t route = 0;
    };
    struct Call {
        std::uint32_t calculation = 0;
        std::vector<float> inputs;
        friend bool operator==(const Call&, const Call&) = default;
    };
    struct Note {
        enum class Kind : std::uint8_t { Received, Sent, Emitted, Logged };
        Kind kind = Kind::Received;
        std::string event;
        std::vector<Reading> fields;
        Agent other;  ///< The sender, or the receiver if there is just one.
    };

    /// Of each list but `drives`.
    static constexpr std::size_t most = 64;

    std::uint64_t tick = 0;
    Agent agent;
    bool terse = false;  ///< The explainer was.
    std::vector<Firing> firings;
    std::vector<Drive> drives;
    std::vector<Call> calls;
    std::vector<Note> notes;
};

}  // namespace formic::runtime
