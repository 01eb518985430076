// Time is counted in flicks, of 1/705,600,000 s, which the usual frame rates divide.
#pragma once

#include <cstdint>
#include <limits>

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

}  // namespace formic
