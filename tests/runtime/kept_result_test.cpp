// A value that a token has brought, and that its node has not yet taken.
#include <gmock/gmock.h>

#include <bit>

#include "runtime/searcher.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Its task has succeeded with the value, but it has had no tick since.
struct Answered : Searcher {
    Answered(const std::string& yaml, const std::optional<Value>& value) : Searcher(yaml) {
        tick();
        value ? token.succeed(*value) : token.succeed();
    }
};

TEST(KeptResults, AreHashed) {
    const auto hash_with = [](const std::optional<Value>& value) {
        return Answered(Searcher::text("float", "found: float"), value).world.hash();
    };
    EXPECT_EQ(hash_with(1.0F), hash_with(1.0F));
    EXPECT_NE(hash_with(1.0F), hash_with(2.0F));
    EXPECT_NE(hash_with(0.0F), hash_with(std::nullopt));
    EXPECT_NE(hash_with(0.0F), hash_with(false));
    EXPECT_EQ(hash_with(std::bit_cast<float>(0x7FC00001U)), hash_with(std::bit_cast<float>(0xFFC01234U)));
}

TEST(KeptResults, AreSavedAndRolledBack) {
    const std::string yaml = Searcher::text("vec3", "found: vec3");
    Answered original(yaml, Vec3{1, 2, 3});
    Snapshot snapshot;
    *original.world.snapshot(snapshot);
    Searcher loaded(yaml);
    *loaded.world.load_bytes(*original.world.save_bytes());
    EXPECT_EQ(loaded.world.hash(), original.world.hash());
    loaded.tick();
    EXPECT_EQ(loaded.get("found"), Value(Vec3{1, 2, 3}));
    EXPECT_EQ(loaded.starts, 0);

    original.tick();
    *original.world.restore(snapshot);
    EXPECT_EQ(original.get("found"), Value(Vec3{}));
    original.tick();
    EXPECT_EQ(original.world.hash(), loaded.world.hash());
}

TEST(KeptResults, OneThatDoesNotFitFaultsAfterALoadToo) {
    const std::string yaml = Searcher::text("int", "found: int");
    Answered original(yaml, 2.5F);
    *original.world.load_bytes(*original.world.save_bytes());
    EXPECT_THAT(refusal(original.world.tick(0.25)), HasSubstr("the task 'search' returns int"));
}

TEST(KeptResults, ATasksLoadCanSucceedWithAValue) {
    struct Recall {
        static void start(Task<> /*task*/) {}
        static void load(Task<> task) { task.succeed(7); }
    };
    World world;
    Population& searchers = *world.add(program(Searcher::text("int", "found: int")));
    *searchers.bind_task("search", Recall{});
    const Agent agent = *searchers.spawn();
    *world.tick(0.25);
    *world.load_bytes(*world.save_bytes());
    *world.tick(0.25);
    EXPECT_EQ(*searchers.get(agent, "found"), Value(7));
}

/// Patches by a reload, or by loading a save into the later version.
class PatchedResults : public ::testing::TestWithParam<bool> {
protected:
    /// Gives the searcher after the patch and one tick. Its `starts` are those since the patch.
    Searcher& patch(const std::string& earlier, const std::optional<Value>& value, const std::string& later) {
        Searcher* patched = &answered_.emplace(earlier, value);
        if (GetParam()) {
            report = patched->world.reload(program(later))->message();
        } else {
            patched = &loaded_.emplace(later);
            report = patched->world.load_bytes(*answered_->world.save_bytes())->message();
        }
        patched->starts = 0;
        patched->tick();
        return *patched;
    }

    std::string report;

private:
    std::optional<Answered> answered_;
    std::optional<Searcher> loaded_;
};
INSTANTIATE_TEST_SUITE_P(ReloadAndLoad, PatchedResults, ::testing::Bool());

TEST_P(PatchedResults, GoToTheirNodeInAChangedTree) {
    const Searcher& searcher =
        patch(Searcher::text("int", "found: int"), 5,
              Searcher::text("int", "found: int", "sequence: [task: found = search(), do: found += 1]"));
    EXPECT_EQ(searcher.get("found"), Value(6));
    EXPECT_EQ(searcher.starts, 0);
}

TEST_P(PatchedResults, NumbersAreConverted) {
    const std::string whole = Searcher::text("int", "found: float");
    const std::string real = Searcher::text("float", "found: float");
    EXPECT_EQ(patch(whole, 5, real).get("found"), Value(5.0F));
    EXPECT_EQ(patch(real, 2.5F, whole).get("found"), Value(2.0F));
    EXPECT_THAT(report, HasSubstr("its value is now an int"));
}

TEST_P(PatchedResults, OneThatNoLongerFitsHasItsTaskStartAgain) {
    const std::string vars = "found: symbol, count: int";
    const std::string later = Searcher::text("mood", vars, "task: found = search(), id: look");
    const std::vector<std::pair<std::string, std::optional<Value>>> cases{
        {Searcher::text("symbol", vars, "task: found = search(), id: look"), Symbol("sad")},
        {Searcher::text("int", vars, "task: count = search(), id: look"), 5},
        {Searcher::text("", vars, "task: search(), id: look"), std::nullopt}};
    for (const auto& [earlier, value] : cases) {
        Searcher& searcher = patch(earlier, value, later);
        EXPECT_THAT(report, HasSubstr("starts again: it has succeeded, but not with what it now returns"));
        EXPECT_EQ(searcher.starts, 1);
        EXPECT_EQ(searcher.get("ends"), Value(0));
        searcher.token.succeed(Symbol("angry"));
        searcher.tick();
        EXPECT_EQ(searcher.get("found"), Value(Symbol("angry")));
    }
}

TEST_P(PatchedResults, ANodeThatIgnoresTheValueDoesNotStartAgain) {
    const Searcher& searcher = patch(Searcher::text("int", "found: int", "task: search()"), 5,
                                     Searcher::text("vec2", "found: int", "task: search()"));
    EXPECT_THAT(report, Not(HasSubstr("starts again")));
    EXPECT_EQ(searcher.get("wins"), Value(1));
}

TEST_P(PatchedResults, ANodeThatHasBeenRewrittenIsNotPassedOverUnassigned) {
    const Searcher& searcher = patch(
        Searcher::text("int", "found: int, other: int", "sequence: [task: other = search(), do: found += 1]"),
        5,
        Searcher::text("int", "found: int, other: int",
                       "sequence: [task: found = search(), do: found += 1]"));
    EXPECT_THAT(report, HasSubstr("stopped 'task: other"));
    EXPECT_EQ(searcher.starts, 1);
    EXPECT_EQ(searcher.get("found"), Value(0));
}

}  // namespace
}  // namespace formic::testing
