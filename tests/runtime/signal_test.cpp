// No end, beat or kept event is lost, and halts come in order.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The end of a state.

/// `work` is suspended as soon as `tired` is set.
std::string tiring(const std::string& work) {
    return R"(
events: {go: , wake: , quit: }
vars: {tired: false}
on: {quit: away}
states:
  work:
    transitions:
      - {immediate: true, when: tired, do: tired = false, push: winded}
      - {on: done, do: note('done'), to: away}
      - {on: failed, do: note('failed'), to: away}
    resume: note('resume')
)" + work + R"(
  winded: {transitions: [{on: wake, pop: true}]}
  away: {on: {go: work}}
)";
}

const std::string ends_well = "    states: {a: {on: {go: b}}, b: {final: true, enter: tired = true}}";

TEST(AnEnd, WaitsWhileItsStateIsSuspendedAlsoThroughASave) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {ends_well, "done"},
        {"    states: {a: {on: {go: b}}, b: {final: failure, enter: tired = true}}", "failed"},
        {"    tree: {do: tired = true}", "done"},
        {"    tree: {fail: {do: tired = true}}", "failed"},
    };
    for (const auto& [work, ending] : cases) {
        Journal journal(tiring(work));
        EXPECT_EQ(journal.hear("go"), "") << work;
        EXPECT_EQ(journal.states(), "winded");
        Journal loaded(tiring(work));
        *loaded.world.load_bytes(*journal.world.save_bytes());
        EXPECT_EQ(loaded.world.hash(), journal.world.hash());
        EXPECT_EQ(journal.hear("wake"), "resume " + ending) << work;
        EXPECT_EQ(loaded.hear("wake"), "resume " + ending) << work;
    }
}

TEST(AnEnd, OfASuspendedVisitThatIsExitedReachesNoLaterOne) {
    Journal journal(tiring(ends_well));
    EXPECT_EQ(journal.hear("go", "quit", "go"), "");
    journal.set("tired", true);
    EXPECT_EQ(journal.tick(), "");
    EXPECT_EQ(journal.hear("wake"), "resume");
    EXPECT_EQ(journal.states(), "work.a");
}

TEST(AnEnd, BelongsToItsOwnVisitOfARecursiveState) {
    Journal journal(R"(
events: {start: , go: , back: }
vars: {again: false}
states:
  idle: {transitions: [{on: start, push: work}]}
  work:
    recursive: true
    transitions:
      - {immediate: true, when: again, do: again = false, push: work}
      - {on: done, do: note('done')}
      - {on: back, pop: true}
    states: {a: {on: {go: b}}, b: {final: true, enter: again = true}}
)");
    EXPECT_EQ(journal.hear("start", "go"), "");
    EXPECT_EQ(journal.hear("back"), "done");
    EXPECT_EQ(journal.hear("back"), "");
}

TEST(AnEnd, OfAParallelStateCountsARegionWhoseFinalStateIsSuspended) {
    Journal journal(R"(
events: {stun: , go: }
states:
  both:
    parallel: true
    transitions: [{on: done, do: note('done')}]
    states:
      legs:
        transitions: [{on: stun, push: stunned}]
        states: {there: {final: true}, stunned: {transitions: [{after: 0.5s, pop: true}]}}
      arms: {states: {busy: {on: {go: free}}, free: {final: true}}}
)");
    EXPECT_EQ(journal.hear("stun", "go"), "done");
    EXPECT_EQ(journal.ticks(3), ",,,");
}

// Reactive nodes.

std::string words_when_x_is_set(const std::string& tree, const std::string& machines = "") {
    Journal journal(with_tree(tree, machines));
    journal.tick();
    journal.set("x", 1);
    return journal.ticks(2);
}

std::string ahead_of_a_stroll(const std::string& steps) {
    return words_when_x_is_set("{reactive_selector: [sequence: [check: x > 0, " + steps +
                               "], task: job('old')]}");
}

TEST(AReactiveNode, HaltsTheOldTaskBeforeTheNewOneStarts) {
    for (const char* task : {"task: job('new')", "{timeout: {task: job('new')}, after: 9s}",
                             "parallel: [succeed, task: job('new')]",
                             "reactive_selector: [task: job('new'), task: job('other')]"})
        EXPECT_EQ(ahead_of_a_stroll(task), "halt:old start:new,new,") << task;
}

