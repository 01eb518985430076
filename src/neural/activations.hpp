// Activation functions with the same bits everywhere, provided that multiplies and adds are not fused.
// Unlike those of the language they stay in single precision, which is twice as quick, and are off by a few
// units in the last place. They choose between values where they could branch, so that loops vectorise.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/maths.hpp"
#include "base/transcendental.hpp"

namespace formic::neural::activations {

/// e^x as `scale * (1 + rest)`.
struct Exponential {
    float scale;
    float rest;
};

/// For x from -87 to 88, or NaN.
[[gnu::always_inline]] inline Exponential exponential(float x) {
    constexpr float rounder = 0x1.8p23F;
    constexpr float ln2_head = 0x1.62Ep-1F;  // Short enough for its multiples to be exact.
    constexpr auto ln2_tail = static_cast<float>(std::numbers::ln2 - ln2_head);
    const float shifted = x * std::numbers::log2e_v<float> + rounder;
    const float doublings = shifted - rounder;
    const float r = (x - doublings * ln2_head) - doublings * ln2_tail;
    const float square = r * r;
    const float series =
        (1.0F / 2 + r * (1.0F / 6)) + square * ((1.0F / 24 + r * (1.0F / 120)) + square * (1.0F / 720));
    return {std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23U), r + square * series};
}

/// Good down to -80. Below that it gives 0, and so never a denormal number, which would be slow.
[[gnu::always_inline]] inline float exp_of_negative(float x) {
    const Exponential e = exponential(maths::max(x, -80));
    return x < -80 ? 0 : e.scale * (1 + e.rest);
}

/// e^x - 1 for x up to 88, accurate near 0.
[[gnu::always_inline]] inline float expm1(float x) {
    const Exponential e = exponential(x);
    return e.scale * e.rest + (e.scale - 1);
}

[[gnu::always_inline]] inline float tanh(float x) {
    const float grown = expm1(maths::min(2 * std::abs(x), 40));
    return std::copysign(grown / (grown + 2), x);
}

[[gnu::always_inline]] inline float sigmoid(float x) {
    const float small = exp_of_negative(-std::abs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

[[gnu::always_inline]] inline float elu(float x, float alpha) {
    return x < 0 ? alpha * expm1(maths::min(maths::max(x, -80), 0)) : x;
}

[[gnu::always_inline]] inline float softplus(float x) {
    return static_cast<float>(maths::max(x, 0) + maths::series::log(1.0 + exp_of_negative(-std::abs(x))));
}

/// Formula 7.1.26 of Abramowitz and Stegun, which is within 1.5e-7.
[[gnu::always_inline]] inline float erf(float x) {
    const double t = 1 / (1 + 0.3275911 * std::abs(x));
    const double tail =
        t * maths::series::polynomial(t, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429);
    return x == 0 ? x : std::copysign(static_cast<float>(1 - tail * exp_of_negative(-x * x)), x);
}

[[gnu::always_inline]] inline float gelu(float x) {
    return 0.5F * x * (1 + erf(x * (std::numbers::sqrt2_v<float> / 2)));
}

/// Halves go to the even number.
[[gnu::always_inline]] inline float round(float x) {
    const float size = std::abs(x);
    return size < 0x1p23F ? std::copysign((size + 0x1p23F) - 0x1p23F, x) : x;
}

[[gnu::always_inline]] inline float floor(float x) {
    const float nearest = round(x);
    return nearest > x ? nearest - 1 : nearest;
}

}  // namespace formic::neural::activations
