// What stops a runaway agent. docs/tick.md and docs/events.md give the same figures.
#pragma once

#include <cstdint>

namespace formic::runtime {

inline constexpr std::uint32_t most_settling_steps = 10'000;
inline constexpr std::uint32_t most_raised_events = 256;
inline constexpr std::uint32_t most_kept_events = 256;
inline constexpr std::uint32_t most_beats_a_tick = 1'000;
inline constexpr std::uint32_t most_spawning_rounds = 16;
inline constexpr std::uint32_t most_messages_from_one_agent = 60'000;
/// An agent may always have this many on their way. Beyond that, agents share `shared_message_room`.
inline constexpr std::uint32_t own_message_room = 16;
inline constexpr std::uint32_t shared_message_room = 4'000'000;

/// A fault that is found while a block runs.
enum class FaultKind : std::uint8_t { Unsettled, TooManyRaised, TooManyKept, StackOverflow, NothingPushed };

}  // namespace formic::runtime
