// Functions that each platform's library rounds in its own way. These give the same bits everywhere,
// provided that multiplies and adds are not fused. They work in double precision, and choose between
// values where they could branch, so that loops over them vectorise.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace formic::maths {
namespace series {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double pi = std::numbers::pi;
/// Adding this rounds to a whole number, which is then in the low bits of the sum.
inline constexpr double rounder = 0x1.8p52;

/// `first + x * (second + x * ...)`
template <class... Rest>
[[gnu::always_inline]] inline double polynomial(double x, double first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return first;
    } else {
        return first + x * polynomial(x, rest...);
    }
}

/// The sine of an angle given in whole turns.
[[gnu::always_inline]] inline double sine_of_turns(double turns) {
    const double part = turns - ((turns + rounder) - rounder);
    const double folded = std::abs(part) > 0.25 ? std::copysign(0.5, part) - part : part;
    const double x =
        std::abs(folded) <= 0.25 ? folded * (2 * pi) : turns - turns;  // Too large to mean anything.
    return x * polynomial(x * x, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
                          1.0 / 6227020800, -1.0 / 1307674368000);
}

/// The angle in turns, less the whole ones, however large it is.
inline double turns_of_far_angle(double radians) {
    // 1 / (2 pi) in pieces of 28 bits, so that the product of a piece and a float is exact.
    constexpr std::array pieces{0x28BE60Dp-28,  0xB939105p-56,  0x4A7F09Dp-84, 0x5F47D4Dp-112,
                                0x377036Dp-140, 0x8A5664Fp-168, 0x10E4107p-196};
    double turns = 0;
    for (int part = 0; part < 3; ++part) {  // A double is the sum of three floats.
        const auto leading = static_cast<float>(radians);
        radians -= leading;
        for (const double piece : pieces) {
            const double product = leading * piece;
            turns += product - std::trunc(product);
            turns -= (turns + rounder) - rounder;
        }
    }
    return turns;
}

/// Beyond this, multiplying by a rounded 1 / (2 pi) loses digits that a float would show.
inline constexpr float largest_near_angle = 0x1p20F;

[[gnu::always_inline]] inline double turns_of_near_angle(double radians) {
    return radians * (0.5 / pi);
}

/// It branches, so a loop that is to vectorise takes the near angles first, and the others afterwards.
inline double turns_of(double radians) {
    return std::abs(radians) > largest_near_angle ? turns_of_far_angle(radians)
                                                  : turns_of_near_angle(radians);
}

[[gnu::always_inline]] inline double exp(double x) {
    const double above = x < -200 ? -200 : x;  // Far outside the range of a float.
    const double bounded = above > 200 ? 200 : above;
    const double shifted = bounded * std::numbers::log2e + rounder;
    const double rest = bounded - (shifted - rounder) * std::numbers::ln2;
    const auto power_of_two = std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52U);
    return power_of_two * polynomial(rest, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720,
                                     1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800);
}

[[gnu::always_inline]] inline double log(double x) {
    // x is 2^exponent times a number between sqrt(1/2) and sqrt(2).
    constexpr std::uint64_t one = std::bit_cast<std::uint64_t>(1.0);
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const std::uint64_t biased =
        (bits + (one - std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2))) >> 52U;
    const auto near_one = std::bit_cast<double>(bits - (biased << 52U) + one);
    const double exponent =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(rounder) | biased) - (rounder + 1023);
    const double s = (near_one - 1) / (near_one + 1);
    const double usual =
        exponent * std::numbers::ln2 +
        2 * s * polynomial(s * s, 1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15);
    const double positive = x < infinity ? usual : x;
    const double other = x == 0 ? -infinity : nan;
    return x > 0 ? positive : other;
}

}  // namespace series

inline float sin(float x) {
    return static_cast<float>(series::sine_of_turns(series::turns_of(x)));
}

inline float cos(float x) {
    return static_cast<float>(series::sine_of_turns(series::turns_of(x) + 0.25));
}

/// The same up to `series::largest_near_angle`, and without a branch.
[[gnu::always_inline]] inline float near_sin(float x) {
    return static_cast<float>(series::sine_of_turns(series::turns_of_near_angle(x)));
}

[[gnu::always_inline]] inline float near_cos(float x) {
    return static_cast<float>(series::sine_of_turns(series::turns_of_near_angle(x) + 0.25));
}

[[gnu::always_inline]] inline float exp(float x) {
    return static_cast<float>(series::exp(x));
}

[[gnu::always_inline]] inline float log(float x) {
    return static_cast<float>(series::log(x));
}

/// A finite negative base needs a whole exponent.
[[gnu::always_inline]] inline float pow(float base, float exponent) {
    const double scaled = exponent * series::log(std::abs(base));
    const double size = series::exp(base == -1 ? 0 : scaled);  // Even for an infinite exponent.
    const float half = exponent * 0.5F;
    const double if_whole = std::trunc(half) == half ? size : -size;
    const double if_fraction = base == -series::infinity || base == 0 ? size : series::nan;
    const double if_negative = std::trunc(exponent) == exponent ? if_whole : if_fraction;
    const auto usual = static_cast<float>(std::copysign(1.0F, base) < 0 ? if_negative : size);
    return exponent == 0 || base == 1 ? 1.0F : usual;
}

/// In [-pi, pi]. The sign of a zero counts, as in C.
[[gnu::always_inline]] inline float atan2(float y, float x) {
    const double across = std::abs(x);
    const double up = std::abs(y);
    const double smaller = up > across ? across : up;
    const double larger = up > across ? up : across;
    const double if_equal = larger == 0 ? 0 : 1;
    const double ratio = smaller == larger ? if_equal : smaller / larger;
    const bool steep = ratio > std::numbers::sqrt2 - 1;
    const double t = steep ? (ratio - 1) / (ratio + 1) : ratio;
    const double octant = (steep ? series::pi / 4 : 0) +
                          t * series::polynomial(t * t, 1.0, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11,
                                                 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19, 1.0 / 21);
    const double quadrant = up > across ? series::pi / 2 - octant : octant;
    const double half = std::copysign(1.0F, x) < 0 ? series::pi - quadrant : quadrant;
    return std::copysign(static_cast<float>(half), y);
}

}  // namespace formic::maths
