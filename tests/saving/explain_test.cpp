#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using Verdict = TransitionTest::Verdict;

struct Explained : Journal {
    explicit Explained(std::string_view body) : Journal(body) { *world.explain(agent); }

    [[nodiscard]] std::vector<Verdict> verdicts() const {
        std::vector<Verdict> all;
        for (const TransitionTest& test : world.explanation()) all.push_back(test.verdict);
        return all;
    }
    [[nodiscard]] std::vector<std::pair<std::string, Value>> readings() const {
        std::vector<std::pair<std::string, Value>> all;
        for (const TransitionTest& test : world.explanation()) {
            for (const Reading& reading : test.values) all.emplace_back(reading.code, reading.value);
        }
        return all;
    }
};

TEST(AnExplanation, HasEachTransitionInTheOrderOfTheTick) {
    Explained one(R"(
transitions: [{when: true, once: true, do: []}]
states:
  a:
    transitions:
      - {after: 9s, to: b}
      - {when: false, to: b}
      - {when: true, random: {b: 0}}
      - {after: 0.5s, to: b}
      - {when: true and time_in_state > 9, to: a}
  b:
)");
    one.ticks(2);
    using enum TransitionTest::Verdict;
    ASSERT_THAT(one.verdicts(), ElementsAre(CoolingDown, NotDue, ConditionFalse, NoTarget, Fired, Outranked));
    const TransitionTest& fired = one.world.explanation()[4];
    EXPECT_EQ(fired.state, *one.population.state("a"));
    EXPECT_EQ(fired.cause, "after 0.5s");
    EXPECT_EQ(fired.target, "to b");
    EXPECT_EQ(fired.reason.line, 11U);
    EXPECT_EQ(one.world.explanation()[0].target, "");
}

TEST(AnExplanation, HasTheValuesOfACondition) {
    Explained one(R"(
params: {sight: 20}
inputs: {dist: 30, place: [3, 4]}
events: {hit: {damage: 6}}
transitions:
  - {on: hit, when: event.damage > 9, do: []}
  - {when: dist * 2 < sight or length(place) > 7, do: []}
)");
    one.hear("hit");
    for (const auto& [code, value] : std::map<std::string, Value>{{"event.damage", 6.0},
                                                                  {"dist", 30.0},
                                                                  {"dist * 2", 60.0},
                                                                  {"sight", 20.0},
                                                                  {"length(place)", 5.0}})
        EXPECT_THAT(one.readings(), Contains(Pair(code, value)));
}

TEST(AnExplanation, AsksNoQueryOfItsOwn) {
    Troop troop(
        "inputs: {near: false}\nhost: {sees: {query: [], returns: bool}}\ntransitions: [{when: near and "
        "sees(), do: []}]",
        1);
    int asked = 0;
    *troop.population.bind("sees", [&](Agent) { return ++asked < 0; });
    *troop.world.explain(troop.agents[0]);
    troop.tick();
    EXPECT_EQ(troop.world.explanation()[0].values.size(), 1U);
    troop.set(0, "near", true);
    troop.tick();
    EXPECT_EQ(asked, 1);
    EXPECT_EQ(troop.world.explanation()[0].values.back().code, "sees()");
    EXPECT_EQ(troop.world.explanation()[0].values.back().value, Value(false));
}

TEST(AnExplanation, TellsOfATransitionThatIsHeldUpOrLosesAConflictOrFaults) {
    Explained held(
        "events: {go: }\non: {go: b}\nstates: {a: {interruptible: false, transitions: [{after: 9s, to: b}]}, "
        "b: }");
    held.hear("go");
    EXPECT_THAT(held.verdicts(), ElementsAre(Verdict::HeldUp, Verdict::NotDue));

    Explained torn(
        "events: {go: }\nstates: {p: {parallel: true, states: {l: {on: {go: x}}, r: {on: {go: y}}}}, x: , y: "
        "}");
    torn.hear("go");
    EXPECT_THAT(torn.verdicts(), ElementsAre(Verdict::Fired, Verdict::Outranked));

    Explained faulty(
        "events: {go: }\ntransitions: [{on: go, push: b}, {when: true, pop: true}]\nstates: {a: , b: }");
    EXPECT_FALSE(faulty.world.tick(1));
    EXPECT_THAT(faulty.verdicts(), ElementsAre(Verdict::Faulted));
    faulty.tick();
    EXPECT_THAT(faulty.verdicts(), IsEmpty());
}

