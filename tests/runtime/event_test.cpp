// How one agent handles events, and what time does to its transitions.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;

TEST(Events, EntryFinishesBeforeAnEventThatItRaises) {
    Journal journal(R"(
events: {jump: , land: }
states:
  ground: {enter: note('+ground'), on: {jump: air}}
  air:
    enter: raise land; note('+air')
    exit: note('-air')
    on: {land: ground}
    states: {rising: {enter: note('+rising')}}
)");
    EXPECT_EQ(journal.hear("jump"), "+air +rising -air +ground");
    EXPECT_EQ(journal.hear("jump"), "+air +rising -air +ground");
    EXPECT_EQ(journal.hear("jump", "jump"), "+air +rising -air +ground +air +rising -air +ground");
}

TEST(Events, AnImmediateTransitionGoesBeforeARaisedEvent) {
    Journal journal(R"(
events: {go: , e: }
vars: {ready: false}
states:
  a:
    transitions:
      - {on: go, do: ready = true; raise e}
      - {on: e, do: note('a')}
      - {immediate: true, when: ready, to: b}
  b: {transitions: [{on: e, do: note('b')}]}
)");
    EXPECT_EQ(journal.hear("go"), "b");
}

TEST(Events, AParentThatTargetsItselfIsExitedAndEnteredAgain) {
    Journal journal(R"(
events: {e: , inside: }
states:
  p:
    enter: note('+p')
    exit: note('-p')
    on: {e: p}
    transitions: [{on: inside, to: c, internal: true}]
    states:
      c: {enter: note('+c'), exit: note('-c')}
)");
    EXPECT_EQ(journal.hear("e"), "-c -p +p +c");
    EXPECT_EQ(journal.hear("inside"), "-c +c");
}

TEST(Events, BubbleToTheRootUnlessAForcedTransitionTakesThemFirst) {
    Journal journal(R"(
events: {near: , middle: , far: , death: , ignored: }
transitions:
  - {on: [near, middle, far], do: note('root')}
  - {on: death, do: note('forced'), force: true}
states:
  p:
    transitions: [{on: [near, middle], do: note('p')}]
    states:
      c: {transitions: [{on: [near, death], do: note('c')}, {on: middle, when: "false", do: note('c')}]}
)");
    EXPECT_EQ(journal.hear("near", "middle", "ignored", "far", "death"), "c p root forced");
}

TEST(Events, MatchByPrefixAndAWildcardAcceptsAnyName) {
    Journal journal(R"(
events: {hit: , hit.fire: , hitch: , "*": }
transitions:
  - {on: hit, do: note('hit'); note(event.name)}
  - {on: "*", do: note(event.name)}
)");
    EXPECT_EQ(journal.hear("hit.fire", "hit.ice", "hitch", "sneeze"),
              "hit hit.fire hit hit.ice hitch sneeze");
}

TEST(Events, AreHandledBeforeConditionsAndUpdates) {
    Journal journal(R"(
events: {e: }
states:
  a: {update: note('a'), on: {e: b}, transitions: [{when: "true", do: note('never')}]}
  b: {update: note('b'), transitions: [{when: "true", do: note('tested')}]}
)");
    EXPECT_EQ(journal.hear("e"), "tested b");
}

TEST(Events, AStateThatAnUpdateLeadsToFirstUpdatesInTheNextTick) {
    Journal journal(R"(
events: {e: }
states:
  a: {update: note('a'); raise e, on: {e: b}}
  b: {enter: note('+b'), update: note('b')}
)");
    EXPECT_EQ(journal.ticks(2), "a +b,b,");
}

TEST(Timers, DoNotDisturbADelayedMessage) {
    Journal journal(R"(
events: {arrived: }
states:
  travel:
    on: {arrived: there}
    transitions:
      - {after: 8s, to: lost}
      - {after: 1s, do: send arrived after 4s}
  there: {enter: note('there')}
  lost: {enter: note('lost')}
)");
    EXPECT_EQ(journal.ticks(10, 1), ",,,,there,,,,,,");
}

TEST(Timers, ARepeatingOneCatchesUpAndCarriesItsRemainder) {
    Journal journal("transitions: [{every: 0.3s, do: note('beat')}]");
    EXPECT_EQ(journal.tick(1), "beat beat beat");
    EXPECT_EQ(journal.ticks(5, 0.1), ",beat,,,beat,");
}

TEST(Timers, ARepeatingOneHoldsItsRateAtAnyTickLength) {
    for (const int rate : {1, 7, 60}) {
        Solo solo("vars: {beats: 0}\ntransitions: [{every: 0.3s, do: beats += 1}]");
        solo.tick(30 * rate, 1.0 / rate);
        EXPECT_EQ(solo.get("beats"), 100) << rate << " Hz";
    }
}

