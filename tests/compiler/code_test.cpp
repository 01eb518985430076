// What statements and expressions are compiled to.
#include <gtest/gtest.h>

#include <string>

#include "compiler/disassembly.hpp"

namespace formic::testing {
namespace {

std::string compiled(const std::string& statements) {
    const std::string declarations = R"(
vars: {a: float, b: float, c: float, n: int, ok: bool, p: vec2, mood: symbol, foe: agent<b>}
members: b
events: {hit: {damage: {type: float, default: 5}}}
host: {sees: {query: [float], returns: bool}, act: {action: [float]}}
)";
    return below(disassembly(declarations + "update: |\n  " + statements), "update:");
}

// The linker computes them once, with all else that is the same for every agent.
TEST(CompiledCode, ConstantsAreLeftToTheLinker) {
    EXPECT_EQ(compiled("a = b * (2 + 3)"), R"(
%0 = int_add 2, 3
%1 = to_float %0
%2 = multiply b, %1
store a = %2
)");
}

TEST(CompiledCode, LiteralsTakeTheTypeThatIsWanted) {
    EXPECT_EQ(compiled("a = 2; n = 2000000000; ok = true; mood = 'angry'"), R"(
store a = 2.0, n = 2000000000, ok = 1, mood = symbol(angry)
)");
}

// Each of these can change the bits of a NaN or of -0.
TEST(CompiledCode, FloatIdentitiesAreKept) {
    EXPECT_EQ(compiled("a = b * 1; c = b + 0"), R"(
%0 = multiply b, 1.0
%1 = add b, 0
store a = %0, c = %1
)");
}

TEST(CompiledCode, GreaterIsLessTheOtherWayRound) {
    EXPECT_EQ(compiled("ok = a > b or b < a"), R"(
%0 = less b, a
%1 = or %0, %0
store ok = %1
)");
}

TEST(CompiledCode, SubexpressionsAreShared) {
    EXPECT_EQ(compiled("a = (b + c) * (b + c)"), R"(
%0 = add b, c
%1 = multiply %0, %0
store a = %1
)");
    EXPECT_EQ(compiled("a = sqrt(c) + 1; b = sqrt(c) + 2"), R"(
%0 = sqrt c
%1 = add %0, 1.0
%2 = add %0, 2.0
store a = %1, b = %2
)");
}

TEST(CompiledCode, NothingIsSharedAcrossAChangeOfItsOperand) {
    EXPECT_EQ(compiled("a = sqrt(c); c = 4; b = sqrt(c)"), R"(
%0 = sqrt c
%1 = sqrt 4.0
store a = %0, c = 4.0, b = %1
)");
}

TEST(CompiledCode, DeadStoresAndUnusedLetsVanish) {
    EXPECT_EQ(compiled("a = b * c; a = 2"), R"(
store a = 2.0
)");
    EXPECT_EQ(compiled("let unused = b * c; a = 1"), R"(
store a = 1.0
)");
    EXPECT_EQ(compiled("a = a; b = 1"), R"(
store b = 1.0
)");
}

TEST(CompiledCode, ARunOfAssignmentsIsOneStep) {
    EXPECT_EQ(compiled("a = b + 1; c = a * 2"), R"(
%0 = add b, 1.0
%1 = multiply %0, 2.0
store a = %0, c = %1
)");
    EXPECT_EQ(compiled("let old = a; a = b; b = old"), R"(
store a = b, b = a
)");
}

TEST(CompiledCode, VectorsBecomeWords) {
    EXPECT_EQ(compiled("p = p * a"), R"(
%0 = multiply p.x, a
%1 = multiply p.y, a
store p.x = %0, p.y = %1
)");
}

// The host can read and write any variable.
TEST(CompiledCode, NothingMovesAcrossAHostCall) {
    EXPECT_EQ(compiled("a = 1; act(2); b = a; a = 3"), R"(
store a = 1.0
call act(2.0)
store b = a, a = 3.0
)");
    EXPECT_EQ(compiled("let old = a; act(1); b = old"), R"(
store @local0 = a
call act(1.0)
store b = @local0
)");
}

TEST(CompiledCode, PureConditionsDoNotBranch) {
    EXPECT_EQ(compiled("ok = a < 1 and b < 2"), R"(
%0 = less a, 1.0
%1 = less b, 2.0
%2 = and %0, %1
store ok = %2
)");
}

TEST(CompiledCode, AQueryIsAskedOnlyIfItMatters) {
    EXPECT_EQ(compiled("ok = a < 1 and sees(a)"), R"(
%0 = less a, 1.0
if %0
  call sees(a) -> @local1
  store @local0 = @local1
else
  store @local0 = 0
store ok = @local0
)");
    EXPECT_EQ(compiled("ok = a < 1 or sees(a)"), R"(
%0 = less a, 1.0
if %0
  store @local0 = 1
else
  call sees(a) -> @local1
  store @local0 = @local1
store ok = @local0
)");
}

TEST(CompiledCode, EqualQueriesAreEachAskedAndShareALocal) {
    EXPECT_EQ(compiled("ok = sees(1) and sees(1)"), R"(
call sees(1.0) -> @local1
if @local1
  call sees(1.0) -> @local1
  store @local0 = @local1
else
  store @local0 = 0
store ok = @local0
)");
}

TEST(CompiledCode, EachStepComputesItsOwnNodes) {
    EXPECT_EQ(compiled("if a + b < 1 { c = a + b }"), R"(
%0 = add a, b
%1 = less %0, 1.0
if %1
  %2 = add a, b
  store c = %2
)");
}

TEST(CompiledCode, ARandomDrawIsPureButForItsCounter) {
    EXPECT_EQ(compiled("a = random()"), R"(
%0 = int_add "random counter", 1
%1 = random "random key", "random counter"
store "random counter" = %0, a = %1
)");
}

TEST(CompiledCode, OtherAgentsAreReadByHandle) {
    EXPECT_EQ(compiled("a = foe.a"), R"(
%0 = remote b.a of foe.row, foe.generation
store a = %0
)");
    EXPECT_EQ(compiled("a = sum(members, b)"), R"(
for @local1 in @members, sum -> @local0
  %0 = remote b.b of @local1, @local2
  yield %0, 1
store a = @local0
)");
}

TEST(CompiledCode, AMessageHasFieldsThenReceiverThenDelay) {
    EXPECT_EQ(compiled("send hit(damage = a) to foe after 2s"), R"(
post send b hit(a, foe.row, foe.generation, 2.0), delayed, label symbol(hit)
)");
    EXPECT_EQ(compiled("raise hit"), R"(
post raise hit(5.0)
)");
}

}  // namespace
}  // namespace formic::testing
