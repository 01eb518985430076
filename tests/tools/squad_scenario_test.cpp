// Scenarios with squads, and with stand-ins for tasks.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view porter = R"(behavior: porter
members: porter
host:
  carry: {task: [float]}
  grunt: {action: []}
  tired: {query: [], returns: bool}
events: {go: , stop: , sneeze: }
vars: {first_slot: int, joined: 0}
enter: first_slot = slot
on: {go: carrying, stop: idle, sneeze: {push: sneezing}, member_joined: {do: joined += 1}}
states:
  idle:
  carrying:
    enter: if tired() { grunt() }
    tree: {task: carry(1)}
    on: {done: arrived, failed: lost}
  sneezing:
    transitions: [{after: 10s, pop: true}]
  arrived:
  lost:
)";

class SquadScenario : public Sandbox {
protected:
    /// The steps start on line 8.
    Outcome run(const std::string& steps, const std::string& carry = "") {
        write("porter.yaml", porter);
        write("s.yaml", "dt: 1/10\nhost: {tired: false, grunt: , carry: " + carry + R"(}
agents:
- {name: a, behavior: porter.yaml, squad: boss}
- {name: crew, behavior: porter.yaml, count: 3, squad: boss}
- {name: boss, behavior: porter.yaml}
steps:
)" + steps);
        return formic("run s.yaml");
    }

    void expect_pass(const std::string& steps, const std::string& carry = "") {
        const Outcome outcome = run(steps, carry);
        EXPECT_EQ(outcome.status, 0) << carry << '\n' << outcome.err;
    }
};

TEST_F(SquadScenario, MembersJoinInOrderBeforeAnyoneEnters) {
    expect_pass(R"(
- expect: {a: {leader: boss, slot: 0}, crew.leader: boss, crew.2: {slot: 3, first_slot: 3}}
- expect: {crew.slot: {min: 1, max: 3}, boss: {leader: none, slot: -1}}
- tick: 1
- expect: {boss.joined: 4}
)");
}

TEST_F(SquadScenario, StepsJoinAndLeave) {
    expect_pass(R"(
- leave: [a, crew.1]
- expect: {a: {leader: none, slot: -1}, crew.2.slot: 3}
- join: {crew.1: boss}
- expect: {crew.1.slot: 0}
- join: {crew: a}
- expect: {crew.leader: a, crew.2.slot: 2}
- despawn: a
- expect: {crew.leader: none}
)");
}

TEST_F(SquadScenario, FailuresSayWhatWasFound) {
    const Outcome outcome = run(R"(
- expect: {a: {leader: none, slot: 2, called: {grunt: 1}}, crew.halted: {carry: {min: 1}}}
- despawn: boss
- join: {a: boss}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(errors(outcome),
                ElementsAre(HasSubstr("a.leader to be none, but it is boss"),
                            HasSubstr("a.slot to be 2, but it is 0"),
                            HasSubstr("calls of 'grunt' by a to be 1, but it is 0"),
                            HasSubstr("halts of 'carry' for crew to be at least 1, but it is 0"),
                            HasSubstr("boss has been despawned")));
}

TEST_F(SquadScenario, TasksEndAsTheirStandInSays) {
    const std::string start = "- send: {to: a, event: go}\n- tick: 1\n";
    const auto in = [](const std::string& state) { return "- expect: {a.in: " + state + "}\n"; };
    const std::string last_tick = start + "- tick: 6\n" + in("carrying") + "- tick: 1\n";
    expect_pass(start + in("arrived"));
    expect_pass(start + in("arrived"), "success");
    expect_pass(start + in("lost"), "failure");
    expect_pass(start + "- wait: 100s\n" + in("carrying"), "running");
    expect_pass(last_tick + in("arrived"), "{after: 0.7s}");
    expect_pass(last_tick + in("lost"), "{result: failure, after: 700ms}");
}

TEST_F(SquadScenario, NoTimePassesForASuspendedOrPausedTask) {
    expect_pass(R"(
- send: {to: [a, boss], event: go}
- wait: 1s
- send: {to: a, event: sneeze}
- pause: boss
- wait: 10s
- resume: boss
- wait: 0.5s
- expect: {a.in: carrying, boss.in: carrying}
- wait: 1s
- expect: {a: {in: arrived, called: {carry: 1}, halted: {carry: 0}}, boss.in: arrived}
)",
                "{after: 2s}");
}

TEST_F(SquadScenario, StandInsChangeInMidRunAndCallsAreCounted) {
    expect_pass(R"(
- send: {to: a, event: go}
- tick: 1
- host: {tired: true}
- send: {to: crew, event: go}
- tick: 5
- expect: {a.called: {tired: 1, grunt: 0}, crew.called: {grunt: 3}, porter.called: {carry: 4}}
- send: {to: crew.0, event: stop}
- despawn: crew.1
- host: {carry: failure}
- tick: 1
- expect: {a.in: lost, crew.2.in: lost, crew.1.halted: {carry: 1}, porter.halted: {carry: 2}}
)",
                "running");
}

