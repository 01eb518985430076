// Formic's own transcendental functions, against the platform's in double precision.
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "base/transcendental.hpp"

namespace formic {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr int samples = 20'000;

// Whether `found` is the nearest float to `exact` or a neighbour of that, or within `slack` of it.
bool close(float found, double exact, double slack = 0) {
    if (std::isnan(exact)) return std::isnan(found);
    const auto nearest = static_cast<float>(exact);
    return std::nextafter(nearest, found) == found || std::abs(found - exact) <= slack;
}

class Accuracy : public ::testing::Test {
protected:
    float any_float() { return std::bit_cast<float>(static_cast<std::uint32_t>(random_())); }
    float within(float most) { return std::uniform_real_distribution(-most, most)(random_); }

private:
    std::mt19937 random_{1};
};

TEST_F(Accuracy, SineAndCosine) {
    for (int i = 0; i < samples; ++i) {
        for (const float x : {within(1e-3F), within(7), within(1e6F)}) {
            const double slack = std::abs(x) * 1e-15;  // From dividing by a rounded pi.
            ASSERT_TRUE(close(maths::sin(x), std::sin(double{x}), slack)) << x;
            ASSERT_TRUE(close(maths::cos(x), std::cos(double{x}), slack)) << x;
        }
    }
}

TEST_F(Accuracy, SineAndCosineOfAnyAngle) {
    for (int i = 0; i < samples; ++i) {
        for (const float x : {any_float(), within(1e7F), within(1e17F)}) {
            const double slack = std::abs(x) > maths::series::largest_near_angle ? 1e-15 : 1e-9;
            ASSERT_TRUE(close(maths::sin(x), std::sin(double{x}), slack)) << x;
            ASSERT_TRUE(close(maths::cos(x), std::cos(double{x}), slack)) << x;
        }
    }
}

TEST_F(Accuracy, ExpAndLog) {
    for (int i = 0; i < samples; ++i) {
        for (const float x : {any_float(), within(110), 1 + within(1e-3F)}) {
            ASSERT_TRUE(close(maths::exp(x), std::exp(double{x}))) << x;
            ASSERT_TRUE(close(maths::log(x), std::log(double{x}))) << x;
        }
    }
}

TEST_F(Accuracy, PowAndAtan2) {
    for (int i = 0; i < samples; ++i) {
        for (const float a : {any_float(), within(10)}) {
            for (const float b : {any_float(), within(30), std::round(within(30))}) {
                ASSERT_TRUE(close(maths::pow(a, b), std::pow(double{a}, double{b}))) << a << ", " << b;
                ASSERT_TRUE(close(maths::atan2(a, b), std::atan2(double{a}, double{b}))) << a << ", " << b;
            }
        }
    }
}

TEST_F(Accuracy, SpecialValues) {
    const auto values = {0.0F,  -0.0F, 1.0F,  -1.0F,    0.5F,      -0.5F, 2.0F,
                         -2.0F, 3.0F,  -3.0F, infinity, -infinity, nan};
    for (const float a : values) {
        EXPECT_TRUE(close(maths::sin(a), std::sin(double{a}))) << a;
        EXPECT_TRUE(close(maths::cos(a), std::cos(double{a}))) << a;
        EXPECT_TRUE(close(maths::exp(a), std::exp(double{a}))) << a;
        EXPECT_TRUE(close(maths::log(a), std::log(double{a}))) << a;
        for (const float b : values) {
            EXPECT_TRUE(close(maths::pow(a, b), std::pow(double{a}, double{b}))) << a << ", " << b;
            EXPECT_TRUE(close(maths::atan2(a, b), std::atan2(double{a}, double{b}))) << a << ", " << b;
        }
    }
}

TEST_F(Accuracy, WholePowersAreExact) {
    for (int base = -20; base <= 20; ++base) {
        float power = 1;
        for (int exponent = 0; exponent <= 5; ++exponent, power *= static_cast<float>(base)) {
            EXPECT_EQ(maths::pow(static_cast<float>(base), static_cast<float>(exponent)), power);
        }
    }
}

}  // namespace
}  // namespace formic