TEST(AReactiveNode, ExitsTheOldMachineBeforeTheNewOneIsEntered) {
    EXPECT_EQ(words_when_x_is_set("{reactive_selector: [sequence: [check: x > 0, machine: a], machine: b]}",
                                  "{a: {enter: note('enter_a')}, b: {exit: note('exit_b')}}"),
              "exit_b enter_a,,");
}

TEST(AReactiveNode, HaltsBeforeADoThatIsSureToLeadToThat) {
    EXPECT_EQ(ahead_of_a_stroll("do: note('a'), task: job('new')"), "halt:old a start:new,new,");
    EXPECT_EQ(ahead_of_a_stroll("do: note('a'), wait: 9s"), "halt:old a,,");
    EXPECT_EQ(ahead_of_a_stroll("do: note('a')"), "halt:old a done,,");
}

TEST(AReactiveNode, HaltsNothingForADoAfterWhichItMayGoOn) {
    EXPECT_EQ(ahead_of_a_stroll("do: note('a'), check: not ok, task: job('new')"), "a old,a old,");
    EXPECT_EQ(ahead_of_a_stroll("do: note('a'), check: ok, task: job('new')"), "a halt:old start:new,new,");
    EXPECT_EQ(words_when_x_is_set("{reactive_sequence: [do: note('a'), task: job('old')]}"), "a old,a old,");
}

TEST(AReactiveNode, StartsTheOldBranchAfreshIfTheNewTaskFailsAtOnce) {
    Journal journal(
        with_tree("{reactive_selector: [sequence: [check: x > 0, task: job('new')], task: job('old')]}"));
    journal.tick();
    journal.set("x", 1);
    journal.end("new", false);
    EXPECT_EQ(journal.tick(), "halt:old start:new start:old");
}

// Beats.

