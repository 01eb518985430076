// The order of things within a tick, and timers.
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

// `go` chooses a transition of the root, of `p` or of `a`.
constexpr std::string_view family = R"(
inputs: {go: 0}
enter: note('+root')
exit: note('-root')
transitions:
  - {when: go == 1, do: note('do'), to: p.b}
states:
  p:
    enter: note('+p')
    exit: note('-p')
    transitions:
      - {when: go == 2, do: note('do'), to: p}
      - {when: go == 3, do: note('do'), to: b}
    states:
      a:
        enter: note('+a')
        exit: note('-a')
        transitions:
          - {when: go == 4, do: note('do'), to: a}
          - {when: go == 5, do: note('do'), to: b}
          - {when: go == 6, do: note('do'), to: p}
          - {when: go == 7, do: note('do'), to: q}
          - {when: go == 8, do: note('do'), to: c}
          - {when: go == 9, do: note('do')}
      b: {enter: note('+b'), exit: note('-b')}
  q:
    enter: note('+q')
    initial: d
    states:
      c: {enter: note('+c')}
      d: {enter: note('+d')}
)";

std::string transition(int go) {
    Journal journal(family);
    journal.set("go", go);
    return journal.tick();
}

TEST(Lifecycle, SpawningEntersFromTheRootAndDespawningExitsToIt) {
    Journal journal(family);
    EXPECT_EQ(journal.take(), "+root +p +a");
    EXPECT_EQ(journal.tick(), "");
    *journal.population.despawn(journal.agent);
    EXPECT_EQ(journal.take(), "-a -p -root");
}

TEST(Lifecycle, ATransitionStaysInsideTheStateAroundBothItsEnds) {
    EXPECT_EQ(transition(5), "-a do +b");
    EXPECT_EQ(transition(7), "-a -p do +q +d");
    EXPECT_EQ(transition(8), "-a -p do +q +c");
}

TEST(Lifecycle, ATransitionToItsSourceAnAncestorOrAChildEntersTheOuterStateAgain) {
    EXPECT_EQ(transition(4), "-a do +a");
    EXPECT_EQ(transition(2), "-a -p do +p +a");
    EXPECT_EQ(transition(6), "-a -p do +p +a");
    EXPECT_EQ(transition(3), "-a -p do +p +b");
}

TEST(Lifecycle, TheRootIsNeverExitedByATransition) {
    EXPECT_EQ(transition(1), "-a -p do +p +b");
}

TEST(Lifecycle, ATransitionWithNoTargetExitsNothing) {
    EXPECT_EQ(transition(9), "do");
}

TEST(Lifecycle, AStateIsActiveFromItsEnterToItsExit) {
    Journal journal(R"(
states:
  a:
    enter: if in(a) { note('enter') }
    exit: if in(a) and not in(b) { note('exit') }
    transitions:
      - when: "true"
        do: if not in(a) and not in(b) { note('between') }
        to: b
  b:
)");
    EXPECT_EQ(journal.take(), "enter");
    EXPECT_EQ(journal.tick(), "exit between");
}

TEST(Conditions, AreTestedFromTheRootInwardUntilOneWithATargetHolds) {
    Journal journal(R"(
inputs: {outer: false}
update: note('root')
transitions:
  - {when: "true", do: note('first')}
states:
  p:
    update: note('p')
    transitions:
      - {when: outer, to: q}
      - {when: "true", do: note('second')}
    states:
      a:
        update: note('a')
        transitions:
          - {when: outer, to: b}
          - {when: "true", do: note('third')}
      b:
  q: {update: note('q')}
)");
    EXPECT_EQ(journal.tick(), "first second third root p a");
    journal.set("outer", true);
    EXPECT_EQ(journal.tick(), "first root q");
}

TEST(Conditions, SeeWhatAnEarlierTransitionWithNoTargetWrote) {
    Journal journal(R"(
vars: {ready: false}
transitions:
  - {when: not ready, do: ready = true}
states:
  a: {transitions: [{when: ready, to: b}]}
  b: {enter: note('+b')}
)");
    EXPECT_EQ(journal.tick(), "+b");
}

TEST(Conditions, MoveAnAgentOnceATick) {
    Journal journal(R"(
states:
  a: {update: note('a'), transitions: [{when: "true", to: b}]}
  b: {update: note('b'), transitions: [{when: "true", to: a}]}
)");
    EXPECT_EQ(journal.tick(), "b");
    EXPECT_EQ(journal.tick(), "a");
    EXPECT_EQ(journal.world.transitions(), 2U);
}

