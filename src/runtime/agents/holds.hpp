#pragma once

#include <cstdint>

namespace formic::runtime {

/// Why an agent does not run. With none of these it does.
using Holds = std::uint16_t;
namespace hold {
inline constexpr Holds paused = 1;
inline constexpr Holds between_turns = 2;
inline constexpr Holds finished = 4;
inline constexpr Holds faulted = 8;
inline constexpr Holds stopped = finished | faulted;
}  // namespace hold

}  // namespace formic::runtime
