// Many transitions that test one value. Those that exclude each other are no rivals, and the others still
// are.
#include <string>

#include <fmt/core.h>

#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

/// Of two transitions of the root, to `a` and to `b`.
std::vector<Finding> findings_of_pair(const std::string& first, const std::string& second) {
    return findings_in(fmt::format(R"yaml(
inputs: {{n: int, x: 0, flag: false}}
vars: {{own: int}}
transitions:
  - {{when: ({}) and not in(a), to: a}}
  - {{when: ({}) and not in(b), to: b}}
states: {{a: {{enter: own = 2}}, b: {{enter: own = 1}}}})yaml",
                                   first, second));
}

TEST(Fanout, FlickersJustWhereTwoConditionsMeet) {
    struct Pair {
        std::string first;
        std::string meets;
        std::string misses;
    };
    for (const auto& [first, meets, misses] :
         std::vector<Pair>{{"n == 3", "3 == n", "n == 4"},
                           {"n < 3", "n > 1", "n > 2"},
                           {"n <= -3", "n >= -3", "n > -3"},
                           {"x <= 1", "x >= 1", "x > 1"},
                           {"x < 3", "x > 2", "x >= 3"},
                           {"x == 0", "x <= -0.0", "x < 0"},
                           {"x > 1 and x < 2", "x < 1.5", "x <= 1"},
                           {"n == 1 or n == 2", "n == 2", "n == 3"},
                           {"n == 1 or flag", "n == 2", "n == 2 and not flag"},
                           {"n + 1 == 3", "n == 2", "n + 1 == 4"},
                           {"n != 1", "n == 2", "n == 1"},
                           {"flag", "flag and n == 1", "not flag"}}) {
        EXPECT_NE(summary(findings_of_pair(first, meets), Flicker), "") << first;
        EXPECT_EQ(summary(findings_of_pair(first, misses), Flicker), "") << first;
    }
    EXPECT_NE(summary(findings_of_pair("own == 1", "own == 2"), Flicker), "");
}

TEST(Fanout, OfHundredsIsSettledWithLittleEffortAndItsOneRepeatIsFound) {
    for (const auto& [declared, trigger] :
         {std::pair("inputs: {d: int}", "when: d"), std::pair("inputs: {d: int}", "when: d + 1"),
          std::pair("events: {go: {d: int}}", "on: go, when: event.d")}) {
        std::string yaml = std::string(declared) + "\ntransitions:\n";
        std::string states = "states:\n";
        for (int i = 0; i < 200; ++i) {
            yaml += fmt::format("  - {{{0} == {1} and not in(s{1}), to: s{1}}}\n", trigger, i);
            states += fmt::format("  s{0}: {{enter: log {0}}}\n", i);
        }
        EXPECT_TRUE(findings_in(yaml + states, {.effort = 1}).empty()) << trigger;
        yaml += fmt::format("  - {{{} == 77 and not in(s77), to: s3}}\n", trigger);
        EXPECT_EQ(summary(findings_in(yaml + states, {.effort = 1}), Shadowed), ".") << trigger;
    }
}

}  // namespace
}  // namespace formic::testing
