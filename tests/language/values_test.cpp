// What each operator and function gives.
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "base/maths.hpp"
#include "base/types.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float nan = maths::stored_nan;
constexpr float pi = 3.14159274F;
constexpr int most = std::numeric_limits<int>::max();
constexpr int least = std::numeric_limits<int>::min();

// The operands are vars, so that the work is done in the tick and not folded away before it.
constexpr std::string_view operands = R"(behavior: test
vars:
  zero: 0
  half: 0.5
  two: 2
  i0: {type: int, default: 0}
  i2: {type: int, default: 2}
  i7: {type: int, default: 7}
  most: {type: int, default: 2147483647}
  least: {type: int, default: -2147483648}
  t: true
  f: false
  u: {type: vec2, default: [3, 4]}
  v: {type: vec2, default: [1, -2]}
  o: vec2
  p: {type: vec3, default: [2, 3, 6]}
  q: {type: vec3, default: [1, 0, -1]}
  mood: {type: symbol, default: calm}
  nobody: agent<test>
  скорость: 3
  速度: 4
  गति: 5
)";

struct Outcome {
    std::string expression;
    Value expected;
};

Value value_of(const std::string& expression, Type type) {
    Solo solo(std::string(operands) + "  result: " + std::string(name_of(type)) +
              "\nupdate: |\n  let nan = zero / zero\n  result = " + expression + "\n");
    solo.tick();
    return *solo.population.get(solo.agent, "result");
}

void expect_values(const std::vector<Outcome>& cases) {
    for (const auto& [expression, expected] : cases) {
        EXPECT_EQ(value_of(expression, expected.type()).bits(), expected.bits()) << expression;
    }
}

TEST(Values, Literals) {
    expect_values({
        {"1.5", 1.5F},
        {".5", 0.5F},
        {"2e3", 2000.0F},
        {"1E-2", 0.01F},
        {"2s", 2.0F},
        {"500ms", 0.5F},
        {"010", 10},
        {"7", 7.0F},
        {"-0", 0.0F},
        {"-0.0", -0.0F},
        {"-2147483648", least},
        {"4294967296", 0x1p32F},
        {"true", true},
        {"'angry'", Symbol("angry")},
        {"\"it's # here\"", Symbol("it's # here")},
        {"''", Symbol()},
        {"none", Agent{}},
        {"pi", pi},
        {"dt", 1.0F / 64},
        {"time_in_state", 1.0F / 64},
    });
}

TEST(Values, NamesAndSpacesOfAnyScript) {
    expect_values({{"скорость * 速度 + गति", 17.0F}, {"two\u00A0+\u3000two\t# four", 4.0F}});
}

TEST(Values, Precedence) {
    expect_values({
        {"1 + two * 3", 7.0F},
        {"(1 + two) * 3", 9.0F},
        {"8 - two - 1", 5.0F},
        {"8 / two / 2", 2.0F},
        {"two -1", 1.0F},
        {"two - -1", 3.0F},
        {"-u.x * 2", -6.0F},
        {"t or t and f", true},
        {"t || t && f", true},
        {"not f and f", false},
        {"not two == 3", true},
        {"!t == f", true},
        {"not not t", true},
        {"1 < two == 3 < two", false},
    });
}

TEST(Values, FloatArithmetic) {
    expect_values({
        {"two + half", 2.5F},
        {"half - i2", -1.5F},
        {"i7 * half", 3.5F},
        {"i7 / i2", 3.5F},
        {"1 / 2", 0.5F},
        {"7.5 % two", 1.5F},
        {"-7.5 % two", -1.5F},
        {"two % zero", nan},
        {"two / zero", infinity},
        {"-i7 / i0", -infinity},
        {"nan", nan},
        {"-nan", nan},
        {"-zero", -0.0F},
        {"3e38 * two", infinity},
    });
}

TEST(Values, IntArithmetic) {
    expect_values({
        {"i7 + i2", 9},
        {"i2 - i7", -5},
        {"i7 * i2", 14},
        {"i7 / i2", 3},
        {"-i7 / i2", -3},
        {"i7 % i2", 1},
        {"-i7 % i2", -1},
        {"i7 % -2", 1},
        {"i7 / i0", 0},
        {"i7 % i0", 0},
        {"1 / 0", 0},
        {"most + 1", least},
        {"least - 1", most},
        {"most * i2", -2},
        {"-least", least},
        {"least / -1", least},
        {"least % -1", 0},
        {"most + 1", -0x1p31F},
    });
}

