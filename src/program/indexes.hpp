// The numbers by which the parts of a compiled behaviour name each other.
#pragma once

#include <cstddef>
#include <cstdint>

namespace formic::runtime {

/// States are numbered in written order, parents first, so those inside one are a range.
using StateIndex = std::uint16_t;
inline constexpr StateIndex no_state = 0;
inline constexpr StateIndex root_state = 1;
inline constexpr std::size_t max_states = 60'000;

using TreeIndex = std::uint32_t;

}  // namespace formic::runtime
