// The steps `save`, `load` and `reload`.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class SavingSteps : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("v1.yaml", "behavior: b\nvars: {n: 0}\nupdate: n += 1\nstates: {old: }");
        write("v2.yaml",
              "behavior: b\nvars: {m: {default: 0, renamed_from: n}}\nevents: {poke: }\nupdate: m += 10\n"
              "states: {first: , new: {renamed_from: old, on: {poke: first}}}");
    }

    /// The steps start on line 3 of s.yaml.
    [[nodiscard]] Outcome play(const std::string& steps, const std::string& flags = "") const {
        write("s.yaml", "agents: [{name: g, behavior: v1.yaml}]\nsteps:\n" + steps);
        return formic("run s.yaml " + flags);
    }

    void expect_pass(const std::string& scenario) const {
        write("s.yaml", scenario);
        const Outcome outcome = formic("test s.yaml");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(SavingSteps, ALoadGoesBackToTheSameWorld) {
    const Outcome straight = play("- tick: 5", "--json");
    const Outcome winding =
        play(" [tick: 2, save: a.snap, tick: 9, despawn: g, load: a.snap, tick: 3]", "--json");
    EXPECT_EQ(winding.status, 0) << winding.err;
    EXPECT_EQ(winding.out, straight.out);
    EXPECT_THAT(formic("run s.yaml --record a.rec").out,
                StartsWith("Ran s for 14 ticks, and ended at tick 5 "));
    EXPECT_THAT(formic("replay a.rec").out, HasSubstr("14 ticks matched"));
}

TEST_F(SavingSteps, NamesHoldInAnotherScenariosSaveWhateverTheOrderOfItsBehaviours) {
    write("c.yaml", "vars: {friend: agent, k: 0}\nhost: {f: {action: []}}\nupdate: f()");
    write("sub/first.yaml", R"(
host: {f: }
agents: [{name: cs, behavior: ../c.yaml, count: 3, set: {friend: g}}, {name: g, behavior: ../v1.yaml}]
steps: [set: {cs.2.k: 7}, despawn: cs.0, tick: 4, save: 存档.snap]
)");
    ASSERT_EQ(formic("test sub && cp sub/存档.snap sub/save.json").status, 0);
    ASSERT_EQ(formic("test sub").status, 0);
    expect_pass(R"(
host: {f: }
agents: [{name: g, behavior: v1.yaml}, {name: cs, behavior: c.yaml, count: 3}]
steps:
  - tick: 1
  - load: sub/存档.snap
  - tick: 1
  - expect: {g.n: 5, cs: {alive: 2, friend: g}, cs.2: {k: 7, called: {f: 2}}, cs.0.alive: false}
)");
}

TEST_F(SavingSteps, ARefusedLoadOrSaveIsNamedAtItsStepAndTheRunGoesOn) {
    const Outcome outcome =
        play("- load: none.snap\n- load: v1.yaml\n- save: no/a.snap\n- tick: 2\n- print: g");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(errors(outcome), ElementsAre(StartsWith("s.yaml:3:9: error: cannot load 'none.snap': "),
                                             StartsWith("s.yaml:4:9: error: cannot load 'v1.yaml': "),
                                             StartsWith("s.yaml:5:9: error: cannot save 'no/a.snap': ")));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("n = 2"), HasSubstr("3 refusals")));
}

TEST_F(SavingSteps, LaterStepsGoByTheNewVersion) {
    const std::string steps =
        " [tick: 2, reload: v2.yaml, tick: 1, expect: {g: {m: 12, in: new}}, send: {to: g, event: poke}, "
        "tick: 1, expect: {g: {in: first}}]";
    const Outcome text = play(steps);
    EXPECT_EQ(text.status, 0) << text.err;
    EXPECT_THAT(text.out, AllOf(HasSubstr("reloaded at tick 2\n"), HasSubstr("first")));
    EXPECT_THAT(lines_of(play(steps, "--json").out).at(0),
                AllOf(StartsWith(R"({"migration": "reload", "tick": 2, "changes": [)"),
                      HasSubstr(R"({"behavior": "b", "part": "variable", "name": "m", "fate": "kept")"),
                      HasSubstr(R"("part": "state", "name": "first", "fate": "added")")));
}

TEST_F(SavingSteps, MistakesAreFoundBeforeAnythingRuns) {
    expect_refusals(
        play("- set: {g.m: 1}\n- save: v2.yaml\n- save: t.JSON\n- save: ''\n- load: [a]\n- reload: []\n"
             "- host: {f: }\n- reload: [v2.yaml, {}]\n- set: {g.n: 1}\n- expect: {g: {in: old}}"),
        3,
        {{"", "no param, input or var 'm'"},
         {"", "the run uses this file"},
         {"", "such as .snap"},
         {"", "the path of a file"},
         {"", "the path of a save"},
         {"", "the path of a behaviour"},
         {"", "host function 'f'"},
         {"", "the path of a behaviour"},
         {"", "no param, input or var 'n'"},
         {"", "'old'"}});
}

