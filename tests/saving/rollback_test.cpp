#include <gmock/gmock.h>

#include "saving/garrison.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

Snapshot snapshot_of(const World& world) {
    Snapshot snapshot;
    *world.snapshot(snapshot);
    return snapshot;
}

TEST(ASnapshot, CanBeRestoredAnyNumberOfTimes) {
    DrilledGarrison garrison;
    const Snapshot snapshot = snapshot_of(garrison.world);
    const std::vector<std::uint64_t> future = future_of(garrison);
    for (int i = 0; i < 2; ++i) {
        *garrison.world.restore(snapshot);
        EXPECT_EQ(garrison.world.ticks(), 6U);
        EXPECT_EQ(garrison.world.time(), 1.5);
        EXPECT_EQ(future_of(garrison), future);
    }
}

TEST(ASnapshot, OfALaterTickCanBeRestoredAfterAnEarlierOne) {
    Garrison garrison;
    const Snapshot empty = snapshot_of(garrison.world);
    garrison.muster();
    garrison.drill();
    const Snapshot drilled = snapshot_of(garrison.world);
    EXPECT_GT(drilled.size(), empty.size());
    const std::vector<std::uint64_t> future = future_of(garrison);

    *garrison.world.restore(empty);
    EXPECT_EQ(garrison.world.hash(), Garrison().world.hash());
    *garrison.world.restore(drilled);
    EXPECT_EQ(future_of(garrison), future);
}

