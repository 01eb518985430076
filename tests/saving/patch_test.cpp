// The rules of patching, by a reload and by loading an older save.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Patching : public Versions {
protected:
    /// Runs the tree for one tick, and gives the words of the change to the other.
    std::string swap_tree(const std::string& earlier, const std::string& later) {
        begin(with_tree(earlier)).tick();
        return change_to(with_tree(later));
    }
    std::string finish(const std::string& job) {
        now->end(job);
        return now->tick();
    }
    [[nodiscard]] bool reloads() const { return GetParam() == "Reload"; }
};
INSTANTIATE_TEST_SUITE_P(By, Patching, both_ways, by_way);

const std::string pay = "{do: note('pay')}";
const std::string craft = "{task: job('craft')}";
const std::string reward = "{do: note('reward')}";

std::string list_of(const std::string& kind, std::initializer_list<std::string> children) {
    std::string text;
    for (const std::string& child : children) text += (text.empty() ? "" : ", ") + child;
    return "{" + kind + ": [" + text + "]}";
}

std::string steps(std::initializer_list<std::string> children) {
    return list_of("sequence", children);
}

TEST_P(Patching, GoesOnFromTheRunningTaskWhenStepsAreAdded) {
    EXPECT_EQ(swap_tree(steps({pay, craft, reward}),
                        steps({"{do: note('new')}", pay, craft, reward, "{task: job('rest')}"})),
              "");
    EXPECT_EQ(now->tick(), "craft");
    EXPECT_EQ(finish("craft"), "craft reward start:rest");
    EXPECT_EQ(losers(Change::Part::Tree, Change::Fate::Reset), 0);
}

TEST_P(Patching, GivesASwappedStepItsOwnReward) {
    const std::string shop = "{task: job('shop')}";
    const std::string sleep = "{do: note('sleep')}";
    swap_tree(steps({craft, reward, shop, sleep}), steps({shop, sleep, craft, reward}));
    EXPECT_THAT(migration.message(), HasSubstr("as it now comes earlier, 'do: note('sleep')'"));
    EXPECT_EQ(finish("craft"), "craft reward done");
}

TEST_P(Patching, PassesOverAFinishedStepThatNowComesLater) {
    swap_tree(steps({pay, craft, reward}), steps({craft, pay, reward}));
    EXPECT_EQ(now->tick(), "craft");
    EXPECT_EQ(finish("craft"), "craft reward done");
    now->end("craft");
    EXPECT_EQ(now->hear("again"), "start:craft pay reward done");
}

TEST_P(Patching, HaltsAStepThatIsGoneAndGoesOnWithTheRest) {
    EXPECT_EQ(swap_tree(steps({pay, craft, reward}), steps({pay, reward})), "halt:craft");
    EXPECT_THAT(migration.message(),
                HasSubstr("reset the tree of 'busy' (stopped 'task: job('craft')'), for 1 agent"));
    EXPECT_EQ(now->tick(), "reward done");
}

TEST_P(Patching, StartsATaskWithOtherArgumentsAgainUnlessItHasAnId) {
    EXPECT_EQ(swap_tree(steps({pay, craft}), steps({pay, "{task: job('forge')}"})), "halt:craft");
    EXPECT_EQ(now->tick(), "start:forge");
    EXPECT_EQ(swap_tree(steps({pay, "{id: work, task: job('craft')}"}),
                        steps({pay, "{id: work, task: job('forge')}"})),
              "");
    EXPECT_EQ(now->tick(), "craft");
}

TEST_P(Patching, TakesAnotherIdForAnotherStep) {
    swap_tree(steps({pay, "{id: one, task: job('craft')}"}), steps({pay, "{id: two, task: job('craft')}"}));
    EXPECT_EQ(now->tick(), "start:craft");
}

TEST_P(Patching, RepeatsNoEditedStepWhenTheTreeIsWrapped) {
    swap_tree(steps({pay, craft}), "{repeat: " + steps({"{do: note('pay more')}", craft}) + "}");
    EXPECT_EQ(now->tick(), "start:craft");
    EXPECT_EQ(finish("craft"), "craft");
    EXPECT_EQ(now->tick(), "pay more start:craft");
}