TEST_F(SavingSteps, TheOldBehaviourOutlivesABrokenReload) {
    write("broken.yaml", "behavior: b\nupdate: oops += 1");
    write("other.yaml", "states: {a: }");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"broken.yaml", "broken.yaml:2:9: error: "},
        {"v2.yml", "did you mean 'v2.yaml'?"},
        {"other.yaml", "none of that name to replace"},
        {"[v2.yaml, v1.yaml]", "an earlier file has the behaviour 'b' too"}};
    for (const auto& [file, message] : cases) {
        const Outcome outcome =
            play("- tick: 1\n- reload: " + file + "\n- set: {g.m: 0}\n- tick: 1\n- print: g");
        EXPECT_EQ(outcome.status, 2) << file;
        EXPECT_THAT(outcome.err,
                    AllOf(HasSubstr(message), HasSubstr("s.yaml:4:11: error: nothing is reloaded"),
                          HasSubstr("s.yaml:5:")));
        EXPECT_THAT(outcome.out, HasSubstr("n = 2"));
    }
}

TEST_F(SavingSteps, StepsForAVersionThatTheWorldRefusesFailWithoutHarm) {
    write("needy.yaml",
          "behavior: b\nglobals: {w: 0}\nvars: {n: vec3, m: 0}\nhost: {f: {action: []}}\nupdate: "
          "f()\nstates: {new: }");
    const Outcome outcome = play(
        "- reload: needy.yaml\n- set: {g.m: 1}\n"
        "- expect: {w: 0, g: {n: [0, 0, 0], in: new, count_in: {new: 1}, sum_of: {m: 0}}}\n- tick: 3\n- "
        "print: g");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("a scenario can stand in"), HasSubstr("has no vec3 'n'")));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("n = 3"), HasSubstr("5 failures, 2 refusals")));
}

TEST_F(SavingSteps, StandInsCarryOnAndServeNewFunctions) {
    const std::string states = "states: {riding: {tree: {task: ride()}, on: {done: there}}, there: }\n";
    write("r1.yaml", "behavior: r\nhost: {ride: {task: []}}\n" + states);
    write(
        "r2.yaml",
        "behavior: r\nvars: {x: 0}\nupdate: x = early() + late()\n"
        "host: {ride: {task: []}, early: {query: [], returns: float}, late: {query: [], returns: float}}\n" +
            states);
    expect_pass(R"(
host: {ride: {after: 2s}, early: 1}
agents: [{name: g, behavior: r1.yaml}]
steps:
  - wait: 1s
  - save: r.snap
  - wait: 0.5s
  - load: r.snap
  - reload: r2.yaml
  - host: {late: 2}
  - wait: 0.9s
  - expect: {g: {in: riding, x: 3}}
  - host: {early: 5}
  - wait: 0.2s
  - expect: {g: {in: there, x: 7, called: {ride: 1}}}
)");
}

TEST_F(SavingSteps, BehavioursThatDependOnEachOtherAreReloadedTogether) {
    write("w1.yaml", "behavior: w\nvars: {t: agent<b>, seen: 0}\nupdate: seen = t.n");
    write("w2.yaml", "behavior: w\nvars: {t: agent<b>, seen: 0}\nupdate: [seen = t.m, spawn pup]");
    write("pup.yaml", "states: {a: }");
    const std::string start = "agents: [{name: g, behavior: v1.yaml}, {behavior: w1.yaml, set: {t: g}}]\n";
    expect_pass(start +
                "steps: [tick: 3, reload: [w2.yaml, v2.yaml], tick: 2, expect: {w.seen: 13, pup.alive: 2}]");
    write("s.yaml", start + "steps: [reload: v2.yaml, tick: 3, expect: {w.seen: 2}]");
    const Outcome alone = formic("test s.yaml");
    EXPECT_EQ(alone.status, 2);
    EXPECT_THAT(alone.err, AllOf(HasSubstr("w1.yaml:3:"), Not(HasSubstr("expected"))));
}

TEST_F(SavingSteps, TheCensusKeepsTheWrittenOrderOfTheNewVersion) {
    write("s.yaml",
          "agents: [{name: g, behavior: v1.yaml}, {behavior: v1.yaml}]\n"
          "steps: [reload: v2.yaml, send: {to: g, event: poke}, tick: 1]");
    EXPECT_THAT(formic("run s.yaml --json").out, HasSubstr(R"("states": {"first": 1, "new": 1})"));
}

}  // namespace
}  // namespace formic::testing
