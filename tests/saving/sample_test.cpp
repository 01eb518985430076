// Files that earlier versions of the formats wrote. They must open for ever, so never write them again.
// The `version` files are of a Garrison. The save follows `drill`. The recording has that too, then a reload
// and each other act. The `juggler` files end in their version, and hold every kind of memory of version 1.
// The `hoarder` and `porter` files hold what came with version 2.
#include <gmock/gmock.h>

#include <formic/replay.hpp>

#include "saving/garrison.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(Version1, OfASaveHasAllThatWasInItsWorld) {
    const DrilledGarrison original;
    const std::vector<Agent>& men = original.men;
    Garrison loaded({.seed = 0});
    Population& knights = loaded.knights;
    ASSERT_EQ(refusal(loaded.world.load(sample_path("version1.snap"))), "");

    EXPECT_EQ(loaded.world.time(), 1.5);
    EXPECT_EQ(*loaded.world.global("night"), Value(true));
    EXPECT_EQ(*knights.get(men[0], "courage"), Value(3.0F));
    EXPECT_EQ(*knights.get(men[1], "courage"), Value(8.0F));
    EXPECT_EQ(*knights.get(men[1], "rival"), Value(men[0]));
    EXPECT_EQ(*knights.get(men[1], "mood"), Value(Symbol("angry")));
    EXPECT_EQ(*knights.get(men[4], "steps"), Value(2));
    EXPECT_EQ(states_of(knights, men[0]), "stunned");
    EXPECT_EQ(states_of(knights, men[1]), "duty.legs.march duty.eyes.shout");
    EXPECT_EQ(knights.status(men[2]), AgentStatus::Paused);
    EXPECT_THAT(loaded.world.members(original.captain), ElementsAre(men[0], men[1], men[2], Agent{}, men[4]));
    const Vec2 post{3, 4};
    EXPECT_THAT(loaded.loaded_goals, ElementsAre(Pair(0, post), Pair(1, post), Pair(2, post)));
    EXPECT_EQ(knights.create(1)->front().row, men[3].row);

    loaded.tick(5);
    EXPECT_EQ(states_of(knights, men[0]), "duty.legs.march duty.eyes.watch");
    EXPECT_EQ(*knights.get(men[1], "hp"), Value(80.0F));
    EXPECT_EQ(states_of(knights, men[4]), "duty.legs.stand duty.eyes.watch");
    EXPECT_EQ(*knights.get(men[5], "hp"), Value(70.0F));
}

TEST(Version1, OfASaveGoesOnAsItsWorldDid) {
    DrilledGarrison original;
    Garrison loaded({.seed = 0});
    ASSERT_EQ(refusal(loaded.world.load(sample_path("version1.snap"))), "");
    EXPECT_EQ(future_of(loaded), future_of(original));
}

TEST(Version1, OfARecordingReplaysAndSeeks) {
    const DrilledGarrison original;
    Replay replay = *Replay::open(sample_path("version1.rec"));
    EXPECT_EQ(replay.note(), "a drill");
    EXPECT_EQ(replay.first_tick(), 0U);
    EXPECT_EQ(replay.last_tick(), 9U);
    EXPECT_FALSE(replay.cut_short());
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(replay.world().find("knight")->size(), 7U);
    EXPECT_EQ(replay.world().text(Symbol("weary")), "weary");

    ASSERT_EQ(refusal(replay.seek(6)), "");
    EXPECT_EQ(replay.world().hash(), original.world.hash());
}

class Jugglers : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(EachVersion, Jugglers, ::testing::Values("juggler1", "juggler2"));

TEST_P(Jugglers, GoOnFromASaveAsTheirWorldDid) {
    const Program juggler = *load(sample_path("juggler.yaml"));
    World original({.seed = 5});
    ASSERT_TRUE(original.add(juggler)->create(40));
    for (int tick = 0; tick < 200; ++tick) *original.tick(1.0 / 60);
    World loaded;
    ASSERT_TRUE(loaded.add(juggler));
    const Result<Migration> migration = loaded.load(sample_path(GetParam() + ".snap"));
    ASSERT_EQ(refusal(migration), "");
    EXPECT_EQ(migration->message(), "juggler: kept 3 variables and 9 states");

    for (int tick = 0; tick < 100; ++tick) {
        ASSERT_EQ(loaded.hash(), original.hash()) << tick;
        *original.tick(1.0 / 60);
        *loaded.tick(1.0 / 60);
    }
}

TEST_P(Jugglers, ReplayAndSeek) {
    Replay replay = *Replay::open(sample_path(GetParam() + ".rec"));
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(replay.world().ticks(), 150U);
    EXPECT_EQ(refusal(replay.seek(77)), "");
    EXPECT_EQ(replay.world().find("juggler")->size(), 12U);
}

void expect_hoard(World& world) {
    const Population& hoarders = *world.find("hoarder");
    const Agent first = hoarders.agent_at(0);
    const Agent second = hoarders.agent_at(1);
    EXPECT_EQ(*world.global_items("prices"), (Items{{Symbol("wood")}, {3}}));
    EXPECT_EQ(*hoarders.get_items(first, "route"), (Items{{}, {Vec2{5, 6}, Vec2{7, 8}}}));
    EXPECT_EQ(*hoarders.get_items(second, "route"), (Items{{}, {Vec2{1, 2}}}));
    EXPECT_EQ(*hoarders.get_items(first, "finds"), (Items{{}, {2, 3, 4}}));
    EXPECT_EQ(*hoarders.get_items(second, "finds"), (Items{{}, {10, 11, 12}}));
    EXPECT_EQ(*hoarders.get_items(first, "debts"), (Items{{second}, {2.0F}}));
    EXPECT_EQ(*hoarders.get(first, "space"), Value(8.0F));
    EXPECT_EQ(*hoarders.get(first, "temper"), Value(Symbol("greedy")));
    EXPECT_EQ(*hoarders.get(first, "fed_at"), Value(Moment::at(4)));
}

TEST(Version2, HasListsMapsEnumsAndMoments) {
    World loaded;
    ASSERT_TRUE(loaded.add(*load(sample_path("hoarder.yaml"))));
    ASSERT_EQ(refusal(loaded.load(sample_path("hoarder2.snap"))), "");
    expect_hoard(loaded);

    Replay replay = *Replay::open(sample_path("hoarder2.rec"));
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    expect_hoard(replay.world());
}

TEST(Version2, HasClaimsBookmarksAndDeferredEvents) {
    const Program porter = *load(sample_path("porter.yaml"));
    World original({.seed = 5});
    ASSERT_TRUE(original.add(porter)->create(40));
    for (int tick = 0; tick < 80; ++tick) *original.tick(0.25);
    World loaded;
    ASSERT_TRUE(loaded.add(porter));
    ASSERT_EQ(refusal(loaded.load(sample_path("porter2.snap"))), "");
    for (int tick = 0; tick < 40; ++tick) {
        ASSERT_EQ(loaded.hash(), original.hash()) << tick;
        *original.tick(0.25);
        *loaded.tick(0.25);
    }
}

}  // namespace
}  // namespace formic::testing
