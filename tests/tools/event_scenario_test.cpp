// Scenarios with messages, reports and faults.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view target = R"(behavior: target
events:
  hit: {damage: {default: 1}, kind: symbol, ally: agent}
  ouch: {hp: float, kind: symbol}
  trip:
  retire:
  breed:
vars: {hp: 100, by: agent, ally: agent, turns: 0}
update: turns += 1
on: {retire: gone}
transitions:
  - on: hit
    do: |
      hp -= event.damage; by = event.sender; ally = event.ally
      emit ouch(hp = hp, kind = event.kind)
      log 'hp is', hp
  - {on: breed, do: spawn target(hp = 7)}
states:
  up.right:
    transitions: [{on: trip, pop: true}, {when: hp < -1000, push: gone}]
  gone: {final: true}
)";

class EventScenario : public Sandbox {
protected:
    /// The steps start on line 6.
    Outcome run(const std::string& steps, const std::string& flags = "") {
        write("target.yaml", target);
        write("s.yaml",
              "dt: 1/4\nagents:\n- {name: a, behavior: target.yaml}\n"
              "- {name: many, behavior: target.yaml, count: 200}\nsteps:\n" +
                  steps);
        return formic("run s.yaml " + flags);
    }

    void expect_pass(const std::string& steps) {
        const Outcome outcome = run(steps);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(EventScenario, SendsToAgentsAndGroups) {
    expect_pass(R"(
- send: {to: a, event: hit, data: {damage: 40, ally: many.2}, from: many.1}
- send: {to: [a, many], event: hit, after: 0.5s}
- expect: {a.hp: 100}
- tick: 1
- expect: {a: {hp: 60, by: many.1, ally: many.2}, many.hp: 100}
- tick: 1
- expect: {a: {hp: 59, by: none}, many.hp: 99}
- send: {to: many, event: hit, data: {damage: {random: [0, 10]}}}
- tick: 1
- expect: {many: {emitted: {event: ouch, data: {hp: {max: 94}}, count: {min: 70, max: 130}}}}
)");
}

TEST_F(EventScenario, ASendToADespawnedAgentIsDroppedAndTraced) {
    const std::string steps = "- despawn: a\n- send: {to: a, event: hit}\n- tick: 1";
    EXPECT_THAT(run(steps).out, StartsWith("Ran s"));
    const Outcome traced = run(steps, "--trace");
    EXPECT_EQ(traced.status, 0);
    EXPECT_THAT(traced.out, HasSubstr("s  dropped hit from the host to a: the receiver is not alive\n"));
    EXPECT_THAT(run(steps, "--trace --json").out,
                StartsWith(R"({"dropped": "hit", "sender": null, "receiver": "a", "time": )"));
}

TEST_F(EventScenario, PausesAndSetsTickIntervals) {
    expect_pass(R"(
- pause: a
- tick_interval: {many: 4, many.0: 2}
- send: {to: a, event: hit}
- tick: 8
- expect: {a: {status: paused, turns: 0, hp: 100}, many.0.turns: 4, many: {sum_of: {turns: 402}}}
- resume: a
- tick: 1
- expect: {a: {status: running, turns: 1, hp: 99}}
)");
}

TEST_F(EventScenario, ShowsLogsAndEmissions) {
    const std::string steps = "- send: {to: a, event: hit, data: {kind: огонь}}\n- tick: 1";
    EXPECT_THAT(run(steps).out, StartsWith("   0.2500s  a logs: hp is 99\n"
                                           "   0.2500s  a emits ouch(hp = 99, kind = огонь)\n"));
    EXPECT_THAT(
        lines_of(run(steps, "--json").out),
        ElementsAre(R"({"log": "hp is 99", "by": "a", "time": 0.25})",
                    R"({"emit": "ouch", "by": "a", "time": 0.25, "data": {"hp": 99, "kind": "огонь"}})",
                    HasSubstr(R"("hash": )")));
}

TEST_F(EventScenario, ExplainsFailedExpectations) {
    const Outcome outcome = run(R"(- send: {to: many.3, event: hit, data: {kind: fire}}
- tick: 2
- expect: {many: {emitted: [ouch, {event: ouch, data: {kind: fire}, count: 1}]}, many.3.emitted: ouch}
- expect: {many.2.emitted: ouch}
- expect: {many.emitted: {event: ouch, data: {kind: ice}}}
- expect: {a: {status: finished, fault: pop}}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        errors(outcome),
        ElementsAre(
            EndsWith("expected the number of 'ouch' events from many.2 to be at least 1, but it is 0"),
            HasSubstr("the number of such 'ouch' events from many"),
            EndsWith("expected a to be finished, but it is running"),
            EndsWith("expected a to have a fault with 'pop', but it has none")));
}

TEST_F(EventScenario, AFaultIsShownAndFailsTheRunWhichGoesOn) {
    const std::string steps =
        "- send: {to: a, event: trip}\n- tick: 3\n- expect: {many.turns: 3}\n- print: a";
    const Outcome outcome = run(steps);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(StartsWith("target.yaml:20:"), HasSubstr("error: at tick 1, a faulted in up.right: "),
                      HasSubstr("{on: trip, pop: true}")));
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("target#0")));
    EXPECT_THAT(outcome.out, AllOf(StartsWith("a at tick 3: up.right (faulted)\n"),
                                   EndsWith("1 expectation, 0 failures, 1 fault\n")));
    EXPECT_THAT(lines_of(run(steps, "--json").out).at(0),
                AllOf(StartsWith(R"({"fault": ")"), HasSubstr(R"("file": "target.yaml", "line": 20)"),
                      EndsWith(R"("by": "a", "state": "up.right", "time": 0.25, "expected": false})")));
    EXPECT_THAT(formic("test s.yaml").out, HasSubstr("FAIL s.yaml"));
}