TEST(Beats, AllComeInALongTick) {
    Solo solo("vars: {n: 0, fast: 0}\ntransitions: [{every: 1s, do: n += 1}, {every: 0.1s, do: fast += 1}]");
    solo.tick(1, 3600);
    EXPECT_EQ(solo.get("n"), 3600);
    EXPECT_EQ(solo.get("fast"), 36'000);
}

TEST(Beats, AllComeWithATickInterval) {
    Troop troop("vars: {n: 0}\ntransitions: [{every: 1ms, do: n += 1}]", 1);
    *troop.population.set_tick_interval(troop.agents[0], 20);
    troop.tick(40);
    EXPECT_THAT(troop.values("n"), ElementsAre(10'000));
}

TEST(Beats, OfATinyPeriodAreOwedAndNotSkipped) {
    Solo solo(
        "vars: {n: 0, zero: 0}\ntransitions: [{every: 0.005ms, do: n += 1}, {every: 0, do: zero += 1}]");
    solo.tick(1, 0.0125);
    EXPECT_EQ(solo.get("n"), 1000);
    solo.tick(3, 0);
    EXPECT_EQ(solo.get("n"), 2500);
    EXPECT_EQ(solo.get("zero"), 1);
}

TEST(Beats, WithATargetKeepTheirRateAtAnyTickLength) {
    for (const char* states : {"transitions: [{every: 0.3s, do: n += 1, to: a}]\nstates: {a: }",
                               "states: {a: {transitions: [{every: 0.3s, do: n += 1, to: a}]}}"}) {
        for (const int ticks : {1, 7, 210, 1800}) {
            Solo solo(std::string("vars: {n: 0}\n") + states);
            solo.tick(ticks, 30.03 / ticks);
            EXPECT_EQ(solo.get("n"), 100) << states << " in " << ticks << " ticks";
        }
    }
}

TEST(Beats, EndWithTheirState) {
    Solo solo("vars: {n: 0}\nstates: {a: {transitions: [{every: 1s, do: n += 1, to: b}]}, b: }");
    solo.tick(2, 10);
    EXPECT_EQ(solo.get("n"), 1);
}

TEST(Beats, ThatWereDueBeforeAnAfterComeBeforeItLeavesTheirState) {
    for (const int ticks : {1, 3, 600}) {
        Solo solo(R"(
vars: {own: 0, inner: 0}
states:
  poisoned:
    transitions: [{after: 5s, to: well}, {every: 1s, do: own += 1}]
    states: {sick: {transitions: [{every: 2s, do: inner += 1}]}}
  well:
)");
        solo.tick(ticks, 10.0 / ticks);
        EXPECT_EQ(solo.get("own"), 4) << ticks;
        EXPECT_EQ(solo.get("inner"), 2) << ticks;
    }
}

TEST(Beats, PassWhileTheirConditionIsFalse) {
    Solo solo("vars: {n: 0}\ntransitions: [{every: 1s, when: time_in_state > 5, do: n += 1}]");
    solo.tick(7, 1);
    EXPECT_EQ(solo.get("n"), 2);
}

TEST(Beats, ThatCatchUpDoNotFaultACrowdForItsEffects) {
    Troop troop("events: {e: }\ntransitions: [{every: 1s, do: emit e}]", 150);
    std::size_t emitted = 0;
    for (const double dt : {3600, 0, 0}) {
        ASSERT_TRUE(troop.world.tick(dt));
        emitted += troop.world.emitted().size();
    }
    EXPECT_EQ(emitted, 150U * 3600);
}

// The trace.

TEST(TheTrace, HasTransitionsWithNoTargetWhichAreNotCounted) {
    Troop troop(R"(
events: {poke: }
transitions: [{on: poke, do: log 1}, {every: 0.25s, do: log 2}]
states: {calm: {states: {idle: {transitions: [{after: 0.25s, to: busy}]}, busy: }}}
)",
                1);
    troop.world.set_tracing(true);
    troop.send(0, "poke");
    troop.tick();
    std::vector<std::string> lines;
    for (const TraceEntry& entry : troop.world.trace())
        lines.push_back(troop.population.path(entry.from) + " " + troop.population.path(entry.to) + " " +
                        std::string(entry.cause));
    EXPECT_THAT(lines, ElementsAre("calm.idle calm.idle on poke", "calm.idle calm.idle every 0.25s",
                                   "calm.idle calm.busy after 0.25s"));
    EXPECT_EQ(troop.world.transitions(), 1U);
}

// Faults.

TEST(AFault, HaltsARunningTaskAtOnceAndOnlyOnce) {
    Journal journal(with_tree("{task: job('a')}") + "transitions: [{on: wake, pop: true}]\n");
    journal.tick();
    journal.take();
    journal.send("wake");
    EXPECT_FALSE(journal.world.tick(1));
    EXPECT_EQ(journal.take(), "halt:a");

    const std::uint64_t hash = journal.world.hash();
    *journal.world.load_bytes(*journal.world.save_bytes());
    EXPECT_EQ(journal.world.hash(), hash);
    EXPECT_EQ(journal.states(), "busy");
    *journal.population.despawn(journal.agent);
    EXPECT_EQ(journal.take(), "");
}

TEST(AFault, HaltsSuspendedTasksAndThoseOfMachines) {
    Journal journal(R"(
events: {stun: }
stack_limit: 1
transitions: [{on: stun, push: stunned, recursive: true}]
states:
  busy:
    tree: {parallel: [task: job('a'), machine: inner]}
    states: {inner: {exit: note('exit'), tree: {task: job('b')}}}
  stunned: {tree: {task: job('c')}}
)");
    journal.ticks(2);
    EXPECT_EQ(journal.hear("stun"), "suspend:b suspend:a start:c");
    journal.send("stun");
    EXPECT_FALSE(journal.world.tick(1));
    EXPECT_EQ(journal.take(), "halt:c halt:b halt:a");
    *journal.population.despawn(journal.agent);
    EXPECT_EQ(journal.take(), "");
}

TEST(AFault, InTheCommitHaltsInTheSameTick) {
    const SourceText wolf{"wolf.yaml", "behavior: wolf"};
    World world;
    Population& dens = *world.add(*load_text(
        {"den.yaml",
         "behavior: den\nhost: {dig: {task: []}}\ntree: {parallel: [task: dig(), do: spawn wolf]}"},
        {&wolf, 1}));
    struct Dig {
        void start(Task<> /*task*/) const {}
        void update(Task<> /*task*/) const {}
        void halt(Task<> /*task*/) const { ++*halts; }
        int* halts;
    };
    int halts = 0;
    *dens.bind_task("dig", Dig{&halts});
    const Agent den = *dens.spawn();
    EXPECT_FALSE(world.tick(1));
    EXPECT_EQ(halts, 1);
    *dens.despawn(den);
    EXPECT_EQ(halts, 1);
}

TEST(AFault, InATreeLetsNoFurtherTaskStart) {
    std::string flood = "raise quit";
    for (int i = 0; i < 256; ++i) flood += "; raise quit";
    Journal journal(with_tree("{parallel: [task: job('a'), do: " + flood + ", task: job('b')]}"));
    EXPECT_FALSE(journal.world.tick(1));
    *journal.population.despawn(journal.agent);
    EXPECT_EQ(journal.take(), "start:a halt:a");
}

TEST(AFault, SpendsNoTimerAndLosesNoEndOfAnAgentThatAPatchBringsBack) {
    for (const std::string trigger : {"after: 0.25s", "every: 0.25s", "on: done"}) {
        const auto version = [&](const std::string& way) {
            return "events: {stun: }\nstates:\n  a:\n    states: {over: {final: true}}\n"
                   "    transitions: [{" +
                   trigger + ", once: true, do: note('fired'), " + way + "}, {on: stun, push: b}]\n  b:\n";
        };
        Journal journal(version("pop: true"));
        EXPECT_FALSE(journal.world.tick(0.25)) << trigger;
        *journal.world.reload(Journal::behavior(version("to: b")));
        *journal.world.tick(0);
        EXPECT_EQ(journal.take(), "fired") << trigger;
    }
}

// Kept events.

constexpr std::string_view eater = R"(
events: {noise: {number: int}, gift: , full: }
vars: {heard: 0, last: 0, gifts: 0, in_order: true, calm: true}
transitions:
  - on: noise
    do: heard += 1; in_order = in_order and event.number > last; last = event.number; calm = false
    to: alert
  - {on: gift, do: gifts += 1, to: alert}
  - {immediate: true, when: not calm, do: calm = true}
states:
  eat: {interruptible: false, on: {full: alert}}
  alert:
)";

TEST(KeptEvents, OfEveryTickAreAllHandledInOrder) {
    Troop troop(eater, 1);
    for (int tick = 1; tick <= 12'000; ++tick) {
        troop.send(0, "noise", {{"number", tick}});
        troop.tick();
    }
    troop.send(0, "full");
    troop.tick();
    EXPECT_THAT(troop.values("heard"), ElementsAre(12'000));
    EXPECT_EQ(*troop.population.get(troop.agents[0], "in_order"), true);
}

TEST(KeptEvents, BeyondAllRoomPushOutTheOldestOfTheirOwnKindWhichIsReported) {
    Troop troop(eater, 1);
    troop.world.set_tracing(true);
    troop.send(0, "gift");
    for (int number = 1; number < 65'536; ++number) troop.send(0, "noise", {{"number", number}});
    troop.tick();
    EXPECT_THAT(troop.world.dropped(), IsEmpty());

    troop.send(0, "noise", {{"number", 65'536}});
    troop.send(0, "gift");
    troop.send(0, "full");
    troop.tick();
    ASSERT_EQ(troop.world.dropped().size(), 1U);
    EXPECT_EQ(troop.world.dropped()[0].event, "noise");
    EXPECT_THAT(std::string(troop.world.dropped()[0].reason),
                HasSubstr("too many events wait for a state to be left"));
    EXPECT_THAT(troop.values("heard"), ElementsAre(65'535));
    EXPECT_THAT(troop.values("last"), ElementsAre(65'536));
    EXPECT_THAT(troop.values("gifts"), ElementsAre(2));
}

TEST(KeptEvents, ThatAreKeptAndReleasedForEverStillFault) {
    Troop troop(R"(
events: {e: , out: }
enter: raise e
on: {e: bite}
states:
  rest:
  bite: {interruptible: false, enter: raise e; raise out, on: {out: rest}}
)",
                1);
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("not settled"));
}

}  // namespace
}  // namespace formic::testing
