// Scenarios that show a difference, run by the command.
#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

class Difference : public Workshop {
protected:
    /// The scenario must fail with the new behaviour, and pass with the old one.
    equivalence::PairComparison shown(const std::string& old_text, const std::string& new_text) const {
        equivalence::PairComparison comparison = compare(old_text, new_text);
        EXPECT_EQ(comparison.verdict, Verdict::Different);
        EXPECT_EQ(formic("test", comparison.scenario), 1) << comparison.scenario << printed();
        EXPECT_THAT(printed(), HasSubstr("expected"));
        EXPECT_EQ(formic("test", replaced(comparison.scenario, "new.yaml", "old.yaml")), 0) << printed();
        return comparison;
    }
};

TEST_F(Difference, TheWitnessIsAShortestWord) {
    const std::string old_text = declarations + R"(
states:
  closed: {on: {a: half}}
  half: {on: {b: open, c: closed}}
  open: {enter: n += 1, on: {c: closed}}
)";
    const equivalence::PairComparison comparison = shown(old_text, replaced(old_text, "n += 1", "n += 2"));
    EXPECT_THAT(comparison.counterexample, ElementsAre("a", "b"));
    EXPECT_EQ(comparison.actions_of_a, "n += 1");
    EXPECT_EQ(comparison.actions_of_b, "n += 2");
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("'n' is 2, and with")));
}

TEST_F(Difference, ItMayTakeTwoMessagesInOneTick) {
    const std::string old_text = declarations + R"(
states:
  idle: {on: {a: brief}}
  brief: {transitions: [{when: true, to: idle}], on: {b: {do: n += 1}}}
)";
    const equivalence::PairComparison comparison =
        shown(old_text, replaced(old_text, "when: true", "immediate: true"));
    EXPECT_THAT(comparison.scenario, HasSubstr("event: a}\n- send: {to: it, event: b}\n- tick: 1"));
}

TEST_F(Difference, InputsOfEveryKindAreSet) {
    const std::string old_text = R"(
params: {reach: {default: 5, min: 1, max: 9}}
globals: {alarm: false}
inputs: {mood: symbol, place: vec2, count: int}
vars: {n: 0}
states:
  calm: {transitions: [{when: "alarm and mood == 'very cross' and count == -3", to: cross}]}
  cross: {transitions: [{when: place.y > reach and not alarm, do: n = 1}]}
)";
    EXPECT_THAT(shown(old_text, replaced(old_text, "> reach", ">= reach")).counterexample,
                ElementsAre(HasSubstr("tick [alarm and"), HasSubstr("tick [place.y >= reach")));
}

TEST_F(Difference, InputsAtSpawningCount) {
    const std::string old_text =
        declarations +
        "states: {first: {transitions: [{immediate: true, when: x > 1, to: second}]}, second: }\n";
    const std::string entering = replaced(old_text, "first: {", "first: {enter: 'if x > 1 { n = 1 }', ");
    EXPECT_THAT(shown(entering, old_text).counterexample, ElementsAre("(spawn) [x > 1]"));
}

TEST_F(Difference, EmissionsCallsStatusAndFirstValuesShow) {
    const std::string head = "host: {ring: {action: []}}\nvars: {n: 0}\nevents: {a: , out: {size: int}}\n";
    shown(head + "on: {a: {do: emit out(size = 1)}}", head + "on: {a: {do: emit out(size = 2)}}");
    shown(head + "on: {a: {do: ring()}}", head + "on: {a: {do: [ring(), ring()]}}");
    shown(head + "states: {s: {on: {a: t}}, t: {final: true}}", head + "states: {s: {on: {a: t}}, t: }");
    shown(head + "states: {s: {on: {a: {pop: true}}}}", head + "states: {s: }");
    EXPECT_THAT(shown(head, replaced(head, "n: 0", "n: 1")).counterexample, IsEmpty());
}

TEST_F(Difference, AnAssignmentOfTheDefaultIsMadeToShow) {
    EXPECT_THAT(shown(declarations + "on: {a: {do: n = 0}}", declarations).scenario, HasSubstr("it.n: "));
}

TEST_F(Difference, AMessageToItselfIsWaitedFor) {
    const std::string old_text = declarations + "on: {a: {do: send b after 2s}, b: {do: n += 1}}";
    shown(old_text, replaced(old_text, "send b", "send c"));
}

TEST_F(Difference, AnotherDelayShows) {
    const std::string old_text = declarations + "on: {a: {do: send b after 20s}, b: {do: n += 1}}";
    shown(old_text, replaced(old_text, "20s", "20.5s"));
}

TEST_F(Difference, OtherConstantsForTheHostCount) {
    const std::string old_text = declarations + R"(
host: {play: {action: [symbol]}, turn: {action: [float]}}
update: turn(x * 2)
states:
  stand: {on: {a: walk}}
  walk: {enter: play('walk')}
  run: {enter: play('run')}
)";
    EXPECT_THAT(shown(old_text, replaced(old_text, "a: walk", "a: run")).scenario, HasSubstr("in: "));
    const equivalence::PairComparison renamed = compare(old_text, replaced(old_text, "'walk'", "'limp'"));
    EXPECT_EQ(renamed.verdict, Verdict::Different);
    EXPECT_EQ(formic("run", renamed.scenario), 0) << printed();
    EXPECT_THAT(printed(), HasSubstr("walk"));
    EXPECT_EQ(compare(old_text, replaced(old_text, "x * 2", "x + x")).verdict, Verdict::Unproven);
}