TEST_P(Patching, TellsTheUsesOfOneSubtreeApartByTheirArguments) {
    const std::string trees = "trees: {go: {params: {where: symbol}, tree: {task: job(where)}}}\n";
    const std::string mine = "{subtree: go, with: {where: \"'mine'\"}}";
    const std::string shop = "{subtree: go, with: {where: \"'shop'\"}}";
    begin(trees + with_tree(steps({mine, reward, shop}))).tick();
    change_to(trees + with_tree(steps({shop, mine, reward})));
    EXPECT_EQ(finish("mine"), "mine reward done");
}

TEST_P(Patching, KeepsWhichChildrenOfAParallelHaveEnded) {
    swap_tree(list_of("parallel", {pay, craft}), list_of("parallel", {craft, reward, pay}));
    EXPECT_EQ(now->tick(), "craft reward");
    EXPECT_EQ(finish("craft"), "craft done");
    swap_tree(list_of("parallel", {pay, craft}), list_of("parallel", {pay}));
    EXPECT_EQ(now->tick(), "done");
}

TEST_P(Patching, KnowsWhichChildOfAParallelHasFailed) {
    swap_tree("{needs: 2, parallel: [{check: not ok}, " + pay + ", " + craft + "]}",
              "{needs: 2, parallel: [" + pay + ", " + craft + "]}");
    EXPECT_EQ(finish("craft"), "craft done");
}

TEST_P(Patching, KeepsThePlaceWhenSequencesAreMergedSplitOrPutAround) {
    const std::string more = "{do: note('more')}";
    for (const auto& [earlier, later] :
         {std::pair(steps({steps({pay, more}), craft, reward}), steps({pay, more, craft, reward})),
          std::pair(steps({pay, more, craft, reward}), steps({steps({pay, more}), craft, reward})),
          std::pair(steps({pay, craft, reward}), steps({steps({pay, craft}), reward})),
          std::pair(craft, steps({craft, reward}))}) {
        EXPECT_EQ(swap_tree(earlier, later), "") << later;
        EXPECT_EQ(finish("craft"), "craft reward done") << later;
    }
}

TEST_P(Patching, PassesOverAStepThatIsMovedOutOfAFailedBranchOrIntoALoop) {
    const std::string fails = "{check: not ok}";
    swap_tree(list_of("selector", {steps({pay, fails, reward}), craft}),
              steps({list_of("selector", {fails, craft}), pay, reward}));
    EXPECT_THAT(migration.message(), HasSubstr("may have run, 'do: note('reward')'"));
    EXPECT_THAT(migration.message(), Not(HasSubstr("pay")));
    EXPECT_EQ(finish("craft"), "start:craft done");

    swap_tree(steps({pay, craft}), steps({craft, "{retry: " + pay + "}"}));
    now->tick();
    EXPECT_EQ(finish("craft"), "craft done");
}

TEST_P(Patching, KeepsTheCountOfARepeatThatAStepIsAppendedToAndStartsANewCount) {
    const std::string thrice = "{repeat: " + pay + ", times: 3}";
    swap_tree(thrice, steps({thrice, reward}));
    EXPECT_EQ(now->ticks(2), "pay,pay reward done,");
    swap_tree("{repeat: " + pay + "}", thrice);
    EXPECT_EQ(now->ticks(3), "pay,pay,pay done,");
}

TEST_P(Patching, HasKeptEventsHandledInOrderByTheirOwnStates) {
    const auto with = [](const std::string& setting) {
        return "events: {hit: }\nparallel: true\nstates:\n  skin: {on: {hit: {do: note('ouch')}}}\n"
               "  jaw: {transitions: [{on: hit, to: out, internal: true}], states: {bite: {" +
               setting + "transitions: [{after: 9s, to: out}]}, out: {enter: note('out')}}}";
    };
    EXPECT_EQ(begin(with("interruptible: false, ")).hear("hit"), "ouch");
    EXPECT_EQ(change_to(with("")), "out");
}

TEST(AReloadsExit, RunsOnceIfItDespawns) {
    Journal journal("states: {old: {exit: [note('exit'), despawn]}}");
    *journal.world.reload(Journal::behavior("exit: note('end')\nstates: {fresh: }"));
    EXPECT_EQ(journal.take(), "exit end");
    EXPECT_FALSE(journal.population.alive(journal.agent));
}

