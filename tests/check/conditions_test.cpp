// Conditions that never hold, and transitions that never get their turn.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

std::vector<Finding> findings_of_condition(const std::string& condition, analysis::SolverBudget budget = {}) {
    return findings_in(R"(
params: {free: 1, ranged: {default: 5, min: 1, max: 9}}
inputs:
  x: 0
  y: 0
  hp: {default: 1, min: 0, max: 100}
  n: int
  on: false
  p: vec2
  q: vec2
  mood: "calm"
  foe: agent<test>
vars: {kept: {default: 0, min: 0}, spent: {default: 0, min: 0}}
host: {roll: {query: [], returns: float}}
update: spent -= 1
states:
  a:
    transitions: [{when: ")" +
                           condition + R"(", to: b}]
    states: {c: , d: }
  b:
)",
                       budget);
}

TEST(Never, FollowsTheEnginesArithmetic) {
    for (const char* condition : {"x < 1 and x > 2",
                                  "hp > 100",
                                  "hp < 0 or hp != hp",
                                  "ranged > 9",
                                  "kept < 0",
                                  "n > 1 and n < 2",
                                  "x > 16777216 and x < 16777218",
                                  "on and not on",
                                  "mood == 'calm' and mood == 'angry'",
                                  "x < y and y < x",
                                  "length(p) < 0",
                                  "distance(p, q) < 4 and distance(q, p) > 8",
                                  "abs(x) < 0",
                                  "min(x, 3) > 3",
                                  "hp + 1 > 102",
                                  "hp * 2 > 200",
                                  "n % 2 == 2",
                                  "int(hp) > 100",
                                  "sin(x) > 1",
                                  "random() >= 1",
                                  "time_in_state < 0",
                                  "in(b)",
                                  "not in(a)",
                                  "in(c) and in(d)",
                                  "foe == none and alive(foe)",
                                  "not alive(foe) and foe.hp != 1"})
        EXPECT_EQ(summary(findings_of_condition(condition), Never), "a") << condition;
    for (const char* condition :
         {"not (x < 1) and not (x >= 1)", "hp >= 100", "free > 1000", "ranged >= 9", "spent < 0", "n + 1 < n",
          "x + 1 == x", "x > 1 and x < 1.0000002", "x < y and y < 0", "hp * 2 > 199.9", "n * n == 1369",
          "sin(x) > 0.9999", "random() > 0.999", "random() < 0.5 and random() > 0.5",
          "roll() < 1 and roll() > 2", "in(d)", "dot(normalize(p), normalize(q)) > 0.99", "foe.hp > 100",
          "mood != 'calm' and mood != ''"})
        EXPECT_EQ(summary(findings_of_condition(condition), Never), "") << condition;
}

TEST(Never, SaysUnknownWhereItCannotTell) {
    EXPECT_EQ(summary(findings_of_condition("hp * 2 > 200", {.effort = 1}), Never), "?a");
    const std::vector<Finding> open = findings_of_condition("exp(hp) < 0.5");
    EXPECT_EQ(summary(open, Never), "?a");
    EXPECT_THAT(summary(open, Unreachable), ::testing::Not(::testing::HasSubstr("b")));
}

TEST(Never, CoversTreesEventsAndEndings) {
    expect_found_until_cured({Never,
                              "inputs: {x: {default: 0, max: 5}}\nstates: {a: {tree: {check: x > 5}}}",
                              "a",
                              {{"> 5", ">= 5"}}});
    expect_found_until_cured(
        {Never,
         "events: {hit: {power: 1}, poke: }\nstates:\n"
         "  a: {transitions: [{on: [hit, poke], when: event.name == 'poke' and event.power > 1}]}",
         "a",
         {{"'poke'", "'hit'"}}});
    expect_found_until_cured({Never,
                              "states:\n  a: {on: {failed: b}, states: {end: {final: true}}}\n  b:",
                              "a",
                              {{"final: true", "final: failure"}, {"failed", "done"}}});
}

TEST(Never, WithThresholdsAtTheirDefaults) {
    const SeededBug bug{
        Never,
        "params: {far: 5, near: 20}\ninputs: {dist: 100}\n"
        "states: {idle: {transitions: [{when: dist > near and dist < far, to: shoot}]}, shoot: }",
        "idle",
        {{"far: 5", "far: 25"}, {"far: 5", "far: {default: 5, max: 30}"}}};
    expect_found_until_cured(bug);
    EXPECT_EQ(summary(findings_in(bug.yaml), Unreachable), "");
}

TEST(Shadowed, ByAnImmediateTransition) {
    const auto before_immediate = [](const std::string& transition, const std::string& condition) {
        return "inputs: {x: 0}\nevents: {go: }\nstates: {a: {transitions: [{" + transition +
               ", to: b}, {immediate: true, when: " + condition + ", to: c}]}, b: , c: }";
    };
    expect_found_until_cured(
        {Shadowed,
         before_immediate("when: x < 5", "x < 20"),
         "a",
         {{"x < 20", "x < 4"}, {"to: c", "to: c, once: true"}, {"when: x < 5", "on: go"}}});
    expect_found_until_cured(
        {Shadowed, before_immediate("on: go", "true"), "a", {{"when: true", "when: x < 1"}}});
}

TEST(Shadowed, ByATimerThatEndsTheStateSooner) {
    expect_found_until_cured(
        {Shadowed,
         "states: {a: {transitions: [{after: 1s, to: b}, {when: time_in_state > 5, to: b}]}, b: }",
         "a",
         {{"> 5", "> 0.9"}, {"1s, to", "1s, push"}}});
}