TEST_F(EventScenario, OnlyTheFaultThatIsExpectedIsExcused) {
    const std::string trip = "- send: {to: [a, many.1], event: trip}\n- tick: 1\n";
    const Outcome outcome = run(trip + "- expect: {a.status: faulted, many.1.fault: pop}");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out, HasSubstr("many.1 faulted in up.right, as expected: "));
    EXPECT_EQ(run(trip + "- expect: {a.status: faulted}").status, 1);
    EXPECT_EQ(run(trip + "- expect: {a.status: faulted, many.1.fault: overflow}").status, 1);
}

TEST_F(EventScenario, ManyFaultsAreCountedButNotAllShown) {
    const Outcome outcome = run("- send: {to: many, event: trip}\n- tick: 1");
    EXPECT_EQ(errors(outcome).size(), 100U);
    EXPECT_THAT(outcome.out, EndsWith("200 faults\n"));
}

TEST_F(EventScenario, WhatHappensOutsideATickIsReportedAtOnceAndOnlyOnce) {
    write("spin.yaml", "enter: log 'hello'\nstates: {a: {transitions: [{immediate: true, to: a}]}}");
    for (const std::string ticks : {"0", "2"}) {
        const Outcome outcome = formic("run spin.yaml --ticks " + ticks);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.out, StartsWith("   0.0000s  spin#0 logs: hello\nRan spin"));
        EXPECT_THAT(errors(outcome), ElementsAre(HasSubstr("at tick 0, spin#0 faulted in a")));
    }
    write("polite.yaml", "events: {hello: , bye: }\nenter: emit hello\nexit: emit bye");
    write("s.yaml", R"(
agents: [{name: p, behavior: polite.yaml}]
steps:
  - expect: {p.emitted: hello}
  - despawn: p
  - expect: {p: {emitted: bye, status: despawned}}
  - tick: 1
  - expect: {p.emitted: [{event: hello, count: 1}, {event: bye, count: 1}]}
)");
    EXPECT_EQ(formic("test s.yaml").status, 0);
}

