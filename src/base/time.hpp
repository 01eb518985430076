// Time is counted in flicks, of 1/705,600,000 s, which the usual frame rates divide.
#pragma once

#include <cstdint>
#include <limits>

#include <formic/value.hpp>

namespace formic {

using Flicks = std::int64_t;

inline constexpr Flicks flicks_per_second = 705'600'000;
/// The deadline of a timer that will not fire.
inline constexpr Flicks never = std::numeric_limits<Flicks>::max();
/// The deadline of a timer that a reload has added, until its state can start it.
inline constexpr Flicks unarmed = std::numeric_limits<Flicks>::min();
/// The latest time and the longest duration, about 200 years. Their sum cannot overflow.
inline constexpr Flicks longest_time = never / 2;

/// The count that `seconds` stands for: 0.1f is a tenth of a second and 1.0f / 30 a thirtieth, although
/// neither is exact. NaN and negative numbers give 0, and too large ones `longest_time`.
Flicks to_flicks(double seconds);

constexpr double to_seconds(Flicks flicks) {
    return static_cast<double>(flicks) / flicks_per_second;
}

// A `Moment` holds one more than its time, so that a column of zeros is `never`.

constexpr Moment moment_at(Flicks time) {
    const auto bits = static_cast<std::uint64_t>(time) + 1;
    return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)};
}

/// -1 for `never`.
constexpr Flicks time_of(Moment moment) {
    return static_cast<Flicks>((std::uint64_t{moment.high} << 32U | moment.low) - 1);
}

/// `moment + seconds` in code. It stays between the times 0 and `longest_time`, and `never` stays `never`.
Moment moved(Moment moment, float seconds);

}  // namespace formic
