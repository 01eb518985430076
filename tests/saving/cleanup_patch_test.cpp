// What a patch does about `finally`.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class PatchedFinally : public Versions {
protected:
    /// The word of the code that runs for a node which both versions have.
    static std::string old_or_new() { return GetParam() == "Reload" ? "old" : "new"; }

    /// A block whose shield is up until its `finally`.
    static std::string block(const std::string& steps, const std::string& word) {
        return "{sequence: [do: note('up'), " + steps + "], finally: note('" + word + "')}";
    }
};
INSTANTIATE_TEST_SUITE_P(BothWays, PatchedFinally, both_ways, by_way);

TEST_P(PatchedFinally, OfAHaltedNodeRunsOnceAfterItsTask) {
    begin(with_tree("{task: job('a'), finally: note('old')}")).tick();
    EXPECT_EQ(change_to(with_tree("{task: job('b'), finally: note('new')}")), "halt:a " + old_or_new());
    now->end("b");
    EXPECT_EQ(now->tick(), "start:b new done");
}

TEST_P(PatchedFinally, OfAStateThatIsTakenAwayRunsInTheOrderOfAHalt) {
    const std::string busy =
        "busy: {exit: note('exit'), tree: {finally: note('all'), parallel: [{task: job('a'), finally: "
        "note('one')},"
        " {sequence: [task: job('b')], finally: \"if time_in_state == 0.5 { note('two') }\"}]}}";
    const std::string expected = "halt:a one halt:b two all exit";
    const std::string before = "events: {stun: }\nstates: {" + busy + ", dazed: }\non: {stun: {push: dazed}}";
    begin(before).ticks(2);
    now->hear("stun");
    EXPECT_EQ(change_to("states: {dazed: , " + busy + "}"), expected);
    EXPECT_EQ(now->tick(), "");
}

TEST_P(PatchedFinally, OfARemovedNodeRunsOrIsReported) {
    begin(with_tree("{sequence: [task: job('a')], finally: note('old')}")).tick();
    const bool has_code = GetParam() == "Reload";
    EXPECT_EQ(change_to(with_tree("{task: job('a')}")), has_code ? "old" : "");
    EXPECT_EQ(migration.message().find("drops the 'finally' of 'sequence'") == std::string::npos, has_code);
    EXPECT_EQ(now->tick(), "a");
}

TEST_P(PatchedFinally, ThatIsAddedToARunningNodeRunsAtItsEnd) {
    begin(with_tree("{task: job('a')}")).tick();
    EXPECT_EQ(change_to(with_tree("{task: job('a'), finally: note('new')}")), "");
    now->end("a");
    EXPECT_EQ(now->tick(), "a new done");
}

TEST_P(PatchedFinally, ThatIsTakenFromARunningNodeIsReported) {
    begin(with_tree("{task: job('a'), finally: note('old')}")).tick();
    EXPECT_EQ(change_to(with_tree("{task: job('a')}")), "");
    EXPECT_THAT(migration.message(), HasSubstr("drops the 'finally' of 'task: job('a')'), for 1 agent"));
    now->end("a");
    EXPECT_EQ(now->tick(), "a done");
}

TEST_P(PatchedFinally, WaitsForTheEndOfANodeThatOnlyLosesItsRunningChild) {
    begin(with_tree(block("task: job('a')", "old"))).tick();
    const std::string patched = with_tree(block("task: job('b')", "new"));
    EXPECT_EQ(change_to(patched), "halt:a");
    EXPECT_THAT(migration.message(), Not(HasSubstr("finally")));
    const std::uint64_t hash = now->world.hash();
    EXPECT_EQ(change_to(patched), "");
    EXPECT_EQ(now->world.hash(), hash);
    EXPECT_EQ(now->tick(), "start:b");
    now->end("b");
    EXPECT_EQ(now->tick(), "b new done");
}

TEST_P(PatchedFinally, OfSuchANodeRunsIfNothingIsLeftToDo) {
    begin(with_tree(block("task: job('a')", "old"))).tick();
    EXPECT_EQ(change_to(with_tree(block("succeed", "new"))), "halt:a");
    EXPECT_EQ(now->tick(), "new done");
}

TEST_P(PatchedFinally, OfSuchANodeRunsIfItsStateIsLeftFirst) {
    for (const bool is_suspended : {false, true}) {
        begin(with_tree(block("task: job('a')", "old"))).tick();
        if (is_suspended) now->hear("stun");
        change_to(with_tree(block("task: job('b')", "new")));
        EXPECT_EQ(now->hear("quit"), "new");
    }
}

TEST_P(PatchedFinally, OfSuchANodeRunsBeforeAnotherTakesOver) {
    const auto guarded = [](const std::string& tree) {
        return with_tree("{reactive_selector: [sequence: [check: not ok, task: job('flee')], " + tree + "]}");
    };
    begin(guarded(block("task: job('a')", "old"))).tick();
    change_to(guarded(block("task: job('b')", "new")));
    now->set("ok", false);
    EXPECT_EQ(now->ticks(2), "new start:flee,flee,");
}

TEST_P(PatchedFinally, OfSuchANodeRunsIfTheTreeEndsWithoutIt) {
    begin(with_tree("{sequence: [" + block("task: job('a')", "old") + "]}")).tick();
    change_to(with_tree("{sequence: [check: not ok, " + block("task: job('b')", "new") + "]}"));
    EXPECT_EQ(now->tick(), "new failed");
}

TEST_P(PatchedFinally, OfSuchANodeRunsIfASecondPatchHaltsIt) {
    begin(with_tree(block("task: job('a')", "first"))).tick();
    change_to(with_tree(block("task: job('b')", "old")));
    EXPECT_EQ(change_to(with_tree("{timeout: " + block("task: job('b')", "new") + ", after: 9s}")),
              old_or_new());
    EXPECT_EQ(now->tick(), "start:b");
}

}  // namespace
}  // namespace formic::testing