TEST(AnExplanation, IsEmptyForAnAgentThatDoesNotRunAndOnceItIsOff) {
    Explained one("transitions: [{when: false, do: []}]");
    const auto tests_in_a_tick = [&] {
        one.tick();
        return one.world.explanation().size();
    };
    EXPECT_EQ(tests_in_a_tick(), 1U);
    *one.population.set_paused(one.agent, true);
    EXPECT_EQ(tests_in_a_tick(), 0U);
    *one.population.set_paused(one.agent, false);
    *one.population.set_tick_interval(one.agent, 2);
    EXPECT_EQ(tests_in_a_tick() + tests_in_a_tick(), 1U);
    *one.world.explain(Agent{});
    EXPECT_EQ(tests_in_a_tick() + tests_in_a_tick(), 0U);
}

TEST(AnExplanation, FollowsOneAgentOfACrowdAndNotTheNextInItsRow) {
    Troop troop("inputs: {x: 0}\ntransitions: [{when: x < 0, do: []}]", 20'000, {.threads = 2});
    troop.set(17'000, "x", 5);
    *troop.world.explain(troop.agents[17'000]);
    troop.tick();
    ASSERT_EQ(troop.world.explanation().size(), 1U);
    EXPECT_EQ(troop.world.explanation()[0].values[0].value, Value(5.0F));
    *troop.population.despawn(troop.agents[17'000]);
    static_cast<void>(*troop.population.spawn());
    troop.tick();
    EXPECT_THAT(troop.world.explanation(), IsEmpty());
}

TEST(AnExplanation, GoesOnAfterAReload) {
    Explained one("transitions: [{when: false, do: []}]");
    static_cast<void>(*one.world.reload(Journal::behavior("transitions: [{after: 9s, do: []}]")));
    one.tick();
    EXPECT_THAT(one.verdicts(), ElementsAre(Verdict::NotDue));
}

std::vector<std::string_view> causes_in(const World& world) {
    std::vector<std::string_view> causes;
    for (const TraceEntry& entry : world.trace()) causes.push_back(entry.cause);
    return causes;
}

TEST(AnExplanation, SaysThatAnEventIsDeferredAsTheTraceDoes) {
    Explained one(R"(
events: {order.fire: , bell: , done_reloading: }
parallel: true
states:
  gun:
    states:
      reloading: {defer: [bell, order], on: {done_reloading: ready}}
      ready: {on: {order.fire: {do: note('bang')}}}
  ears: {on: {bell: {do: note('ding')}}}
)");
    one.world.set_tracing(true);
    one.hear("order.fire");
    ASSERT_THAT(one.verdicts(), ElementsAre(Verdict::Deferred));
    const TransitionTest& kept = one.world.explanation()[0];
    EXPECT_EQ(kept.state, *one.population.state("reloading"));
    EXPECT_EQ(kept.cause, "defer order");
    EXPECT_EQ(kept.reason.text, "'order.fire' is kept until the state is left");
    EXPECT_EQ(kept.reason.line, 9U);
    ASSERT_THAT(causes_in(one.world), ElementsAre("defer order"));
    EXPECT_EQ(one.world.trace()[0].from, kept.state);
    EXPECT_EQ(one.world.trace()[0].to, kept.state);

    EXPECT_EQ(one.hear("bell"), "ding");
    EXPECT_THAT(causes_in(one.world), ElementsAre("defer bell", "on bell"));
    EXPECT_EQ(one.hear("done_reloading"), "bang");
    EXPECT_THAT(causes_in(one.world), ElementsAre("on done_reloading", "on order.fire"));
}

TEST(AnExplanation, SaysWhetherAWaitForHasHeardItsEvent) {
    Explained one(
        "inputs: {x: 0}\nevents: {bell: }\ntree: {sequence: [wait: 0.25s, {wait_for: bell, when: x > 1}]}");
    one.world.set_tracing(true);
    one.hear("bell");
    ASSERT_THAT(one.verdicts(), ElementsAre(Verdict::NotDue));
    EXPECT_EQ(one.world.explanation()[0].reason.text, "the node is not waiting, so it misses the event");
    one.tick();
    one.hear("bell");
    EXPECT_THAT(one.verdicts(), ElementsAre(Verdict::ConditionFalse));
    EXPECT_THAT(one.readings(), Contains(Pair("x", Value(0.0F))));
    EXPECT_THAT(causes_in(one.world), IsEmpty());
    one.set("x", 2.0F);
    one.hear("bell");
    ASSERT_THAT(one.verdicts(), ElementsAre(Verdict::Fired));
    EXPECT_EQ(one.world.explanation()[0].reason.text, "the node heard the event");
    EXPECT_THAT(causes_in(one.world), ElementsAre("wait_for bell"));
}

}  // namespace
}  // namespace formic::testing