TEST(AReloadsExit, SendsToAFinishedOrPausedAgentOnTime) {
    const std::string head = "events: {ping: }\non: {ping: {do: note('ping')}}\n";
    for (const bool finished : {true, false}) {
        Journal journal(
            head + "states: {old: {exit: send ping after 1s, final: " + (finished ? "true" : "false") + "}}");
        *journal.population.set_paused(journal.agent, !finished);
        journal.ticks(10, 1);
        *journal.world.reload(Journal::behavior(head + "states: {fresh: }"));
        *journal.population.set_paused(journal.agent, false);
        EXPECT_EQ(journal.ticks(2, 0.5), ",ping,") << finished;
    }
}

TEST(AReloadsExit, DoesNotRunIfItCouldSpawnWhatIsNotBound) {
    const auto programs =
        std::vector{*load_text({"a.yaml", "vars: {n: 0}\nstates: {old: {exit: [n += 1, spawn b]}}"},
                               {SourceText{"b.yaml", "vars: {x: 0}"}}),
                    program("behavior: b\nvars: {x: 0}")};
    World world;
    Population& spawners = *world.add(programs[0]);
    *world.add(programs[1]);
    const Agent agent = *spawners.spawn();
    EXPECT_FALSE(world.reload(
        {program("behavior: a\nvars: {n: 0}"), program("behavior: b\nhost: {f: {action: []}}\nenter: f()")}));
    EXPECT_EQ(*spawners.get(agent, "n"), Value(0.0F));
}

TEST(ARestart, HandsKeptEventsToTheNewStates) {
    Journal journal(
        "events: {go: , hit: }\non: {go: bite, hit: {to: idle, do: note('hit')}}\n"
        "states: {idle: , bite: {interruptible: false, transitions: [{after: 9s, to: idle}]}}");
    EXPECT_EQ(journal.hear("go", "hit"), "");
    *journal.population.restart(journal.agent);
    EXPECT_EQ(journal.take(), "hit");
}

TEST_P(Patching, KeepsTheTimesThatARepeatHasLeft) {
    begin(with_tree("{repeat: " + pay + ", times: 3}")).ticks(2);
    change_to(with_tree("{repeat: " + steps({pay, reward}) + ", times: 3}"));
    EXPECT_THAT(now->tick(), HasSubstr("pay reward"));
}

TEST_P(Patching, KeepsFinishedStepsThroughASuspensionASaveAndARollback) {
    const std::string later = with_tree(steps({craft, pay, reward}));
    begin(with_tree(steps({pay, craft, reward}))).tick();
    now->hear("stun");
    change_to(later);
    now->hear("wake");
    now->hear("stun");
    const std::uint64_t hash = now->world.hash();
    change_to(later);
    EXPECT_EQ(now->world.hash(), hash);
    Snapshot snapshot;
    *now->world.snapshot(snapshot);
    for (int run = 0; run < 2; ++run) {
        now->end("craft");
        EXPECT_EQ(now->hear("wake"), "resume:craft craft reward done");
        *now->world.restore(snapshot);
    }
}

TEST_P(Patching, ForgetsFinishedStepsWhenTheirBranchIsLeft) {
    const auto guarded = [](const std::string& body) {
        return list_of("reactive_sequence", {"{check: ok}", body});
    };
    const std::string idle = "{task: job('idle')}";
    swap_tree(list_of("reactive_selector", {guarded(steps({pay, craft})), idle}),
              list_of("reactive_selector", {guarded(steps({craft, pay})), idle}));
    now->set("ok", false);
    now->tick();
    now->set("ok", true);
    now->tick();
    EXPECT_EQ(finish("craft"), "craft pay done");
}

TEST_P(Patching, KeepsAMachineWhoseNodeIsKeptAndExitsAnyOther) {
    const std::string machines = "{nap: {enter: note('lie'), exit: note('rise')}}";
    begin(with_tree(steps({pay, "{machine: nap}"}), machines)).tick();
    EXPECT_EQ(change_to(with_tree(steps({pay, "{machine: nap}", reward}), machines)), "");
    EXPECT_EQ(change_to(with_tree(steps({pay, "{timeout: {machine: nap}, after: 9s}"}), machines)), "rise");
    EXPECT_EQ(now->tick(), "lie");
}

