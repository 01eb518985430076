// Behaviour trees, as docs/trees.md describes them. A tick is 0.25 s.
#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

struct Story {
    std::string tree;
    std::string words;  // Each tick's are ended by a comma.
};

void expect_stories(const std::vector<Story>& stories) {
    for (const auto& [tree, words] : stories) {
        Journal journal(with_tree(tree));
        EXPECT_EQ(journal.ticks(static_cast<int>(std::count(words.begin(), words.end(), ','))), words)
            << tree;
    }
}

TEST(Trees, LeavesEndAtOnceOrWhenTheirTimeIsUp) {
    expect_stories({
        {"succeed", "done,,"},
        {"fail", "failed,,"},
        {"{check: ok}", "done,"},
        {"{check: not ok}", "failed,"},
        {"{do: note('a')}", "a done,,"},
        {"{wait: 0s}", "done,"},
        {"{wait: 0.5s}", ",,done,"},
    });
}

TEST(Trees, SequencesAndSelectorsGoOnWithTheRunningChild) {
    expect_stories({
        {"{sequence: [do: note('a'), wait: 0.5s, do: note('b'), wait: 0.25s]}", "a,,b,done,"},
        {"{sequence: [do: note('a'), fail, do: note('b')]}", "a failed,"},
        {"{selector: [fail: {do: note('a')}, fail: {wait: 0.25s}, do: note('b'), do: note('c')]}",
         "a,b done,"},
        {"{selector: [fail, fail]}", "failed,"},
    });
}

TEST(Trees, ReactiveNodesStartFromTheFirstChildInEveryTick) {
    expect_stories({
        {"{reactive_sequence: [do: note('a'), wait: 0.5s]}", "a,a,a done,"},
        {"{reactive_selector: [fail: {do: note('a')}, fail: {wait: 0.25s}]}", "a,a failed,"},
        {"{reactive_selector: [check: time_in_state > 0.5, task: job('a')]}", "start:a,a,halt:a done,"},
    });
}

TEST(Trees, ParallelEndsByItsPolicyAndHaltsTheRest) {
    expect_stories({
        {"{parallel: [do: note('a'), wait: 0.5s, wait: 0.25s]}", "a,,done,"},
        {"{parallel: [task: job('a'), fail: {wait: 0.25s}, task: job('b')]}",
         "start:a start:b,a b halt:a halt:b failed,"},
        {"{parallel: [fail, task: job('a'), wait: 0.25s], needs: any}", "start:a,a halt:a done,"},
        {"{parallel: [fail, fail: {wait: 0.25s}], needs: any}", ",failed,"},
        {"{parallel: [succeed, wait: 0.25s, task: job('a')], needs: 2}", "start:a,a halt:a done,"},
        {"{parallel: [fail, fail, task: job('a')], needs: 2}", "start:a halt:a failed,"},
    });
}

TEST(Trees, RoundRobinChildrenTakeTurnsAndStayActive) {
    expect_stories({
        {"{round_robin: [task: job('left'), task: job('right')]}", "start:left,start:right,left,right,left,"},
        {"{round_robin: [task: job('a'), do: note('b')]}", "start:a,b,a,a,"},
        {"{round_robin: [do: note('a'), do: note('b')]}", "a,b done,"},
        {"{round_robin: [task: job('a'), task: job('b'), fail]}", "start:a,start:b,halt:a halt:b failed,"},
    });
}

TEST(Trees, DecoratorsChangeRepeatAndLimitTheirChild) {
    expect_stories({
        {"{invert: {wait: 0.25s}}", ",failed,"},
        {"{invert: fail}", "done,"},
        {"{succeed: [wait: 0.25s, fail]}", ",done,"},
        {"{repeat: {do: note('a')}, times: 3}", "a,a,a done,"},
        {"{repeat: {do: note('a')}, times: 0}", "done,"},
        {"{repeat: [do: note('a'), check: time_in_state < 0.7]}", "a,a,a failed,"},
        {"{retry: [do: note('a'), fail], times: 2}", "a,a failed,"},
        {"{retry: {do: note('a')}, times: -1}", "failed,"},
        {"{retry: {check: time_in_state > 0.7}}", ",,done,"},
        {"{timeout: {task: job('a')}, after: 0.5s}", "start:a,a,halt:a failed,"},
        {"{timeout: {wait: 0.25s}, after: 0.5s}", ",done,"},
        {"{repeat: {succeed: {cooldown: {do: note('a')}, for: 0.75s}}}", "a,,,a,,,a,"},
        {"{retry: {cooldown: [do: note('a'), fail], for: 9s}}", "a,a,a,"},
    });
}

TEST(Trees, RandomAndBestFailWithNothingToChoose) {
    expect_stories({
        {"{random: [{do: note('a'), weight: x}, {do: note('b'), weight: x}]}", "failed,"},
        {"{random: [{do: note('a'), weight: x}, task: job('b')]}", "start:b,b,b,"},
        {"{best: [{do: note('a'), score: sqrt(x - 1)}]}", "failed,"},
    });
}

