// The rules under "Matching by name" in docs/saving.md.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using Matching = Versions;
INSTANTIATE_TEST_SUITE_P(By, Matching, both_ways, by_way);

TEST_P(Matching, KeepsAVariableOfTheSameName) {
    begin("inputs: {a: 0}\nvars: {b: int, c: 0, d: vec2, gone: 0}\nenter: b = 3; c = 4; d = vec2(1, 2)")
        .set("a", 5);
    change_to("inputs: {d: vec2}\nvars: {fresh: 9, c: {type: int, default: 7}, b: 0, a: 1}");
    EXPECT_EQ(now->get("a"), Value(5.0F));
    EXPECT_EQ(now->get("b"), Value(3.0F));
    EXPECT_EQ(now->get("c"), Value(4));
    EXPECT_EQ(now->get("d"), Value(Vec2{1, 2}));
    EXPECT_EQ(now->get("fresh"), Value(9.0F));
}

TEST_P(Matching, FollowsRenamedVariables) {
    begin("vars: {a: 1, b: 2}");
    const std::string renamed =
        "vars: {c: {default: 0, renamed_from: [oldest, a]}, d: {default: 0, renamed_from: b}}";
    for (int times = 0; times < 2; ++times) {
        change_to(renamed);
        EXPECT_EQ(now->get("c"), Value(1.0F));
        EXPECT_EQ(now->get("d"), Value(2.0F));
    }
}

TEST_P(Matching, KeepsTheParamsAndGlobalsThatTheHostHasSetWhileTheyAreAllowed) {
    begin(
        "params: {unset: 1, set: 1, high: 1, own: 1, own_high: 1}\nglobals: {g_unset: 1, g_set: 1, g_high: "
        "1}");
    *now->population.set_param("set", 3);
    *now->population.set_param("high", 50);
    now->set("own", 5);
    now->set("own_high", 50);
    *now->world.set_global("g_set", 5);
    *now->world.set_global("g_high", 50);
    change_to(R"(
params: {unset: 2, set: 2, high: {default: 2, max: 9}, own: 2, own_high: {default: 2, max: 9}}
globals: {g_unset: 2, g_set: 2, g_high: {default: 2, max: 9}}
)");
    for (const char* name : {"unset", "high", "own_high"}) EXPECT_EQ(now->get(name), Value(2.0F)) << name;
    EXPECT_EQ(now->get("set"), Value(3.0F));
    EXPECT_EQ(now->get("own"), Value(5.0F));
    EXPECT_EQ(*now->world.global("g_unset"), Value(2.0F));
    EXPECT_EQ(*now->world.global("g_set"), Value(5.0F));
    EXPECT_EQ(*now->world.global("g_high"), Value(2.0F));
}

TEST_P(Matching, RunsNoEnterForAKeptStateAndKeepsItsTime) {
    begin(
        "vars: {t: 0}\nupdate: t = time_in_state\nstates: {a: {transitions: [{after: 0s, to: b}]}, b: "
        "{update: t = time_in_state}}")
        .ticks(3);
    EXPECT_EQ(change_to("vars: {t: 0}\nenter: note('root')\nstates: {c: , a: , b: {enter: note('b'), update: "
                        "t = time_in_state}}"),
              "");
    now->tick();
    EXPECT_EQ(now->states(), "b");
    EXPECT_EQ(now->get("t"), Value(0.75F));
}

TEST_P(Matching, EntersTheInitialStateOfTheNearestSurvivingAncestorAndSettles) {
    begin("initial: p\nstates: {other: , p: {states: {q: {exit: note('exit'), states: {r: }}}}}");
    EXPECT_EQ(change_to(R"(
states:
  other:
  p:
    enter: note('p')
    initial: y
    states: {x: {enter: note('x')}, y: {enter: note('y'), transitions: [{immediate: true, to: x}]}}
)"),
              GetParam() == "Reload" ? "exit y x" : "y x");
    EXPECT_EQ(now->states(), "p.x");
    EXPECT_GE(losers(Change::Part::State, Change::Fate::Dropped), 1U);
}

