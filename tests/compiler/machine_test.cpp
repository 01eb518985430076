// What states, transitions and trees are compiled to.
#include <gmock/gmock.h>

#include <string>

#include "compiler/disassembly.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

TEST(CompiledMachine, StatesThatTakeTurnsShareClocks) {
    const std::string text = disassembly(R"(
transitions: [{every: 9s, to: a}]
states:
  a: {transitions: [{after: 1s, to: b}, {after: 2s, to: b}]}
  b: {transitions: [{after: 3s, to: a}]}
)");
    EXPECT_THAT(text, HasSubstr("regions 1, clocks 3,"));
    EXPECT_EQ(states_in(text), R"(
state root#0, region0, initial a#1
  transition every
    clock0: 9.0
    to a#1, domain root#0
state a#1 in root#0, region0
  transition after
    clock1: 1.0
    to b#2, domain root#0
  transition after
    clock2: 2.0
    to b#2, domain root#0
state b#2 in root#0, region0
  transition after
    clock1: 3.0
    to a#1, domain root#0
)");
}

TEST(CompiledMachine, ParallelStatesShareNothing) {
    EXPECT_EQ(states_in(disassembly(R"(
parallel: true
states:
  legs: {tree: {wait: 1s}}
  arms: {tree: {wait: 2s}}
)")),
              R"(
state root#0, region0, parallel
state legs#1 in root#0, region1
  tree
    wait, owns cell0
      clock0: 1.0
state arms#2 in root#0, region2
  tree
    wait, owns cell1
      clock1: 2.0
)");
}

TEST(CompiledMachine, ACurveIsTheCodeThatDefinesIt) {
    EXPECT_EQ(disassembly("vars: {x: 0}\ncurves: {f: {power: [2, 8], exponent: 3}}\nupdate: x = f(x)"),
              disassembly("vars: {x: 0}\nupdate: x = pow(ramp(x, 2, 8), 3)"));
}

TEST(CompiledMachine, SettingsThatAreOffAndCurvesThatAreUnusedCostNothing) {
    EXPECT_EQ(disassembly(R"(
curves: {f: {logistic: [0, 1]}}
tree: {random: [{sequence: [wait: 1s], memory: false, finally: }], fall_through: false})"),
              disassembly("tree: {random: [sequence: [wait: 1s]]}"));
}

TEST(CompiledMachine, CooldownsOutlastTheirStatesAndAreNotShared) {
    const std::string text = disassembly(R"(
events: {go: }
states:
  a: {transitions: [{on: go, cooldown: 2s, to: b}]}
  b: {transitions: [{on: go, once: true, to: a}]}
)");
    EXPECT_THAT(below(text, "state a#1"), HasSubstr("cooldown0: 2.0\n"));
    EXPECT_THAT(below(text, "state b#2"), HasSubstr("cooldown1: 1e+30\n"));
}

TEST(CompiledMachine, OnlyAStateThatReadsItsTimeHasAClockForIt) {
    EXPECT_EQ(states_in(disassembly("vars: {t: float}\nstates: {a: {update: t = time_in_state}, b: }")), R"(
state root#0, region0, initial a#1
state a#1 in root#0, region0, entered clock0
  update:
    store t = @seconds_since(clock0)
state b#2 in root#0, region0
)");
}

TEST(CompiledMachine, ADomainIsTheInnermostStateThatStaysActive) {
    const std::string text = disassembly(R"(
events: {e: }
states:
  outer:
    transitions: [{on: e, to: two}, {on: e, to: two, internal: true}]
    states:
      one: {transitions: [{on: e, to: two}, {on: e, to: one}, {on: e, to: outer}, {on: e, to: away}]}
      two:
  away:
)");
    EXPECT_EQ(below(text, "state outer#1"), R"(
transition on e
  to two#3, domain root#0, keeps stack
transition on e
  to two#3, domain outer#1
)");
    EXPECT_EQ(below(text, "state one#2"), R"(
transition on e
  to two#3, domain outer#1
transition on e
  to one#2, domain outer#1, keeps stack
transition on e
  to outer#1, domain root#0, keeps stack
transition on e
  to away#4, domain root#0
)");
}

TEST(CompiledMachine, AParallelStateIsNoDomain) {
    const std::string text = disassembly(R"(
events: {e: }
states:
  both:
    parallel: true
    states: {left: {transitions: [{on: e, to: right}]}, right: }
)");
    EXPECT_THAT(text, HasSubstr("to right#3, domain root#0, keeps stack\n"));
}

TEST(CompiledMachine, StacksHistoryAndBackTakeMemoryOnlyWhereTheyAreUsed) {
    EXPECT_EQ(states_in(disassembly(R"(
events: {e: }
states:
  a:
    history: deep
    states: {x: {transitions: [{on: e, back: true}]}, y: }
    transitions: [{on: e, push: b}]
  b: {transitions: [{on: e, pop: true}]}
)")),
              R"(
state root#0, region0, initial a#1, stack cell0
state a#1 in root#0, region0, deep history, initial x#2, previous cell1, memory0
  transition on e
    push b#4, domain root#0
state x#2 in a#1, region0
  transition on e
    back, domain a#1
state y#3 in a#1, region0
state b#4 in root#0, region0
  transition on e
    pop, domain root#0
)");
}

TEST(CompiledMachine, APatternBecomesTheEventsThatItMatches) {
    const std::string text = disassembly(R"(
vars: {hp: float}
events: {hit.fire: {damage: float}, heal: , hit.ice: {damage: float}}
transitions: [{on: hit, when: event.damage > 1, do: hp = 0}]
)");
    EXPECT_EQ(below(text, "state root#0"), R"(
transition on hit.fire hit.ice
  guard:
    %0 = less 1.0, @event.damage
    yield %0
  stay
  do:
    store hp = 0
)");
}

TEST(CompiledMachine, BestHasARouteForAWinnerThatIsActiveAlready) {
    const std::string text =
        disassembly("vars: {x: float}\ntransitions: [{every: 1s, best: {a: x, b: 2}}]\nstates: {a: , b: }");
    EXPECT_THAT(text, HasSubstr("    to a#1, domain root#0\n    to b#2, domain root#0\n    stay\n"));
}

TEST(CompiledMachine, StatesThatDoTheSameEachTickShareAGroup) {
    const std::string text = disassembly(R"(
vars: {x: float}
events: {e: }
states:
  waits: {enter: x = 1, transitions: [{on: e, to: counts}]}
  sleeps:
  counts: {update: x += 1, transitions: [{when: x > 9, to: waits}]}
  tallies: {update: x += 1, transitions: [{when: x > 9, to: sleeps}]}
  hurries: {update: x += 2, transitions: [{when: x > 9, to: waits}]}
)");
    EXPECT_EQ(below(text, "groups"), R"(
group root#0
  group waits#1 sleeps#2
  group counts#3 tallies#4
  group hurries#5
)");
}

TEST(CompiledMachine, ChildrenShareAGroupOnlyIfTheirParentsDo) {
    const std::string text = disassembly(R"(
vars: {x: float}
states:
  a: {states: {idle: }}
  b: {states: {idle: }}
  c: {update: x = 1, states: {idle: }}
)");
    EXPECT_EQ(below(text, "groups"), R"(
group root#0
  group a#1 b#3
    group idle#2 idle#4
  group c#5
    group idle#6
)");
}

TEST(CompiledTree, ChildrenThatTakeTurnsShareCellsAndClocks) {
    EXPECT_EQ(below(disassembly("tree: {sequence: [{wait: 1s}, {wait: 2s}]}"), "tree"), R"(
sequence, owns cell1
  wait, owns cell0
    clock0: 1.0
  wait, owns cell0
    clock0: 2.0
)");
}

TEST(CompiledTree, ChildrenThatRunTogetherHaveTheirOwn) {
    EXPECT_EQ(below(disassembly("tree: {parallel: [{wait: 1s}, {wait: 2s}], needs: any}"), "tree"), R"(
parallel, needs 1, owns cell2 cell3
  wait, owns cell0
    clock0: 1.0
  wait, owns cell1
    clock1: 2.0
)");
}

TEST(CompiledTree, ANodeNeedsNoCellUnlessTwoChildrenCanRun) {
    const std::string text = disassembly(R"(
vars: {ok: bool}
host: {walk: {task: [float]}}
tree:
  selector:
    - sequence: [{check: ok}, {do: ok = false}]
    - {cooldown: {task: walk(2)}, for: 5s}
)");
    EXPECT_EQ(below(text, "tree"), R"(
selector, follows cell0
  sequence
    check
      value: ok
    do
      code:
        store ok = 0
  cooldown, follows cell0
    cooldown0: 5.0
    task, owns cell0
      code:
        call walk(2.0)
)");
}

TEST(CompiledTree, ASubtreeIsPutInPlaceWithItsArguments) {
    const std::string text = disassembly(R"(
vars: {x: float}
trees: {rest: {params: {span: 1}, tree: {wait: span}}}
tree: {sequence: [{subtree: rest}, {subtree: rest, with: {span: x}}]}
)");
    EXPECT_EQ(below(text, "tree"), R"(
sequence, owns cell1
  wait, owns cell0
    clock0: 1.0
  wait, owns cell0
    clock0: x
)");
}

TEST(CompiledMachine, AClaimStoresItsOwnerAndPriorityInItsCells) {
    const std::string text = disassembly(R"(
resources: {seats: 2}
vars: {left: int}
tree: {claim: {wait: 1s}, of: seats, priority: 3, patience: 2s, finally: left = free(seats)}
)");
    EXPECT_THAT(text, HasSubstr("resource seats: int = 2\n"));
    EXPECT_EQ(below(text, "tree"), R"(
claim b.seats, since clock1, owns cell1 cell2 cell3 cell4
  patience: 2.0
  code:
    store @cell2 = @self.row, @cell3 = @self.generation
  priority:
    %0 = equal 3.0, 3.0
    %1 = select %0, 3.0, -inf
    store @cell4 = %1
  finally:
    %0 = is_of_kind b @self.row, @self.generation
    %1 = remote b.seats of @self.row, @self.generation
    %2 = remote holders of b.seats of @self.row, @self.generation
    %3 = int_subtract %1, %2
    %4 = int_max %3, 0
    %5 = select %0, %4, 0
    store left = %5
  wait, owns cell0
    clock0: 1.0
)");
}

TEST(CompiledMachine, AWaitForListensThroughATransition) {
    EXPECT_EQ(states_in(disassembly(R"(
events: {bell: , order.go: , order.stop: }
defer: [order]
tree: {wait_for: bell}
)")),
              R"(
state root#0, region0
  defer order.go order.stop
  transition on bell, force, continue
    listening:
      %0 = int_equal @cell0, 1
      yield %0
    stay
    do:
      store @cell0 = 2
  tree
    wait_for bell, owns cell0
)");
}

TEST(CompiledMachine, ResetNamesTheColumnsOfItsNode) {
    const std::string text = disassembly(R"(
enter: reset job; reset slam
tree:
  needs: first
  parallel:
    - {id: job, memory: true, sequence: [wait: 1s]}
    - {fall_through: true, random: [{id: slam, cooldown: succeed, for: 1s}]}
)");
    for (const char* line :
         {"post reset job(), memory0\n", "post reset slam(), cooldown0\n", "parallel, needs first, owns",
          "sequence, bookmark memory0, owns", "random, falls through, owns"})
        EXPECT_THAT(text, HasSubstr(line));
}

TEST(CompiledMachine, TheValueOfATaskIsAssignedOnSuccess) {
    const std::string text = disassembly(
        "vars: {found: 0}\nhost: {search: {task: [], returns: float}}\ntree: {task: found = search()}");
    EXPECT_EQ(below(text, "task"), R"(
code:
  call search() -> @local0
on success:
  store found = @local0
)");
}

}  // namespace
}  // namespace formic::testing
