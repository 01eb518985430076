// What a patch does to `memory`, `fall_through`, `needs: first`, cooldowns and the vars of subtrees.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class PatchedJobs : public Versions {
protected:
    static std::string job(const std::string& steps, const std::string& settings = ", memory: true") {
        return with_tree("{sequence: [" + steps + "]" + settings + "}");
    }
    /// Leaves the agent away from a job that has paid, and was halted in `a`.
    void interrupt_job() {
        begin(job("do: note('pay'), task: job('a'), do: note('sell')")).tick();
        now->hear("quit");
    }
    std::string resume() { return now->hear("again"); }
};
INSTANTIATE_TEST_SUITE_P(BothWays, PatchedJobs, both_ways, by_way);

TEST_P(PatchedJobs, ABookmarkFollowsItsChild) {
    interrupt_job();
    change_to(job("do: note('greet'), wait: 1s, do: note('pay'), task: job('a'), do: note('sell')"));
    EXPECT_EQ(losers(Change::Part::Tree, Change::Fate::Reset), 0U);
    EXPECT_EQ(resume(), "start:a");
}

TEST_P(PatchedJobs, ABookmarkWhoseChildIsGoneLeadsToTheFirstUnfinishedStep) {
    interrupt_job();
    change_to(job("do: note('pay'), do: note('sell')"));
    EXPECT_EQ(resume(), "sell done");
    EXPECT_EQ(resume(), "pay sell done");
}

TEST_P(PatchedJobs, AJobWithNoStepLeftEndsAtOnce) {
    interrupt_job();
    const std::string patched = job("do: note('pay')");
    change_to(patched);
    change_to(patched);
    EXPECT_EQ(resume(), "done");
    EXPECT_EQ(resume(), "pay done");
}

TEST_P(PatchedJobs, AFinishedStepThatNowComesLaterDoesNotRunAgain) {
    const std::string patched = job("task: job('a'), do: note('pay'), do: note('sell')");
    for (const bool is_halted_first : {true, false}) {
        begin(job("do: note('pay'), task: job('a'), do: note('sell')")).tick();
        if (is_halted_first) now->hear("quit");
        change_to(patched);
        now->hear("quit");
        EXPECT_EQ(resume(), "start:a");
        now->hear("quit");
        const std::uint64_t hash = now->world.hash();
        change_to(patched);
        EXPECT_EQ(now->world.hash(), hash);
        now->end("a");
        EXPECT_EQ(resume(), "start:a sell done");
        now->end("a");
        EXPECT_EQ(resume(), "start:a pay sell done");
    }
}

TEST_P(PatchedJobs, AResetForgetsSuchAStepToo) {
    const auto chore = [](const std::string& steps) {
        return "transitions: [{when: not ok, do: reset chore}]\n" + job(steps, ", memory: true, id: chore");
    };
    begin(chore("do: note('pay'), task: job('a')")).tick();
    now->hear("quit");
    change_to(chore("task: job('a'), do: note('pay')"));
    now->set("ok", false);
    now->tick();
    now->end("a");
    EXPECT_EQ(resume(), "start:a pay done");
}

TEST_P(PatchedJobs, AnUnfinishedStepThatNowComesEarlierIsReported) {
    interrupt_job();
    change_to(job("do: note('pay'), do: note('sell'), task: job('a')"));
    EXPECT_THAT(migration.message(), HasSubstr("passes over, as it now comes earlier, 'do: note('sell')'"));
    now->end("a");
    EXPECT_EQ(resume(), "start:a done");
}

TEST_P(PatchedJobs, ABookmarkThatIsDroppedIsReported) {
    interrupt_job();
    change_to(job("do: note('pay'), task: job('a'), do: note('sell')", ""));
    EXPECT_THAT(migration.message(), HasSubstr("drops the memory of 'sequence'), for 1 agent"));
    EXPECT_EQ(resume(), "pay start:a");
}

TEST_P(PatchedJobs, ABookmarkFollowsItsIdIntoAnotherState) {
    const std::string tree = "{id: chore, memory: true, sequence: [do: note('pay'), task: job('a')]}";
    begin("states: {home: {tree: " + tree + "}}").tick();
    EXPECT_EQ(change_to("states: {shop: {tree: {sequence: [do: note('open'), " + tree + "]}}}"), "halt:a");
    EXPECT_EQ(now->tick(), "open start:a");
}

TEST_P(PatchedJobs, AResetInTheExitThatAPatchRunsHolds) {
    const std::string tree = "{id: chore, memory: true, sequence: [do: note('pay'), task: job('a')]}";
    begin("states: {home: {exit: reset chore, tree: " + tree + "}}").tick();
    change_to("states: {shop: {tree: " + tree + "}}");
    // A load has no `exit` for a state that is gone.
    EXPECT_EQ(now->tick(), GetParam() == "Reload" ? "pay start:a" : "start:a");
}

TEST_P(PatchedJobs, AJobWhoseRunningChildIsHaltedRemembersIt) {
    begin(job("do: note('pay'), task: job('a')")).tick();
    change_to(job("do: note('pay'), task: job('b')"));
    now->hear("quit");
    EXPECT_EQ(resume(), "start:b");
}

