// What the other findings make of claims, `finally`, cooldowns, `wait_for`, `defer` and uninterruptible
// parents.
#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;

std::string all_texts(const std::string& yaml) {
    std::string texts;
    for (const Finding& finding : findings_in(yaml)) texts += finding.text + "\n";
    return texts;
}

TEST(Unused, SeesEveryPartOfATree) {
    EXPECT_EQ(all_texts(R"(
behavior: worker
resources: {seats: 1, spare: 1}
params: {rank: 1, limit: 2, least: 3}
vars: {bench: agent<worker>, glow: 0, paid: 0, gold: 0, notes: "list<int, 4>"}
host: {tidy: {action: []}}
events: {wage: {sum: float}, bell: }
trees:
  dig: {params: {pile: 0}, vars: {swings: 0}, tree: {do: swings += 1; pile += swings}}
tree:
  sequence:
    - {claim: {wait: 1s}, of: bench.seats, priority: rank, patience: limit, finally: 'glow = 0; tidy(); clear(notes)'}
    - {wait_for: wage, when: event.sum > least, do: paid = event.sum}
    - {subtree: dig, with: {pile: gold}}
    - {wait_for: bell}
)"),
              "");
    EXPECT_EQ(all_texts(R"(
params: {rank: 1, limit: 2, least: 3}
vars: {glow: 0}
events: {bell: }
trees:
  for_others:
    tree: {claim: {wait_for: bell, when: least > 0}, of: seats, priority: rank, patience: limit, finally: glow = 0}
)"),
              "");
}

TEST(Unused, IsAResourceThatNoneOfSeveralBehavioursClaims) {
    const SourceText bed{"bed.yaml", "behavior: bed\nresources: {sleepers: 1, cats: 1}"};
    const SourceText guest{
        "guest.yaml", "behavior: guest\nvars: {bed: agent<bed>}\ntree: {claim: succeed, of: bed.sleepers}"};
    EXPECT_EQ(summary(*analysis::check(std::vector{*load_text(bed), *load_text(guest, {bed})}), Unused),
              "no checked behaviour claims the resource 'cats'");
}

TEST(Never, KnowsThatCodeInFinallyAssigns) {
    expect_found_until_cured({Never,
                              "vars: {n: {default: 0, max: 1}}\ntree: {sequence: [check: n > 5, wait: 1s]}",
                              ".",
                              {{"wait: 1s", "{wait: 1s, finally: n += 3}"}}});
}

TEST(Never, KnowsThatCooldownsAndPlacesComeAndGo) {
    const std::string start =
        "resources: {seats: 2}\ntree: {id: slam, cooldown: succeed, for: 1s}\ntransitions: [{do: log 1, "
        "when: ";
    for (const char* condition : {"not ready(slam)", "ready(slam)", "free(seats) > 0", "free(seats) == 0",
                                  "free(seats) == 1 and seats == 2", "not ready(slam) and time_in_state > 1"})
        EXPECT_EQ(all_texts(start + condition + "}]"), "") << condition;
    for (const char* condition : {"ready(slam) and not ready(slam)", "free(seats) < 0"})
        EXPECT_EQ(summary(findings_in(start + condition + "}]"), Never), ".") << condition;
}

TEST(Never, IsAWaitForThatCannotBeMet) {
    expect_found_until_cured(
        {Never,
         "events: {pay: {sum: float}}\ntree: {wait_for: pay, when: event.sum < 1 and event.sum > 2}",
         ".",
         {{" and ", " or "}}});
    expect_found_until_cured({Never,
                              "events: {pay: {sum: float}}\non: {pay: {force: true, do: log 1}}\nstates: {a: "
                              "{tree: {wait_for: pay}}}",
                              "a",
                              {{"force: true, ", ""},
                               {"states: {a: {tree: {wait_for: pay}}}", "tree: {wait_for: pay}"},
                               {"force: true", "force: true, continue: true"},
                               {"force: true", "force: true, when: event.sum > 1"}}});
}

TEST(Swallowed, IsNeitherCausedNorHiddenByAWaitFor) {
    const std::string start =
        "events: {hit: }\non: {hit: b}\nstates:\n  b: {transitions: [{after: 1s, to: a}]}\n";
    EXPECT_EQ(all_texts(start + "  a: {tree: {wait_for: hit}}"), "");
    expect_found_until_cured(
        {Swallowed,
         start +
             "  a: {tree: {parallel: [wait_for: hit, machine: m]}, states: {m: }, on: {hit: {do: log 1}}}",
         "a .",
         {{", on: {hit: {do: log 1}}", ""}}});
}

TEST(Swallowed, StopsAtAStateThatDefers) {
    expect_found_until_cured({Swallowed,
                              R"(
events: {hit: }
on: {hit: b}
states:
  a: {states: {inner: {on: {hit: {do: log 1}}}}}
  b:
)",
                              "a.inner .",
                              {{"a: {", "a: {defer: [hit], "}}});
}

