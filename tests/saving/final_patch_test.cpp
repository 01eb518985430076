// A patch that makes a kept state final.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

class PatchedEnding : public Versions {};
INSTANTIATE_TEST_SUITE_P(By, PatchedEnding, both_ways, by_way);

const std::string told = "on: {done: {do: note('done')}, failed: {do: note('failed')}}";

TEST_P(PatchedEnding, RaisesDoneOnce) {
    begin("states: {job: {states: {a: {enter: note('a')}}}}");
    const std::string ended =
        "states: {job: {" + told + ", states: {a: {final: failure, enter: note('a')}}}}";
    EXPECT_EQ(change_to(ended), "failed");
    EXPECT_EQ(change_to("vars: {x: 0}\n" + ended), "");
    EXPECT_EQ(now->tick(), "");
}

TEST_P(PatchedEnding, EndsAParallelStateWithItsLastRegion) {
    const auto with = [](const std::string& first, const std::string& second, const std::string& third) {
        return "states: {all: {parallel: true, " + told + ", states: {p: {states: {a: {final: " + first +
               "}}}, q: {states: {b: {final: " + second + "}}}, r: {states: {c: {final: " + third + "}}}}}}";
    };
    begin(with("false", "false", "false"));
    EXPECT_EQ(change_to(with("true", "false", "false")), "");
    EXPECT_EQ(change_to(with("true", "true", "true")), "done");
}

TEST_P(PatchedEnding, TellsANewParentOfAStateThatWasFinal) {
    begin("states: {over: {final: true}}");
    change_to("states: {job: {on: {done: rest}, states: {over: {final: true}}}, rest: }");
    EXPECT_EQ(now->states(), "rest");
}

TEST_P(PatchedEnding, TheRootHearsOfItBeforeTheAgentFinishes) {
    begin("states: {a: }");
    EXPECT_EQ(change_to(told + "\nstates: {a: {final: true}}"), "done");
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Finished);
}

TEST_P(PatchedEnding, WaitsForThePopOfASuspendedState) {
    const auto with = [](const std::string& is_final) {
        return "events: {stun: , wake: }\nstates:\n  job: {transitions: [{on: stun, push: stunned}], " +
               told + ", states: {a: {final: " + is_final +
               "}}}\n  stunned: {transitions: [{on: wake, pop: true}]}";
    };
    begin(with("false")).hear("stun");
    EXPECT_EQ(change_to(with("true")), "");
    EXPECT_EQ(now->hear("wake"), "done");
}

TEST_P(PatchedEnding, ReachesTheOwnerOfTheStackAtOnce) {
    const auto with = [](const std::string& handlers, const std::string& a) {
        return "events: {stun: }\nstates:\n  job: {" + handlers +
               "transitions: [{on: stun, push: stunned}], states: {a: {" + a + "}, stunned: }}";
    };
    begin(with("", "")).hear("stun");
    EXPECT_EQ(change_to(with(told + ", ", "final: true")), "done");
}

}  // namespace
}  // namespace formic::testing