TEST(Trees, RandomFollowsItsWeightsAndKeepsItsChoice) {
    Troop troop(R"(
behavior: test
vars: {heads: 0, tails: 0}
states: {toss: {tree: {random: [{repeat: {do: heads += 1}, weight: 3}, repeat: {do: tails += 1}]}}}
)",
                4000);
    troop.tick(5);
    const std::vector<float> heads = troop.values("heads");
    EXPECT_THAT(heads, ::testing::Each(::testing::AnyOf(0, 5)));
    EXPECT_NEAR(static_cast<double>(std::count(heads.begin(), heads.end(), 5)), 3000, 120);
}

TEST(Trees, BestChangesChildOnceItsInertiaIsOvercome) {
    Journal journal(
        with_tree("{best: [{task: job('a'), score: 1}, {task: job('b'), score: x}], inertia: 0.5}"));
    EXPECT_EQ(journal.tick(), "start:a");
    journal.set("x", 1.25);
    EXPECT_EQ(journal.tick(), "a");
    journal.set("x", 2);
    EXPECT_EQ(journal.tick(), "halt:a start:b");
    journal.set("x", 0.75);
    journal.end("b", false);
    EXPECT_EQ(journal.tick(), "b failed");
}

// The job `walk`, bare and inside each kind of node.
const std::vector<std::string> walks = {
    "{task: job('walk')}",
    "{invert: {invert: {task: job('walk')}}}",
    "{succeed: {task: job('walk')}}",
    "{invert: {fail: {task: job('walk')}}}",
    "{repeat: {task: job('walk')}, times: 1}",
    "{retry: {task: job('walk')}}",
    "{timeout: {task: job('walk')}, after: 60s}",
    "{cooldown: {task: job('walk')}, for: 60s}",
    "{sequence: [wait: 0s, task: job('walk')]}",
    "{selector: [fail, task: job('walk'), wait: 1s]}",
    "{reactive_selector: [fail, task: job('walk')]}",
    "{parallel: [succeed, task: job('walk')]}",
    "{random: [task: job('walk')]}",
    "{best: [{task: job('walk'), score: 1}]}",
    "{round_robin: [task: job('walk')]}",
};

TEST(Trees, AConditionThatFailsHaltsTheRunningActionOnce) {
    for (const std::string& walk : walks) {
        Journal journal(with_tree("{reactive_sequence: [check: ok, " + walk + "]}"));
        EXPECT_EQ(journal.ticks(2), "start:walk,walk,") << walk;
        journal.set("ok", false);
        EXPECT_EQ(journal.ticks(2), "halt:walk failed,,") << walk;
    }
}

TEST(Trees, AFinishedActionIsNeverHalted) {
    for (const std::string& walk : walks) {
        Journal journal(with_tree("{reactive_sequence: [check: ok, sequence: [" + walk + ", wait: 60s]]}"));
        journal.tick();
        journal.end("walk");
        EXPECT_EQ(journal.tick(), "walk") << walk;
        journal.set("ok", false);
        EXPECT_EQ(journal.tick(), "failed") << walk;
    }
}

TEST(Trees, ACheckThatStartsRunningHaltsTheWorkWhichThenRestarts) {
    for (const std::string& walk : walks) {
        Journal journal(
            with_tree("{reactive_sequence: [selector: [check: ok, task: job('look')], " + walk + "]}"));
        EXPECT_EQ(journal.tick(), "start:walk") << walk;
        journal.set("ok", false);
        EXPECT_EQ(journal.ticks(2), "halt:walk start:look,look,") << walk;
        journal.set("ok", true);
        journal.end("look");
        EXPECT_EQ(journal.ticks(2), "look start:walk,walk,") << walk;
    }
}

TEST(Trees, LeavingTheStateHaltsTheTreeAndTheNextVisitStartsAfresh) {
    for (const std::string& walk : walks) {
        Journal journal(with_tree(walk));
        journal.tick();
        EXPECT_EQ(journal.hear("quit"), "halt:walk") << walk;
        EXPECT_EQ(journal.hear("again"), "start:walk") << walk;
    }
}

TEST(Trees, ACooldownCountsGameTimeInAnAgentThatIsTickedEvery20thFrame) {
    Journal journal("states: {armed: {tree: {cooldown: {do: note('fire')}, for: 1s}}}\n");
    *journal.population.set_tick_interval(journal.agent, 20);
    std::vector<int> frames;
    for (int frame = 1; frame <= 180; ++frame) {
        if (journal.tick(1.0 / 60) == "fire") frames.push_back(frame);
    }
    EXPECT_THAT(frames, ::testing::ElementsAre(20, 80, 140));
}

TEST(Trees, ACooldownLastsAcrossVisitsAndAWaitDoesNot) {
    Journal cooling(with_tree("{cooldown: succeed, for: 1s}"));
    EXPECT_EQ(cooling.tick(), "done");
    EXPECT_EQ(cooling.hear("again"), "failed");
    cooling.tick(1);
    EXPECT_EQ(cooling.hear("again"), "done");

    Journal waiting(with_tree("{wait: 0.5s}"));
    waiting.ticks(2);
    waiting.hear("again");
    EXPECT_EQ(waiting.ticks(2), ",done,");
}

