// What mail does for paused, dead and crowded agents, and with `exact_mail`.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view crier = R"(
behavior: crier
events: {news: {n: int}, cry: {n: int, delay: float}, hush: , write: {delay: float}, ask: , quit: }
inputs: {next: agent<crier>}
vars: {heard: 0, last: 0, in_order: true}
on:
  news: {do: "heard += 1; in_order = in_order and event.n >= last; last = event.n"}
  cry: {do: send news(n = event.n) to all crier after event.delay}
  hush: {do: cancel news}
  write: {do: send news to next after event.delay}
  ask: {do: send news to next}
  quit: over
states: {up: , over: {final: true}}
)";

void pause(Troop& troop, std::size_t member, bool paused = true) {
    *troop.population.set_paused(troop.agents[member], paused);
}

std::size_t snapshot_size(const World& world) {
    Snapshot snapshot;
    *world.snapshot(snapshot);
    return snapshot.size();
}

TEST(Fields, WhoseNamesHaveOneHashAreToldApart) {
    ASSERT_EQ(Symbol("costarring"), Symbol("liquid"));
    Troop troop(R"(
events: {e: {costarring: float, liquid: float}}
enter: send e(costarring = 1, liquid = 2)
on: {e: {do: "log event.costarring, event.liquid"}}
)",
                1);
    troop.tick();
    EXPECT_THAT(troop.log(), ElementsAre("1 2"));
}

TEST(Labels, WhoseNamesHaveOneHashAreToldApart) {
    Troop troop(R"(
events: {e: {n: int}, zinke: }
enter: |
  send e(n = 1) after 0.1s as costarring
  send e(n = 2) after 0.1s as liquid
  send e(n = 3) after 0.1s as altarage
  send zinke after 0.1s
  cancel liquid
  cancel zinke
on: {e: {do: log event.n}, zinke: {do: log 0}}
)",
                1);
    ASSERT_EQ(Symbol("altarage"), Symbol("zinke"));
    troop.tick();
    EXPECT_THAT(troop.log(), ElementsAre("1", "3"));
}

// Pauses.

constexpr std::string_view fuse = R"(
events: {bang: , relight: , snuff: }
enter: send bang after 3s
on: {bang: {do: note('bang')}, relight: {do: send bang after 3s}, snuff: {do: cancel bang}}
)";

TEST(PausedAgents, GetAMessageToThemselvesAfterWhatWasLeftOfItsDelay) {
    for (const int seconds : {1, 10}) {  // Its first due time comes after the pause, or in it.
        Journal journal(fuse);
        for (int round = 0; round < 2; ++round) {
            EXPECT_EQ(journal.tick(1), "");
            *journal.population.set_paused(journal.agent, true);
            EXPECT_EQ(journal.tick(seconds), "");
            *journal.population.set_paused(journal.agent, false);
            EXPECT_EQ(journal.ticks(4, 0.5), ",,,bang,");
            journal.hear("relight");
        }
    }
}

TEST(PausedAgents, AddUpTheirPausesAndCanStillCancel) {
    Journal journal(fuse);
    const auto rest = [&] {
        *journal.population.set_paused(journal.agent, true);
        journal.tick(2.5);
        *journal.population.set_paused(journal.agent, false);
    };
    rest();
    EXPECT_EQ(journal.tick(1), "");
    rest();
    EXPECT_EQ(journal.tick(1), "");
    rest();
    EXPECT_EQ(journal.ticks(2, 0.5), ",bang,");
    journal.hear("relight");
    rest();
    rest();
    journal.hear("snuff");
    EXPECT_EQ(journal.tick(10), "");
}

TEST(PausedAgents, DoNotHoldUpTheDelaysOfOthers) {
    Journal journal(fuse);
    journal.hear("snuff");
    journal.send("bang", 3);
    *journal.population.set_paused(journal.agent, true);
    journal.tick(10);
    *journal.population.set_paused(journal.agent, false);
    EXPECT_EQ(journal.tick(0), "bang");
}

