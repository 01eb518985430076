// Messages, and all else that takes effect in the commit.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view clerk = R"(
behavior: clerk
events:
  note: {n: {type: int, default: 7}, weight: float}
  forward: {n: int, delay: float}
  withdraw:
  shout:
  quit:
  kill:
inputs: {next: agent<clerk>}
vars: {notes: 0, weight: 0, from: agent}
exit: send note to next
transitions:
  - on: note
    do: notes += 1; weight += event.weight; from = event.sender; log event.n
  - {on: forward, do: send note(n = event.n) to next after event.delay as memo}
  - {on: withdraw, do: cancel memo}
  - {on: shout, do: send note to all clerk}
  - {on: quit, do: despawn}
  - {on: kill, do: despawn next}
)";

TEST(Messages, CarryTheirFieldsAndTheirSender) {
    Troop troop(clerk, 2);
    troop.send(0, "note", {{"weight", 2}}, {.sender = troop.agents[1]});
    troop.tick();
    EXPECT_THAT(troop.log(), ElementsAre("7"));
    EXPECT_THAT(troop.values("weight"), ElementsAre(2, 0));
    EXPECT_EQ(*troop.population.get(troop.agents[0], "from"), Value(troop.agents[1]));
}

TEST(Messages, ArriveInTheNextTickAtTheEarliestWhateverTheRows) {
    Troop troop(clerk, 2);
    troop.set(0, "next", troop.agents[1]);
    troop.set(1, "next", troop.agents[0]);
    *troop.population.broadcast(*troop.population.event("forward"));
    troop.tick();
    EXPECT_THAT(troop.values("notes"), Each(0));
    troop.tick(1, 0);
    EXPECT_THAT(troop.values("notes"), Each(1));
}

TEST(Messages, AreOrderedByDueTimeThenSenderThenSending) {
    Troop troop(clerk, 3);
    for (const std::size_t sender : {1U, 2U}) troop.set(sender, "next", troop.agents[0]);
    troop.send(2, "forward", {{"n", 5}, {"delay", 0.5}});
    troop.send(2, "forward", {{"n", 1}, {"delay", 0.25}});
    troop.send(1, "forward", {{"n", 3}, {"delay", 0.5}});
    troop.send(1, "forward", {{"n", 4}, {"delay", 0.5}});
    troop.tick();
    troop.send(0, "note", {{"n", 6}}, {.delay = 0.75});
    troop.send(0, "note", {{"n", 2}}, {.delay = 0.5});
    troop.send(0, "note", {{"n", 9}}, {.delay = 1.25});
    troop.tick(1, 1);
    EXPECT_THAT(troop.log(), ElementsAre("1", "2", "3", "4", "5", "6"));
}

TEST(Messages, AreCancelledOnlyByTheirSenderAndOnlyOnce) {
    Troop troop(clerk, 3);
    for (const std::size_t sender : {1U, 2U}) troop.set(sender, "next", troop.agents[0]);
    troop.send(0, "note", {{"n", 0}}, {.delay = 1});
    troop.send(1, "note", {{"n", 4}}, {.delay = 1});
    troop.send(1, "forward", {{"n", 1}, {"delay", 1}});
    troop.send(2, "forward", {{"n", 2}, {"delay", 1}});
    troop.tick();
    *troop.population.cancel(troop.agents[0], *troop.population.event("note"));
    troop.send(1, "withdraw");
    troop.send(1, "forward", {{"n", 3}, {"delay", 1}});
    troop.tick();
    troop.tick(1, 2);
    EXPECT_THAT(troop.log(), ElementsAre("2", "3", "4"));
}

TEST(Messages, OutliveTheirSenderAndNeverReachTheHeirOfARow) {
    Troop troop(clerk, 3);
    troop.set(0, "next", troop.agents[1]);
    troop.send(0, "forward", {{"n", 1}, {"delay", 1}});
    troop.send(2, "note", {}, {.delay = 1});
    troop.tick();
    troop.set(0, "next", Agent{});
    *troop.population.despawn(troop.agents[0]);
    *troop.population.despawn(troop.agents[2]);
    ASSERT_EQ(troop.population.spawn()->row, 2U);
    troop.tick(8);
    EXPECT_THAT(troop.values("notes"), ElementsAre(0, 1, 0));
}

