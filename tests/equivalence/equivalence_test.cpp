// Refactorings that are safe, each beside a slip that is not.
#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

using Equivalence = Workshop;

std::string guarded_by(const std::string& condition) {
    return "states:\n  idle:\n    transitions: [{when: \"" + condition +
           "\", to: busy}]\n  busy: {enter: n += 1}\n";
}

TEST_F(Equivalence, NestedAndRenamedStatesMatchFlatOnes) {
    const std::string flat = R"(
states:
  walk:
    on: {a: run, c: {do: n = 0, to: dead}}
  run:
    enter: n = n + 1
    on: {b: walk, c: {do: n = 0, to: dead}}
  dead: {final: true}
)";
    const std::string nested = R"(
states:
  живой:
    on: {c: gone}
    exit: n=0.0
    states:
      慢: {on: {a: {do: "n   +=   1", to: 快}}}
      快: {on: {b: 慢}}
  gone: {final: true}
)";
    const equivalence::PairComparison comparison = compare(declarations + flat, declarations + nested);
    EXPECT_EQ(comparison.verdict, Verdict::Equivalent);
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("despawned")));
    EXPECT_THAT(comparison.scenario, IsEmpty());
    EXPECT_EQ(verdict(flat, replaced(nested, "{final: true}", "")), Verdict::Different);
}

TEST_F(Equivalence, ConditionsAreComparedByWhatTheyMean) {
    EXPECT_EQ(verdict(guarded_by("x < 5"), guarded_by("5 > x")), Verdict::Equivalent);
    EXPECT_EQ(verdict(guarded_by("x < 5 and x < 9"), guarded_by("self.x < 5")), Verdict::Equivalent);
    EXPECT_EQ(verdict(guarded_by("not (armed or y > 1)"), guarded_by("!armed && !(1 < y)")),
              Verdict::Equivalent);
    EXPECT_EQ(verdict(guarded_by("x < 5"), guarded_by("x <= 5")), Verdict::Different);
}

TEST_F(Equivalence, NanFailsBothComparisonsUnlessARangeRulesItOut) {
    const equivalence::PairComparison open =
        compare(declarations + guarded_by("x >= 5"), declarations + guarded_by("not x < 5"));
    EXPECT_THAT(open.scenario, HasSubstr("x: .nan"));
    EXPECT_EQ(formic("test", open.scenario), 1) << printed();

    const std::string ranged = replaced(declarations, "x: 0", "x: {default: 0, min: 0, max: 100}");
    EXPECT_EQ(compare(ranged + guarded_by("x >= 5"), ranged + guarded_by("not x < 5")).verdict,
              Verdict::Equivalent);
}

TEST_F(Equivalence, IndependentAssignmentsMaySwapPlaces) {
    EXPECT_EQ(verdict("on: {a: {do: [m = 1, log 7, n = x + y]}}", "on: {a: {do: [n = y + x, m = 1, log 7]}}"),
              Verdict::Equivalent);
    EXPECT_EQ(verdict("on: {a: {do: [m = 1, n = m]}}", "on: {a: {do: [n = m, m = 1]}}"), Verdict::Different);
    EXPECT_EQ(
        verdict("on: {a: {do: [m = random(), n = random()]}}", "on: {a: {do: [n = random(), m = random()]}}"),
        Verdict::Different);
}

TEST_F(Equivalence, LiteralsKeepTheirTypes) {
    EXPECT_EQ(verdict("on: {a: {do: [let k = 2147483647, k += 1, n = k]}}",
                      "on: {a: {do: [let k = 2147483647.0, k += 1, n = k]}}"),
              Verdict::Different);
    EXPECT_EQ(
        verdict("on: {a: {do: [let k = x, n = k * k]}}", "on: {a: {do: [let side = x, n = side * side]}}"),
        Verdict::Equivalent);
}