TEST(Unhandled, IsAnEventThatIsDeferredInVain) {
    const std::string gunner = R"(
events: {fire: , order.go: , order.stop: }
states:
  ready: {on: {order.go: reloading, order.stop: ready}}
  reloading: {defer: [fire, order.*], transitions: [{after: 2s, to: ready}]}
)";
    EXPECT_EQ(all_texts(gunner), "'reloading' defers 'fire', but no transition or 'wait_for' handles it\n");
    expect_found_until_cured(
        {Unhandled,
         gunner,
         "reloading",
         {{"order.stop: ready", "fire: ready"}, {"ready: {", "ready: {tree: {wait_for: fire}, "}}});
}

TEST(Unhandled, CountsAWaitFor) {
    expect_found_until_cured({Unhandled,
                              "events: {ring: }\nupdate: raise ring\ntree: {wait: 1s}",
                              ".",
                              {{"wait: 1s", "wait_for: ring"}}});
}

TEST(Mergeable, TellsApartWhatStatesDeferAndReset) {
    expect_found_until_cured({Mergeable,
                              R"(
events: {go: , hit: }
transitions:
  - {id: one, on: hit, once: true, do: log 1}
  - {id: two, on: hit, once: true, do: log 2}
states:
  start: {on: {go: {random: {a: 1, b: 1}}}}
  a: {enter: reset one, on: {go: start}}
  b: {enter: reset one, on: {go: start}}
)",
                              "a b",
                              {{"reset one", "reset two"}, {"a: {enter", "a: {defer: [hit], enter"}}});
}

TEST(Flicker, IsHeldUpByAnUninterruptibleParent) {
    expect_found_until_cured({Flicker,
                              R"(
inputs: {x: 0}
transitions: [{when: x > 1 and in(swing), to: idle}]
states:
  idle: {transitions: [{when: x > 0, to: combo}]}
  combo: {transitions: [{after: 1s, to: idle}], states: {swing: }}
)",
                              "combo.swing idle",
                              {{"combo: {", "combo: {interruptible: false, "}}});
}

TEST(Shadowed, IsNotCausedByWhatAnUninterruptibleParentHoldsUp) {
    expect_found_until_cured({Shadowed,
                              R"(
inputs: {x: 0}
transitions: [{when: x > 0, to: idle}]
states:
  combo: {states: {swing: {transitions: [{when: x > 1, to: idle}]}}}
  idle:
)",
                              "combo.swing .",
                              {{"combo: {", "combo: {interruptible: false, "}}});
}

TEST(DeadEnd, IsALeafThatAnUninterruptibleParentKeeps) {
    expect_found_until_cured({DeadEnd,
                              R"(
events: {go: , call: }
on: {call: idle}
states:
  idle: {on: {go: combo}}
  combo: {interruptible: false, states: {feint: {on: {go: idle, call: stuck}}, stuck: }}
)",
                              "combo.stuck",
                              {{"interruptible: false, ", ""},
                               {"{call: idle}", "{call: {to: idle, force: true}}"},
                               {"combo: {", "combo: {on: {go: idle}, "}}});
}

TEST(Shadowed, LeavesTimersThatReadTheEventAlone) {
    EXPECT_EQ(all_texts(R"(
events: {stun: {seconds: float}}
states:
  idle: {on: {stun: dazed}}
  dazed: {transitions: [{every: event.seconds / 4, do: log 1}, {after: event.seconds, to: idle}, {after: 5s, to: idle}]}
)"),
              "");
}

TEST(Never, KnowsThatATaskAssignsItsValue) {
    expect_found_until_cured({Never,
                              R"(
vars: {n: {default: 0, max: 1}}
host: {search: {task: [], returns: float}}
tree: {sequence: [task: search(), check: n > 5]}
)",
                              ".",
                              {{"task: search()", "task: n = search()"}}});
    EXPECT_EQ(all_texts(R"(
vars: {finds: "list<float, 4>"}
host: {search: {task: [], returns: float}}
tree: {task: 'finds[0] = search()'}
)"),
              "");
}

TEST(Curves, AreReadAsTheirShapesAndCountAsUsed) {
    const std::string start =
        "inputs: {x: 0}\ncurves: {urge: {linear: [0, 10]}}\ntransitions: [{do: log 1, when: ";
    EXPECT_EQ(all_texts(start + "urge(x) > 0.5}]"), "");
    EXPECT_EQ(summary(findings_in(start + "urge(x) > 1.5}]"), Never), ".");
    EXPECT_EQ(all_texts(start + "x > 0.5}]"), "no code uses the curve 'urge'\n");
}

}  // namespace
}  // namespace formic::testing