TEST(Broadcasts, ReachEveryOtherAgentOnceWhenOneDiesMeanwhile) {
    Troop troop(clerk, 5);
    troop.world.set_tracing(true);
    troop.set(1, "next", troop.agents[2]);
    troop.send(0, "shout");
    troop.send(1, "kill");
    troop.tick();
    troop.send(3, "quit");  // This one is despawned in the very tick of the delivery.
    troop.tick();
    EXPECT_EQ(troop.log().size(), 4U);
    troop.tick(2);
    const std::vector<float> notes = troop.values("notes");
    EXPECT_THAT((std::vector{notes[0], notes[1], notes[4]}), Each(1));
    EXPECT_EQ(troop.population.size(), 3U);
}

TEST(Broadcasts, OfTheHostLeaveOutLaterAgents) {
    Troop troop(clerk, 2);
    *troop.population.broadcast(*troop.population.event("note"), {{"weight", 3}}, {.delay = 0.5});
    ASSERT_TRUE(troop.population.spawn());
    troop.tick();
    EXPECT_THAT(troop.values("weight"), Each(0));
    troop.tick();
    EXPECT_THAT(troop.values("weight"), ElementsAre(3, 3, 0));
}

TEST(Messages, FromAnExitActionToTheDespawnedAgentAreDroppedAndTraced) {
    for (const bool by_host : {false, true}) {
        Troop troop(clerk, 1);
        troop.world.set_tracing(true);
        troop.set(0, "next", troop.agents[0]);
        *troop.world.start();
        by_host ? *troop.population.despawn(troop.agents[0]) : troop.send(0, "quit");
        std::vector<std::string> dropped;
        for (int tick = 0; tick < 3; ++tick) {
            troop.tick();
            EXPECT_THAT(troop.log(), IsEmpty());
            for (const DroppedMessage& message : troop.world.dropped()) {
                EXPECT_EQ(message.sender, troop.agents[0]);
                EXPECT_EQ(message.receiver, troop.agents[0]);
                dropped.push_back(std::string(message.event) + ": " + std::string(message.reason));
            }
        }
        EXPECT_THAT(dropped, ElementsAre("note: the receiver is not alive"));
    }
}

TEST(Messages, CrossBehavioursByNameAndAreDroppedIfNotDeclared) {
    Troop troop(R"(
behavior: caller
events: {note: {weight: float}, unheard: }
inputs: {next: agent}
enter: send note(weight = 4) to next; send unheard to next
)",
                1);
    Population& clerks = *troop.world.add(program(clerk));
    const Agent receiver = clerks.create(1)->front();
    troop.world.set_tracing(true);
    troop.set(0, "next", receiver);
    troop.tick();
    EXPECT_EQ(*clerks.get(receiver, "weight"), Value(4.0F));
    EXPECT_THAT(troop.log(), ElementsAre("7"));
    ASSERT_EQ(troop.world.dropped().size(), 1U);
    EXPECT_EQ(troop.world.dropped()[0].event, "unheard");

    const Program disagrees = program("behavior: other\nevents: {note: {weight: bool}}");
    EXPECT_THAT(refusal(troop.world.add(disagrees)), HasSubstr("weight"));
}

TEST(HostMessages, AreRefusedWhenTheyMakeNoSense) {
    Troop troop(clerk, 1);
    Population& clerks = troop.population;
    Population& others = *troop.world.add(program("behavior: other\nevents: {ping: }"));
    const Agent agent = troop.agents[0];
    const EventId note = *clerks.event("note");
    EXPECT_THAT(refusal(clerks.event("nots")), HasSubstr("did you mean 'note'?"));
    EXPECT_THAT(refusal(clerks.send(agent, note, {{"wieght", 1}})), HasSubstr("wieght"));
    EXPECT_THAT(refusal(clerks.send(agent, note, {{"n", 1.5}})), HasSubstr("int"));
    EXPECT_FALSE(clerks.send(agent, EventId{}));
    EXPECT_FALSE(clerks.send(agent, *others.event("ping")));
    EXPECT_FALSE(clerks.broadcast(note, {{"wieght", 1}}));
    EXPECT_FALSE(clerks.cancel(agent, EventId{}));
    EXPECT_FALSE(clerks.send(*others.spawn(), note));
    troop.tick();
    EXPECT_THAT(troop.values("notes"), ElementsAre(0));
}