TEST_F(Equivalence, AnIfOnInputsMatchesTwoTransitions) {
    const std::string guards = "on: {a: [{when: x < 5, do: log 1}, {do: raise b}], b: {do: log 2}}";
    EXPECT_EQ(verdict(guards, R"(on: {a: {do: "if x < 5 { log 1 } else { log 2 }"}, b: {do: log 2}})"),
              Verdict::Equivalent);
}

TEST_F(Equivalence, RegionsMatchTheirProduct) {
    const std::string regions = R"(
states:
  both:
    parallel: true
    states:
      left:
        states:
          off: {on: {a: lit}}
          lit:
      right:
        on: {b: {when: in(lit) and armed, do: log 1}}
)";
    const std::string product =
        "states: {dark: {on: {a: bright}}, bright: {on: {b: {when: armed, do: log 1}}}}";
    EXPECT_EQ(verdict(regions, product), Verdict::Equivalent);
    EXPECT_EQ(verdict(replaced(regions, "in(lit)", "in(off)"), product), Verdict::Different);
}

TEST_F(Equivalence, HistoryAStackAndBackCanDoTheSameJob) {
    const std::string steps = "states: {one: {on: {a: two}}, two: {on: {a: {do: log 2, to: one}}}}";
    const std::string history =
        "states:\n  work: {history: shallow, on: {b: rest}, " + steps + "}\n  rest: {on: {c: work}}";
    const std::string stack =
        "states:\n  work: {on: {b: {push: rest}}, " + steps + "}\n  rest: {on: {c: {pop: true}}}";
    const std::string back = R"(
states:
  one: {on: {a: two, b: rest}}
  two: {on: {a: {do: log 2, to: one}, b: rest}}
  rest: {on: {c: {back: true}}}
)";
    EXPECT_EQ(verdict(history, stack), Verdict::Equivalent);
    EXPECT_EQ(verdict(history, back), Verdict::Equivalent);
    EXPECT_EQ(verdict(replaced(history, "history: shallow, ", ""), stack), Verdict::Different);
}

TEST_F(Equivalence, OnceIsRemembered) {
    const std::string states = "states: {fresh: {on: {a: {do: log 1, to: spent}}}, spent: }";
    EXPECT_EQ(verdict("on: {a: {once: true, do: log 1}}", states), Verdict::Equivalent);
    EXPECT_EQ(verdict("on: {a: {do: log 1}}", states), Verdict::Different);
}

TEST_F(Equivalence, InputsDoNotChangeWithinATick) {
    // After `a`, the condition still holds when `pending` tests it, unless `b` has come first.
    const std::string direct =
        "on: {a: {when: armed, to: over}}\nstates: {idle: , over: {update: log 1, on: {a: {}}}}";
    const std::string by_a_detour = R"(
states:
  idle: {on: {a: {when: armed, to: pending}}}
  pending: {transitions: [{when: armed, to: over}]}
  over: {update: log 1}
)";
    EXPECT_EQ(verdict(direct, by_a_detour), Verdict::Equivalent);
    EXPECT_EQ(verdict(direct, replaced(by_a_detour, "pending: {", "pending: {on: {b: idle}, ")),
              Verdict::Different);
}

TEST_F(Equivalence, AnActionMayComeLaterInItsTick) {
    const std::string at_once = "states: {idle: {on: {a: {do: log 1, to: over}}}, over: }";
    const std::string later =
        "states: {idle: {on: {a: soon}}, soon: {transitions: [{when: true, do: log 1, to: over}]}, over: }";
    EXPECT_EQ(verdict(at_once, later), Verdict::Equivalent);
    EXPECT_EQ(verdict("on: {b: {do: log 2}}\n" + at_once, "on: {b: {do: log 2}}\n" + later),
              Verdict::Different);
}

TEST_F(Equivalence, ACancelMayNotComeLater) {
    const std::string start = "enter: send b after 0s\non: {b: {do: n += 1}}\nstates: {idle: {on: {a: ";
    EXPECT_NE(verdict(start + "{do: cancel b, to: over}}}, over: }",
                      start + "soon}}, soon: {transitions: [{when: true, do: cancel b, to: over}]}, over: }"),
              Verdict::Equivalent);
}

