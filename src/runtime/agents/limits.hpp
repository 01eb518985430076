// The limits of a world, and what stops a runaway agent. The manual gives the same figures.
#pragma once

#include <cstdint>

namespace formic::runtime {

inline constexpr std::uint32_t most_threads = 256;
inline constexpr std::uint32_t most_settling_steps = 10'000;
inline constexpr std::uint32_t most_raised_events = 256;
inline constexpr std::uint32_t most_spawning_rounds = 16;
/// After the first round of a commit: this many, and `spawns_for_each_first` for each of that round.
inline constexpr std::uint32_t most_later_spawns = 100'000;
inline constexpr std::uint32_t spawns_for_each_first = 16;
/// Sends, spawns, logs and the like in one tick. An agent may always have its own; a block shares the rest.
inline constexpr std::uint32_t own_effect_room = 64;
inline constexpr std::uint32_t shared_effect_room = 500'000;
/// A spawn with lists or maps is refused once the effects of its block take this many words.
inline constexpr std::uint32_t most_effect_words = 1U << 26U;
inline constexpr std::uint32_t most_messages_from_one_agent = 60'000;
/// An agent may always have this many on their way. Beyond that, agents share `shared_message_room`.
inline constexpr std::uint32_t own_message_room = 16;
inline constexpr std::uint32_t shared_message_room = 4'000'000;
/// How many times that room the broadcasts of one tick are delivered to. The rest wait for the next tick.
inline constexpr std::uint32_t rooms_delivered_a_tick = 4;
/// Mail for the dead is looked for every so many ticks, in a world with this many messages beyond its agents'
/// own.
inline constexpr std::uint32_t ticks_between_clearings = 256;
inline constexpr std::uint32_t crowded_mail = 65'536;
/// With `exact_mail`, the messages that an agent sends and handles within one tick: in all, and with no time
/// between them.
inline constexpr std::uint32_t most_chained_messages = 50'000;
inline constexpr std::uint32_t most_chained_at_once = 1'000;

/// A fault that is found while a block runs.
enum class FaultKind : std::uint8_t {
    Unsettled,
    TooManyRaised,
    TooManyEffects,
    StackOverflow,
    NothingPushed,
    Told,  ///< By a script or a host function, in words of its own.
};

}  // namespace formic::runtime
