// The findings that are about a behaviour as a whole.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

TEST(Unreachable, IsReportedAtTheOutermostState) {
    expect_found_until_cured({Unreachable,
                              R"(
inputs: {hp: {default: 1, min: 0}}
events: {go: }
states:
  a: {on: {go: a}, transitions: [{when: hp < 0, to: b}]}
  b: {on: {go: d}, states: {c: , d: }}
)",
                              "b",
                              {{"hp < 0", "hp <= 0"}, {"go: a", "go: b"}, {"{go: a}", "{go: {push: b}}"}}});
}

TEST(Unreachable, KnowsEveryWayIn) {
    const std::string start = "events: {go: }\nstates:\n  start: {on: {go: b.inner.second}}\n";
    const std::string inner = "inner: {states: {first: , second: {on: {go: out}}}}";
    const std::string out = "  out: {on: {go: b.inner.second}}\n";
    expect_found_until_cured({Unreachable,
                              start + "  b: {states: {" + inner + "}}\n" + out,
                              "b.inner.first",
                              {{"out: {on: {go: b.inner.second", "out: {on: {go: b"},
                               {"out: {on: {go: b.inner.second", "out: {on: {go: back"},
                               {"b: {states: {", "b: {history: shallow, states: {"}}});
    EXPECT_EQ(summary(findings_in(R"(
states:
  both:
    parallel: true
    on: {done: hunt}
    states:
      left: {states: {end: {final: true}}}
      right: {states: {end: {final: true}}}
  hunt:
    tree: {machine: stalk}
    on: {failed: rest}
    states:
      stalk: {states: {creep: {transitions: [{after: 1s, random: {lost: 1}}]}, lost: {final: failure}}}
  rest:
)"),
                      Unreachable),
              "");
}

TEST(DeadEnd, IsAnEndThatNothingFollows) {
    expect_found_until_cured({DeadEnd,
                              R"(
events: {go: }
states:
  idle: {on: {go: errand}}
  errand: {states: {walk: {on: {go: there}}, there: {final: true}}}
)",
                              "errand.there",
                              {{"errand: {", "errand: {on: {done: idle}, "},
                               {"errand: {", "errand: {on: {done: {do: log 1}}, "},
                               {"states:", "parallel: true\nstates:"}}});
}

TEST(DeadEnd, IsALeafWithNoWayOut) {
    expect_found_until_cured({DeadEnd,
                              R"(
events: {go: }
transitions: []
states:
  idle: {on: {go: stuck}}
  stuck: {on: {go: stuck}}
)",
                              "stuck",
                              {{"stuck: {on: {go: stuck}}", "stuck: {final: true}"},
                               {"stuck: {on: {go: stuck}}", "stuck: {enter: despawn}"},
                               {"stuck: {on: {go: stuck}}", "stuck: {on: {go: back}}"},
                               {"transitions: []", "transitions: [{after: 9s, to: idle}]"},
                               {"transitions: []", "parallel: true"}}});
    expect_found_until_cured({DeadEnd,
                              R"(
events: {go: }
states:
  both:
    parallel: true
    states:
      legs: {states: {walk: {on: {go: limp}}, limp: }}
      head: {states: {look: {on: {go: nod}}, nod: {on: {go: look}}}}
  asleep: {on: {go: both}}
)",
                              "both.legs.limp",
                              {{"go: look", "go: asleep"}}});
}

TEST(EmptyPop, InAStateThatIsAlsoEnteredPlainly) {
    expect_found_until_cured(
        {EmptyPop,
         R"(
events: {stun: , trip: }
vars: {pushed: false}
states:
  run:
    on:
      stun: {push: stunned, do: pushed = true}
      trip: stunned
  stunned: {transitions: [{after: 1s, pop: true}]}
)",
         "stunned",
         {{"trip: stunned", "trip: {push: stunned}"}, {"pop: true", "pop: true, when: pushed"}}});
}

