// The arithmetic of the language, for the cases that C++ leaves open or to the platform's library.
// Everything here gives the same bits everywhere, provided that multiplies and adds are not fused.
// It is free of branches and calls where it can be, so that loops over it vectorise.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace formic::maths {

/// The only NaN that is ever stored. Processors differ in which one they produce.
inline constexpr float stored_nan = std::bit_cast<float>(0x7FC00000U);

inline float canonical(float x) {
    return std::isnan(x) ? stored_nan : x;
}

inline float min(float a, float b) {
    return b < a ? b : a;
}

inline float max(float a, float b) {
    return a < b ? b : a;
}

/// Halves go away from zero.
inline float round(float x) {
    const float whole = std::trunc(x);
    return std::abs(x - whole) >= 0.5F ? whole + std::copysign(1.0F, x) : whole;
}

/// Has the sign of `a`. It is exact, so every library agrees.
inline float remainder(float a, float b) {
    return std::fmod(a, b);
}

/// Rounds toward zero and saturates. NaN gives 0.
inline std::int32_t to_int(float x) {
    if (std::isnan(x)) return 0;
    if (x >= 0x1p31F) return std::numeric_limits<std::int32_t>::max();
    return static_cast<std::int32_t>(max(x, -0x1p31F));
}

/// Rounds toward zero and wraps. Dividing by zero gives 0.
inline std::int32_t divide(std::int32_t a, std::int32_t b) {
    return b == 0 ? 0 : static_cast<std::int32_t>(std::int64_t{a} / b);
}

inline std::int32_t remainder(std::int32_t a, std::int32_t b) {
    return b == 0 || b == -1 ? 0 : a % b;
}

}  // namespace formic::maths