void expect_truncated(const std::vector<Outcome>& cases) {
    expect_values(cases);
    for (const auto& [expression, expected] : cases) expect_values({{"int(" + expression + ")", expected}});
}

TEST(Values, AnIntTruncatesOnceAtTheEnd) {
    expect_truncated({
        {"i7 / i2 * 2", 7},
        {"i2 / 4 * 100", 50},
        {"i7 / 2 + i7 / 2", 7},
        {"i7 - 1 / i2", 6},
        {"1 / i2 - i7", -6},
        {"i2 - i7 / 2", -1},
        {"i7 / (1 / i2)", 14},
        {"i7 % (5 / i2)", 2},
        {"-(i7 / i2)", -3},
        {"abs(-i7 / 2) * 2", 7},
        {"min(i7 / 2, 9) * 2", 7},
        {"max(i7 / 2, 1)", 3},
        {"clamp(i7 / 2, 0, 9)", 3},
        {"if(t, i7 / 2, 0) * 2", 7},
        {"if(t, i7 / 2, int(random())) * 2", 7},
        {"if(i7 / 2 > 3, 1, 0)", 1},
    });
}

TEST(Values, TruncatingKeepsTheDigitsOfLargeInts) {
    expect_truncated({
        {"most / 1", most},
        {"most / i7", 306783378},
        {"-(most / i7)", -306783378},
        {"most / 10 % 10", 4},
        {"most / i2 / i7 % 1000", 689},
        {"most - i7 / i2", most - 4},
        {"least + i7 / i2", least + 4},
        {"most - 10 + i7 / i2", most - 7},
        {"most - i7 / i2 * 2", most - 7},
        {"most - 1 / i2 * 1", most - 1},
        {"min(most / 3, most - 1)", 715827882},
        {"if(t, most - 2, i7 / i2)", most - 2},
        {"if(t, most / 3, int(random()))", 715827882},
        {"i7 + i7 / i0", 7},
    });
}

TEST(Values, DivGivesAnInt) {
    expect_values({
        {"div(i7, i2) * 2", 6},
        {"div(i7, i2) * 2", 6.0F},
        {"div(-i7, i2)", -3},
        {"div(most, i7)", 306783378},
        {"div(i7, i0)", 0},
        {"div(7.5, half)", 15},
    });
}

TEST(Values, AnglesOfAnySize) {
    expect_values({
        {"abs(sin(1e17 * half * two) - -0.56997166) < 1e-6", true},
        {"abs(cos(-1e17 * half * two) - -0.821664352) < 1e-6", true},
        {"atan2(-zero, -two)", -pi},
        {"pow(-zero, -1)", -infinity},
    });
}

TEST(Values, Comparisons) {
    expect_values({
        {"half < two", true},
        {"two < two", false},
        {"two <= two", true},
        {"two > half", true},
        {"half >= two", false},
        {"i2 == two", true},
        {"i2 != i7", true},
        {"least < most", true},
        {"i7 >= i7", true},
        {"i7 <= i2", false},
        {"most == most - 1", false},
        {"zero == -zero", true},
        {"nan < 1", false},
        {"nan <= 1", false},
        {"nan > 1", false},
        {"nan >= 1", false},
        {"nan == nan", false},
        {"nan != nan", true},
        {"t != f", true},
        {"u == vec2(3, 4)", true},
        {"u == vec2(3, 5)", false},
        {"p != vec3(2, 3, 7)", true},
        {"p != p", false},
        {"mood == 'calm'", true},
        {"mood == 'Calm'", false},
        {"nobody == none", true},
        {"self != none", true},
    });
}

TEST(Values, Vectors) {
    expect_values({
        {"u + v", Vec2{4, 2}},
        {"p - q", Vec3{1, 3, 7}},
        {"u * v", Vec2{3, -8}},
        {"u / v", Vec2{3, -2}},
        {"u * i2", Vec2{6, 8}},
        {"half * p", Vec3{1, 1.5F, 3}},
        {"u / 2", Vec2{1.5F, 2}},
        {"12 / u", Vec2{4, 3}},
        {"-v", Vec2{-1, 2}},
        {"(p + q).z", 5.0F},
        {"vec3(u.y, i7, half)", Vec3{4, 7, 0.5F}},
        {"dot(u, v)", -5.0F},
        {"dot(p, q)", -4.0F},
        {"cross(u, v)", -10.0F},
        {"cross(p, q)", Vec3{-3, 8, -3}},
        {"length(u)", 5.0F},
        {"length(p)", 7.0F},
        {"distance(v, u + v)", 5.0F},
        {"normalize(u)", Vec2{0.6F, 0.8F}},
        {"normalize(o)", Vec2{}},
        {"normalize(u * nan)", Vec2{}},
        {"limit(u, 2.5)", Vec2{1.5F, 2}},
        {"limit(u, 9)", Vec2{3, 4}},
        {"limit(o, 0)", Vec2{}},
        {"rotate(u, zero)", Vec2{3, 4}},
        {"distance(rotate(u, pi / two), vec2(-4, 3)) < 1e-6", true},
        {"lerp(u, v, half)", Vec2{2, 1}},
    });
}