TEST(EmptyPop, AfterLeavingThePushedStateOrAboveTheStack) {
    const std::string start = "events: {stun: , wake: }\nstates:\n  run: {on: {stun: {push: stunned}}}\n";
    expect_found_until_cured({EmptyPop,
                              start + "  stunned: {on: {wake: groggy}}\n  groggy: {on: {wake: {pop: true}}}",
                              "groggy",
                              {{"wake: groggy", "wake: {push: groggy}"}}});
    expect_found_until_cured(
        {EmptyPop,
         start + "  stunned: {}\non: {wake: {pop: true}}",
         ".",
         {{"pop: true", "pop: true, when: in(stunned)"}, {"stunned: {}", "stunned: {update: raise wake}"}}});
    expect_found_until_cured(
        {EmptyPop, "states: {a: {transitions: [{after: 1s, pop: true}]}}", "a", {{"pop: true", "to: a"}}});
}

TEST(Unhandled, WithinOneBehaviour) {
    expect_found_until_cured({Unhandled,
                              "events: {hit.fire: , go: }\nstates: {a: {enter: raise hit.fire, on: {go: a}}}",
                              "a",
                              {{"go: a", "hit: a"},
                               {"go: a", "'*': a"},
                               {"raise", "emit"},
                               {"raise hit.fire", "send hit.fire to event.sender"}}});
}

TEST(Unhandled, AndUnusedLookAtTheOtherBehaviours) {
    const std::string wolf =
        "behavior: wolf\ninputs: {prey: agent<sheep>}\n"
        "update: if prey.fat > 1 { send bite to prey }";
    const std::string sheep = "behavior: sheep\ninputs: {fat: 0}\nevents: {bite: }\n";
    const auto together = [&](const std::string& receiver) {
        const std::array<SourceText, 2> texts{{{"wolf.yaml", wolf}, {"sheep.yaml", receiver}}};
        const std::span all(texts);
        return *analysis::check(
            std::vector{*load_text(texts[0], all.last(1)), *load_text(texts[1], all.first(1))});
    };
    EXPECT_EQ(together(sheep).size(), 1U);
    EXPECT_EQ(summary(together(sheep), Unhandled), ".");
    EXPECT_EQ(together(sheep + "on: {bite: {do: despawn}}").size(), 0U);
}

TEST(Unhandled, LooksAtANamedReceiverThatIsNotBeingChecked) {
    const auto commanding = [](const std::string& more) {
        const std::string text = "events: {retreat: }\n" + more;
        const std::array<SourceText, 1> soldier{{{"soldier.yaml", text}}};
        const Program captain =
            *load_text({"captain.yaml", "members: soldier\nenter: send retreat to members"}, soldier);
        return summary(*analysis::check({&captain, 1}), Unhandled);
    };
    EXPECT_EQ(commanding(""), ".");
    EXPECT_EQ(commanding("on: {retreat: {do: despawn}}"), "");
}

TEST(Unused, IsWhatNoCodeNames) {
    const auto unused = [](const std::string& declaration, const std::string& text, const std::string& use) {
        expect_found_until_cured({Unused, declaration + "\n# use", text, {{"# use", use}}});
    };
    unused("params: {sight: 1}", "no code uses the param 'sight'", "update: log sight");
    unused("inputs: {hp: 1}", "no code uses the input 'hp'", "trees: {flee: {check: hp < 5}}");
    unused("vars: {speed: 1}", "no code uses the var 'speed'", "enter: speed = 2");
    unused("vars: {at: vec2}", "no code uses the var 'at'", "position: at");
    unused("globals: {rain: false}", "no code uses the global 'rain'", "update: log rain");
    unused("events: {died: }", "nothing handles or sends the event 'died'", "exit: emit died");
    unused("host: {roar: {action: []}}", "no code calls the host function 'roar'", "enter: roar()");
    unused("networks: {net: {inputs: 1, layers: [dense: 1]}}", "no code calls the network 'net'",
           "update: log net(1)");
}

