// Events that wait for a state to be left, and timers that read an event, as docs/states.md describes them.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

const std::string events = "events: {fire: , jump: , next: , other: }\n";

TEST(Defer, HandsAnEventOnceToTheNextState) {
    Journal journal(events + R"(
states:
  reloading: {defer: [fire], transitions: [{after: 0.5s, to: ready}]}
  ready: {on: {fire: {do: note('bang')}}}
)");
    EXPECT_EQ(journal.hear("fire"), "");
    EXPECT_EQ(journal.ticks(4), ",bang,,,");
}

TEST(Defer, KeepsTheOrderThroughSeveralStates) {
    Journal journal(events + R"(
on: {fire: {do: note('fire')}, jump: {do: note('jump')}}
states:
  a: {defer: [fire, jump], on: {next: b}}
  b: {defer: [fire, jump], on: {next: c}}
  c: {defer: fire, on: {next: d}}
  d:
)");
    EXPECT_EQ(journal.hear("fire", "jump", "next", "jump", "fire"), "");
    EXPECT_EQ(journal.hear("next"), "jump jump");
    EXPECT_EQ(journal.hear("next"), "fire fire");
}

TEST(Defer, KeepsTheOrderWhenAnInnerStateIsLeftFirst) {
    Journal journal(events + R"(
on: {fire: {do: note('fire')}, jump: {do: note('jump')}}
states:
  busy:
    defer: [fire, jump]
    on: {other: free}
    states: {one: {defer: fire, on: {next: two}}, two: }
  free:
)");
    EXPECT_EQ(journal.hear("fire", "jump", "next", "other"), "fire jump");
}

TEST(Defer, YieldsToInnerOwnAndForcedTransitions) {
    Journal journal(events + R"(
on: {other: {do: note('forced'), force: true}}
states:
  busy:
    defer: ["*"]
    on: {next: free}
    states: {inner: {on: {fire: {do: note('inner')}}}}
  free: {on: {"*": {do: note(event.name)}}}
)");
    EXPECT_EQ(journal.hear("fire", "other", "jump"), "inner forced");
    EXPECT_EQ(journal.hear("next"), "jump");
}

const std::string gun = R"(
  gun:
    states:
      reloading: {defer: [fire], on: {next: ready}}
      ready: {on: {fire: {do: note('bang')}}}
)";

TEST(Defer, KeepsAnEventThatAnotherRegionTookForItsOwnRegion) {
    Journal journal(events + "parallel: true\nstates:\n  face: {on: {fire: {do: note('grin')}}}" + gun);
    EXPECT_EQ(journal.hear("fire"), "grin");
    EXPECT_EQ(journal.hear("next"), "bang");
}

TEST(Defer, HidesAnEventFromOuterStatesInEveryRegion) {
    Journal journal(events + "on: {fire: {do: note('click')}}\nparallel: true\nstates:\n  face:" + gun);
    EXPECT_EQ(journal.hear("fire"), "");
    EXPECT_EQ(journal.hear("next"), "click bang");
}

TEST(Defer, ShowsAnEventOnceToEachHandlerThatContinues) {
    Journal journal(events + R"(
transitions:
  - {on: fire, do: note('forced'), force: true, continue: true}
  - {on: fire, do: note('outer'), continue: true}
states:
  a: {defer: fire, on: {next: b, fire: {do: note('a'), continue: true}}}
  b: {on: {fire: {do: note('b'), continue: true}}}
)");
    EXPECT_EQ(journal.hear("fire"), "forced a");
    EXPECT_EQ(journal.hear("next"), "b outer");
}

TEST(Defer, NeverRepeatsAHandlerThatContinues) {
    const std::string counts = "on: {fire: {do: note('count'), continue: true}}\n";
    Journal regions(events + counts + R"(
states:
  alive:
    parallel: true
    on: {other: dead}
    states: {face: , gun: {defer: fire}}
  dead:
)");
    EXPECT_EQ(regions.hear("fire", "other"), "count");

    Journal nested(events + counts +
                   "defer: fire\nstates: {a: {on: {next: b}}, b: {defer: fire, on: {next: a}}}");
    EXPECT_EQ(nested.hear("fire", "next", "next", "next", "next"), "count");

    Journal again(events +
                  "states: {a: {defer: fire, on: {next: a, fire: {do: note('count'), continue: true}}}}");
    EXPECT_EQ(again.hear("fire", "next", "fire", "next"), "count count");
}