TEST_P(Patching, KeepsEachNodesOwnCooldown) {
    const std::string blow = "{cooldown: {do: note('blow')}, for: 9s}";
    const std::string kick = "{cooldown: {do: note('kick')}, for: 9s}";
    begin("tree: " + list_of("selector", {blow, kick})).tick();
    change_to("tree: " + list_of("selector", {kick, blow}));
    EXPECT_EQ(now->ticks(2), "kick,,");
}

TEST_P(Patching, KeepsAOnceThatIsEditedOrMovedWithItsId) {
    begin("transitions: [{when: 1 < 2, once: true, do: note('adds')}]").tick();
    change_to("transitions: [{when: 1 < 3, id: adds, once: true, do: note('more')}]");
    EXPECT_EQ(now->tick(), "");
    change_to("states: {a: {transitions: [{every: 0, id: adds, once: true, do: note('moved')}]}}");
    EXPECT_EQ(now->tick(), "");
    change_to("states: {a: {transitions: [{every: 0, id: other, once: true, do: note('moved')}]}}");
    EXPECT_EQ(now->tick(), "moved");
}

TEST_P(Patching, LeavesWhatIsGoneAsATransitionWould) {
    begin(R"(
events: {stun: }
initial: outer
states:
  outer:
    exit: note('outer')
    transitions: [{on: stun, push: dazed}]
    states:
      work: {tree: {task: job('work')}, exit: "if time_in_state == 0.5 { note('work') }"}
      dazed: {exit: note('dazed'), transitions: [{after: 9s, pop: true}]}
)")
        .ticks(2);
    now->hear("stun");
    now->ticks(3);
    const std::string words = change_to("states: {other: {enter: note('other')}}");
    EXPECT_EQ(words, reloads() ? "dazed halt:work work outer other" : "halt:work other");
    EXPECT_EQ(losers(Change::Part::State, Change::Fate::Dropped), 3);
}

TEST_P(Patching, RunsTheExitOfAStateThatIsStillThereButCannotBeKept) {
    begin("parallel: true\nstates: {a: , b: {exit: note('old')}}");
    EXPECT_EQ(change_to("states: {a: , b: {exit: note('new')}}"), reloads() ? "old" : "new");
}

TEST(AReloadsExit, WritesVariablesSendsAndRaises) {
    const std::string head =
        "vars: {held: 0, heard: 0}\nevents: {a: , b: }\non: {a: {do: heard += 1}, b: {do: heard += 2}}\n";
    Solo solo(head + "states: {old: {enter: held += 1, exit: [held -= 1, send a, raise b]}}");
    *solo.world.reload(program(head + "states: {fresh: }"));
    EXPECT_EQ(solo.get("held"), 0);
    solo.tick();
    EXPECT_EQ(solo.get("heard"), 3);
}

TEST(AReloadsExit, DoesNotRunIfTheReloadIsRefused) {
    Journal journal("states: {old: {exit: note('exit')}}");
    EXPECT_FALSE(journal.world.reload(program("behavior: test\nhost: {f: {action: []}}\nenter: f()")));
    EXPECT_EQ(journal.take(), "");
}

TEST_P(Patching, ConvertsNumbersBothWaysAndSaysWhenOneChanges) {
    begin("vars: {whole: 3, part: -2.75, big: {type: int, default: 16777217}}");
    change_to("vars: {whole: int, part: int, big: float}");
    EXPECT_EQ(now->get("whole"), Value(3));
    EXPECT_EQ(now->get("part"), Value(-2));
    EXPECT_EQ(now->get("big"), Value(16777216.0F));
    EXPECT_THAT(migration.message(), Not(HasSubstr("whole")));
    EXPECT_THAT(migration.message(), HasSubstr("'part' (rounded to an int), for 1 agent"));
    EXPECT_THAT(migration.message(), HasSubstr("'big' (rounded to a float), for 1 agent"));
}

TEST_P(Patching, KeepsWhatTheHostHasSetEvenToTheOldDefault) {
    begin("params: {set: 1, left: 1}\nglobals: {night: false}");
    *now->population.set_param("set", 1.0);
    *now->world.set_global("night", false);
    change_to("params: {set: 2, left: 2}\nglobals: {night: true}");
    EXPECT_EQ(now->get("set"), Value(1.0F));
    EXPECT_EQ(now->get("left"), Value(2.0F));
    EXPECT_EQ(*now->world.global("night"), Value(false));
    EXPECT_THAT(migration.message(), HasSubstr("'left' (has a new default)"));
}

