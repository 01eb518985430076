// What a patch does to `wait_for`, to events that wait for a state, and to timers that read an event.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

class PatchedWaiting : public Versions {};
INSTANTIATE_TEST_SUITE_P(BothWays, PatchedWaiting, both_ways, by_way);

/// The agent has heard `ring`, but the node has not been driven since.
std::string listener(const std::string& node, const std::string& events = "ring: , knock: ") {
    return "events: {" + events +
           "}\non: {done: {do: note('done')}}\n"
           "tree: {round_robin: [" +
           node + ", sequence: [wait: 0.5s, wait: 9s]]}";
}

TEST_P(PatchedWaiting, AWaitForKeepsWhatItHasHeardOnlyForTheSameEvent) {
    const auto words_after = [&](const std::string& node, const std::string& events) {
        begin(listener("{wait_for: ring, do: note('heard')}")).tick();
        EXPECT_EQ(now->hear("ring"), "heard");
        change_to(listener("{sequence: [" + node + ", do: note('next')]}", events));
        return now->ticks(2);
    };
    EXPECT_THAT(words_after("{wait_for: ring}", "ring: "), HasSubstr("next"));
    EXPECT_THAT(words_after("{wait_for: chime}", "chime: {renamed_from: ring}"), HasSubstr("next"));
    EXPECT_EQ(words_after("{wait_for: knock}", "knock: "), ",,");
    EXPECT_THAT(migration.message(), HasSubstr("drops the event of 'wait_for: ring'"));
}

TEST_P(PatchedWaiting, AWaitForHearsAnEventThatComesRightAfterThePatch) {
    begin(with_tree("{sequence: [do: note('ask'), wait_for: wake]}")).tick();
    change_to(
        with_tree("{sequence: [do: note('ask'), {wait_for: wake, do: note('heard')}, do: note('thank')]}"));
    EXPECT_EQ(now->hear("wake"), "heard thank done");
}

std::string gunner(const std::string& busy) {
    return "events: {fire: , jam: , stun: , wake: , ready: }\n"
           "on: {fire: {do: note('fire')}, jam: {do: note('jam')}}\n"
           "states:\n  " +
           busy +
           "on: {stun: {push: dazed}, ready: idle}}\n"
           "  dazed: {on: {wake: {pop: true}}}\n  idle:\n";
}

TEST_P(PatchedWaiting, DeferredEventsStayWhileAStateDefersThem) {
    for (const bool is_suspended : {false, true}) {
        begin(gunner("busy: {defer: [fire, jam], ")).hear("fire", "jam", "fire");
        if (is_suspended) now->hear("stun");
        EXPECT_EQ(change_to(gunner("busy: {defer: [fire], ")), "jam");
        EXPECT_EQ(now->hear("wake"), "");
        EXPECT_EQ(now->hear("ready"), "fire fire");
    }
}

TEST_P(PatchedWaiting, DeferredEventsAreReleasedWithTheirStateUnlessItsSuccessorDefersThem) {
    begin(gunner("busy: {defer: [fire, jam], ")).hear("jam", "fire");
    EXPECT_EQ(change_to(gunner("loading: {defer: [jam], ")), "fire");
    EXPECT_EQ(change_to(gunner("aiming: {")), "jam");
}

TEST_P(PatchedWaiting, AReleasedEventIsTakenInPassingOnce) {
    const std::string head =
        "events: {fire: }\non: {fire: {do: note('outer'), continue: true}}\nstates: {busy: {";
    begin(head + "defer: [fire]}}").hear("fire");
    EXPECT_EQ(change_to(head + "}}"), "outer");

    const std::string passing = "on: {fire: {do: note('inner'), continue: true}}}}";
    EXPECT_EQ(begin(head + "defer: [fire], " + passing).hear("fire"), "inner");
    EXPECT_EQ(change_to(head + passing), "outer");

    const std::string alone = "events: {fire: }\nstates: {busy: {defer: [fire], " + passing;
    EXPECT_EQ(begin(alone).hear("fire"), "inner");
    EXPECT_EQ(change_to(head + passing), "outer");
}

TEST_P(PatchedWaiting, AnEventThatIsDeferredForOneRegionStaysThere) {
    const auto regions = [](const std::string& defer) {
        return "events: {fire: }\nparallel: true\nstates:\n"
               "  ears: {on: {fire: {do: note('ears')}}}\n"
               "  hands: {on: {fire: {do: note('hands')}}, states: {busy: {" +
               defer + "}}}\n";
    };
    EXPECT_EQ(begin(regions("defer: [fire]")).hear("fire"), "ears");
    EXPECT_EQ(change_to(regions("defer: [fire], update: note('busy')")), "");
    EXPECT_EQ(change_to(regions("")), "hands");
}

TEST_P(PatchedWaiting, EventsWaitForAnUninterruptibleParentWhileItHoldsThemUp) {
    const auto fencer = [](const std::string& combo, const std::string& feint) {
        return "events: {call: , skip: , rest: }\non: {call: called}\nstates:\n"
               "  combo: {" +
               combo +
               "on: {rest: idle, skip: {to: lunge, internal: true}},\n"
               "    states: {feint: {" +
               feint + "on: {rest: idle}}, lunge: {on: {rest: idle}}}}\n  idle:\n  called:\n";
    };
    const std::string firm = "interruptible: false, ";
    begin(fencer(firm, firm)).hear("call", "skip");
    change_to(fencer(firm + "update: note('on'), ", firm));
    EXPECT_EQ(now->states(), "combo.feint");
    change_to(fencer(firm, ""));
    EXPECT_EQ(now->states(), "combo.lunge");
    change_to(fencer("", ""));
    EXPECT_EQ(now->states(), "called");
}

TEST_P(PatchedWaiting, APeriodThatAnEventGaveFollowsItsTimer) {
    const auto burning = [](const std::string& timers) {
        return "events: {burn: {quick: 9, slow: 9}}\nstates: {cool: {on: {burn: hot}}, hot: {transitions: [" +
               timers + "]}}";
    };
    const std::string quick = "{every: event.quick, do: note('quick')}";
    const std::string slow = "{every: event.slow, do: note('slow')}";
    begin(burning(quick + ", " + slow));
    *now->population.send(now->agent, *now->population.event("burn"), {{"quick", 0.5}, {"slow", 0.75}});
    now->tick(0);
    change_to(burning(slow + ", " + quick));
    EXPECT_EQ(now->ticks(6), ",quick,slow,quick,,slow quick,");
}

}  // namespace
}  // namespace formic::testing