TEST(Values, NumberFunctions) {
    expect_values({
        {"min(two, half, 1)", 0.5F},
        {"max(i2, i7, 3)", 7},
        {"min(i7, 7.5)", 7.0F},
        {"min(nan, 1)", nan},
        {"min(1, nan)", 1.0F},
        {"max(nan, 1)", nan},
        {"max(1, nan)", 1.0F},
        {"clamp(two, 0, 1)", 1.0F},
        {"clamp(-i7, -3, 3)", -3},
        {"clamp(half, 3, 1)", 1.0F},
        {"abs(-half)", 0.5F},
        {"abs(-i7)", 7},
        {"abs(least)", least},
        {"sign(-half)", -1.0F},
        {"sign(i7)", 1},
        {"sign(-i7)", -1},
        {"sign(i0)", 0},
        {"sign(-zero)", 0.0F},
        {"sign(nan)", 0.0F},
        {"floor(-half)", -1.0F},
        {"ceil(half)", 1.0F},
        {"floor(i7 / 2)", 3.0F},
        {"round(two + half)", 3.0F},
        {"round(-half)", -1.0F},
        {"round(0.49999997 + zero)", 0.0F},
        {"int(-two - half)", -2},
        {"int(1e10 * two)", most},
        {"int(-two / zero)", least},
        {"int(nan)", 0},
        {"int(most - 1)", most - 1},
        {"int(t)", 1},
        {"float(t)", 1.0F},
        {"float(i7)", 7.0F},
        {"lerp(two, 4, half)", 3.0F},
        {"if(f, half, i7)", 7.0F},
        {"if(t, u, v)", Vec2{3, 4}},
    });
}

TEST(Values, TranscendentalFunctions) {
    expect_values({
        {"sqrt(two * 8)", 4.0F},      {"sqrt(-two)", nan},        {"exp(zero)", 1.0F},
        {"exp(two * 50)", infinity},  {"log(two)", 0.693147182F}, {"log(zero)", -infinity},
        {"log(-two)", nan},           {"pow(two, 10)", 1024.0F},  {"pow(-two, 3)", -8.0F},
        {"pow(-two, half)", nan},     {"pow(zero, 0)", 1.0F},     {"sin(pi / two)", 1.0F},
        {"cos(zero)", 1.0F},          {"sin(two / zero)", nan},   {"abs(tan(half) - 0.5463025) < 1e-7", true},
        {"atan2(two, zero)", pi / 2}, {"atan2(zero, -two)", pi},  {"atan2(zero, zero)", 0.0F},
        {"asin(half * 2)", pi / 2},   {"acos(-half * 2)", pi},    {"asin(two)", nan},
    });
}

TEST(Values, Steering) {
    expect_values({
        {"seek(v, v + u, 10)", Vec2{6, 8}},
        {"flee(v, v + u, 10)", Vec2{-6, -8}},
        {"seek(p, p, 10)", Vec3{}},
        {"arrive(o, u, 10, 2)", Vec2{6, 8}},
        {"arrive(o, u, 10, 10)", Vec2{3, 4}},
        {"arrive(u, u, 10, 0)", Vec2{}},
        {"distance(wander(u, 10, 0), vec2(6, 8)) < 1e-5", true},
    });
}

TEST(Values, RandomFunctionsFollowTheirDefinitions) {
    EXPECT_EQ(value_of("random(two, i7)", Type::Float), value_of("2 + 5 * random()", Type::Float));
    EXPECT_EQ(
        value_of("wander(p, two, half)", Type::Vec3),
        value_of("normalize(normalize(p) + vec3(random(-1, 1), random(-1, 1), random(-1, 1)) * half) * two",
                 Type::Vec3));
}

TEST(Values, Agents) {
    expect_values({
        {"alive(self)", true},
        {"alive(nobody)", false},
        {"self.two", 2.0F},
        {"nobody.i7", 7},
        {"nobody.p.z", 6.0F},
        {"nobody.nobody.mood", Symbol("calm")},
        {"if(t, self, none).u", Vec2{3, 4}},
    });
}

}  // namespace
}  // namespace formic::testing