TEST_P(Patching, SendsMigratedOnlyIfTheBehaviourHasChanged) {
    const std::string body = "on: {migrated: {do: note('migrated')}}\n";
    begin(body + "vars: {x: 1}");
    change_to("# Laid out anew.\n" + body + "vars:\n  x: 1");
    EXPECT_EQ(now->tick(), "");
    change_to(body + "vars: {x: 2}");
    EXPECT_EQ(now->ticks(2), "migrated,,");
}

TEST_P(Patching, BringsAFaultedAgentBackToWhereItWas) {
    const std::string broken =
        "events: {oops: , stun: }\ntransitions: [{on: stun, push: dazed}]\nstates:\n  busy:\n    tree: " +
        steps({pay, craft}) + "\n    transitions: [{on: oops, pop: true}]\n  dazed:\n";
    begin(broken).tick();
    now->send("oops");
    EXPECT_FALSE(now->world.tick(0));
    change_to(broken);
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Faulted);
    change_to(broken + "  mended:\n");
    EXPECT_EQ(losers(Change::Part::Fault, Change::Fate::Dropped), 1);
    EXPECT_EQ(now->tick(), "start:craft");
}

TEST_P(Patching, KeepsTheTimersOfAFaultedAgentForItsReturn) {
    const std::string broken =
        "events: {oops: , ring: , stun: }\non: {ring: {do: note('ring')}}\ntransitions: [{on: stun, push: "
        "dazed}]\n"
        "states:\n  busy: {enter: send ring after 1s, transitions: [{on: oops, pop: true}]}\n  dazed:\n";
    for (const bool restarts : {false, true}) {
        begin(broken).send("oops");
        EXPECT_FALSE(now->world.tick(0));
        EXPECT_EQ(now->ticks(3, 1), ",,,");
        if (restarts) *now->population.restart(now->agent);
        if (!restarts) change_to(broken + "  mended:\n");
        EXPECT_EQ(now->tick(), "ring");
    }
}

TEST(ARestart, ExitsEntersAndKeepsTheData) {
    Journal journal(R"(
vars: {gold: 0}
events: {go: , oops: }
history: shallow
states:
  first: {enter: note('first'), on: {go: second}}
  second: {enter: gold += 5, exit: note('left'), transitions: [{on: oops, pop: true}]}
  third: {transitions: [{after: 1s, push: first}]}
)");
    journal.hear("go");
    journal.send("oops");
    EXPECT_FALSE(journal.world.tick(0));
    *journal.population.restart(journal.agent);
    EXPECT_EQ(journal.take(), "left first");
    EXPECT_EQ(journal.population.status(journal.agent), AgentStatus::Running);
    EXPECT_EQ(journal.get("gold"), Value(5.0F));
    EXPECT_THAT(refusal(journal.population.restart({})), HasSubstr("not that of a living"));
}

TEST(ARestart, LeavesAPausedAgentPausedWithItsNewTimersWhole) {
    Solo solo("states: {a: {transitions: [{after: 2s, to: b}]}, b: }");
    *solo.population.set_paused(solo.agent, true);
    solo.tick(5, 1);
    *solo.population.restart(solo.agent);
    solo.tick(5, 1);
    *solo.population.set_paused(solo.agent, false);
    solo.tick(1, 1);
    EXPECT_EQ(solo.states(), "a");
    solo.tick(1, 1);
    EXPECT_EQ(solo.states(), "b");
}

TEST(ARenamedBehaviour, TakesTheAgentsOfAReloadAndOfASave) {
    World world;
    Population& wolves = *world.add(program("behavior: wolf\nvars: {hp: 1}"));
    const Agent agent = *wolves.spawn({{"hp", 7.0}});
    const std::vector<std::byte> save = *world.save_bytes();
    const Migration migration = *world.reload(program("behavior: hound\nrenamed_from: wolf\nvars: {hp: 1}"));
    EXPECT_THAT(migration.message(), HasSubstr("kept the behaviour 'hound' (was 'wolf')"));
    EXPECT_EQ(world.find("hound"), &wolves);
    *wolves.set(agent, "hp", 2.0);
    *world.load_bytes(save);
    EXPECT_EQ(*wolves.get(agent, "hp"), Value(7.0F));
}

