// Behaviours with lists, maps, loops, functions, enums, moments, `initial`, kinds and `continue`.
#include "equivalence/workshop.hpp"

namespace formic::testing {
namespace {

using enum equivalence::PairComparison::Verdict;

const std::string with_data = R"(behavior: probe
enums: {mood: [calm, angry]}
params: {most: 3, ps: {type: "list<int, 2>", default: [4]}}
inputs: {x: 0, temper: mood, position: vec2, friend: agent<probe>, due: moment}
vars: {m: 0, n: 0, at: moment, xs: {type: "list<int, 3>", default: [1, 2]}, ks: "map<mood, int, 2>"}
events: {a: , b: }
)";

class Data : public Workshop {
protected:
    Verdict of_bodies(const std::string& old_body, const std::string& new_body) const {
        return compare(with_data + old_body, with_data + new_body).verdict;
    }
    Verdict of_actions(const std::string& old_code, const std::string& new_code) const {
        return of_bodies("on: {a: {do: \"" + old_code + "\"}}", "on: {a: {do: \"" + new_code + "\"}}");
    }
    Verdict of_edit(const std::string& body, std::string_view part, std::string_view by) const {
        return compare(with_data + body, replaced(with_data + body, part, by)).verdict;
    }
};

TEST_F(Data, ActionsAreComparedByWhatTheyDo) {
    EXPECT_EQ(of_actions("for v in xs { n += v }", "for w in xs { n = w + n }"), Equivalent);
    EXPECT_EQ(of_actions("append(xs, 1); at = now", "at = now; append(xs, 1)"), Equivalent);
    for (const auto& [old_code, new_code] : std::vector<std::pair<std::string, std::string>>{
             {"for v in xs { n += v }", "for v in ps { n += v }"},
             {"append(xs, 1); n = size(xs)", "n = size(xs); append(xs, 1)"},
             {"n = min(xs)", "n = max(xs)"},
             {"ks['calm'] = 1", "ks['angry'] = 1"},
             {"clear(ks)", "log 1; clear(xs)"},
             {"at = now", "at = now + 1s"},
             {"xs[int(random(0, 2))] += 1; n = random()",
              "xs[int(random(0, 2))] = xs[int(random(0, 2))] + 1; n = random()"}}) {
        const auto comparison = compare(with_data + "on: {a: {do: \"" + old_code + "\"}}",
                                        with_data + "on: {a: {do: \"" + new_code + "\"}}");
        ASSERT_EQ(comparison.verdict, Different) << old_code;
        EXPECT_EQ(formic("test", comparison.scenario), 1) << comparison.scenario << printed();
    }
    EXPECT_NE(of_actions("n = count(p in near(probe, 1), p.x > 0)", "n = count(p in agents(probe), p.x > 0)"),
              Equivalent);
}

TEST_F(Data, DeclarationsCount) {
    const std::string body = "on: {a: {do: 'append(xs, ps[0])'}}";
    EXPECT_EQ(of_edit(body, "default: [1, 2]", "default: [1, 3]"), Different);
    EXPECT_EQ(of_edit(body, "default: [4]", "default: [5]"), Different);
    EXPECT_NE(of_edit(body, "list<int, 3>", "list<int, 4>"), Equivalent);
    EXPECT_NE(of_edit(body, "default: [1, 2]", "default: [1, 2], when_full: ignore"), Equivalent);
    EXPECT_THAT(compare(with_data + body, with_data + body).notes,
                Contains(HasSubstr("faults its agent is left out")));
}

TEST_F(Data, InitialCounts) {
    const auto starting = [](const std::string& code) {
        return replaced(with_data, "n: 0", "n: {type: float, initial: '" + code + "'}");
    };
    EXPECT_EQ(compare(starting("most * 2"), starting("2 * most")).verdict, Equivalent);
    EXPECT_EQ(compare(starting("most * 2"), starting("most")).verdict, Different);
    EXPECT_EQ(compare(starting("most"), with_data).verdict, Different);
}

TEST_F(Data, AnEnumHasOnlyItsValues) {
    const std::string body = "on: {a: {when: temper == 'calm', do: n += 1}}";
    EXPECT_EQ(of_edit(body, "== 'calm'", "!= 'angry'"), Equivalent);
    EXPECT_EQ(of_edit(body, "== 'calm'", "== 'angry'"), Different);
    const std::string three = replaced(with_data, "angry]", "angry, wary]") + body;
    EXPECT_EQ(compare(three, replaced(three, "== 'calm'", "!= 'angry'")).verdict, Different);
}

TEST_F(Data, AFunctionIsItsCode) {
    const std::string plain = "on: {a: {when: x > most, do: n += x}}";
    const std::string calling = R"(functions:
  above: {params: {limit: float}, value: x > limit}
  gain: {do: n += x}
on: {a: {when: above(most), do: gain()}})";
    EXPECT_EQ(of_bodies(plain, calling), Equivalent);
    EXPECT_EQ(of_edit(calling, "x > limit", "x >= limit"), Different);
    EXPECT_EQ(of_edit(calling, "n += x", "n -= x"), Different);
}