TEST(ASnapshot, UndoesGrowthByWholeBlocks) {
    DrilledGarrison garrison;
    const Column<float> hp = *garrison.knights.column<float>("hp");
    const StateId stunned = *garrison.knights.state("stunned");
    const Snapshot small = snapshot_of(garrison.world);
    const std::vector<std::uint64_t> future = future_of(garrison);
    const Agent last = garrison.knights.create(20'000)->back();
    *garrison.knights.broadcast(*garrison.knights.event("hit"));
    garrison.tick();
    const Snapshot large = snapshot_of(garrison.world);

    *garrison.world.restore(small);
    EXPECT_FALSE(garrison.knights.alive(last));
    EXPECT_EQ(hp.span().size(), 6U);
    EXPECT_EQ(hp[garrison.men[0]], 90);
    EXPECT_EQ(garrison.knights.count_in(stunned), 1U);
    EXPECT_EQ(future_of(garrison), future);

    *garrison.world.restore(large);
    EXPECT_TRUE(garrison.knights.is_in(last, stunned));
    garrison.tick(4);
    EXPECT_FALSE(garrison.knights.is_in(last, stunned));
}

TEST(ASnapshot, GivesTheSameHandlesAgain) {
    DrilledGarrison garrison;
    const Snapshot snapshot = snapshot_of(garrison.world);
    const std::vector<Agent> recruits = *garrison.knights.create(3);
    *garrison.knights.despawn(garrison.men[0]);
    *garrison.world.restore(snapshot);
    EXPECT_TRUE(garrison.knights.alive(garrison.men[0]));
    EXPECT_EQ(*garrison.knights.create(3), recruits);
}

TEST(ASnapshot, RunsNoCodeAndNoHostFunction) {
    Journal journal(with_tree("{task: job('a')}"));
    journal.tick();
    const Snapshot snapshot = snapshot_of(journal.world);
    journal.end("a");
    EXPECT_EQ(journal.tick(), "a done");
    *journal.world.restore(snapshot);
    EXPECT_EQ(journal.take(), "");
    EXPECT_EQ(journal.tick(), "a");
}

TEST(ASnapshot, KeepsTheTokensOfItsOwnRunsOnly) {
    Journal journal(with_tree("{task: job('a')}"));
    journal.tick();
    const TaskToken own = journal.tokens["a"];
    const Snapshot snapshot = snapshot_of(journal.world);
    EXPECT_EQ(journal.hear("again"), "halt:a start:a");
    const TaskToken undone = journal.tokens["a"];

    *journal.world.restore(snapshot);
    EXPECT_EQ(journal.hear("again"), "halt:a start:a");
    undone.fail();
    EXPECT_EQ(journal.tick(), "a");

    *journal.world.restore(snapshot);
    own.succeed();
    EXPECT_EQ(journal.tick(), "done");
}

TEST(ASnapshot, HasTheResultsThatTokensGaveBeforeItAndNoLaterOnes) {
    Journal journal(with_tree("{task: job('a')}"));
    journal.tick();
    const Snapshot before = snapshot_of(journal.world);
    journal.tokens["a"].succeed();
    const Snapshot after = snapshot_of(journal.world);
    *journal.world.restore(before);
    EXPECT_EQ(journal.tick(), "a");
    *journal.world.restore(after);
    EXPECT_EQ(journal.tick(), "done");
}

TEST(ASnapshot, IsRefusedByAnotherWorldOrIfItIsEmpty) {
    DrilledGarrison one;
    Garrison other;
    const std::uint64_t hash = other.world.hash();
    EXPECT_THAT(refusal(other.world.restore(snapshot_of(one.world))), HasSubstr("snapshot"));
    EXPECT_THAT(refusal(other.world.restore(Snapshot())), HasSubstr("snapshot"));
    EXPECT_EQ(other.world.hash(), hash);
}

TEST(ASnapshot, LapsesWithAnAddALoadOrAReload) {
    DrilledGarrison garrison;
    World& world = garrison.world;
    const std::vector<std::function<void()>> changes{
        [&] { static_cast<void>(*world.add(program("behavior: horse"))); },
        [&] { static_cast<void>(*world.load_bytes(*world.save_bytes())); },
        [&] { static_cast<void>(*world.reload(Garrison::programs())); }};
    for (const auto& change : changes) {
        const Snapshot snapshot = snapshot_of(world);
        change();
        garrison.tick();
        const std::uint64_t hash = world.hash();
        EXPECT_THAT(refusal(world.restore(snapshot)), HasSubstr("snapshot"));
        EXPECT_EQ(world.hash(), hash);
    }
}

TEST(ASnapshot, OutlastsARefusedLoadOrReloadAndAMoveOfItsWorld) {
    DrilledGarrison garrison;
    const Snapshot snapshot = snapshot_of(garrison.world);
    const std::uint64_t hash = garrison.world.hash();
    garrison.tick();
    EXPECT_FALSE(garrison.world.load_bytes({}));
    EXPECT_FALSE(garrison.world.reload(program("behavior: knight")));
    World moved = std::move(garrison.world);
    EXPECT_EQ(refusal(moved.restore(snapshot)), "");
    EXPECT_EQ(moved.hash(), hash);
}

TEST(AHostFunction, CannotSaveRestoreReloadOrRecord) {
    const TemporaryFolder folder;
    DrilledGarrison garrison;
    World& world = garrison.world;
    Snapshot snapshot = snapshot_of(world);
    const std::vector<std::byte> bytes = *world.save_bytes();
    std::vector<std::string> refusals;
    *garrison.knights.bind("can_see", [&](Agent self, float) {
        refusals = {refusal(world.snapshot(snapshot)),   refusal(world.restore(snapshot)),
                    refusal(world.save(folder / "a")),   refusal(world.save_bytes()),
                    refusal(world.load_bytes(bytes)),    refusal(world.reload(Garrison::programs())),
                    refusal(world.record(folder / "b")), refusal(world.stop_recording()),
                    refusal(world.explain(self))};
        return false;
    });
    *garrison.knights.set(garrison.men[4], "dist", 1);
    garrison.tick();
    EXPECT_EQ(refusals.size(), 9U);
    EXPECT_THAT(refusals, Each(HasSubstr("host function")));
    EXPECT_EQ(folder.files(), 0);
}

}  // namespace
}  // namespace formic::testing
