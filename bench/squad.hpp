#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <formic/value.hpp>

namespace formic::bench {

inline constexpr std::uint64_t battle_seed = 1;

/// As it is when a battle starts.
struct Squad {
    Vec2 camp;
    Vec2 objective;
    std::vector<Agent> soldiers;  ///< By slot.
};

/// The red squads and the blue ones, in the order of their rows.
using Armies = std::array<std::vector<Squad>, 2>;

}  // namespace formic::bench
