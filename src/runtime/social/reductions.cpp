#include "runtime/social/reductions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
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

/// The index of the first that is not NaN and that no other beats, or the number of values.
template <class Beats>
std::size_t winner(std::span<const Word> values, const Beats& beats) {
    std::size_t best = values.size();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (best == values.size() ? !std::isnan(as_float(values[i]))
                                  : beats(as_float(values[i]), as_float(values[best])))
            best = i;
    }
    return best;
}

}  // namespace

Word reduce(Reduction reduction, std::span<Word> values) {
    const auto lower = [](Word a, Word b) {
        return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    };
    const auto from_double = [](double number) {
        return std::bit_cast<Word>(maths::canonical(static_cast<float>(number)));
    };
    if (values.empty()) return reduction == Reduction::Best ? ~Word{0} : 0;
    switch (reduction) {
    case Reduction::IntSum: return std::accumulate(values.begin(), values.end(), Word{0});
    case Reduction::IntMin: return *std::min_element(values.begin(), values.end(), lower);
    case Reduction::IntMax: return *std::max_element(values.begin(), values.end(), lower);
    case Reduction::Sum: return from_double(ordered_sum(values));
    case Reduction::Average: return from_double(ordered_sum(values) / static_cast<double>(values.size()));
    default: break;
    }
    const std::size_t index =
        reduction == Reduction::Min ? winner(values, std::less()) : winner(values, std::greater());
    if (reduction == Reduction::Best) return index < values.size() ? static_cast<Word>(index) : ~Word{0};
    return index < values.size() ? std::bit_cast<Word>(as_float(values[index]) + 0.0F) : 0;
}

}  // namespace formic::runtime
