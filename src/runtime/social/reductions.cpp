#include "runtime/social/reductions.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/maths.hpp"

namespace formic::runtime {
namespace {

float as_float(Word word) {
    return std::bit_cast<float>(word);
}

// The sum from the least to the greatest. A double holds 29 more bits than a float, so floats of like size
// add up exactly, in any order, and need no sorting.
double ordered_sum(std::span<Word> values) {
    constexpr Word infinite = 0xFF;
    constexpr Word spare_bits = 29;
    Word lowest = infinite;
    Word highest = 0;
    for (const Word value : values) {
        const Word exponent = value >> 23U & infinite;
        if (value << 1U != 0) lowest = std::min(lowest, exponent);
        highest = std::max(highest, exponent);
    }
    if (highest != infinite && highest + std::bit_width(values.size()) > lowest + spare_bits)
        std::sort(values.begin(), values.end(), [](Word a, Word b) { return as_float(a) < as_float(b); });
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, Word value) { return sum + as_float(value); });
}

}  // namespace

Word add_up(Reduction reduction, std::span<Word> values) {
    if (values.empty()) return 0;
    const double divisor = reduction == Reduction::Average ? static_cast<double>(values.size()) : 1;
    return std::bit_cast<Word>(maths::canonical(static_cast<float>(ordered_sum(values) / divisor)));
}

}  // namespace formic::runtime