TEST(Defer, KeepsAnEventForAWaitForThatIsSuspended) {
    Journal journal(events + R"(
states:
  busy: {tree: {wait_for: fire, do: note('heard')}, on: {jump: {push: air}}}
  air: {defer: fire, on: {next: {pop: true}}}
)");
    journal.tick();
    EXPECT_EQ(journal.hear("jump", "fire"), "");
    EXPECT_EQ(journal.hear("next"), "heard");
}

TEST(Defer, OutlastsASuspension) {
    Journal journal(events + R"(
on: {fire: {do: note('bang')}}
states:
  busy: {defer: fire, on: {jump: {push: air}, next: free}}
  air: {interruptible: false, on: {next: {pop: true}}}
  free:
)");
    EXPECT_EQ(journal.hear("fire", "jump", "next"), "");
    EXPECT_EQ(journal.hear("next"), "bang");
}

TEST(Defer, RefusesUnknownEventsAndEndings) {
    EXPECT_THAT(load_error(events + "defer: [fir]"),
                HasSubstr("2:9: error: unknown event 'fir'; did you mean 'fire'?"));
    EXPECT_THAT(load_error("defer: done"), HasSubstr("'defer' cannot take 'done'"));
    EXPECT_THAT(load_error("tree: {wait_for: failed}"), HasSubstr("'wait_for' cannot take 'failed'"));
}

const std::string combo = events + R"(
inputs: {scared: false}
on: {other: called, jump: {to: called, force: true}}
transitions: [{when: scared and not in(fled), to: fled}]
states:
  combo:
    interruptible: false
    states:
      one: {enter: note('one'), transitions: [{after: 0.25s, to: two}]}
      two: {enter: note('two'), transitions: [{after: 0.25s, to: three}]}
      three: {enter: note('three'), transitions: [{after: 0.25s, to: idle}]}
  idle:
  called: {enter: note('called')}
  fled: {enter: note('fled')}
)";

TEST(UninterruptibleParents, FinishBeforeACallIsTaken) {
    Journal journal(combo);
    journal.send("other");
    EXPECT_EQ(journal.ticks(4), "two,three,called,,");

    Journal scared(combo);
    scared.set("scared", true);
    EXPECT_EQ(scared.ticks(4), "two,three,,fled,");
}

TEST(UninterruptibleParents, YieldToForce) {
    EXPECT_EQ(Journal(combo).hear("jump"), "called");
}

TEST(UninterruptibleParents, NeedAWayOut) {
    EXPECT_THAT(
        load_error(
            "states: {p: {interruptible: false, states: {a: {transitions: [{after: 1s, to: b}]}, b: }}}"),
        HasSubstr("needs a way out"));
}

TEST(Timers, ReadTheEventThatEnteredTheirState) {
    Troop troop(R"(
events: {stun: {seconds: float, beat: float}}
vars: {beats: 0}
on: {stun: stunned}
states:
  awake:
  stunned:
    transitions:
      - {every: event.beat, do: beats += 1}
      - {after: event.seconds, to: awake}
)",
                2);
    troop.tick();
    for (int round = 1; round <= 2; ++round) {
        troop.send(0, "stun", {{"seconds", 1.0F}, {"beat", 0.25F * static_cast<float>(round)}});
        troop.send(1, "stun", {{"seconds", 2.0F}, {"beat", 1.0F}});
        troop.tick(5);
        EXPECT_EQ(troop.count_in("stunned"), 1);
        troop.tick(4);
        EXPECT_EQ(troop.count_in("stunned"), 0);
    }
    EXPECT_THAT(troop.values("beats"), ::testing::ElementsAre(6, 4));
}

}  // namespace
}  // namespace formic::testing