TEST(ARetiredBehaviour, IsDroppedIfEmptyOrOnRequestAndLeavesOtherHandlesAlone) {
    const Program keeper = program("behavior: keeper\nvars: {pet: agent}");
    World world;
    Population& pets = *world.add(program("behavior: pet"));
    const Agent pet = *pets.spawn();
    const Agent agent = *world.add(keeper)->spawn({{"pet", pet}});
    const std::vector<std::byte> with_pet = *world.save_bytes();
    *pets.despawn(pet);
    const std::vector<std::byte> without = *world.save_bytes();

    World later;
    Population& keepers = *later.add(keeper);
    EXPECT_THAT(refusal(later.load_bytes(with_pet)), HasSubstr("1 agent of 'pet'"));
    EXPECT_THAT(later.load_bytes(without)->message(), HasSubstr("dropped the behaviour 'pet'"));
    EXPECT_THAT(later.load_bytes(with_pet, {.drop_unknown_populations = true})->message(),
                HasSubstr("dropped the behaviour 'pet', for 1 agent"));
    EXPECT_TRUE(keepers.alive(agent));
    EXPECT_EQ(later.find(pet), nullptr);
    EXPECT_EQ(later.populations(), std::vector{&keepers});
    *later.tick(1);

    World last;
    *last.add(keeper);
    EXPECT_THAT(last.load_bytes(*later.save_bytes())->message(), Not(HasSubstr("dropped")));
    EXPECT_EQ(last.hash(), later.hash());
}

TEST(ASave, KeepsWhatWasEmittedAndLoggedBetweenTicks) {
    Solo solo("events: {loot: {gold: 3}}\nexit: [emit loot, log 'bye']");
    *solo.population.despawn(solo.agent);
    *solo.world.load_bytes(*solo.world.save_bytes());
    solo.tick();
    ASSERT_EQ(solo.world.emitted().size(), 1);
    EXPECT_EQ(solo.world.emitted()[0].event, "loot");
    EXPECT_EQ(solo.world.emitted()[0].fields[0].value, Value(3.0F));
    ASSERT_EQ(solo.world.logged().size(), 1);
    EXPECT_EQ(solo.world.logged()[0].text, "bye");
}

TEST(ASavedTask, WhoseTokenHasLapsedStartsAgainInItsPlace) {
    struct Walk {
        void start(Task<> task) const { tokens->push_back(task.token()); }
        std::vector<TaskToken>* tokens;
    };
    std::vector<TaskToken> tokens;
    World world;
    Population& walkers = *world.add(program(
        "behavior: w\nvars: {paid: 0}\nhost: {walk: {task: []}}\n"
        "states: {go: {tree: {sequence: [do: paid += 1, task: walk()]}, on: {done: there}}, there: }"));
    *walkers.bind_task("walk", Walk{&tokens});
    const Agent agent = *walkers.spawn();
    *world.tick(1);
    EXPECT_THAT(world.load_bytes(*world.save_bytes())->message(),
                HasSubstr("reset the task 'walk' (starts again: its token has lapsed), for 1 agent"));
    *world.tick(1);
    ASSERT_EQ(tokens.size(), 2);
    tokens.back().succeed();
    *world.tick(1);
    EXPECT_EQ(states_of(walkers, agent), "there");
    EXPECT_EQ(*walkers.get(agent, "paid"), Value(1.0F));
}

TEST(AnId, IsANameThatItsStateHasOnce) {
    EXPECT_THAT(refusal(load_text({"a.yaml", "tree: {sequence: [{id: a, wait: 1s}, {id: a, wait: 2s}]}"})),
                HasSubstr("this state has the id 'a' already"));
    EXPECT_THAT(refusal(load_text({"a.yaml", "transitions: [{id: 2 b, after: 1s, do: log 1}]"})),
                HasSubstr("an id is a name"));
    EXPECT_TRUE(
        load_text({"a.yaml", "trees: {t: {id: a, wait: 1s}}\ntree: {sequence: [subtree: t, subtree: t]}"}));
}

}  // namespace
}  // namespace formic::testing
