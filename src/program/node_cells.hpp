// What the cells of some kinds of tree node hold. Saves store these numbers. The first cell of any node is 0
// while it is not running.
#pragma once

#include <cstdint>

namespace formic::runtime {

/// The cells of a `claim`, counted from its first.
namespace claim_cell {
inline constexpr std::uint32_t phase = 0;
inline constexpr std::uint32_t owner = 1;     ///< The row, and then the generation.
inline constexpr std::uint32_t priority = 3;  ///< A float that is not NaN.
inline constexpr std::uint32_t count = 4;
}  // namespace claim_cell

/// The resource is held in `granted` and `holding`. Only the commit grants and revokes it.
namespace claim_phase {
inline constexpr std::uint32_t waiting = 1;  ///< Its child has not started, or is suspended.
inline constexpr std::uint32_t granted = 2;  ///< The same, until the node is next driven.
inline constexpr std::uint32_t holding = 3;
inline constexpr std::uint32_t revoked = 4;  ///< Its child is suspended when the node is next driven.

/// For a claim that has lost its resource, if it had it.
constexpr void take_back(std::uint32_t& phase) {
    if (phase == holding) phase = revoked;
    if (phase == granted) phase = waiting;
}
}  // namespace claim_phase

namespace wait_for_phase {
inline constexpr std::uint32_t waiting = 1;
inline constexpr std::uint32_t heard = 2;
}  // namespace wait_for_phase

namespace machine_phase {
inline constexpr std::uint32_t active = 1;
/// The machine was exited because a claim around it lost its resource. Its `Ending` then is added to this.
inline constexpr std::uint32_t parked = 2;
}  // namespace machine_phase

}  // namespace formic::runtime