TEST(Cooldowns, OutlastTheStateAndOnceIsForLife) {
    Journal journal(R"(
events: {e: }
states:
  a:
    transitions:
      - {on: e, once: true, do: note('first'), to: a}
      - {on: e, cooldown: 0.5s, do: note('strike'), to: a}
      - {on: e, do: note('wait'), to: a}
)");
    EXPECT_EQ(journal.hear("e", "e", "e"), "first strike wait");
    journal.tick(0.25);
    EXPECT_EQ(journal.hear("e"), "wait");
    journal.tick(0.25);
    EXPECT_EQ(journal.hear("e", "e"), "strike wait");
}

constexpr std::string_view gunner = R"(
events: {ping: }
vars: {shots: 0, lived: 0, turns: 0, pings: 0, age: 0}
update: lived += dt; turns += 1; age = time_in_state
transitions:
  - {when: "true", cooldown: 1s, do: shots += 1}
  - {on: ping, do: pings += 1}
states:
  young: {transitions: [{after: 1s, to: old}]}
  old:
)";

TEST(LevelOfDetail, ACooldownCountsGameTimeAtAnyTickInterval) {
    Troop troop(gunner, 2);
    *troop.population.set_tick_interval(troop.agents[0], 20);
    troop.tick(600, 1.0 / 60);
    EXPECT_THAT(troop.values("shots"), ElementsAre(10, 10));
    EXPECT_THAT(troop.values("turns"), ElementsAre(30, 600));
}

TEST(LevelOfDetail, RowsTakeTurnsAndGetAllTheTimeSinceTheirLast) {
    Troop troop(gunner, 4);
    for (const Agent agent : troop.agents) *troop.population.set_tick_interval(agent, 4);
    *troop.population.broadcast(*troop.population.event("ping"));
    troop.tick();
    EXPECT_THAT(troop.values("pings"), ElementsAre(0, 0, 0, 1));
    troop.tick(4);
    EXPECT_THAT(troop.values("pings"), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(troop.values("lived"), ElementsAre(1, 0.75, 0.5, 1.25));
    EXPECT_EQ(troop.count_in("old"), 2U);

    for (const Agent agent : troop.agents) *troop.population.set_tick_interval(agent, 1);
    troop.tick();
    EXPECT_THAT(troop.values("lived"), ElementsAre(1.5, 1.5, 1.5, 1.5));
}

TEST(LevelOfDetail, TimeStandsStillForAPausedAgentAndItsMessagesWait) {
    Troop troop(gunner, 2);
    troop.tick(2);
    *troop.population.set_paused(troop.agents[0], true);
    troop.send(0, "ping");
    troop.tick(20);
    EXPECT_EQ(troop.status(0), AgentStatus::Paused);
    EXPECT_THAT(troop.values("pings"), ElementsAre(0, 0));

    *troop.population.set_paused(troop.agents[0], false);
    troop.tick();
    EXPECT_EQ(troop.status(0), AgentStatus::Running);
    EXPECT_THAT(troop.values("pings"), ElementsAre(1, 0));
    EXPECT_THAT(troop.values("lived"), ElementsAre(0.75, 5.75));
    EXPECT_THAT(troop.values("age"), ElementsAre(0.75, 5.75));
    EXPECT_THAT(troop.values("shots"), ElementsAre(1, 6));
    EXPECT_EQ(troop.count_in("young"), 1U);
    troop.tick();
    EXPECT_EQ(troop.count_in("young"), 0U);
}

TEST(LevelOfDetail, RefusesStaleHandlesAndIntervalsOutOfRange) {
    Troop troop(gunner, 2);
    Population& gunners = troop.population;
    EXPECT_FALSE(gunners.set_tick_interval(troop.agents[0], 0));
    EXPECT_FALSE(gunners.set_tick_interval(troop.agents[0], 65'536));
    EXPECT_TRUE(gunners.set_tick_interval(troop.agents[0], 65'535));
    *gunners.set_paused(troop.agents[0], true);
    *gunners.despawn(troop.agents[0]);
    EXPECT_EQ(troop.status(0), AgentStatus::Dead);
    EXPECT_FALSE(gunners.set_paused(troop.agents[0], true));
    EXPECT_FALSE(gunners.set_tick_interval(troop.agents[0], 2));

    ASSERT_EQ(gunners.spawn()->row, 0U);
    troop.tick(2);
    EXPECT_THAT(troop.values("turns"), ElementsAre(2, 2)) << "the heir of a row starts afresh";
}

}  // namespace
}  // namespace formic::testing
