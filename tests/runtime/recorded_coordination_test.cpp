// What the game sees of claims, and recordings of them, of `wait_for`, of `defer` and of the values of tasks.
#include <gmock/gmock.h>

#include <formic/replay.hpp>

#include "runtime/searcher.hpp"
#include "runtime/workshop.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(Resources, TheGameSetsTheCapacityAndCountsTheHolders) {
    Troop troop(R"yaml(
behavior: guest
resources: {seats: 2}
inputs: {owner: agent<guest>}
tree: {claim: {wait: 9s}, of: owner.seats}
)yaml",
                4);
    Population& guests = troop.population;
    const Agent owner = troop.agents[0];
    for (std::size_t i = 0; i < 4; ++i) troop.set(i, "owner", owner);
    EXPECT_EQ(*guests.get(owner, "seats"), Value(2));
    EXPECT_EQ(*guests.holders(owner, "seats"), 0U);
    troop.tick();
    EXPECT_EQ(*guests.holders(owner, "seats"), 2U);
    EXPECT_EQ(*guests.holders(troop.agents[1], "seats"), 0U);

    *guests.set_param("seats", 3);
    troop.tick();
    EXPECT_EQ(*guests.holders(owner, "seats"), 3U);
    *troop.world.load_bytes(*troop.world.save_bytes());
    EXPECT_EQ(*guests.holders(owner, "seats"), 3U);
    troop.set(0, "seats", 1);
    troop.tick();
    EXPECT_EQ(*guests.holders(owner, "seats"), 1U);

    EXPECT_THAT(refusal(guests.holders(owner, "owner")), HasSubstr("'owner' of 'guest' is not a resource"));
    EXPECT_THAT(refusal(guests.holders(owner, "seat")), HasSubstr("did you mean 'seats'"));
    *guests.despawn(owner);
    EXPECT_FALSE(guests.holders(owner, "seats"));
    EXPECT_EQ(*guests.holders(*guests.spawn(), "seats"), 0U);
}

TEST(RecordedCoordination, ReplaysAndSeeksExactly) {
    const TemporaryFolder folder;
    Workshop workshop({}, 12);
    *workshop.world.record(folder / "run.rec", {.keyframe_interval = 5});
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 48; ++tick) {
        if (tick == 15) *workshop.smiths.set(workshop.all[4], "anvil", 1);
        if (tick == 16) *workshop.smiths.set_paused(workshop.all[9], true);
        if (tick == 26) *workshop.smiths.set_paused(workshop.all[9], false);
        if (tick == 27) *workshop.smiths.set_param("anvil", 3);
        if (tick == 39) *workshop.smiths.restart(workshop.all[1]);
        workshop.play(1);
        hashes.push_back(workshop.world.hash());
    }
    *workshop.world.stop_recording();
    for (const char* const name : {"made", "rested", "bells", "orders", "put_down"})
        EXPECT_GT(workshop.total(name), 0) << name;

    Replay replay = *Replay::open(folder / "run.rec");
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(replay.world().hash(), hashes.back());
    // No token is under way after these ticks. The game's hash has taken those, and a replay has not yet.
    for (const std::uint64_t tick : {18U, 6U, 42U, 31U}) {
        ASSERT_EQ(refusal(replay.seek(tick)), "");
        EXPECT_EQ(replay.world().hash(), hashes[tick - 1]) << tick;
    }
}

TEST(RecordedCoordination, AValueThatWaitsInAKeyframeOrDoesNotFitIsReplayed) {
    for (const Value& value : {Value(5), Value(2.5F)}) {
        const TemporaryFolder folder;
        Searcher searcher(Searcher::text("int", "found: int"));
        *searcher.world.record(folder / "run.rec", {.keyframe_interval = 1});
        searcher.tick();
        *searcher.population.set_paused(searcher.agent, true);
        searcher.token.succeed(value);
        searcher.tick();
        searcher.tick();
        *searcher.population.set_paused(searcher.agent, false);
        EXPECT_EQ(static_cast<bool>(searcher.world.tick(0.25)), value == Value(5));
        *searcher.world.stop_recording();

        Replay replay = *Replay::open(folder / "run.rec");
        for (const std::uint64_t from : {0U, 3U}) {
            ASSERT_EQ(refusal(replay.seek(from)), "");
            while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
            EXPECT_EQ(replay.world().hash(), searcher.world.hash());
        }
    }
}

}  // namespace
}  // namespace formic::testing