TEST(PausedAgents, FaultNeitherThoseWhoWriteToThemNorThoseWhoAnswer) {
    Troop troop(crier, 2);
    troop.set(0, "next", troop.agents[1]);
    troop.set(1, "next", troop.agents[0]);
    pause(troop, 1);
    for (int tick = 0; tick < 7; ++tick) {
        for (int i = 0; i < 10'000; ++i) {
            troop.send(0, "ask");
            troop.send(1, "ask");
        }
        troop.tick();
    }
    pause(troop, 1, false);
    troop.tick(2);
    EXPECT_THAT(troop.values("heard"), Each(70'000));
}

TEST(PausedAgents, LoseTheirMailWhenTheyDieAndTheirHeirGetsNone) {
    Troop troop(crier, 1);
    troop.world.set_tracing(true);
    pause(troop, 0);
    troop.send(0, "news");
    *troop.population.broadcast(*troop.population.event("news"));
    troop.tick(2);
    *troop.population.despawn(troop.agents[0]);
    ASSERT_EQ(troop.population.spawn()->row, 0U);
    troop.tick();
    EXPECT_EQ(troop.world.dropped().size(), 2U);
    EXPECT_THAT(troop.values("heard"), ElementsAre(0));
}

// Broadcasts.

TEST(Broadcasts, AreHeldOnceForAPausedCrowdAndArriveInOrder) {
    Troop troop(crier, 10'000);
    for (std::size_t member = 1; member < troop.agents.size(); ++member) pause(troop, member);
    const auto cry = [&](int first, int end) {
        for (int n = first; n < end; ++n) troop.send(0, "cry", {{"n", n}});
        troop.tick(2);
    };
    cry(0, 1);
    const std::size_t size = snapshot_size(troop.world);
    cry(1, 250);
    pause(troop, 1, false);
    cry(250, 500);
    EXPECT_LT(snapshot_size(troop.world), size + 100'000);
    pause(troop, 9'999, false);
    troop.tick();
    for (const std::size_t member : {0U, 1U, 9'999U}) {
        EXPECT_EQ(troop.values("heard")[member], 500);
        EXPECT_EQ(*troop.population.get(troop.agents[member], "in_order"), Value(true));
    }
    EXPECT_EQ(troop.values("heard")[2], 0);
}

TEST(Broadcasts, WithADelayAreHeldOnce) {
    Troop troop(crier, 10'000);
    for (int tick = 0; tick < 5; ++tick) {
        for (int i = 0; i < 100; ++i) troop.send(0, "cry", {{"delay", tick + i == 0 ? 2 : 1000}});
        troop.tick();
    }
    troop.tick(4);
    EXPECT_THAT(troop.values("heard"), Each(1));
}

TEST(Broadcasts, CountNoFreeRows) {
    Troop troop(crier, 50'000);
    *troop.world.start();
    for (std::size_t member = 100; member < troop.agents.size(); ++member)
        *troop.population.despawn(troop.agents[member]);
    *troop.population.broadcast(*troop.population.event("cry"));
    troop.tick(2);
    EXPECT_THAT(std::span<const float>(troop.values("heard")).first(100), Each(100));
}

TEST(Broadcasts, OfEveryoneToEveryoneInACrowdAreARunaway) {
    Troop troop(crier, 3'000);
    *troop.population.broadcast(*troop.population.event("cry"), {{"delay", 100}});
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("no room for more broadcasts"));
    EXPECT_EQ(troop.status(0), AgentStatus::Running);
    EXPECT_EQ(troop.status(2'999), AgentStatus::Faulted);
}

TEST(Broadcasts, GoToThoseThatLivedWhenTheyWereSent) {
    Troop troop(crier, 3);
    const EventId news = *troop.population.event("news");
    *troop.population.broadcast(news, {}, {.delay = 1});
    *troop.population.despawn(troop.agents[1]);
    ASSERT_EQ(troop.population.spawn()->row, 1U);
    troop.send(2, "quit");
    troop.tick();
    *troop.population.broadcast(news, {}, {.delay = 1});
    troop.tick(8);
    EXPECT_THAT(troop.values("heard"), ElementsAre(2, 1, 0));
}

TEST(Broadcasts, AreCancelledByTheirSenderForAllAndByTheHostForOne) {
    Troop troop(crier, 3);
    const EventId news = *troop.population.event("news");
    pause(troop, 2);
    troop.send(0, "cry", {{"delay", 0.25}});
    troop.tick(2);
    troop.send(0, "hush");
    troop.send(1, "cry", {{"delay", 0.5}});
    *troop.population.broadcast(news, {}, {.delay = 1});
    troop.tick();
    *troop.population.cancel(troop.agents[1], news);
    pause(troop, 2, false);
    troop.tick(8);
    EXPECT_THAT(troop.values("heard"), ElementsAre(3, 2, 2));
}

TEST(Broadcasts, HashAsTheMessagesThatTheyStandFor) {
    Troop one(crier, 3);
    Troop other(crier, 3);
    *one.population.broadcast(*one.population.event("news"), {}, {.delay = 0.5});
    for (std::size_t member = 0; member < 3; ++member) other.send(member, "news", {}, {.delay = 0.5});
    for (int tick = 0; tick < 4; ++tick) {
        for (Troop* const troop : {&one, &other}) {
            pause(*troop, 1, tick < 3);
            troop->tick();
        }
        EXPECT_EQ(one.world.hash(), other.world.hash());
    }
}

// The dead.

TEST(MailForTheDead, DoesNotCountAgainstItsSender) {
    Troop troop(crier, 1);
    for (int round = 0; round < 2; ++round) {
        const Agent victim = *troop.population.spawn();
        troop.set(0, "next", victim);
        for (int i = 0; i < 40'000; ++i) troop.send(0, "write", {{"delay", 600}});
        troop.tick();
        *troop.population.despawn(victim);
    }
    EXPECT_EQ(troop.status(0), AgentStatus::Running);
}

TEST(MailForTheDead, IsReleasedAndTracedLongBeforeTheWorldIsFull) {
    Troop troop(crier, 2);
    troop.world.set_tracing(true);
    troop.send(0, "news", {}, {.delay = 600});
    for (int i = 0; i < 70'000; ++i) troop.send(1, "news", {}, {.delay = 600});
    *troop.population.despawn(troop.agents[1]);
    std::size_t dropped = 0;
    for (int tick = 0; tick < 256; ++tick) {
        troop.tick();
        dropped += troop.world.dropped().size();
    }
    EXPECT_EQ(dropped, 70'000U);
    troop.tick(1, 600);
    EXPECT_EQ(troop.values("heard")[0], 1);
}

// Exact mail.

constexpr std::string_view metronome = R"(
exact_mail: true
events: {beat: , step: }
vars: {beats: 0}
enter: send beat after 0.02s
on: {beat: {do: send step}, step: {do: beats += 1; send beat after 0.02s}}
)";

TEST(ExactMail, KeepsTimeAtAnyFrameRateAndTickInterval) {
    for (const int ticks : {1, 100, 600, 1440}) {
        Troop troop(metronome, 2);
        *troop.population.set_tick_interval(troop.agents[1], ticks == 100 ? 101 : 1);
        troop.tick(ticks, 10.0 / ticks);
        EXPECT_THAT(troop.values("beats"), Each(500)) << ticks;
    }
}

TEST(ExactMail, MakesUpForNoPause) {
    Troop troop(metronome, 1);
    troop.tick(1, 0.99);
    pause(troop, 0);
    troop.send(0, "step");  // It starts a second chain, but only from the end of the pause.
    troop.tick(1, 100);
    pause(troop, 0, false);
    troop.tick(1, 1.01);
    EXPECT_THAT(troop.values("beats"), ElementsAre(100 + 1 + 50));
}

TEST(ExactMail, MergesWithOtherMailByDueTime) {
    Troop troop(R"(
exact_mail: true
events: {go: , say: {n: int, at: vec2}}
on:
  go: {do: "send say(n = 4) after 2s; send say(n = 1); send say(n = 6) after 3.5s; send say(n = 2); send say(n = 7) after 20s"}
  say: {do: log event.n}
)",
                1);
    troop.send(0, "go", {}, {.delay = 1});
    troop.send(0, "say", {{"n", 3}}, {.delay = 3});
    troop.send(0, "say", {{"n", 5}}, {.delay = 4});
    troop.tick(1, 10);
    EXPECT_THAT(troop.log(), ElementsAre("1", "2", "3", "4", "5", "6"));
    troop.tick(1, 10.5);
    EXPECT_THAT(troop.log(), IsEmpty());
    troop.tick(1, 0.5);
    EXPECT_THAT(troop.log(), ElementsAre("7"));
}

TEST(ExactMail, CancelsWhatWasSentInTheSameTick) {
    Journal journal(R"(
exact_mail: true
events: {go: , stop: , a: , b: , c: }
on:
  go: {do: send a after 1s; cancel a; cancel b; send b after 1s; send c after 3s; send stop after 2s}
  stop: {do: cancel c}
  a: {do: note('a')}
  b: {do: note('b')}
  c: {do: note('c')}
)");
    journal.send("go");
    EXPECT_EQ(journal.ticks(2, 10), "b,,");
}

TEST(ExactMail, GoesOnWithAnEndlessChainInTheNextTick) {
    Troop troop(R"(
exact_mail: true
events: {again: , alarm: }
vars: {links: 0, alarms: 0}
enter: send again; send alarm after 0.1s
on: {again: {do: links += 1; send again}, alarm: {do: alarms += 1}}
)",
                2);
    troop.tick();
    EXPECT_THAT(troop.values("links"), Each(1'001));
    EXPECT_THAT(troop.values("alarms"), Each(1));
    troop.tick();
    EXPECT_THAT(troop.values("links"), Each(2'002));
}

TEST(ExactMail, LeavesMessagesToOthersAsTheyAre) {
    Troop troop("exact_mail: true" + std::string(crier), 2);
    troop.set(0, "next", troop.agents[1]);
    troop.send(0, "write", {{"delay", 1}});
    troop.tick(1, 10);
    troop.tick(3);
    EXPECT_THAT(troop.values("heard"), Each(0));
    troop.tick();
    EXPECT_THAT(troop.values("heard"), ElementsAre(0, 1));
}

}  // namespace
}  // namespace formic::testing