TEST_F(Equivalence, ParamsAreFreeIfBothDeclareThemAlike) {
    const std::string params = "params: {near: 2, far: 9}\n";
    EXPECT_EQ(verdict(params + guarded_by("x < near and x < far"), params + guarded_by("x < near")),
              Verdict::Different);
    EXPECT_EQ(verdict(guarded_by("x < 2"), params + guarded_by("x < near")), Verdict::Equivalent);
    EXPECT_EQ(verdict(params + guarded_by("x < near"), "params: {near: 3}\n" + guarded_by("x < near")),
              Verdict::Different);
}

TEST_F(Equivalence, AUsedFileMatchesItsBodyWrittenOut) {
    overwrite(folder / "part.yaml", R"(
params: {reach: 1}
inputs: {x: 0}
vars: {n: 0}
states:
  idle: {transitions: [{when: x < reach, to: busy}]}
  busy: {enter: n += reach / 5}
)");
    const std::string written_out = replaced(guarded_by("x < 5"), "n += 1", "n += 5 / 5");
    EXPECT_EQ(verdict(written_out, "states: {outer: {use: part, with: {reach: 5}}}"), Verdict::Equivalent);
    EXPECT_EQ(verdict(written_out, "states: {outer: {use: part, with: {reach: y}}}"), Verdict::Different);
}

TEST_F(Equivalence, AnIntUnderWithIsTruncatedBeforeItIsUsed) {
    overwrite(folder / "part.yaml", "params: {k: int}\nvars: {n: 0}\nupdate: n = k * 2");
    const std::string user = "states: {s: {use: part, with: {k: 7 / 2}}}";
    EXPECT_EQ(verdict("update: n = div(7, 2) * 2", user), Verdict::Equivalent);
    EXPECT_EQ(verdict("update: n = 7 / 2 * 2", user), Verdict::Different);
}

TEST_F(Equivalence, AnActionThatReadsTheEventDependsOnWhichItIs) {
    const std::string head = "vars: {n: 0}\nevents: {hit: {damage: float}, hurt: {damage: float}}\n";
    const std::string in_do = head + R"(on: {hit: {do: n -= event.damage}, hurt: {do: n -= event.damage}})";
    EXPECT_EQ(
        compare(in_do, head + "states: {s: {on: {'*': t}}, t: {enter: n -= event.damage, on: {'*': t}}}")
            .verdict,
        Verdict::Equivalent);
    EXPECT_EQ(compare(in_do, head + "on: {hit: {do: raise hurt}, hurt: {do: n -= event.damage}}").verdict,
              Verdict::Different);
}

TEST_F(Equivalence, AFuzzySystemIsPartOfTheActionThatCallsIt) {
    const std::string fll = contents_of(FORMIC_SOURCE_DIR "/bench/pace_sugeno.fll");
    overwrite(folder / "first.fll", fll);
    overwrite(folder / "second.fll", replaced(fll, "0.15", "0.25"));
    const std::string body = "fuzzy: {pace: first.fll}\non: {a: {do: \"n = pace(x, y)\"}}";
    EXPECT_EQ(verdict(body, body), Verdict::Equivalent);
    EXPECT_NE(verdict(body, replaced(body, "first", "second")), Verdict::Equivalent);
}

TEST_F(Equivalence, AProofSaysWhatItTakesForGranted) {
    const equivalence::PairComparison comparison =
        compare("inputs: {x: 1}\nvars: {n: 0}\nevents: {a: , spare: }\non: {a: {do: log x}}",
                "inputs: {x: 2}\nevents: {a: }\non: {a: {do: log x}}");
    EXPECT_EQ(comparison.verdict, Verdict::Equivalent);
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("default of 'x'"), HasSubstr("has the var 'n'"),
                                              HasSubstr("not accept the event 'spare'")));
}

}  // namespace
}  // namespace formic::testing