TEST(Shadowed, ByAnEarlierCondition) {
    expect_found_until_cured({Shadowed,
                              R"(
inputs: {dist: 100}
vars: {n: 0}
states:
  idle:
    transitions:
      - {when: dist + n < 20, to: chase}
      - {when: dist + n < 5, to: attack}
  chase:
  attack:
)",
                              "idle",
                              {{"< 20", "< 4"},
                               {"to: chase", "do: []"},
                               {"to: chase", "to: chase, cooldown: 1s"},
                               {"to: chase", "random: {chase: n}"},
                               {"to: chase}", "to: chase}\n      - {every: 1s, do: n -= 30}"}}});
}

TEST(Shadowed, BySeveralUnlessNaNGetsPast) {
    expect_found_until_cured({Shadowed,
                              R"(
inputs: {x: {default: 0, min: 0}}
states:
  a: {transitions: [{when: x < 1, to: b}, {when: x >= 1, to: b}, {after: 1s, to: b}]}
  b:
)",
                              "a",
                              {{", min: 0", ""}, {"x >= 1", "x > 1"}}});
}

TEST(Shadowed, ByAnOuterConditionUnlessThatMustWait) {
    expect_found_until_cured({Shadowed,
                              R"(
inputs: {hp: 100}
states:
  fight:
    transitions: [{when: hp < 30, to: flee}]
    states:
      swing: {transitions: [{when: hp < 10, to: beg}]}
      beg:
  flee:
)",
                              "fight.swing fight",
                              {{"swing: {", "swing: {interruptible: false, "}, {"hp < 10", "hp > 10"}}});
}

TEST(Shadowed, ByAShorterTimer) {
    const std::string states = "inputs: {on: false}\nstates:\n  b:\n  a:\n    transitions: ";
    expect_found_until_cured({Shadowed,
                              "initial: a\n" + states + "[{after: 1s, to: b}, {after: 2s, to: b}]",
                              "a",
                              {{"1s,", "1s, when: on,"}, {"1s, to", "1s, push"}, {"1s", "'random(1, 3)'"}}});
    expect_found_until_cured({Shadowed,
                              "initial: a\n" + states + "[{after: 2s, to: b}, {after: 1s, to: b}]",
                              "a",
                              {{"1s,", "1s, when: on,"}}});
}

TEST(Shadowed, WithThresholdsAtTheirDefaults) {
    const SeededBug bug{Shadowed,
                        R"(
params: {far: 20, near: 5}
inputs: {dist: 100}
states:
  idle: {transitions: [{when: dist < far, to: chase}, {when: dist < near, to: attack}]}
  chase:
  attack:
)",
                        "idle",
                        {{"far: 20", "far: 4"},
                         {"far: 20", "far: {default: 20, min: 0, max: 30}"},
                         {"dist < far", "far > 0"}}};
    expect_found_until_cured(bug);
    EXPECT_EQ(summary(findings_in(bug.yaml), Unreachable), "");
}

TEST(Shadowed, ByEveryInnerState) {
    expect_found_until_cured({Shadowed,
                              R"(
events: {hit: {power: 0}}
states:
  alive:
    on: {hit: dead}
    states:
      calm: {on: {hit: angry}}
      angry: {on: {hit: calm}}
  dead:
)",
                              "alive alive.calm alive.angry",
                              {{"{hit: calm}", "{hit: {when: event.power < 9, to: calm}}"},
                               {"      angry: {on: {hit: calm}}", "      angry:"}}});
}

TEST(Shadowed, ByAForcedOrEarlierHandler) {
    expect_found_until_cured({Shadowed,
                              "events: {hit: }\ntransitions: [{on: hit, to: b, force: true, when: 1 < 2}]\n"
                              "states: {a: {on: {hit: a}}, b: }",
                              "a .",
                              {{", force: true", ""}, {"when: 1 < 2", "once: true"}}});
    expect_found_until_cured({Shadowed,
                              "events: {hit: , hit.fire: }\nstates: {a: {on: {hit: a, hit.fire: b}}, b: }",
                              "a",
                              {{"hit: a, hit.fire: b", "hit.fire: b, hit: a"}}});
}

TEST(Swallowed, ByAChildThatDoesNothingInPlaceOfAnAction) {
    expect_found_until_cured({Swallowed,
                              "events: {hit: }\nvars: {hp: 9}\non: {hit: {do: hp -= 2}}\n"
                              "states: {block: {transitions: [{on: hit}]}}",
                              "block .",
                              {{"{on: hit}", "{on: hit, do: hp -= 1}"}}});
}

TEST(Swallowed, ByAChildThatStays) {
    const SeededBug bug{Swallowed,
                        R"(
events: {hit: {power: 0}, ouch: }
vars: {hp: 100}
states:
  alive:
    on: {hit: dead}
    states:
      block: {on: {hit: {do: hp -= 1}}}
  dead:
)",
                        "alive.block alive",
                        {{"do: hp -= 1", "to: block"},
                         {"do: hp -= 1", "do: raise ouch"},
                         {"do: hp -= 1", "when: event.power < 9"},
                         {"hit: dead", "hit: {to: dead, force: true}"},
                         {"hit: dead", "hit: {to: dead, when: not in(block)}"},
                         {"    states:\n", "    parallel: true\n    states:\n      legs:\n"}}};
    expect_found_until_cured(bug);
    EXPECT_EQ(summary(findings_in(bug.yaml), Shadowed), "");
}

}  // namespace
}  // namespace formic::testing