TEST_P(Matching, FollowsAStateThatHasMovedOnlyIfItsNameIsUnique) {
    begin("states: {p: {states: {a: }}, q: }");
    EXPECT_EQ(change_to("states: {p: , q: {enter: note('q'), states: {b: , a: {enter: note('a')}}}}"), "q");
    EXPECT_EQ(now->states(), "q.a");
    change_to("states: {p: {states: {a: }}, r: {states: {a: }}, q: {states: {b: }}}");
    EXPECT_EQ(now->states(), "q.b");
}

TEST_P(Matching, FollowsRenamedStatesAndTheirChildren) {
    begin("initial: q.a\nstates: {p: {states: {a: }}, q: {states: {b: , a: }}}");
    EXPECT_EQ(
        change_to(
            "states: {p: {states: {a: }}, r: {renamed_from: [z, q], enter: note('r'), states: {b: , a: }}}"),
        "");
    EXPECT_EQ(now->states(), "r.a");
    EXPECT_EQ(change_to("states: {p: {states: {a: }}, c: {renamed_from: r.a, enter: note('c')}}"), "");
    EXPECT_EQ(now->states(), "c");
}

TEST_P(Matching, EntersNewParentsRegionsAndChildren) {
    begin("states: {a: }");
    EXPECT_EQ(change_to(R"(
states:
  both:
    parallel: true
    enter: note('both')
    states:
      a: {enter: note('a'), states: {inner: {enter: note('inner')}}}
      b: {enter: note('b')}
)"),
              "both inner b");
    EXPECT_EQ(now->states(), "both.a.inner both.b");
}

TEST_P(Matching, LeavesOneRegionOfAStateThatIsNoLongerParallel) {
    begin("states: {p: {parallel: true, states: {a: , b: {tree: {task: job('b')}}}}}").tick();
    EXPECT_EQ(change_to("states: {p: {states: {a: , b: {tree: {task: job('b')}}}}}"), "halt:b");
    EXPECT_EQ(now->states(), "p.a");
}

TEST_P(Matching, MovesPausedAndFinishedAgentsAtOnce) {
    begin("states: {a: }");
    *now->population.set_paused(now->agent, true);
    EXPECT_EQ(
        change_to(
            "states: {b: {enter: note('b'), transitions: [{after: 0.5s, to: end}]}, end: {final: true}}"),
        "b");
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Paused);
    now->ticks(4);
    *now->population.set_paused(now->agent, false);
    now->tick();
    EXPECT_EQ(now->states(), "b");
    now->tick();
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Finished);
    EXPECT_EQ(change_to("states: {c: {enter: note('c'), update: note('runs')}}"), "c");
    EXPECT_EQ(now->tick(), "runs");
}

TEST_P(Matching, MovesAFaultedAgentAtOnce) {
    begin("transitions: [{after: 0s, pop: true}, {when: false, push: b}]\nstates: {a: , b: }");
    EXPECT_FALSE(now->world.tick(1));
    change_to("states: {c: }");
    EXPECT_EQ(now->states(), "c");
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Running);
}

std::string waits(const std::string& transition) {
    return "params: {long: 2}\nstates: {a: {transitions: [" + transition +
           "]}, b: {enter: note('b')}, c: {enter: note('c')}}";
}

TEST_P(Matching, GivesARunningTimerItsNewPlainDuration) {
    begin(waits("{after: 5s, to: b}")).ticks(2);
    change_to(waits("{when: false, to: c}, {after: 1s, to: b}"));
    EXPECT_EQ(now->ticks(3), ",b,,");

    begin(waits("{after: 5s, to: b}")).ticks(4);
    change_to(waits("{after: 0.5s, to: b}"));
    EXPECT_EQ(now->tick(), "b");
}

TEST_P(Matching, LetsAComputedTimerEndWhenItWouldHave) {
    begin(waits("{after: long / 2, to: b}")).ticks(2);
    change_to(waits("{after: long * 9, to: b}"));
    EXPECT_EQ(now->ticks(3), ",b,,");
}

TEST_P(Matching, KeepsATimerWithTheSameTriggerAndStartsAnyOtherNow) {
    begin(waits("{after: 1s, to: b}")).ticks(2);
    change_to(waits("{after: 1s, to: c}"));
    EXPECT_EQ(now->ticks(3), ",c,,");

    begin(waits("{after: 1s, to: b}")).ticks(2);
    change_to(waits("{after: 0.75s, to: c}"));
    EXPECT_EQ(now->ticks(3), ",,c,");
}