TEST(Trees, AStackFreezesTheTreeWithItsTimers) {
    Journal journal(with_tree("{sequence: [do: note('a'), wait: 0.75s]}"));
    EXPECT_EQ(journal.ticks(2), "a,,");
    journal.hear("stun");
    journal.tick(60);
    EXPECT_EQ(journal.hear("wake"), "");
    EXPECT_EQ(journal.ticks(2), ",done,");
}

TEST(Trees, AnEndThatItsStateDoesNotHandleNeverBubblesAndTheTreeStartsAgain) {
    Journal journal(R"(
states:
  outer:
    on: {done: other}
    states:
      inner: {update: note('update'), tree: {do: note('tree')}}
  other: {enter: note('bubbled')}
)");
    EXPECT_EQ(journal.ticks(2), "update tree,update tree,");
}

TEST(Trees, EventsThatATreeRaisesAreHandledOnceItHasBeenDriven) {
    expect_stories({{"{sequence: [do: raise quit, do: note('a'), task: job('b')]}", "a start:b halt:b,,"}});
}

TEST(Subtrees, TakeArgumentsWhichAreEvaluatedWhereTheyAreRead) {
    const std::string subtrees = R"(
trees:
  say:
    params: {word: {type: symbol, default: hello}, delay: 0}
    tree: {sequence: [wait: delay, do: note(word)]}
  twice:
    params: {word: symbol}
    tree: {sequence: [{subtree: say, with: {word: word}}, {subtree: say, with: {word: word, delay: 0.25s}}]}
)";
    Journal journal(
        subtrees +
        with_tree("{sequence: [subtree: say, {subtree: twice, with: {word: \"if(ok, 'yes', 'no')\"}}]}"));
    EXPECT_EQ(journal.tick(), "hello yes");
    journal.set("ok", false);
    EXPECT_EQ(journal.tick(), "no done");
}

TEST(Subtrees, ComeFromAnotherFileWithItsDeclarations) {
    const SourceText moves{"moves.yaml", R"(
behavior: moves
vars: {speed: 0}
trees: {dash: {params: {pace: 4}, tree: {do: speed += pace}}}
states: {idle: }
)"};
    const SourceText hare{"hare.yaml", R"(
behavior: hare
states:
  run:
    tree: {sequence: [{subtree: dash, from: moves.yaml}, {subtree: dash, from: moves.yaml, with: {pace: 10}}]}
)"};
    World world;
    Population& hares = *world.add(*load_text(hare, {&moves, 1}));
    const Agent agent = *hares.spawn();
    *world.tick(1);
    EXPECT_EQ(*hares.get(agent, "speed"), Value(14.0F));
}

const std::string door = R"({door: {enter: note('enter'), exit: note('exit'), states: {
      knock: {interruptible: false, update: note('knock'),
              transitions: [{when: x == 1, to: opened}, {when: x == 2, to: locked}, {when: x == 3, to: won}]},
      opened: {final: true}, locked: {final: failure}}}})";

TEST(Machines, RunUntilTheyComeToAFinalStateOrLeadOutOfTheTree) {
    for (const auto& [x, ending] : {std::pair{1, "exit next done"}, {2, "exit failed"}, {3, "exit done"}}) {
        Journal journal(with_tree("{sequence: [wait: 0.25s, machine: door, do: note('next')]}", door));
        EXPECT_EQ(journal.ticks(3), ",enter,knock,");
        EXPECT_TRUE(journal.population.is_in(journal.agent, *journal.population.state("knock")));
        journal.set("x", x);
        EXPECT_EQ(journal.tick(), ending);
        EXPECT_EQ(journal.population.count_in(*journal.population.state("door")), 0U);
    }
}

TEST(Machines, AreExitedWhenHaltedEvenFromAnUninterruptibleState) {
    Journal journal(with_tree("{retry: {reactive_sequence: [check: ok, machine: door]}}", door));
    EXPECT_EQ(journal.tick(), "enter");
    journal.set("ok", false);
    EXPECT_EQ(journal.ticks(2), "exit,,");
    journal.set("ok", true);
    EXPECT_EQ(journal.ticks(2), "enter,knock,");
}

TEST(Machines, ExitBeforeTheTreeIsHaltedAndThatBeforeItsStateExits) {
    Journal journal(R"(
events: {quit: }
states:
  busy:
    tree: {parallel: [task: job('a'), machine: hum]}
    exit: note('busy')
    on: {quit: away}
    states:
      hum: {exit: note('hum'), tree: {task: job('b')}}
  away:
)");
    EXPECT_EQ(journal.ticks(2), "start:a,a start:b,");
    EXPECT_EQ(journal.hear("quit"), "halt:b hum halt:a busy");
}

}  // namespace
}  // namespace formic::testing
