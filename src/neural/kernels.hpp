// The loops of a network, compiled once for each instruction set. All sets give the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "neural/network.hpp"

namespace formic::neural {

/// A network runs on this many rows at a time, so that a layer's values stay in the first-level cache.
inline constexpr std::size_t tile_rows = 32;

/// One step for one tile. Value `i` of row `r` is at `[i * rows + r]`, and each array has room for a full
/// tile.
struct Work {
    const Step& step;
    std::array<const float*, 3> from;
    std::size_t from_width;  ///< Of the first source.
    float* to;
    std::size_t rows;  ///< 1, or a multiple of `Calculation::padding`.
};

/// Does any step but `Input` and `Concat`, which only copy.
using Kernel = void (*)(const Work&);

Kernel kernel_for(std::int64_t target);

}  // namespace formic::neural