TEST_F(SquadScenario, CallsAreCountedByTheirArguments) {
    write("crier.yaml", R"(
vars: {word: symbol, place: vec2, loud: false, turn: int, friend: agent}
host: {cry: {action: [symbol, vec2, bool, int, agent]}}
update: turn += 1; cry(word, place, loud, turn, friend)
)");
    const auto expecting = [&](const std::string& expected) {
        write("s.yaml", R"(
host: {cry: }
agents:
- {name: a, behavior: crier.yaml, set: {word: news, place: [1, 2], loud: true, friend: crowd.1}}
- {name: crowd, behavior: crier.yaml, count: 2, set: {word: hush}}
steps:
- tick: 3
- expect: )" + expected);
        return formic("run s.yaml");
    };
    for (const std::string expected : {
             "{a.called: {cry: {arguments: [news, [1, 2], true, 2, crowd.1], count: 1}}}",
             "{a.called: {cry: {arguments: [~, {min: [0, 0]}, ~, {min: 2}, ~], count: 2}}}",
             "{a.called: {cry: {arguments: [hush, ~, ~, ~, ~], count: 0}}}",
             "{a.called: {cry: {arguments: [~, ~, ~, ~, crowd.0], count: 0}}}",
             "{crowd.called: {cry: {arguments: [hush, ~, false, ~, none], count: {min: 6, max: 6}}}}",
             "{crier.called: {cry: {arguments: [~, ~, ~, 3, ~]}}, crowd.0.called: {cry: {count: 3}}}",
         }) {
        const Outcome outcome = expecting(expected);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
    EXPECT_THAT(errors(expecting("{a.called: {cry: {arguments: [news, ~, false, ~, ~]}}}")),
                ElementsAre(HasSubstr("such calls of 'cry' by a to be at least 1, but it is 0; another was "
                                      "cry(news, [1, 2], true, 3, crowd.1)")));
}

TEST_F(SquadScenario, AQueryCanDifferByAgent) {
    write("watcher.yaml", R"(
host: {sees: {query: [], returns: bool}}
states:
  calm: {transitions: [{when: sees(), to: alert}]}
  alert: {transitions: [{when: not sees(), to: calm}]}
)");
    write("s.yaml", R"(
host: {a.sees: true, sees: false}
agents:
- {name: a, behavior: watcher.yaml}
- {name: crowd, behavior: watcher.yaml, count: 3}
steps:
- tick: 1
- expect: {a.in: alert, crowd.not_in: alert}
- host: {crowd.sees: true, crowd.1.sees: false}
- tick: 1
- expect: {a.not_in: calm, crowd.count_in: {alert: 2}, crowd.1.in: calm}
- host: {sees: false}
- tick: 1
- expect: {watcher.in: calm}
- expect: {a.not_in: [alert, calm]}
)");
    EXPECT_THAT(errors(formic("run s.yaml")),
                ElementsAre(HasSubstr("expected a not to be in calm, but it is in calm")));
}

TEST_F(SquadScenario, RefusesWrongSteps) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"join: a", "members and their leaders"},
        {"join: {a: bos}", "did you mean 'boss'?"},
        {"join: {a: crew}", "is a group"},
        {"join: {a: none}", "the name of a leader"},
        {"join: {a: a}", "its own squad"},
        {"join: {crew: crew.1}", "its own squad"},
        {"join: {porter: boss}", "its own squad"},
        {"leave: nobody", "unknown agent"},
        {"host:", "host functions and their results"},
        {"host: {cary: success}", "did you mean 'carry'?"},
        {"host: {carry: 2s}", "{result: success, after: 2s}"},
        {"host: {carry: [success]}", "success, failure or running"},
        {"host: {carry: {afte: 2s}}", "did you mean 'after'?"},
        {"host: {carry: {after: -1}}", "a time of 0 or more"},
        {"host: {carry: {result: running, after: 1s}}", "never ends"},
        {"host: {a.carry: failure}", "only the result of a query"},
        {"host: {a.tird: true}", "did you mean 'tired'?"},
        {"host: {bos.tired: true}", "did you mean 'boss'?"},
        {"expect: {a.called: carry}", "host functions and counts"},
        {"expect: {a.called: {grnt: 1}}", "did you mean 'grunt'?"},
        {"expect: {a.called: {carry: {argumnts: [1]}}}", "did you mean 'arguments'?"},
        {"expect: {a.called: {carry: {arguments: [1], min: 1}}}", "'min'"},
        {"expect: {a.called: {carry: {arguments: [1, 2]}}}", "each argument of 'carry': [float]"},
        {"expect: {a.called: {carry: {arguments: 1}}}", "each argument of 'carry': [float]"},
        {"expect: {a.called: {carry: {arguments: [heavy]}}}", "expected a number"},
        {"expect: {a.halted: {grunt: 1}}", "is no task"},
        {"expect: {a.state: idle}", "expect a state with 'in'"},
        {"expect: {a.leader: nobody}", "unknown agent"},
    };
    std::string steps;
    for (const auto& step : cases) steps += "- " + step.first + '\n';
    expect_refusals(run(steps), 8, cases);
}

TEST_F(SquadScenario, RefusesAMemberOfTheWrongBehaviour) {
    write("s.yaml", R"(agents:
- {name: boss, behavior: examples/worksite/foreman.yaml}
- {name: g, behavior: examples/guard/guard.yaml, squad: boss}
- {behavior: examples/worksite/worker.yaml, squad: g}
)");
    expect_refusals(formic("run s.yaml"), 3, {{"", "'guard'"}, {"", "'guard'"}});
}

TEST_F(SquadScenario, BehavioursThatAreOnlyNamedNeedNoPopulation) {
    for (const std::string file : {"skirmish/soldier", "skirmish/captain", "worksite/foreman"}) {
        const Outcome outcome = formic("run examples/" + file + ".yaml --ticks 400");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
}

}  // namespace
}  // namespace formic::testing
