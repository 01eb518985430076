// What trees do about failures and interruptions, as docs/trees.md describes it. A tick is 0.25 s.
#include <gmock/gmock.h>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string story(const std::string& tree, int ticks) {
    return Journal(with_tree(tree)).ticks(ticks);
}

TEST(Finally, RunsOnceWhenItsNodeEnds) {
    EXPECT_EQ(story("{do: note('a'), finally: note('f')}", 2), "a f done,,");
    EXPECT_EQ(story("{fail: {wait: 0.25s, finally: note('in')}, finally: note('out')}", 2),
              ",in out failed,");
    EXPECT_EQ(
        story("{timeout: {task: job('a'), finally: note('in')}, after: 0.25s, finally: note('out')}", 2),
        "start:a,halt:a in out failed,");
    EXPECT_EQ(story("{parallel: [{task: job('a'), finally: note('in')}, fail], finally: note('out')}", 1),
              "start:a halt:a in out failed,");
}

TEST(Finally, RunsOnceWhenItsNodeIsHaltedButNotWhenSuspended) {
    const std::string tree = with_tree(
        "{sequence: [{task: job('a'), finally: note('in')}, {wait: 1s, finally: note('no')}], finally: "
        "note('out')}");
    Journal journal(tree);
    journal.tick();
    EXPECT_EQ(journal.hear("stun"), "suspend:a");
    EXPECT_EQ(journal.hear("quit"), "halt:a in out");

    Journal despawned(tree);
    despawned.tick();
    *despawned.population.despawn(despawned.agent);
    EXPECT_EQ(despawned.take(), "halt:a in out");
}

TEST(Finally, OfASubtreeComesBeforeThatOfItsUse) {
    Journal journal("trees: {s: {wait: 1s, finally: note('body')}}\n" +
                    with_tree("{subtree: s, finally: note('use')}"));
    journal.tick();
    EXPECT_EQ(journal.hear("quit"), "body use");
}

TEST(Finally, DoesNotRunForAnAgentThatIsDespawnedWhileFaulted) {
    Journal journal("vars: {few: \"list<int, 1>\"}\n" +
                    with_tree("{sequence: [do: 'few[0] = 1', wait: 1s], finally: note('f')}"));
    EXPECT_FALSE(journal.world.tick(0.25));
    *journal.population.despawn(journal.agent);
    EXPECT_EQ(journal.take(), "");
}

TEST(FallThrough, FindsTheOnlyUsableAttack) {
    Troop troop(R"(
vars: {hits: 0}
tree:
  random: [{check: false, weight: 50}, {do: hits += 1}, {check: false, weight: 50}]
  fall_through: true
)",
                200);
    troop.tick(5);
    EXPECT_THAT(troop.values("hits"), ::testing::Each(5));
}

TEST(FallThrough, GoesDownTheScoresInOneTickAndFailsWhenNoneIsLeft) {
    EXPECT_EQ(story("{best: [{fail: {do: note('c')}, score: 1}, {fail: {do: note('a')}, score: 3}, "
                    "{fail: {do: note('b')}, score: 2}], fall_through: true}",
                    1),
              "a b c failed,");
    EXPECT_EQ(
        story("{best: [{fail: {wait: 0.25s}, score: 2}, {task: job('b'), score: 1}], fall_through: true}", 4),
        ",start:b,b,b,");
}

TEST(FallThrough, LeavesTheRunningChildAloneUntilABetterOneTakesOver) {
    Journal journal(
        with_tree("{best: [{sequence: [check: x > 0, do: note('go'), task: job('a')], score: 2}, "
                  "{task: job('b'), score: 1}], fall_through: true}"));
    EXPECT_EQ(journal.ticks(3), "start:b,b,b,");
    journal.set("x", 1.0F);
    EXPECT_EQ(journal.ticks(2), "halt:b go start:a,a,");
    journal.end("a", false);
    EXPECT_EQ(journal.ticks(3), "a start:b,b,b,");
}

TEST(FallThrough, DoesNotStartATaskInEveryTickThatFailsAtOnce) {
    Journal journal(
        with_tree("{best: [{task: job('a'), score: 2}, {task: job('b'), score: 1}], fall_through: true}"));
    journal.end("a", false);
    EXPECT_EQ(journal.ticks(3), "start:a start:b,b,b,");
}