TEST_F(EventScenario, PrintsEveryActiveLeafAndTheStateThatAnAgentFinishedIn) {
    EXPECT_THAT(run("- send: {to: a, event: retire}\n- tick: 2\n- print: a", "--json").out,
                StartsWith(R"({"agent": "a", "tick": 2, "states": ["gone"], "vars": {"hp": 100, )"));
    EXPECT_THAT(
        formic("run examples/boss/fight.yaml --json").out,
        HasSubstr(
            R"("states": ["fighting.phase.desperate", "fighting.movement.circling", "fighting.weapon.)"));
    expect_pass("- expect: {a: {in: up.right}, many: {count_in: {up.right: 200}}}");
}

TEST_F(EventScenario, AnAgentSpawnedIntoAFreedRowDoesNotInheritAName) {
    const Outcome outcome = run(R"(
- despawn: a
- send: {to: many.0, event: breed}
- tick: 1
- despawn: many
- send: {to: target, event: hit}
- tick: 1
- expect: {target: {alive: 1, hp: 6, emitted: ouch}, a.emitted: {event: ouch, count: 0}}
)");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("target#0 logs: hp is 6"));
}

TEST_F(EventScenario, LoadsWhatIsSpawnedFromBesideTheSpawner) {
    write("pond/frog.yaml", "enter: spawn egg");
    write("pond/egg.json", R"({"enter": "spawn tadpole"})");
    write("pond/tadpole.yml", "host: {wet: {query: [], returns: bool}}\nupdate: if not wet() { spawn frog }");
    write("s.yaml", R"(
host: {wet: true}
agents: [{behavior: pond/frog.yaml, count: 2}]
steps: [tick: 1, expect: {tadpole.alive: 2, egg.alive: 2, frog.alive: 2}]
)");
    EXPECT_EQ(formic("run s.yaml").status, 0) << formic("run s.yaml").err;
    write("pond/tadpole.yml", "states: {swim: }");
    EXPECT_THAT(lines_of(formic("run pond/frog.yaml --agents 3").out), Contains("tadpole: 3 agents"));
}

TEST_F(EventScenario, TakesBehavioursInEveryFormat) {
    write("lamp.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
<state id="lamp.off"><transition event="press" target="lit"/></state><final id="lit"/></scxml>)");
    write("gate.csv", "state,event,next\nshut,coin,open\nopen,push,shut\n");
    write("s.yaml", R"(
agents: [{name: l, behavior: lamp.scxml}, {name: g, behavior: gate.csv}]
steps:
  - send: {to: l, event: not.known}
  - tick: 1
  - expect: {l.in: lamp.off}
  - send: {to: l, event: press.hard}
  - send: {to: g, event: coin}
  - tick: 1
  - expect: {l: {in: lit, status: finished}, g.in: open}
)");
    EXPECT_EQ(formic("test s.yaml").status, 0) << formic("test s.yaml").err;
    EXPECT_THAT(formic("run lamp.scxml").out, HasSubstr("lamp.off  1"));
    EXPECT_THAT(formic("run gate.csv").out, HasSubstr("shut  1"));
}

TEST_F(EventScenario, ReportsAllErrorsBeforeRunning) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"send: hit", "a message such as"},
        {"send: {event: hit}", "needs 'to' and 'event'"},
        {"send: {to: a, evnt: hit}", "did you mean 'event'?"},
        {"send: {to: a, event: hitt}", "did you mean 'hit'?"},
        {"send: {to: a, event: hit, data: {damge: 1}}", "did you mean 'damage'?"},
        {"send: {to: [a, many], event: hit, data: {damage: much}}", "expected a number"},
        {"send: {to: a, event: hit, data: 40}", "fields and values"},
        {"send: {to: a, event: hit, from: many}", "name one member"},
        {"send: {to: a, event: hit, after: -1s}", "a time of 0 or more"},
        {"send: {to: target.0, event: hit}", "is a behaviour"},
        {"pause: b", "unknown agent 'b'"},
        {"tick_interval: 4", "names and intervals"},
        {"tick_interval: {a: 0}", "from 1 to 65535"},
        {"expect: {a.status: done}", "running, paused, finished"},
        {"expect: {a.emitted: hit}", "never emits 'hit'"},
        {"expect: {a.emitted: {ouch: 1}}", "unknown key 'ouch'"},
        {"expect: {a.emitted: {count: 1}}", "needs 'event'"},
        {"expect: {a.emitted: {event: ouch, data: {hq: 1}}}", "has no field 'hq'"},
    };
    std::string steps;
    for (const auto& step : cases) steps += "- " + step.first + "\n";
    expect_refusals(run(steps), 6, cases);
}

}  // namespace
}  // namespace formic::testing
