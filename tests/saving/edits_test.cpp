// Edits that change several things at once, as designers make them.
#include <gmock/gmock.h>

#include "support/behaviors.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

struct Edited : Solo {
    using Solo::Solo;
    void edit(std::string_view yaml) { static_cast<void>(*world.reload(program(yaml))); }
    void wait(int seconds) { tick(seconds, 1); }
};

TEST(AnEdit, CanBeUndoneWithoutLosingWhatWasLookedUp) {
    const char* const first = "inputs: {dist: 0}\nstates: {idle: }";
    Edited solo(first);
    const Column<float> dist = *solo.population.column<float>("dist");
    const StateId idle = *solo.population.state("idle");
    solo.edit("inputs: {range: {default: 0, renamed_from: dist}}\nstates: {rest: {renamed_from: idle}}");
    solo.edit(first);
    dist[solo.agent] = 3;
    EXPECT_EQ(solo.get("dist"), 3);
    EXPECT_TRUE(solo.population.is_in(solo.agent, idle));
}

TEST(AnEdit, GivesAnEventThatWasLookedUpItsNewFields) {
    Edited solo("vars: {n: 0}\nevents: {hit: {damage: int}}");
    const EventId hit = *solo.population.event("hit");
    solo.edit(
        "vars: {n: 0}\nevents: {hit: {damage: float, fire: 0}}\non: {hit: {do: n = event.damage + "
        "event.fire}}");
    ASSERT_TRUE(solo.population.send(solo.agent, hit, {{"damage", 0.5}, {"fire", 2}}));
    solo.tick();
    EXPECT_EQ(solo.get("n"), 2.5);
}

TEST(AnEdit, TellsTimersWithNoTargetApartByWhatTheyDo) {
    Edited solo("vars: {n: 0}\ntransitions: [{after: 1s, do: n += 1}, {after: 5s, do: n += 10}]");
    solo.wait(2);
    solo.edit("vars: {n: 0}\ntransitions: [{after: 6s, do: n += 10}]");
    solo.wait(3);
    EXPECT_EQ(solo.get("n"), 1);
    solo.wait(1);
    EXPECT_EQ(solo.get("n"), 11);
}

TEST(AnEdit, FollowsATimersTargetThroughARenaming) {
    Edited solo("states: {wait: {transitions: [{after: 10s, to: go}]}, go: }");
    solo.wait(8);
    solo.edit("states: {wait: {transitions: [{after: 9s, to: run}]}, run: {renamed_from: go}}");
    solo.wait(1);
    EXPECT_EQ(solo.states(), "run");
}

TEST(AnEdit, ThatShortensAPeriodBeatsOnce) {
    Edited solo("vars: {n: 0}\ntransitions: [{every: 10s, do: n += 1}]");
    solo.wait(8);
    solo.edit("vars: {n: 0}\ntransitions: [{every: 1s, do: n += 1}]");
    solo.tick();
    EXPECT_EQ(solo.get("n"), 1);
}

TEST(AnEdit, FromOnceToAComputedCooldownLetsItFireAgain) {
    Edited solo("vars: {n: 0}\ntransitions: [{when: true, once: true, do: n += 1}]");
    solo.wait(2);
    solo.edit("vars: {n: 0}\ntransitions: [{when: true, cooldown: 'random(1, 2)', do: n += 1}]");
    solo.wait(1);
    EXPECT_EQ(solo.get("n"), 2);
}

TEST(AnEdit, ThatWrapsASuspendedStateStillResumesIt) {
    const std::string top =
        "transitions: [{after: 1s, push: stunned}]\nstates:\n"
        "  stunned: {transitions: [{after: 2s, pop: true}]}\n";
    Edited solo("initial: walk\n" + top + "  idle:\n  walk:");
    solo.wait(1);
    solo.edit("initial: calm\n" + top + "  calm: {states: {idle: , walk: }}");
    solo.wait(2);
    EXPECT_EQ(solo.states(), "calm.walk");
}

TEST(AnEdit, IsComparedWithARecordingThroughRenamingsAndFromItsStart) {
    const TemporaryFolder folder;
    Solo solo("vars: {n: int}\nstates: {calm: {update: n += 1}}");
    *solo.world.record(folder / "run.rec", {.keyframe_interval = 2});
    solo.tick(5);
    *solo.world.stop_recording();
    const auto differing_tick = [&](std::string_view yaml) {
        Replay replay = *Replay::open(folder / "run.rec", std::vector{program(yaml)});
        return replay.seek(5) ? 0 : replay.difference().value().tick;
    };
    EXPECT_EQ(differing_tick("vars: {n: 0}\nstates: {rest: {renamed_from: calm, update: n += 1}}"), 0U);
    EXPECT_EQ(differing_tick("vars: {n: 0}\nstates: {calm: {update: n += 5}}"), 1U);
}

TEST(ASnapshot, OutlastsTheFirstOverrideAndTickInterval) {
    Solo solo("params: {p: 1}\nvars: {n: 0}\nupdate: n += p");
    Snapshot snapshot;
    *solo.world.snapshot(snapshot);
    const std::uint64_t before = solo.world.hash();
    solo.set("p", 5);
    *solo.population.set_tick_interval(solo.agent, 4);
    *solo.world.restore(snapshot);
    EXPECT_EQ(solo.world.hash(), before);
    solo.tick();
    EXPECT_EQ(solo.get("n"), 1);
}

}  // namespace
}  // namespace formic::testing