TEST(FuzzyGap, HasAnExampleForWhichNoRuleFires) {
    const std::string yaml = R"(
inputs: {speed: 0, gap: 0}
vars: {effort: 0}
update: effort = pace(speed, gap)
fuzzy:
  pace:
    inputs:
      speed: {range: [0, 10], terms: {slow: ramp 6 0, fast: ramp 4 10}}
      gap: {range: [0, 100], terms: {near: ramp 60 0, far: ramp 40 100}}
    outputs:
      effort: {range: [0, 1], default: -7, terms: {walk: triangle 0 0.2 0.4, run: triangle 0.4 0.7 1}}
    rules:
      - if gap is near then effort is walk
      - if speed is slow and gap is far then effort is run
)";
    const std::string text = "for some inputs, no rule of 'pace' says what 'effort' should be";
    expect_found_until_cured(
        {FuzzyGap, yaml, text, {{"speed is slow and ", ""}, {"ramp 6 0", "ramp 10.1 0"}}});
    Solo solo(yaml);
    const std::vector<Finding> findings = findings_in(yaml);
    for (const analysis::Example& example : findings.at(0).examples) solo.set(example.name, example.value);
    solo.tick();
    EXPECT_EQ(solo.get("effort"), -7);

    std::string touching = yaml;  // The terms meet at 37, where both are 0.
    touching.replace(touching.find("ramp 60 0, far: ramp 40"), 23, "ramp 37 0, far: ramp 37");
    touching.erase(touching.find("speed is slow and "), 18);
    EXPECT_EQ(findings_in(touching).at(0).examples.at(1).text, "37");
}

TEST(Mergeable, StatesHaveLikeCodeAndLikeTargets) {
    expect_found_until_cured({Mergeable,
                              R"(
events: {left: , right: , go: }
vars: {speed: 0}
states:
  fork: {on: {left: a1, right: b1}}
  a1: {enter: speed = 1, on: {go: a2}}
  a2: {enter: speed = 2, on: {go: a1}}
  b1: {enter: speed=1.0, on: {go: b2}}
  b2: {enter: speed = 2, on: {go: b1}}
)",
                              "a1 b1; a2 b2",
                              {{"speed=1.0", "speed = 3"},
                               {"go: b1", "go: fork"},
                               {"go: b1", "go: {to: b1, once: true}"},
                               {"states:", "update: if in(b1) { log 1 }\nstates:"}}});
    EXPECT_EQ(summary(findings_in("events: {go: }\nstates: {red: {on: {go: green}}, green: {on: {go: red}}}"),
                      Mergeable),
              "");
}

TEST(Mergeable, TheOrderOfOtherEventsDoesNotCount) {
    const std::string head =
        "events: {x: , y: }\ninputs: {n: 0}\nstates:\n  fork: {on: {x: a, y: b}}\n  end:\n";
    expect_found_until_cured({Mergeable,
                              head + "  a: {on: {x: fork, y: end}}\n  b: {on: {y: end, x: fork}}",
                              "a b",
                              {{"y: end, x: fork", "y: fork, x: end"}}});
    expect_found_until_cured(
        {Mergeable,
         head + "  a: {on: {x: end, y: end}}\n  b: {transitions: [{on: [y, x], to: end}]}",
         "a b",
         {{"[y, x]", "y"}}});
    const std::string low = "{when: n < 5, to: end}";
    const std::string high = "{when: n > 1, to: fork}";
    expect_found_until_cured(
        {Mergeable,
         head + "  a: {on: {x: [" + low + ", " + high + "]}}\n  b: {on: {x: [" + low + ", " + high + "]}}",
         "a b",
         {{low + ", " + high, high + ", " + low}}});
}

TEST(Check, TakesThousandsOfStates) {
    constexpr int rungs = 1500;
    std::string yaml = "inputs: {x: 0, y: 0}\nstates:\n";
    for (int rung = 0; rung < rungs; ++rung) {
        const auto number = [&](int offset) { return std::to_string((rung + offset + rungs) % rungs); };
        yaml += "  s" + number(0) + ": {transitions: [{when: x * y > " + number(0) + ", to: s" + number(1) +
                "}, {when: x * y < " + number(rung == 1234 ? 0 : -1) + ", to: s" + number(-1) + "}]}\n";
    }
    EXPECT_EQ(summary(findings_in(yaml), Flicker), "s1233 s1234");
}

}  // namespace
}  // namespace formic::testing