TEST_P(Matching, DoesNotReviveATimerThatHasFired) {
    begin(waits("{after: 0.25s, do: note('x')}")).ticks(2);
    change_to(waits("{after: 1s, do: note('x')}"));
    EXPECT_EQ(now->ticks(4), ",,,,");
}

TEST_P(Matching, KeepsTheBeatOfEvery) {
    begin(waits("{every: 0.75s, do: note('x')}")).ticks(4);
    change_to(waits("{every: 1s, do: note('x')}"));
    EXPECT_EQ(now->ticks(7), ",,x,,,,x,");
}

TEST_P(Matching, KeepsCooldownsAndOnceOnlyForTheSameTransition) {
    const std::string both =
        "{when: true, cooldown: 1s, do: note('cool')}, {when: long > 0, once: true, do: note('once')}";
    EXPECT_EQ(begin(waits(both)).ticks(2), "cool once,,");
    change_to("vars: {x: 0}\n" + waits(both));
    EXPECT_EQ(now->ticks(3), ",,cool,");
    change_to(waits("{when: long > 1, once: true, to: b}"));
    EXPECT_EQ(now->tick(), "b");
}

TEST_P(Matching, KeepsATreeOfTheSameShape) {
    begin(with_tree("{sequence: [do: note('first'), wait: 1s, task: job('a')]}")).ticks(3);
    EXPECT_EQ(change_to(with_tree("{sequence: [do: note('other'), wait: 1s, task: job('b')]}")), "");
    EXPECT_EQ(now->ticks(3), ",start:b,b,");
}

TEST_P(Matching, HaltsTheTasksOfATreeThatIsGone) {
    begin("states: {a: {tree: {task: job('a')}}}").ticks(2);
    EXPECT_EQ(change_to("states: {a: }"), "halt:a");
    EXPECT_EQ(losers(Change::Part::Tree, Change::Fate::Dropped), 1U);
}

TEST_P(Matching, KeepsTheMachineOfATreeThatIsKept) {
    const std::string machines = "{m: {states: {one: {transitions: [{after: 0s, to: two}]}, two: }}}";
    begin(with_tree("{machine: m}", machines)).ticks(3);
    change_to("vars: {y: 0}\n" + with_tree("{machine: m}", machines));
    EXPECT_EQ(now->states(), "busy.m.two");
    change_to(with_tree("{parallel: [wait: 1s, machine: m]}", machines));
    EXPECT_EQ(now->states(), "busy");
}

std::string stacked(const std::string& states, const std::string& top = "top") {
    return "events: {up: , down: }\ntransitions: [{on: up, push: " + top + "}]\nstates: {" + states + ", " +
           top + ": {transitions: [{on: down, pop: true}]}}";
}

TEST_P(Matching, KeepsAStackWithItsFrozenTimersAndTasks) {
    const std::string a =
        "a: {tree: {task: job('a')}, transitions: [{after: 1s, to: b}]}, b: {enter: note('b')}";
    begin(stacked(a)).ticks(2);
    now->hear("up");
    now->ticks(9);
    EXPECT_EQ(change_to(stacked("first: , " + a)), "");
    EXPECT_EQ(now->hear("down"), "resume:a a");
    EXPECT_EQ(now->ticks(2), "a,halt:a b,");
}

TEST_P(Matching, DropsTheFramesUnderAStateThatIsGoneOrCannotBePopped) {
    for (const std::string& next : {stacked("a: ", "other"), std::string("states: {a: , top: }")}) {
        begin(stacked("a: {tree: {task: job('a')}, exit: note('exit')}")).tick();
        now->hear("up");
        now->take();
        EXPECT_EQ(change_to(next), GetParam() == "Reload" ? "halt:a exit" : "halt:a");
        EXPECT_EQ(losers(Change::Part::Stack, Change::Fate::Dropped), 1U);
    }
}

TEST_P(Matching, ResumesTheInitialStateInPlaceOfASuspendedOneThatIsGone) {
    begin(stacked("p: {states: {a: }}")).hear("up");
    EXPECT_EQ(change_to(stacked("p: {resume: note('p'), transitions: [{after: 0.5s, do: note('due')}], "
                                "states: {b: {enter: note('b')}}}")),
              "");
    now->ticks(4);
    EXPECT_EQ(now->hear("down"), "p b");
    EXPECT_EQ(now->states(), "p.b");
    EXPECT_EQ(now->ticks(2), ",due,");
}