const std::string job_with_memory =
    "{reactive_sequence: [check: ok, {sequence: [do: note('one'), task: job('two'), do: note('three')], "
    "memory: true, id: work}]}";

TEST(Memory, GoesOnFromTheChildThatWasHalted) {
    Journal journal(with_tree(job_with_memory));
    EXPECT_EQ(journal.tick(), "one start:two");
    journal.set("ok", false);
    EXPECT_EQ(journal.tick(), "halt:two failed");
    journal.set("ok", true);
    EXPECT_EQ(journal.hear("again"), "start:two");
    EXPECT_EQ(journal.hear("quit"), "halt:two");
    journal.end("two");
    EXPECT_EQ(journal.hear("again"), "start:two three done");
    EXPECT_EQ(journal.hear("again"), "one start:two");
}

TEST(Memory, DoesNotWaitAgainForAnEventThatHasCome) {
    for (const std::string step :
         {"{wait_for: wake, do: note('paid')}", "{timeout: {wait_for: wake, do: note('paid')}, after: 9s}"}) {
        Journal journal(
            with_tree("{sequence: [do: note('order'), " + step + ", do: note('eat')], memory: true}"));
        journal.tick();
        EXPECT_EQ(journal.hear("wake", "quit"), "paid");
        EXPECT_EQ(journal.hear("again"), "eat done");

        Journal last(with_tree("{sequence: [do: note('order'), " + step + "], memory: true}"));
        last.tick();
        EXPECT_EQ(last.hear("wake", "quit", "again"), "paid order");
    }
}

TEST(Memory, IsForgottenOnResetAndOnRestart) {
    Journal journal("update: if x > 0 { reset work }\n" + with_tree(job_with_memory));
    journal.tick();
    journal.set("x", 1.0F);
    journal.hear("quit");
    journal.set("x", 0.0F);
    EXPECT_EQ(journal.hear("again"), "one start:two");
    *journal.population.restart(journal.agent);
    EXPECT_EQ(journal.tick(), "one start:two");
}

TEST(NeedsFirst, LetsTheFirstChildDecide) {
    EXPECT_EQ(story("{parallel: [fail: {wait: 0.25s}, task: job('a')], needs: first}", 2),
              "start:a,a halt:a failed,");
    EXPECT_EQ(story("{parallel: [wait: 0.5s, fail, succeed], needs: first}", 3), ",,done,");
    EXPECT_EQ(story("{parallel: [succeed, fail], needs: first}", 1), "done,");
}

TEST(WaitFor, TakesOneFittingEventWhileItRuns) {
    Troop troop(R"(
events: {served: {price: float}}
vars: {paid: 0, meals: 0, heard: 0}
on: {served: {do: heard += 1}}
tree:
  sequence:
    - wait: 0.5s
    - {wait_for: served, when: event.price > 1, do: paid += event.price}
    - do: meals += 1
)",
                1);
    troop.tick();
    troop.send(0, "served", {{"price", 100.0F}});
    troop.tick(3);
    for (const float price : {1.0F, 5.0F, 7.0F}) troop.send(0, "served", {{"price", price}});
    troop.tick();
    EXPECT_EQ(troop.values("paid")[0], 5);
    EXPECT_EQ(troop.values("meals")[0], 1);
    EXPECT_EQ(troop.values("heard")[0], 4);
}

TEST(WaitFor, HearsWhatAMachineHandles) {
    Journal journal(with_tree("{parallel: [wait_for: wake, machine: m], needs: first}",
                              "{m: {on: {wake: {do: note('m')}}}}"));
    journal.tick();
    EXPECT_EQ(journal.hear("wake"), "m done");
}

TEST(Cooldowns, AreResetByTheExitOfAFight) {
    Journal journal(R"(
events: {fight: , rest: }
on: {fight: fighting, rest: resting}
states:
  fighting:
    tree: {id: blow, cooldown: {do: note('blow')}, for: 8s}
    exit: reset blow
  resting:
)");
    EXPECT_EQ(journal.ticks(3), "blow,,,");
    EXPECT_EQ(journal.hear("rest", "fight"), "blow");
}