TEST_F(Data, ContinuePassesTheEventOn) {
    const std::string passing = "on: {a: {do: n += 1}}\nstates: {s: {on: {a: {do: m += 1, continue: true}}}}";
    EXPECT_EQ(of_bodies(passing, "on: {a: {do: [m += 1, n += 1]}}"), Equivalent);
    EXPECT_EQ(of_edit(passing, "continue: true", "continue: false"), Different);
}

TEST_F(Data, TheMinimalMachineKeepsTheDeclarationsAndSaysWhichKindsItLoses) {
    overwrite(folder / "base.yaml", replaced(with_data, "behavior: probe", "") + R"(
functions: {gain: {abstract: true}}
states: {s: {on: {a: t}}, t: {enter: gain(), on: {a: s}}}
)");
    overwrite(old_path, R"(behavior: probe
use: base
vars: {hp: {type: float, initial: most}}
functions: {gain: {do: "for v in xs { hp += v }"}}
extend: {s: {on: {b: {when: temper == 'calm', do: "ks[temper] += 1"}}}}
)");
    const auto rewritten = equivalence::rewrite_minimal(old_path, new_path);
    ASSERT_TRUE(rewritten) << rewritten.error().message();
    EXPECT_THAT(rewritten->notes, Contains(HasSubstr("not of the kind 'base'")));
    const auto comparison = compare(contents_of(old_path), rewritten->yaml);
    EXPECT_EQ(comparison.verdict, Equivalent);
    EXPECT_THAT(comparison.notes, Contains(HasSubstr("is of the kind 'base'")));
}

