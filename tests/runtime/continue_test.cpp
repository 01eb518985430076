// Transitions that pass their event on.
#include <string>

#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(Continue, GoesOnInTheSameStateAndOutward) {
    Journal journal(R"(
events: {hit: }
on: {hit: [{do: note('root'), continue: true}, {to: down, do: note('fall')}, {do: note('never'), continue: true}]}
states:
  up:
    exit: note('exit')
    on: {hit: [{do: note('one'), continue: true}, {do: note('two'), continue: true}]}
  down:)");
    EXPECT_EQ(journal.hear("hit"), "one two root exit fall");
}

TEST(Continue, LaterConditionsSeeWhatItWroteInEachAgent) {
    Troop troop(R"(
events: {hit: {damage: 0}}
vars: {hp: 10}
on: {hit: [{when: event.damage > 1, do: hp -= event.damage, continue: true}, {when: hp <= 0, to: dead}]}
states: {alive: , dead: })",
                3);
    *troop.world.start();
    troop.send(0, "hit", {{"damage", 1.0F}});
    troop.send(1, "hit", {{"damage", 4.0F}});
    troop.send(2, "hit", {{"damage", 10.0F}});
    troop.tick();
    EXPECT_THAT(troop.values("hp"), ::testing::ElementsAre(10, 6, 0));
    EXPECT_EQ(troop.count_in("dead"), 1U);
}

TEST(Continue, SpendsItsOnceAndItsCooldown) {
    Journal journal(R"(
events: {hit: }
on:
  hit:
    - {do: note('once'), once: true, continue: true}
    - {do: note('bark'), cooldown: 1s, continue: true}
    - {do: note('hurt')})");
    EXPECT_EQ(journal.hear("hit", "hit"), "once bark hurt hurt");
    journal.tick(1);
    EXPECT_EQ(journal.hear("hit"), "bark hurt");
}

TEST(Continue, AForcedOneFiresWhicheverStateTakesTheEvent) {
    Journal journal(R"(
events: {hit: }
on: {hit: [{do: note('late'), continue: true}, {do: note('forced'), force: true, continue: true}]}
states: {a: {on: {hit: {do: note('inner')}}}})");
    EXPECT_EQ(journal.hear("hit"), "forced inner");
}

TEST(Continue, FiresOnceAboveRegionsAndBeforeTheirSteps) {
    Journal journal(R"(
events: {hit: }
parallel: true
on: {hit: {do: note('root'), continue: true}}
states:
  a: {on: {hit: {do: note('a')}}}
  b: {on: {hit: {do: note('b'), continue: true}}}
  c:)");
    EXPECT_EQ(journal.hear("hit"), "b root a");
}

TEST(Continue, HearsAKeptEventOnlyWhenItComes) {
    Journal journal(R"(
events: {hit: }
on: {hit: [{do: note('hurt'), continue: true}, {to: stagger}]}
states:
  swing: {interruptible: false, transitions: [{after: 1s, to: rest}]}
  rest:
  stagger: {enter: note('stagger')})");
    EXPECT_EQ(journal.hear("hit"), "hurt");
    EXPECT_EQ(journal.tick(1), "stagger");
    EXPECT_EQ(journal.hear("hit"), "hurt stagger");
}

TEST(Continue, PassesOnAnEndingAndWhatItRaisesWaits) {
    Journal journal(R"(
events: {cheer: }
on: {cheer: {do: note('cheer')}}
states:
  work:
    on: {done: [{do: [raise cheer, note('done')], continue: true}, {to: rest}]}
    states: {end: {final: true}}
  rest: {enter: note('rest')})");
    EXPECT_EQ(journal.take(), "done rest cheer");
}

TEST(Continue, ChangesNothingBesideATimerOrACondition) {
    Journal journal(R"(
transitions:
  - {when: true, do: note('when'), continue: true}
  - {every: 1s, do: note('every'), continue: true})");
    EXPECT_EQ(journal.tick(1), "when every");
}

TEST(Continue, AnEndlessChainFaults) {
    Troop troop("events: {go: }\nvars: {n: 0}\non: {go: {do: n += 1; raise go, continue: true}}", 1);
    *troop.world.start();
    troop.send(0, "go");
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("has not settled"));
    EXPECT_EQ(troop.values("n")[0], 10'001);
}

TEST(Continue, IsRefusedWithATargetOrWithoutAnEvent) {
    for (const std::string target :
         {"to: a", "push: a", "pop: true", "back: true", "random: {a: 1}", "best: {a: 1}"}) {
        EXPECT_THAT(load_error("events: {go: }\nstates: {a: }\non: {go: {continue: true, " + target + "}}"),
                    HasSubstr("with a target cannot 'continue'"))
            << target;
    }
    EXPECT_THAT(load_error("transitions: [{immediate: true, do: log 1, continue: true}]"),
                HasSubstr("no event"));
}

}  // namespace
}  // namespace formic::testing
