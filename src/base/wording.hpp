// Words that every front must spell alike: messages, files, JSON and Lua.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <formic/explanation.hpp>
#include <formic/population.hpp>
#include <formic/saving.hpp>

namespace formic {

/// "1 state" or "2 states".
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

// Each list is in the order of its enum.

inline constexpr std::array<std::string_view, 5> status_spellings{"dead", "running", "paused", "finished",
                                                                  "faulted"};

constexpr std::string_view spelling_of(AgentStatus status) {
    return status_spellings[static_cast<std::size_t>(status)];
}

constexpr std::string_view spelling_of(Change::Part part) {
    constexpr std::array spellings{"variable", "state", "timer", "tree",  "stack",
                                   "squad",    "mail",  "task",  "fault", "behavior"};
    return spellings[static_cast<std::size_t>(part)];
}

constexpr std::string_view spelling_of(Change::Fate fate) {
    constexpr std::array spellings{"kept", "added", "reset", "dropped"};
    return spellings[static_cast<std::size_t>(fate)];
}

constexpr std::string_view spelling_of(TransitionTest::Verdict verdict) {
    constexpr std::array spellings{"fired",   "not_due",   "cooling_down", "condition_false", "no_target",
                                   "held_up", "outranked", "faulted",      "deferred"};
    return spellings[static_cast<std::size_t>(verdict)];
}

}  // namespace formic