TEST(Cooldowns, AreReadByAnyCode) {
    Journal journal(R"(
inputs: {again: false}
update: |
  if not ready(a.shout) { note('hoarse') }
  if again { reset hello; if ready(hello) { note('armed') } }
transitions: [{id: hello, when: true, once: true, do: note('hello')}]
states:
  a: {transitions: [{id: shout, when: time_in_state < 0.3, cooldown: 0.5s, do: note('shout')}]}
)");
    EXPECT_EQ(journal.ticks(3), "hello shout hoarse,hoarse,,");
    journal.set("again", true);
    EXPECT_EQ(journal.ticks(2), "armed,hello armed,");
}

TEST(Cooldowns, InASubtreeAreThoseOfItsOwnUse) {
    Journal journal(R"(
trees:
  cast:
    params: {rest: 0, spell: symbol}
    tree: {succeed: [check: ready(spell_time), {id: spell_time, cooldown: {do: note(spell)}, for: rest}]}
tree:
  sequence:
    - {subtree: cast, with: {rest: 10, spell: "'slow'"}}
    - {subtree: cast, with: {rest: 0.5, spell: "'fast'"}}
)");
    EXPECT_EQ(journal.ticks(3), "slow fast,,fast,");
}

TEST(Cooldowns, ThatCannotBeFoundAreLocatedErrors) {
    const std::string slam = "{id: slam, cooldown: succeed, for: 1s}";
    EXPECT_THAT(load_error("enter: reset slum\ntree: " + slam),
                HasSubstr("1:14: error: no node or transition has the id 'slum'; did you mean 'slam'?"));
    EXPECT_THAT(load_error("enter: reset nap\ntree: {id: nap, wait: 1s}"),
                HasSubstr("'nap' has nothing to reset"));
    EXPECT_THAT(load_error("tree: {id: nap, check: ready(nap)}"), HasSubstr("'nap' has no cooldown"));
    const std::string twice = "\nstates: {a: {tree: " + slam + "}, b: {tree: " + slam + "}}";
    EXPECT_THAT(load_error("enter: reset slam" + twice), HasSubstr("'a' and 'b' both have the id 'slam'"));
    EXPECT_EQ(load_error("enter: reset b.slam" + twice), "");
}

TEST(Subtrees, HaveTheirOwnVarsAndWriteTheirCallers) {
    Solo solo(R"yaml(
vars: {gold: 0, iron: 100, spot: vec2, path: "list<float, 8>"}
trees:
  add: {params: {to: 0, amount: 0}, tree: {do: to += amount}}
  dig:
    params: {pile: 0, at: vec2, trail: "list<float, 8>"}
    vars: {swings: 0}
    tree:
      sequence:
        - {subtree: add, with: {to: swings, amount: 1}}
        - {subtree: add, with: {to: pile, amount: swings}}
        - do: at.x += 1; append(trail, pile)
tree:
  sequence:
    - {subtree: dig, with: {pile: gold, at: spot, trail: path}}
    - {subtree: dig, with: {pile: iron, at: spot, trail: path}}
)yaml");
    solo.tick(2);
    EXPECT_EQ(solo.get("gold"), 3);
    EXPECT_EQ(solo.get("iron"), 103);
    EXPECT_EQ(solo.get("dig.swings"), 2);
    EXPECT_EQ(solo.get("dig#2.swings"), 2);
    EXPECT_EQ(solo.get<Vec2>("spot").x, 4);
}

TEST(Subtrees, CannotWriteWhatIsNoVarOfTheirType) {
    const auto error = [](const std::string& with) {
        return load_error(
            "inputs: {seen: 0}\nvars: {n: int, hp: 0}\ntrees: {s: {params: {p: 0}, tree: {do: p = 1}}}\n"
            "tree: {subtree: s, with: {" +
            with + "}}");
    };
    EXPECT_EQ(error("p: hp"), "");
    for (const char* with : {"", "p: hp + 1", "p: seen"})
        EXPECT_THAT(error(with), HasSubstr("only if each use of the subtree gives it a var")) << with;
    EXPECT_THAT(error("p: n"), HasSubstr("'p' is a float, but the var 'n' that it is given is an int"));
}

}  // namespace
}  // namespace formic::testing
