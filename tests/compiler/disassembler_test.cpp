// The disassembler itself, on names and sizes that could break it.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "compiler/disassembly.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(Disassembler, ShowsAWholeProgram) {
    EXPECT_EQ(disassembly("params: {home: {type: vec2, default: [1, 2.5]}}\nvars: {mood: 'calm'}"), R"(
behavior b
  regions 1, clocks 0, cells 0, cooldowns 0, memories 0, locals 0
  param home: vec2 = 1.0, 2.5
  var mood: symbol = symbol(calm)
state root#0, region0
groups
  group root#0
)");
}

TEST(Disassembler, CodeReadsTheSameWhateverWasCompiledBeforeIt) {
    const std::string update = "vars: {x: float}\nupdate: x = x * x + 1\n";
    EXPECT_EQ(below(disassembly(update), "update:"),
              below(disassembly(update + "enter: x = sqrt(x) + x * x"), "update:"));
}

TEST(Disassembler, NamesStayText) {
    const std::string text = disassembly(R"(states: {"a\nstate \"b\\": , "{} %0": , "\e[2J": , 巡逻: })");
    EXPECT_THAT(text, HasSubstr(R"(state "a\x0astate \"b\\"#1 in)"));
    EXPECT_THAT(text, HasSubstr(R"(state "{} %0"#2 in)"));
    EXPECT_THAT(text, HasSubstr(R"(state "\x1b[2J"#3 in)"));
    EXPECT_THAT(text, HasSubstr(R"(state "巡逻"#4 in)"));
}

TEST(Disassembler, ALongNameIsCutBetweenCharacters) {
    std::string name;
    for (int i = 0; i < 100; ++i) name += "巡";
    EXPECT_THAT(disassembly("states: {" + name + ": }"), HasSubstr('"' + name.substr(0, 81) + "\"...#1"));
}

// As a tree this expression would have 2^5000 leaves.
TEST(Disassembler, ADeepGraphOfSharedNodesTakesALineForEach) {
    constexpr int count = 5000;
    std::string yaml = "vars: {x: float}\nupdate: |\n";
    for (int i = 0; i < count; ++i) yaml += "  x = x * x\n";
    const std::string code = below(disassembly(yaml), "update:");
    EXPECT_GT(std::ranges::count(code, '\n'), count);
    EXPECT_LT(std::ranges::count(code, '\n'), count * 2);
}

}  // namespace
}  // namespace formic::testing
