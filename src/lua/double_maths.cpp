// The C library is asked only for what the C standard fixes: exact results, and those for zeros, infinities
// and NaN.
#include "lua/double_maths.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

namespace formic::lua::doubles {
namespace {

/// The sum of two doubles, of which `high` is the nearest one to that sum.
struct Wide {
    double high = 0;
    double low = 0;
};

constexpr Wide exact_sum(double a, double b) {
    const double sum = a + b;
    const double of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
}

/// `large` is the larger one.
constexpr Wide ordered_sum(double large, double small) {
    const double sum = large + small;
    return {sum, small - (sum - large)};
}

constexpr Wide exact_product(double a, double b) {
    const auto halves = [](double x) {
        const double spread = x * (0x1p27 + 1);
        const double upper = spread - (spread - x);
        return Wide{upper, x - upper};
    };
    const Wide x = halves(a);
    const Wide y = halves(b);
    const double product = a * b;
    return {product, (((x.high * y.high - product) + x.high * y.low) + x.low * y.high) + x.low * y.low};
}

constexpr Wide operator-(Wide a) {
    return {-a.high, -a.low};
}

constexpr Wide operator+(Wide a, Wide b) {
    const Wide highs = exact_sum(a.high, b.high);
    return exact_sum(highs.high, highs.low + (a.low + b.low));
}

constexpr Wide operator-(Wide a, Wide b) {
    return a + -b;
}

constexpr Wide operator*(Wide a, Wide b) {
    const Wide highs = exact_product(a.high, b.high);
    return ordered_sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

constexpr Wide operator/(Wide a, Wide b) {
    const double quotient = a.high / b.high;
    return ordered_sum(quotient, (a - b * Wide{quotient}).high / b.high);
}

Wide scaled(Wide x, int power_of_two) {
    return {std::ldexp(x.high, power_of_two), std::ldexp(x.low, power_of_two)};
}

constexpr Wide one{1};
constexpr Wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide right_angle{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr double rest_of_right_angle = -0x1.f1976b7ed8fbcp-110;
constexpr double infinity = std::numeric_limits<double>::infinity();
/// Beyond this, `exp` is infinite or 0.
constexpr double largest_exponent = 750;
/// Below this, an odd function that starts as `x` rounds to `x`.
constexpr double tiny = 0x1p-27;

/// 1 / first!, 1 / (first + step)!, and so on.
template <std::size_t Count>
constexpr std::array<Wide, Count> inverse_factorials(int first, int step) {
    std::array<Wide, Count> terms{};
    Wide term = one;
    for (int n = 0, wanted = first; Wide & next : terms) {
        while (n < wanted) term = term / Wide{static_cast<double>(++n)};
        next = term;
        wanted += step;
    }
    return terms;
}

constexpr auto exp_terms = inverse_factorials<18>(0, 1);
constexpr auto sin_terms = inverse_factorials<11>(1, 2);
constexpr auto cos_terms = inverse_factorials<11>(0, 2);
constexpr auto inverse_odd_numbers = [] {
    std::array<Wide, 15> terms{};
    for (double odd = 1; Wide & term : terms) {
        term = one / Wide{odd};
        odd += 2;
    }
    return terms;
}();

/// `terms[0] + x * (terms[1] + ...)`. Only the first few are large enough to need more than a double.
template <std::size_t Count>
Wide power_series(Wide x, const std::array<Wide, Count>& terms, std::size_t wide_terms) {
    double tail = 0;
    for (std::size_t i = Count; i-- > wide_terms;) tail = terms[i].high + x.high * tail;
    Wide sum{tail};
    for (std::size_t i = wide_terms; i-- > 0;) sum = terms[i] + x * sum;
    return sum;
}

struct Power {
    Wide factor;
    int of_two = 0;
};

Power wide_exp(Wide x) {
    const double doublings = std::round(x.high * std::numbers::log2e);
    return {power_series(x - ln2 * Wide{doublings}, exp_terms, 5), static_cast<int>(doublings)};
}

double rounded(const Power& power) {
    return std::ldexp(power.factor.high, power.of_two);
}

bool has_logarithm(double x) {
    return x > 0 && x < infinity;
}

Wide wide_log(double x) {
    int doublings = 0;
    double near_one = std::frexp(x, &doublings);
    if (near_one < std::numbers::sqrt2 / 2) {
        near_one *= 2;
        --doublings;
    }
    const Wide s = Wide{near_one - 1} / exact_sum(near_one, 1);
    return ln2 * Wide{static_cast<double>(doublings)} + (s + s) * power_series(s * s, inverse_odd_numbers, 4);
}

/// So many right angles, and at most about half of one more or less.
struct Angle {
    int quarters = 0;
    Wide rest;
};

// Whole turns count for nothing, so only a few digits of 2 / pi matter.
Angle reduce_large(double x) {
    constexpr int digit_bits = 24;
    constexpr std::array<int, 50> two_over_pi{
        0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB,
        0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5,
        0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8,
        0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D,
        0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B};
    const int exponent = std::ilogb(x) - 52;
    const double whole = std::ldexp(x, -exponent);
    const int first = std::max(0, (exponent - 2) / digit_bits);
    Angle angle;
    for (int place = first; place < first + 10; ++place) {
        const Wide part = scaled(exact_product(whole, two_over_pi[static_cast<std::size_t>(place)]),
                                 exponent - digit_bits * (place + 1));
        angle.rest = angle.rest + exact_sum(std::fmod(part.high, 4), std::fmod(part.low, 4));
        const double quarters = std::round(angle.rest.high);
        angle = {angle.quarters + static_cast<int>(quarters), angle.rest - Wide{quarters}};
    }
    return {angle.quarters, angle.rest * right_angle};
}

Angle reduce(double x) {
    if (std::abs(x) > 0x1p24) return reduce_large(x);
    const double quarters = std::round(x / right_angle.high);
    return {static_cast<int>(quarters), Wide{x} - exact_product(quarters, right_angle.high) -
                                            exact_product(quarters, right_angle.low) -
                                            Wide{quarters * rest_of_right_angle}};
}

Wide sine(const Angle& angle) {
    const Wide x = angle.rest;
    const Wide value = (angle.quarters & 1) == 0 ? x * power_series(-(x * x), sin_terms, 4)
                                                 : power_series(-(x * x), cos_terms, 4);
    return (angle.quarters & 2) == 0 ? value : -value;
}

Wide cosine(const Angle& angle) {
    return sine({angle.quarters + 1, angle.rest});
}

/// Of a ratio from 0 to 1: a rough angle, and then the small one that is left.
Wide arctangent(Wide ratio) {
    const Angle rough{0, {ratio.high / (1 + 0.28 * ratio.high * ratio.high)}};
    const Wide up = sine(rough);
    const Wide across = cosine(rough);
    const Wide left = (ratio * across - up) / (across + ratio * up);
    return rough.rest + left * power_series(-(left * left), inverse_odd_numbers, 1);
}

/// From 0 to pi. `up` is not negative, and the larger of the two is about 1.
double direction(Wide up, Wide x) {
    const Wide across = x.high < 0 ? -x : x;
    const Wide acute =
        up.high > across.high ? right_angle - arctangent(across / up) : arctangent(up / across);
    return (x.high < 0 ? right_angle + right_angle - acute : acute).high;
}

/// sqrt(1 - x * x), for an `x` between -1 and 1.
Wide other_side(double x) {
    const Wide square = exact_sum(1, -x) * exact_sum(1, x);
    const double root = std::sqrt(square.high);
    return ordered_sum(root, (square - exact_product(root, root)).high / (2 * root));
}

/// Half of `exp(x) + sign * exp(-x)`, for an `x` that is not negative.
Power hyperbolic(double x, double sign) {
    const Power power = wide_exp({std::min(x, largest_exponent)});
    return {power.factor + scaled(Wide{sign} / power.factor, -2 * power.of_two), power.of_two - 1};
}

}  // namespace

double exp(double x) {
    return std::isnan(x) ? x : rounded(wide_exp({std::clamp(x, -largest_exponent, largest_exponent)}));
}

double log(double x) {
    return has_logarithm(x) ? wide_log(x).high : std::log(x);
}

double log(double x, double base) {
    if (!has_logarithm(x) || !has_logarithm(base) || base == 1) return log(x) / log(base);
    return (wide_log(x) / wide_log(base)).high;
}

double pow(double base, double exponent) {
    if (exponent == 2) return base * base;
    const double size = std::abs(base);
    if (!has_logarithm(size) || size == 1 || !std::isfinite(exponent) ||
        (base < 0 && std::trunc(exponent) != exponent))
        return std::pow(base, exponent);
    if (exponent == 0.5) return std::sqrt(base);
    const Wide logarithm = wide_log(size);
    const double rough = logarithm.high * exponent;
    const double result =
        std::abs(rough) > largest_exponent ? exp(rough) : rounded(wide_exp(logarithm * Wide{exponent}));
    return base < 0 && std::fmod(exponent, 2) != 0 ? -result : result;
}

double sin(double x) {
    if (!std::isfinite(x)) return std::sin(x);
    return std::abs(x) < tiny ? x : sine(reduce(x)).high;
}

double cos(double x) {
    return std::isfinite(x) ? cosine(reduce(x)).high : std::cos(x);
}

double tan(double x) {
    if (!std::isfinite(x)) return std::tan(x);
    const Angle angle = reduce(x);
    return std::abs(x) < tiny ? x : (sine(angle) / cosine(angle)).high;
}

double asin(double x) {
    if (std::abs(x) < tiny) return x;
    return std::abs(x) < 1 ? std::copysign(direction({std::abs(x)}, other_side(x)), x) : std::asin(x);
}

double acos(double x) {
    return std::abs(x) < 1 ? direction(other_side(x), {x}) : std::acos(x);
}

double atan2(double y, double x) {
    if (!has_logarithm(std::abs(y)) || !has_logarithm(std::abs(x))) return std::atan2(y, x);
    if (x > 0 && std::abs(y / x) < tiny * tiny) return y / x;
    const int size = std::ilogb(std::max(std::abs(x), std::abs(y)));
    return std::copysign(direction(scaled({std::abs(y)}, -size), scaled({x}, -size)), y);
}

double sinh(double x) {
    return std::isnan(x) || std::abs(x) < tiny ? x : std::copysign(rounded(hyperbolic(std::abs(x), -1)), x);
}

double cosh(double x) {
    return std::isnan(x) ? x : rounded(hyperbolic(std::abs(x), 1));
}

double tanh(double x) {
    if (std::isnan(x) || std::abs(x) < tiny) return x;
    return std::copysign((hyperbolic(std::abs(x), -1).factor / hyperbolic(std::abs(x), 1).factor).high, x);
}

}  // namespace formic::lua::doubles
