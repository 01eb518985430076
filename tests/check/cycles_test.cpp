// Flicker, and loops of immediate transitions.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

const std::string dithering = R"(
params: {near: 10, far: 8}
inputs: {dist: 100}
vars: {visits: 0, tired: 0}
events: {calm: }
states:
  idle:
    enter: visits += 1
    transitions:
      - {when: dist < near + tired, to: chase}
  chase:
    on: {calm: rest}
    transitions:
      - {when: dist > far + tired, to: idle}
  rest:
)";

TEST(Flicker, NeedsBothConditionsToLast) {
    expect_found_until_cured(
        {Flicker,
         dithering,
         "idle chase",
         {{"far: 8", "far: 10"},
          {"visits += 1", "tired += 1"},
          {"enter: visits += 1", "update: tired += dt"},
          {"visits += 1", "despawn"},
          {"on: {calm", "enter: raise calm\n    on: {calm"},
          {"to: idle", "to: idle, cooldown: 1s"},
          {"to: idle", "to: idle, after: 1s"},
          {"dist > far", "time_in_state > 0.5 and dist > far"},
          {"dist > far", "random() < 0.01 and dist > far"},
          {"      - {when: dist > far",
           "      - {when: dist > 5 + tired, to: rest}\n      - {when: dist > far"},
          {"states:", "transitions: [{when: dist < near + tired, to: rest}]\nstates:"}}});
}

TEST(Flicker, MayComeBackWithinTheTick) {
    expect_found_until_cured({Flicker,
                              R"(
inputs: {dist: 100}
states:
  idle: {transitions: [{when: dist < 10, to: chase}]}
  chase: {transitions: [{immediate: true, when: dist > 5, to: idle}]}
)",
                              "idle chase",
                              {{"> 5", "> 10"}, {"when: dist > 5, ", ""}}});
}

TEST(Flicker, HasAnExampleThatFlickers) {
    const std::vector<Finding> findings = findings_in(dithering);
    const auto flicker = std::ranges::find(findings, Flicker, &Finding::kind);
    ASSERT_NE(flicker, findings.end());
    Solo solo(dithering);
    for (const analysis::Example& example : flicker->examples) solo.set(example.name, example.value);
    EXPECT_EQ(solo.get("dist"), 9);
    for (int tick = 0; tick < 6; ++tick) {
        solo.tick();
        EXPECT_EQ(solo.states(), tick % 2 == 0 ? "chase" : "idle");
    }
}

TEST(Flicker, GoesThroughStacksHistoriesAndRegions) {
    const std::string inputs = "inputs: {x: 0}\nvars: {y: 0}\n";
    const std::string run = inputs + "states:\n  run: {transitions: [{when: x < 9, ";
    expect_found_until_cured({Flicker,
                              run + "push: hide}]}\n  hide: {transitions: [{when: x > 5, pop: true}]}",
                              "run hide",
                              {{"5", "9"}}});
    expect_found_until_cured({Flicker,
                              run + "to: hide}]}\n  hide: {transitions: [{when: x > 5, back: true}]}",
                              "run hide",
                              {{"5", "9"}}});
    expect_found_until_cured({Flicker,
                              inputs + R"(
states:
  work:
    history: shallow
    states:
      start: {transitions: [{after: 1s, to: dig}]}
      dig: {transitions: [{when: x < 9, to: rest}]}
  rest: {transitions: [{when: x > 5, to: work}]}
)",
                              "work.dig rest",
                              {{"    history: shallow\n", ""}}});
    expect_found_until_cured({Flicker,
                              inputs + R"(
parallel: true
states:
  legs:
    states:
      stand: {transitions: [{when: x < y + 9, to: walk}]}
      walk: {transitions: [{when: x > y + 5, to: stand}]}
  arms: {update: []}
)",
                              "legs.stand legs.walk",
                              {{"update: []", "update: y += 1"}}});
}

TEST(Flicker, TakesAQueryToAnswerAlikeAndSquadsToBeConsistent) {
    expect_found_until_cured({Flicker,
                              R"(
members: test
inputs: {hp: 0}
host: {sees: {query: [], returns: bool}}
states:
  a: {transitions: [{when: 'sees() and any(members, hp < 5)', to: b}]}
  b: {transitions: [{when: 'sees()', to: a}]}
)",
                              "a b",
                              {{"'sees()'", "not sees()"}, {"'sees()'", "'all(members, hp >= 5)'"}}});
}

TEST(Loop, OfSeveralStates) {
    expect_found_until_cured({Loop,
                              R"(
inputs: {x: 0}
vars: {tries: int}
states:
  a: {transitions: [{immediate: true, when: x > 1, to: b}]}
  b: {transitions: [{immediate: true, when: tries < 3, to: c}]}
  c: {enter: [], transitions: [{immediate: true, when: x < 5, to: a}]}
)",
                              "a b c",
                              {{"x < 5", "x < 1"},
                               {"enter: []", "enter: tries += 1"},
                               {"enter: []", "enter: tries = 3"},
                               {"immediate: true, when: x < 5", "when: x < 5"},
                               {"to: a", "to: a, once: true"}}});
}

TEST(Loop, OfOneTransitionThatLeavesItsConditionTrue) {
    expect_found_until_cured({Loop,
                              "vars: {dirty: false, n: 0}\nstates:\n"
                              "  a: {transitions: [{immediate: true, when: dirty, do: n += 1}]}",
                              "a",
                              {{"n += 1", "dirty = false"}}});
    expect_found_until_cured({Loop,
                              "inputs: {hp: 1}\ntransitions: [{immediate: true, when: hp < 0, to: dead}]\n"
                              "states: {alive: , dead: }",
                              "dead",
                              {{"hp < 0", "hp < 0 and not in(dead)"}}});
}

TEST(Loop, AmongTooManyCyclesIsUnknown) {
    std::string yaml = "vars: {n: int}\nupdate: n += 1\nstates:\n";
    for (int from = 0; from < 8; ++from) {
        yaml += "  s" + std::to_string(from) + ":\n    enter: n += 1\n    transitions:\n";
        for (int to = 0; to < 8; ++to)
            yaml += "      - {immediate: true, when: random() < 0.5, to: s" + std::to_string(to) + "}\n";
    }
    EXPECT_THAT(summary(findings_in(yaml, {.effort = 1}), Loop), ::testing::StartsWith("?"));
}

}  // namespace
}  // namespace formic::testing