TEST_F(Data, WhatAMachineCannotFollowIsRefusedByName) {
    const std::string head = with_data + R"(functions:
  big: {value: n > 1}
  bigger: {value: big() and x > 1}
  far: {params: {other: agent<probe>}, value: other.x > 1}
  mate: {value: friend}
  ring: {do: raise b}
  relay: {do: ring()}
  vanish: {do: despawn}
  age: {value: time_in_state}
  named: {value: event.name == 'a'}
)";
    const auto when = [](const std::string& code) { return "on: {a: {when: \"" + code + "\"}}"; };
    const std::vector<std::pair<std::string, std::string>> cases{
        {when("size(^ps) > 1"), "a condition reads the list 'ps'"},
        {when("any(p in ^agents(probe), p.x > 1)"), "'agents'"},
        {when("any(i in ^range(3), i > x)"), "'range'"},
        {when("^is(friend, probe)"), "'is'"},
        {when("^due == never"), "the moment 'due'"},
        {when("^since(due) > 1"), "'since'"},
        {when("^bigger()"), "the var 'n', in the function 'big'"},
        {when("^far(friend)"), "another agent's 'x', in the function 'far'"},
        {when("mate().^x > 1"), "another agent's 'x'"},
        {"update: for v in xs { ^raise b }", "this 'raise' is in a 'for'"},
        {"update: for v in xs { n = ^time_in_state }", "an action reads 'time_in_state'"},
        {"update: ^relay()", "the function 'relay' has a 'raise'"},
        {"update: ^vanish()", "the function 'vanish' has a 'despawn'"},
        {"update: n = ^age()", "the function 'age' reads 'time_in_state'"},
        {"on: {a: {do: 'if ^named() { n = 1 }'}}", "the function 'named' reads 'event'"},
    };
    for (const auto& [body, reason] : cases) {
        const auto result = flatten(head + replaced(body, "^", ""));
        ASSERT_FALSE(result) << body;
        const Diagnostic& first = result.error().diagnostics()[0];
        EXPECT_THAT(first.text, ::testing::AllOf(HasSubstr("cannot be flattened"), HasSubstr(reason)))
            << body;
        EXPECT_EQ(first.column, body.find('^') + 1) << body;
    }
}

TEST_F(Data, AFunctionThatReadsAValueUnderWithIsRefused) {
    overwrite(folder / "part.yaml",
              "params: {gain: 1}\nvars: {n: 0}\nfunctions: {grow: {do: n += gain}}\nupdate: grow()");
    const auto result = flatten("states: {s: {use: part, with: {gain: 2}}}");
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message(), HasSubstr("the function 'grow' reads a value under 'with'"));
}

TEST_F(Data, AValueUnderWithIsNotMistakenForAnElement) {
    overwrite(folder / "part.yaml",
              "params: {gain: 1}\nvars: {n: 0}\nupdate: for i in range(3) { n += gain }");
    EXPECT_TRUE(flatten("inputs: {k: 0}\nstates: {s: {use: part, with: {gain: k}}}"));
    const auto result = flatten("inputs: {i: 0}\nstates: {s: {use: part, with: {gain: i}}}");
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message(), HasSubstr("reads 'i', which a local hides here"));
}

TEST_F(Data, TheFreePlacesOfAResourceAreNotItsCapacity) {
    const std::string seats = "resources: {seats: 2}\n";
    EXPECT_EQ(
        verdict(seats + "on: {a: {do: n = free(seats)}}", seats + "on: {a: {do: n = free(self.seats)}}"),
        Verdict::Equivalent);
    EXPECT_NE(verdict(seats + "on: {a: {do: n = free(seats)}}", seats + "on: {a: {do: n = seats}}"),
              Verdict::Equivalent);
}

TEST_F(Data, CurvesCompareByTheirNumbers) {
    const auto body = [](const std::string& top) {
        return "curves: {urge: {piecewise: [[0, 0], [" + top +
               ", 1]]}}\non: {a: {when: urge(x) > 0.5, do: n += 1}}";
    };
    EXPECT_EQ(verdict(body("4"), body("4.0")), Verdict::Equivalent);
    EXPECT_EQ(verdict(body("4"), body("8")), Verdict::Different);
}

TEST_F(Data, AnUninterruptibleParentHoldsUpWhatItsLeavesWouldEach) {
    const auto body = [](const std::string& parent, const std::string& leaf) {
        return "transitions: [{when: x > 5, to: t}]\nstates:\n  s: {" + parent + "states: {u: {" + leaf +
               "on: {a: v}}, v: {" + leaf + "on: {a: t}}}}\n  t: {enter: n += 1, on: {b: s}}";
    };
    const std::string firm = "interruptible: false, ";
    EXPECT_EQ(verdict(body(firm, ""), body("", firm)), Verdict::Equivalent);
    expect_to_run_alike(5);
    EXPECT_EQ(verdict(body(firm, ""), body("", "")), Verdict::Different);
}

}  // namespace
}  // namespace formic::testing