TEST_F(Difference, OneOfStatesAloneIsPointedOut) {
    const std::string old_text =
        declarations +
        "states: {shut: {on: {a: open}}, open: {on: {b: shut, c: {do: log 1}}}}\non: {c: {do: log 1}}";
    const equivalence::PairComparison slip = compare(old_text, replaced(old_text, "b: shut", "b: open"));
    EXPECT_EQ(slip.verdict, Verdict::Equivalent);
    EXPECT_THAT(slip.notes, ElementsAre(HasSubstr("after 'a', 'b', " + old_path + " is in 'shut'")));
    const std::string renamed = replaced(replaced(old_text, "shut:", "closed:"), "b: shut", "b: closed");
    EXPECT_THAT(compare(old_text, renamed).notes, IsEmpty());
    EXPECT_THAT(compare(declarations, declarations).notes, ElementsAre(HasSubstr("neither ever runs one")));
}

TEST_F(Difference, ASpawnedBehaviourGetsItsStandIns) {
    overwrite(folder / "cub.yaml", "host: {purr: {action: []}}\nenter: purr()");
    shown(declarations + "on: {a: {do: [spawn cub, n = 1]}}",
          declarations + "on: {a: {do: [spawn cub, n = 2]}}");
}

TEST_F(Difference, AnEventThatOnlyAWildcardTakesIsTried) {
    const std::string old_text = "vars: {n: 0}\nevents: {a: , '*': }\non: {'*': {do: n += 1}}";
    EXPECT_THAT(shown(old_text, replaced(old_text, "on: {'*'", "on: {a")).counterexample,
                ElementsAre("other"));
}

TEST_F(Difference, TheScenarioRunsTheOneThatCanBeAsked) {
    const equivalence::PairComparison comparison =
        compare(declarations + "on: {a: {do: emit b}}", declarations);
    EXPECT_THAT(comparison.scenario, HasSubstr("behavior: old.yaml"));
    EXPECT_EQ(formic("test", comparison.scenario), 1) << printed();
}

TEST_F(Difference, LogsShowInWhatRunPrints) {
    const equivalence::PairComparison comparison =
        compare(declarations + "on: {a: {do: log 'before'}}", declarations + "on: {a: {do: log 'after'}}");
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("'formic run' prints")));
    EXPECT_EQ(formic("run", comparison.scenario), 0);
    EXPECT_THAT(printed(), HasSubstr("after"));
    EXPECT_EQ(formic("run", replaced(comparison.scenario, "new.yaml", "old.yaml")), 0);
    EXPECT_THAT(printed(), HasSubstr("before"));
}

TEST_F(Difference, WhatNoScenarioShowsIsNeitherProvenNorRefuted) {
    const equivalence::PairComparison comparison =
        compare(declarations + "on: {a: {do: n = x * 2}}", declarations + "on: {a: {do: n = x + x}}");
    EXPECT_EQ(comparison.verdict, Verdict::Unproven);
    EXPECT_THAT(comparison.counterexample, ElementsAre("a"));
    EXPECT_THAT(comparison.scenario, IsEmpty());
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("only in how they are written")));
}

TEST_F(Difference, AnEndlessLoopIsToldInBrief) {
    const std::string once = declarations + "on: {a: {do: [log 1, n += 1, m += 1]}}";
    const equivalence::PairComparison comparison = shown(once, replaced(once, "log 1", "raise a"));
    EXPECT_THAT(comparison.actions_of_b,
                ::testing::AllOf(HasSubstr(" more); "), ::testing::EndsWith("(faults)")));
}

TEST_F(Difference, TheExampleInTheManualWorks) {
    const std::string page = contents_of(FORMIC_SOURCE_DIR "/docs/equivalence.md");
    const auto block = [&](const std::string& name) {
        const std::size_t start = page.find("# " + name);
        return page.substr(start, page.find("```", start) - start);
    };
    const std::string command = "automaton equivalent old.yaml new.yaml --scenario difference.yaml";
    overwrite(old_path, block("old.yaml"));
    overwrite(new_path, block("new.yaml"));
    EXPECT_EQ(formic(command), 1) << printed();
    EXPECT_THAT(contents_of(folder / "difference.yaml"), HasSubstr("dist: .nan"));
    EXPECT_EQ(formic("test difference.yaml"), 1) << printed();
    EXPECT_EQ(formic("automaton minimize old.yaml -o smaller.yaml"), 0) << printed();
    EXPECT_EQ(formic("automaton equivalent old.yaml smaller.yaml"), 0) << printed();

    for (const char* name : {"old.yaml", "new.yaml"})
        overwrite(folder / name,
                  replaced(block(name), "dist: 100", "dist: {default: 100, min: 0, max: 500}"));
    EXPECT_EQ(formic(command), 0) << printed();
}

TEST_F(Difference, AHarmlessOneDoesNotHideARealOne) {
    const std::string old_text =
        declarations + "states: {s: {on: {a: {do: n = x * 2, to: t}}}, t: {on: {b: {do: m = 1}}}}";
    EXPECT_THAT(
        shown(old_text, replaced(replaced(old_text, "x * 2", "x + x"), "m = 1", "m = 2")).counterexample,
        ElementsAre("a", "b"));
}

}  // namespace
}  // namespace formic::testing
