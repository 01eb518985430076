// Rules that only show when two features meet.
#include <gmock/gmock.h>

#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

void send(Solo& solo, std::string_view event) {
    *solo.population.send(solo.agent, *solo.population.event(event));
}

TEST(Cancel, ReachesAMessageToItselfThatIsDueInTheSameTick) {
    Solo solo(R"(
events: {hit: , calm_down: }
states:
  angry:
    enter: send calm_down after 1s
    exit: cancel calm_down
    on: {hit: angry, calm_down: calm}
  calm:
)");
    solo.tick(63);
    send(solo, "hit");
    solo.tick(64);
    EXPECT_EQ(solo.states(), "angry");
    solo.tick();
    EXPECT_EQ(solo.states(), "calm");
}

TEST(Cancel, GivesTheRoomBackAtOnce) {
    Solo solo("events: {t: }\nupdate: [cancel t, send t after 100000s]\n");
    solo.tick(61'000);
    EXPECT_EQ(solo.population.status(solo.agent), AgentStatus::Running);
}

TEST(Uninterruptible, ItsOwnWayOutBeatsATransitionThatWouldWaitForIt) {
    Solo solo(R"(
events: {e: }
states:
  both:
    parallel: true
    states:
      first: {on: {e: out}}
      second: {states: {bite: {interruptible: false, on: {e: idle}}, idle: }}
  out:
)");
    send(solo, "e");
    solo.tick();
    EXPECT_EQ(solo.states(), "both.first both.second.idle");
}

TEST(Done, OfAnEarlierVisitDoesNotEndALaterOne) {
    Solo solo(R"(
events: {finish: , again: }
states:
  job:
    on: {done: rest, again: job}
    states:
      work: {on: {finish: end}}
      end: {final: true, enter: raise again}
  rest:
)");
    send(solo, "finish");
    solo.tick();
    EXPECT_EQ(solo.states(), "job.work");
}

TEST(Leader, CanSendLastOrdersAsItIsDespawned) {
    World world;
    Population& wolves = *world.add(program(R"(
members: test
events: {scatter: }
exit: send scatter to members
states: {pack: {on: {scatter: alone}}, alone: }
)"));
    const std::vector<Agent> pack = *wolves.create(3);
    *world.start();
    *world.join(pack[1], pack[0]);
    *world.join(pack[2], pack[0]);
    *wolves.despawn(pack[0]);
    *world.tick(1);
    EXPECT_EQ(wolves.count_in(*wolves.state("alone")), 2);
}

std::string first_fault(std::string_view yaml, std::size_t agents) {
    World world;
    *world.add(program(yaml))->create(agents);
    for (int tick = 0; tick < 4; ++tick) {
        if (const Status ticked = world.tick(1); !ticked) return ticked.error().diagnostics().front().text;
    }
    return "";
}

TEST(Runaways, ThatGrowWithinOneTickFaultBeforeTheyFillMemory) {
    EXPECT_THAT(
        first_fault("events: {e: }\nstates: {a: {enter: emit e, transitions: [{immediate: true, to: a}]}}",
                    200),
        HasSubstr("too much in one tick"));
    EXPECT_THAT(first_fault("enter: [spawn test, spawn test]", 8), HasSubstr("runaway spawning"));
}

}  // namespace
}  // namespace formic::testing