TEST(Reports, ComeInTheOrderOfRowsAtAnyThreadCountAndLastOneTick) {
    constexpr std::size_t agents = 40'000;
    Troop troop(R"(
events: {go: , first: {n: int, tag: "plain"}, second: }
transitions: [{on: go, do: "emit first(n = 3); emit second; log 'at', vec2(1, 0.5), true"}]
)",
                agents, {.threads = 3});
    for (std::size_t i = agents; i-- > 0;) troop.send(i, "go");
    troop.tick();
    const std::span<const Emission> emitted = troop.world.emitted();
    ASSERT_EQ(emitted.size(), 2 * agents);
    for (std::size_t i = 0; i < emitted.size(); ++i) {
        ASSERT_EQ(emitted[i].agent, troop.agents[i / 2]);
        ASSERT_EQ(emitted[i].event, i % 2 == 0 ? "first" : "second");
    }
    ASSERT_EQ(emitted[2].fields.size(), 2U);
    EXPECT_EQ(emitted[2].fields[0].value, Value(3));
    EXPECT_EQ(emitted[2].fields[1].name, "tag");
    EXPECT_EQ(emitted[2].fields[1].value, Value(Symbol("plain")));
    ASSERT_EQ(troop.world.logged().size(), agents);
    EXPECT_EQ(troop.world.logged().back().agent, troop.agents.back());
    EXPECT_EQ(troop.world.logged().back().time, 0.25);
    EXPECT_THAT(troop.log().back(), ::testing::ContainsRegex("^at .*1, 0.5.* true$"));
    troop.tick();
    EXPECT_THAT(troop.world.emitted(), IsEmpty());
    EXPECT_THAT(troop.log(), IsEmpty());
}

TEST(Reports, IncludeWhatRanSinceTheTickBefore) {
    Troop troop("enter: log 'enter'\nupdate: log 'update'", 0);
    troop.tick();
    ASSERT_TRUE(troop.population.spawn());
    troop.tick();
    EXPECT_THAT(troop.log(), ElementsAre("enter", "update"));
}

TEST(Spawning, FromABehaviourSetsValuesAndEntersInTheCommit) {
    Troop troop(R"(
behavior: cell
events: {split: }
inputs: {parent: agent<cell>}
vars: {size: 8, size_at_entry: 0, updates: 0}
enter: size_at_entry = size
update: updates += 1
transitions:
  - on: split
    do: spawn cell(size = size / 2, parent = self); spawn cell(size = size / 4); despawn
)",
                1);
    troop.send(0, "split");
    troop.tick();
    EXPECT_EQ(troop.status(0), AgentStatus::Dead);
    EXPECT_EQ(troop.population.size(), 2U);
    EXPECT_EQ(*troop.population.get(troop.population.agent_at(1), "parent"), Value(troop.agents[0]));
    EXPECT_THAT(troop.values("size_at_entry"), ElementsAre(::testing::_, 4, 2));
    EXPECT_THAT(troop.values("updates"), ElementsAre(::testing::_, 0, 0));
}

TEST(Hash, CoversMessagesOnTheirWay) {
    const auto hash_with = [](int n, double delay) {
        Troop troop(clerk, 1);
        troop.send(0, "note", {{"n", n}}, {.delay = delay});
        troop.tick();
        return troop.world.hash();
    };
    EXPECT_EQ(hash_with(1, 5), hash_with(1, 5));
    EXPECT_NE(hash_with(1, 5), hash_with(2, 5));
    EXPECT_NE(hash_with(1, 5), hash_with(1, 6));
}

}  // namespace
}  // namespace formic::testing