TEST_P(PatchedJobs, ARunningNodeCanGainAndLoseMemory) {
    const std::string steps = "do: note('pay'), task: job('a')";
    begin(job(steps, "")).tick();
    EXPECT_EQ(change_to(job(steps)), "");
    EXPECT_EQ(now->hear("quit"), "halt:a");
    EXPECT_EQ(resume(), "start:a");
    EXPECT_EQ(change_to(job(steps, "")), "");
    EXPECT_EQ(now->tick(), "a");
}

std::string choices(const std::string& children, const std::string& settings = ", fall_through: true") {
    return with_tree("{best: [" + children + "]" + settings + "}");
}
const std::string slam = "{score: 9, task: job('slam')}";
const std::string jab = "{score: 5, task: job('jab')}";

TEST_P(PatchedJobs, AChoiceThatHasFailedStaysSpentWhereverItStands) {
    begin(choices(slam + ", " + jab)).end("slam", false);
    EXPECT_EQ(now->tick(), "start:slam start:jab");
    EXPECT_EQ(change_to(choices("{score: 1, wait: 1s}, " + jab + ", " + slam)), "");
    EXPECT_EQ(now->tick(), "jab");
}

TEST_P(PatchedJobs, ANewChoiceDoesNotInheritAFailure) {
    begin(choices(slam + ", " + jab)).end("slam", false);
    now->tick();
    change_to(choices("{score: 9, do: note('kick')}, " + jab));
    EXPECT_EQ(now->tick(), "halt:jab kick done");
}

TEST_P(PatchedJobs, ARunningNodeCanGainAndLoseFallThrough) {
    begin(choices(slam + ", " + jab, "")).tick();
    EXPECT_EQ(change_to(choices(slam + ", " + jab)), "");
    now->end("slam", false);
    EXPECT_EQ(now->tick(), "slam start:jab");
    EXPECT_EQ(change_to(choices(slam + ", " + jab, "")), "");
    EXPECT_THAT(migration.message(), HasSubstr("drops the failed choices of 'best'"));
    EXPECT_EQ(now->tick(), "halt:jab start:slam");
}

TEST_P(PatchedJobs, ARandomThatLosesItsRunningChildDoesNotTryAFailedOneAgain) {
    const std::string tried = "{random: [{weight: 1e9, task: job('slam')}, ";
    begin(with_tree(tried + "task: job('jab')], fall_through: true}")).end("slam", false);
    EXPECT_EQ(now->tick(), "start:slam start:jab");
    EXPECT_EQ(change_to(with_tree(tried + "do: note('kick')], fall_through: true}")), "halt:jab");
    EXPECT_EQ(now->tick(), "kick done");
}

TEST_P(PatchedJobs, TheChildThatNowStandsFirstDecidesByItsOwnResult) {
    for (const bool succeeds : {true, false}) {
        begin(with_tree("{parallel: [task: job('a'), task: job('b')], needs: first}")).end("b", succeeds);
        now->tick();
        EXPECT_EQ(change_to(with_tree("{parallel: [task: job('b'), task: job('a')], needs: first}")), "");
        EXPECT_EQ(now->tick(), succeeds ? "a halt:a done" : "a halt:a failed");
    }
}

TEST_P(PatchedJobs, ANewFirstChildDoesNotTakeTheResultOfAnother) {
    begin(with_tree("{parallel: [task: job('a'), task: job('b')]}")).end("a");
    now->tick();
    change_to(with_tree("{parallel: [wait: 0.25s, task: job('a'), task: job('b')], needs: first}"));
    EXPECT_EQ(now->ticks(2), "b,b halt:b done,");
}

TEST_P(PatchedJobs, TheCooldownOfANodeFollowsItsIdIntoAnotherState) {
    begin("states: {a: {tree: {id: slam, cooldown: {do: note('slam')}, for: 1s}}}").tick();
    change_to("states: {b: {tree: {id: slam, cooldown: {do: note('boom')}, for: 1s}}}");
    EXPECT_EQ(now->ticks(4), ",,,boom,");
}

std::string mine(const std::string& state, const std::string& uses) {
    return "trees: {dig: {params: {gain: 1}, vars: {pile: 0}, tree: {do: pile += gain}}}\n"
           "states: {" +
           state + "tree: {sequence: [" + uses + "]}}}";
}

TEST_P(PatchedJobs, TheVarsOfASubtreeFollowItsUse) {
    begin(mine("pit: {", "{subtree: dig, with: {gain: 2}}, {subtree: dig, with: {gain: 5}}")).tick();
    change_to(mine("pit: {", "{subtree: dig, with: {gain: 2}, id: top}, {subtree: dig, with: {gain: 5}}"));
    EXPECT_THAT(migration.message(), Not(HasSubstr("dropped")));
    EXPECT_EQ(now->get("pit.top.pile"), Value(2.0F));
    EXPECT_EQ(now->get("pit.dig.pile"), Value(5.0F));

    change_to(mine("shaft: {renamed_from: pit, ", "{subtree: dig, with: {gain: 3}, id: top}"));
    EXPECT_EQ(now->get("shaft.top.pile"), Value(2.0F));
    EXPECT_THAT(migration.message(), HasSubstr("dropped the variable 'pit.dig.pile'"));
}

}  // namespace
}  // namespace formic::testing