std::string remembers(const std::string& children) {
    return "events: {next: , out: , in: , undo: }\nstates:\n  away: {on: {in: p}}\n"
           "  p: {history: deep, on: {out: away}, states: {" +
           children + "}}";
}

TEST_P(Matching, KeepsHistoryWhileItsStatesAreKept) {
    const std::string first = remembers("a: {on: {next: b}}, b: ");
    begin(first).hear("in", "next", "out");
    change_to(remembers("c: , b: , a: "));
    now->hear("in");
    EXPECT_EQ(now->states(), "p.b");
    now->hear("out");
    change_to(remembers("c: , a: "));
    now->hear("in");
    EXPECT_EQ(now->states(), "p.c");
}

TEST_P(Matching, KeepsTheWayBackWhileItsStateIsKept) {
    for (const bool kept : {true, false}) {
        begin(remembers("a: {on: {next: b}}, b: {on: {undo: {back: true}}}")).hear("in", "next");
        change_to(remembers(std::string("c: , b: {on: {undo: {back: true}}}, ") + (kept ? "a: " : "d: ")));
        now->hear("undo");
        EXPECT_EQ(now->states(), kept ? "p.a" : "p.c");
    }
}

TEST_P(Matching, KeepsMailAndFindsItsFieldsByName) {
    begin(R"(
events: {hit: {damage: 0, extra: 0}, lost: , later: }
enter: send hit(damage = 4, extra = 1) after 0.5s; send lost after 0.5s; send later after 1s as alarm
)")
        .tick();
    change_to(R"(
events: {later: , hit: {bonus: 30, damage: 0}}
vars: {total: 0}
on: {hit: {do: total = event.damage + event.bonus; cancel alarm}, later: {do: note('later'); send later after 9s as alarm}}
)");
    now->world.set_tracing(true);
    now->tick();
    EXPECT_EQ(now->get("total"), Value(34.0F));
    ASSERT_EQ(now->world.dropped().size(), 1U);
    EXPECT_EQ(now->world.dropped()[0].event, "lost");
    EXPECT_EQ(now->ticks(3), ",,,");
}

TEST_P(Matching, GivesAFieldThatHasAnotherTypeItsDefault) {
    begin("events: {hit: {where: 0}}\nenter: send hit(where = 4) after 0.25s");
    change_to("events: {hit: {where: [1, 2]}}\nvars: {at: vec2}\non: {hit: {do: at = event.where}}");
    now->tick();
    EXPECT_EQ(now->get("at"), Value(Vec2{1, 2}));
}

TEST_P(Matching, SendsKeptEventsAgainOnceTheStateIsInterruptible) {
    const auto chews = [](const std::string& interruptible) {
        return "events: {go: }\non: {go: b}\nstates: {a: {interruptible: " + interruptible +
               ", transitions: [{after: 9s, to: c}]}, b: {enter: note('b')}, c: }";
    };
    begin(chews("false")).hear("go");
    change_to("vars: {x: 0}\n" + chews("false"));
    EXPECT_EQ(now->tick(), "");
    const std::string at_once = change_to(chews("true"));
    EXPECT_EQ(at_once + now->tick(), "b");
}

TEST_P(Matching, DissolvesASquadSilentlyOnceItsLeaderHasNoSuchMembers) {
    const std::string listens = "on: {leader_died: {do: note('died')}}\n";
    begin("members: test\nleader: test");
    const Agent member = *now->population.spawn();
    *now->world.join(member, now->agent);
    change_to("members: test\nvars: {n: 0}\nupdate: n = count(members)");
    now->tick();
    EXPECT_EQ(now->get("n"), Value(1.0F));
    EXPECT_EQ(now->world.leader(member), now->agent);

    change_to(listens);
    EXPECT_EQ(now->world.leader(member), Agent{});
    EXPECT_TRUE(now->world.members(now->agent).empty());
    EXPECT_GE(losers(Change::Part::Squad, Change::Fate::Dropped), 1U);
    EXPECT_EQ(now->tick(), "");
}

}  // namespace
}  // namespace formic::testing