TEST(Clock, DtIsZeroOutsideATickAndEachStateHasItsOwnAge) {
    Solo solo(R"(
behavior: test
vars: {dt_at_spawn: 1, step: 0, outer_age: 0, inner_age: 0}
enter: dt_at_spawn = dt
states:
  p:
    update: step = dt; outer_age = time_in_state
    states:
      a: {transitions: [{after: 0.5s, to: b}]}
      b: {update: inner_age = time_in_state}
)");
    solo.tick(5, 0.25);
    EXPECT_EQ(solo.get("dt_at_spawn"), 0);
    EXPECT_EQ(solo.get("step"), 0.25F);
    EXPECT_EQ(solo.get("outer_age"), 1.25F);
    EXPECT_EQ(solo.get("inner_age"), 0.75F);
    EXPECT_EQ(solo.world.time(), 1.25);
    EXPECT_EQ(solo.world.ticks(), 5U);
}

constexpr std::string_view egg_timer = R"(
behavior: test
inputs: {seconds: 1, go: false, stop: false}
states:
  idle: {transitions: [{when: go, to: waiting}]}
  waiting: {transitions: [{when: stop, to: idle}, {after: seconds, to: rung}]}
  rung:
)";

int ticks_until_it_rings(Solo& solo, double dt) {
    solo.set("go", true);
    solo.tick(1, dt);
    int ticks = 0;
    for (; solo.states() == "waiting" && ticks < 10'000; ++ticks) solo.tick(1, dt);
    return ticks;
}

int ticks_to_wait(double seconds, double dt, double world_age = 0) {
    Solo solo(egg_timer);
    solo.tick(1, world_age);
    solo.set("seconds", seconds);
    return ticks_until_it_rings(solo, dt);
}

TEST(Timers, AreExactAtEveryFrameRateAlsoAfterAWeek) {
    for (const double age : {0.0, 7 * 24 * 3600.0}) {
        for (const int rate :
             {10, 24, 25, 30, 48, 50, 60, 64, 72, 75, 85, 90, 100, 120, 144, 165, 240, 360}) {
            for (const double dt : {1.0 / rate, double{1.0F / static_cast<float>(rate)}}) {
                for (const int tenths : {1, 3, 5, 10, 27}) {
                    EXPECT_EQ(ticks_to_wait(tenths / 10.0, dt, age), (tenths * rate + 9) / 10)
                        << tenths << " tenths at " << rate << " Hz, from " << age;
                }
            }
        }
    }
}

TEST(Timers, ANegativeOrNanDurationIsZero) {
    for (const double seconds : {0.0, -1.0, -HUGE_VAL, std::nan("")})
        EXPECT_EQ(ticks_to_wait(seconds, 0), 1) << seconds;
}

TEST(Timers, AnEndlessDurationNeverEnds) {
    EXPECT_EQ(ticks_to_wait(HUGE_VAL, 3600), 10'000);
}

TEST(Timers, ASecondVisitGetsItsFullTime) {
    Solo solo(egg_timer);
    solo.set("go", true);
    solo.tick(3, 0.25);
    solo.set("stop", true);
    solo.tick(1, 0.25);
    ASSERT_EQ(solo.states(), "idle");
    solo.set("stop", false);
    EXPECT_EQ(ticks_until_it_rings(solo, 0.25), 4);
}

TEST(Timers, CountGameTimeNotTicks) {
    EXPECT_EQ(ticks_to_wait(1, 20.0 / 60), 3);
}

TEST(Timers, AreSetOnceAfterEnterHasRun) {
    Journal journal(R"(
vars: {seconds: 100}
states:
  a:
    enter: seconds = 0.5
    update: seconds = 100
    transitions: [{after: seconds, to: b}]
  b: {enter: note('+b')}
)");
    EXPECT_EQ(journal.tick(), "");
    EXPECT_EQ(journal.tick(), "+b");
}

TEST(Timers, StayArmedWhileTheirGuardIsFalse) {
    Journal journal(R"(
inputs: {ready: true}
states:
  a: {transitions: [{after: 0.5s, when: ready, to: b}]}
  b: {enter: note('+b')}
)");
    EXPECT_EQ(journal.tick(), "");
    journal.set("ready", false);
    EXPECT_EQ(journal.tick(), "");
    EXPECT_EQ(journal.tick(), "");
    journal.set("ready", true);
    EXPECT_EQ(journal.tick(), "+b");
}

TEST(Timers, AreIndependentAndWithNoTargetFireOnceAVisit) {
    Journal journal(R"(
states:
  a:
    transitions:
      - {after: 1s, do: note('again'), to: a}
      - {after: 0.5s, do: note('half')}
)");
    std::string ticks;
    for (int i = 0; i < 8; ++i) ticks += journal.tick() + ",";
    EXPECT_EQ(ticks, ",half,,again,,half,,again,");
}

TEST(Timers, OfAParentRunOnWhileItsChildrenChange) {
    Journal journal(R"(
states:
  p:
    transitions: [{after: 0.75s, to: q}]
    states:
      a: {enter: note('a'), transitions: [{after: 0.25s, to: a}]}
  q: {enter: note('q')}
)");
    EXPECT_EQ(journal.tick(), "a");
    EXPECT_EQ(journal.tick(), "a");
    EXPECT_EQ(journal.tick(), "q");
}

}  // namespace
}  // namespace formic::testing
