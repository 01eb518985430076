// Host tasks, and what host functions of every kind may ask of their world.
#include <gmock/gmock.h>

#include <functional>
#include <thread>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string one_job = with_tree("{task: job('a')}");

TEST(Tasks, EndInStartOrInUpdate) {
    Journal journal(one_job);
    journal.end("a");
    EXPECT_EQ(journal.ticks(2), "start:a done,,");
    EXPECT_EQ(journal.hear("again"), "start:a");
    journal.end("a", false);
    EXPECT_EQ(journal.ticks(2), "a failed,,");
}

TEST(Tasks, AreHaltedWhenTheirAgentIsDespawned) {
    Journal by_host(one_job);
    by_host.tick();
    by_host.take();
    *by_host.population.despawn(by_host.agent);
    EXPECT_EQ(by_host.take(), "halt:a");

    Journal by_itself(with_tree("{parallel: [task: job('a'), do: despawn]}"));
    EXPECT_EQ(by_itself.ticks(2), "start:a halt:a,,");
}

TEST(Tasks, AreSuspendedAndResumedBeforeTheirState) {
    Journal journal(R"(
events: {stun: , wake: }
states:
  busy:
    tree: {parallel: [task: job('a'), task: job('b')]}
    suspend: note('suspend')
    resume: note('resume')
    transitions: [{on: stun, push: stunned}]
  stunned: {transitions: [{on: wake, pop: true}]}
)");
    journal.tick();
    EXPECT_EQ(journal.hear("stun"), "suspend:a suspend:b suspend");
    EXPECT_EQ(journal.tick(), "");
    EXPECT_EQ(journal.hear("wake"), "resume:a resume:b resume a b");
}

TEST(Tasks, ThatAreSuspendedAreHaltedWithTheirStack) {
    Journal left(one_job);
    left.tick();
    EXPECT_EQ(left.hear("stun", "quit"), "suspend:a halt:a");

    Journal despawned(one_job);
    despawned.tick();
    despawned.hear("stun");
    *despawned.population.despawn(despawned.agent);
    EXPECT_EQ(despawned.take(), "halt:a");
}

TEST(Tasks, OfEachFrameOfARecursiveStateKeepTheirOwnData) {
    Journal journal(R"yaml(
events: {deeper: }
inputs: {ok: true}
states:
  idle: {transitions: [{on: deeper, push: busy}]}
  busy:
    recursive: true
    tree: {task: "job(if(ok, 'outer', 'inner'))"}
    transitions: [{on: deeper, push: busy}, {on: done, pop: true}]
)yaml");
    EXPECT_EQ(journal.hear("deeper"), "start:outer");
    journal.set("ok", false);
    EXPECT_EQ(journal.hear("deeper"), "suspend:outer start:inner");
    journal.end("inner");
    EXPECT_EQ(journal.ticks(2), "inner resume:outer,outer,");
}

TEST(Tasks, HearNothingOfAPause) {
    Journal journal(one_job);
    journal.tick();
    *journal.population.set_paused(journal.agent, true);
    EXPECT_EQ(journal.take() + journal.tick(), "");
    *journal.population.set_paused(journal.agent, false);
    EXPECT_EQ(journal.tick(), "a");
}

constexpr std::string_view walker = R"yaml(
behavior: walker
inputs: {goal: 0}
vars: {walked: 0}
host: {walk: {task: [float, int]}}
states:
  go: {tree: {task: "walk(goal, 2)"}, on: {done: there, failed: lost}}
  there:
  lost:
)yaml";

struct Trip {
    float left = 0;
    int pace = 0;
    float seconds = 100;
};

struct Walk {
    void start(Task<Trip> task, float goal, int pace) const {
        task.data().left = goal;
        task.data().pace = pace;
    }
    void update(Task<Trip> task) const {
        Trip& trip = task.data();
        trip.left -= static_cast<float>(trip.pace) * task.dt();
        walked[task.agent()] = trip.seconds += task.dt();
        if (trip.left <= 0) task.succeed();
    }
    Column<float> walked;
};

struct WalkTogether {
    void start(Tasks<Trip> tasks, std::span<const float> goals, std::span<const int> paces) const {
        batches->push_back(tasks.size());
        for (std::size_t i = 0; i < tasks.size(); ++i) walk.start(tasks[i], goals[i], paces[i]);
    }
    void update(Tasks<Trip> tasks) const {
        batches->push_back(tasks.size());
        for (std::size_t i = 0; i < tasks.size(); ++i) walk.update(tasks[i]);
    }
    Walk walk;
    std::vector<std::size_t>* batches;
};

void expect_walks(Troop& troop) {
    for (std::size_t i = 0; i < 3; ++i) troop.set(i, "goal", 1.5F - 0.5F * static_cast<float>(i));
    troop.tick();
    troop.set(2, "goal", 99);
    troop.tick(5);
    EXPECT_THAT(troop.values("walked"), ElementsAre(100.75, 100.5, 100.25));
    EXPECT_EQ(troop.count_in("there"), 3U);
}

TEST(Tasks, KeepDataForEachAgent) {
    Troop troop(walker, 3);
    *troop.population.bind_task("walk", Walk{*troop.population.column<float>("walked")});
    expect_walks(troop);
}

TEST(Tasks, CanBeBoundForABatch) {
    Troop troop(walker, 3);
    std::vector<std::size_t> batches;
    *troop.population.bind_task("walk", WalkTogether{{*troop.population.column<float>("walked")}, &batches});
    expect_walks(troop);
    EXPECT_THAT(batches, ElementsAre(3, 3, 2, 1));
}

TEST(Tasks, GetTheDtOfTheirAgent) {
    Troop troop(walker, 1);
    *troop.population.bind_task("walk", Walk{*troop.population.column<float>("walked")});
    *troop.population.set_tick_interval(troop.agents[0], 4);
    troop.tick(8);
    EXPECT_THAT(troop.values("walked"), ElementsAre(101));
}

TEST(Tasks, MustMatchTheirDeclaration) {
    struct Stroll {
        void start(Task<> /*task*/, float /*goal*/) const {}
    };
    Troop troop(walker, 1);
    EXPECT_THAT(refusal(troop.population.bind_task("walk", Stroll{})), HasSubstr("int"));
    EXPECT_THAT(refusal(troop.population.bind("walk", [](Agent, float, int) {})), HasSubstr("task"));
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("walk"));
}

TEST(Tokens, EndTheTaskWithNoFurtherCallAndTheFirstResultCounts) {
    Journal journal(one_job);
    journal.tick();
    journal.tokens["a"].fail();
    journal.tokens["a"].succeed();
    EXPECT_EQ(journal.tick(), "failed");

    journal.hear("again");
    journal.tokens["a"].succeed();
    EXPECT_EQ(journal.hear("quit"), "") << "a task that has ended is not halted";
}

TEST(Tokens, EndASuspendedTaskWhichIsThenNotResumed) {
    Journal journal(one_job);
    journal.tick();
    journal.hear("stun");
    journal.tokens["a"].succeed();
    EXPECT_EQ(journal.tick(), "");
    EXPECT_EQ(journal.hear("wake"), "done");
}

TEST(Tokens, ThatComeLateDoNotTouchTheNextRunOrTheNextAgentInTheRow) {
    Journal journal(one_job);
    journal.tick();
    const TaskToken halted = journal.tokens["a"];
    EXPECT_EQ(journal.hear("again"), "halt:a start:a");
    halted.succeed();
    EXPECT_EQ(journal.tick(), "a");

    const TaskToken orphaned = journal.tokens["a"];
    *journal.population.despawn(journal.agent);
    orphaned.fail();
    ASSERT_EQ(journal.population.spawn()->row, journal.agent.row);
    EXPECT_EQ(journal.tick(), "start:a");
    orphaned.succeed();
    TaskToken().succeed();
    EXPECT_EQ(journal.tick(), "a");
}

TEST(Tokens, OutliveTheirWorldAndMeanNothingToAnother) {
    TaskToken token;
    {
        Journal gone(one_job);
        gone.tick();
        token = gone.tokens["a"];
    }
    Journal journal(one_job);
    journal.tick();
    token.succeed();
    EXPECT_EQ(journal.tick(), "a");
}

struct KeepTokens {
    void start(Task<> task, float /*goal*/, int /*pace*/) const {
        (*tokens)[task.agent().row] = task.token();
    }
    std::vector<TaskToken>* tokens;
};

constexpr std::size_t two_blocks = 18'000;

TEST(Tokens, AreCompletedByAnotherThreadWhileTheWorldTicks) {
    Troop troop(walker, two_blocks, {.threads = 2});
    std::vector<TaskToken> tokens(two_blocks);
    *troop.population.bind_task("walk", KeepTokens{&tokens}, Threading::ThreadSafe);
    troop.tick();
    std::thread pathfinder([&] {
        for (std::size_t i = 0; i < two_blocks; ++i) i % 3 == 0 ? tokens[i].fail() : tokens[i].succeed();
    });
    troop.tick(20);
    pathfinder.join();
    troop.tick();
    EXPECT_EQ(troop.count_in("lost"), two_blocks / 3);
    EXPECT_EQ(troop.count_in("there"), two_blocks / 3 * 2);
}

constexpr std::string_view ant = R"(
behavior: ant
members: ant
events: {poke: , stun: , quit: }
vars: {pokes: 0, age: 1}
host: {ask: {query: [], returns: bool}, act: {action: []}, job: {task: []}}
transitions: [{on: poke, do: pokes += 1}]
states:
  work:
    tree: {sequence: [check: ask(), do: act(), task: job()]}
    transitions: [{on: stun, push: stunned}, {on: quit, to: rest}]
  stunned: {transitions: [{after: 0.25s, pop: true}]}
  rest:
)";

const std::vector<std::string_view> callbacks{"query",   "action", "start", "update",
                                              "suspend", "resume", "halt"};

/// Ants that call `meddle` from one kind of callback.
struct Nest : Troop {
    struct Job {
        void start(Task<> task) const { nest->call("start", task.agent()); }
        void update(Task<> task) const { nest->call("update", task.agent()); }
        void suspend(Task<> task) const { nest->call("suspend", task.agent()); }
        void resume(Task<> task) const { nest->call("resume", task.agent()); }
        void halt(Task<> task) const { nest->call("halt", task.agent()); }
        Nest* nest;
    };

    Nest(std::string_view from, std::size_t count, Threading threading = Threading::CallingThread,
         std::uint32_t threads = 1)
        : Troop(ant, count, {.threads = threads}), callback(from), has_meddled(count) {
        const auto ask = [this](Agent self) {
            call("query", self);
            return true;
        };
        *population.bind("ask", ask, threading);
        *population.bind(
            "act", [this](Agent self) { call("action", self); }, threading);
        *population.bind_task("job", Job{this}, threading);
    }

    // Each of the first ants meddles once.
    void call(std::string_view from, Agent self) {
        if (from != callback || self.row >= agents.size() || agents[self.row] != self) return;
        if (std::exchange(has_meddled[self.row], 1) == 0) meddle(self);
    }

    void go_through_every_callback() {
        tick(2);
        *population.broadcast(*population.event("stun"));
        tick(2);
        *population.broadcast(*population.event("quit"));
        tick(2);
    }

    std::string_view callback;
    std::vector<char> has_meddled;
    std::function<void(Agent)> meddle;
    EventId poke = *population.event("poke");
};

// Every fourth ant spawns one, and despawns, pokes and recruits three from the other end of the nest.
std::uint64_t hash_after_meddling(std::string_view callback, Threading threading, std::uint32_t threads) {
    SCOPED_TRACE(callback);
    Nest nest(callback, two_blocks, threading, threads);
    const auto other = [&](Agent self, std::size_t which) {
        return nest.agents[two_blocks - self.row - which];
    };
    nest.meddle = [&](Agent self) {
        if (self.row % 4 != 0) return;
        *nest.population.spawn({{"age", -static_cast<float>(self.row)}});
        *nest.population.despawn(other(self, 1));
        *nest.population.send(other(self, 2), nest.poke);
        *nest.world.join(other(self, 3), self);
    };
    nest.go_through_every_callback();

    const Column<float> pokes = *nest.population.column<float>("pokes");
    std::size_t obeyed = 0;
    for (std::size_t row = 0; row < two_blocks; row += 4) {
        const Agent self = nest.agents[row];
        if (!nest.population.alive(other(self, 1)) && pokes[other(self, 2)] == 1 &&
            nest.world.leader(other(self, 3)) == self)
            ++obeyed;
    }
    EXPECT_EQ(obeyed, two_blocks / 4);
    EXPECT_EQ(nest.population.size(), two_blocks);
    return nest.world.hash();
}

TEST(HostRequests, FromEveryCallbackOnTheCallingThreadTakeEffect) {
    for (const std::string_view callback : callbacks) {
        EXPECT_EQ(hash_after_meddling(callback, Threading::CallingThread, 1),
                  hash_after_meddling(callback, Threading::CallingThread, 3));
    }
}

TEST(HostRequests, FromEveryThreadSafeCallbackGiveOneResultAtAnyThreadCount) {
    for (const std::string_view callback : callbacks) {
        EXPECT_EQ(hash_after_meddling(callback, Threading::ThreadSafe, 1),
                  hash_after_meddling(callback, Threading::ThreadSafe, 3));
    }
}

TEST(HostRequests, WaitForTheCommitAndCanUseTheHandleOfANewAgent) {
    for (const std::string_view callback : callbacks) {
        SCOPED_TRACE(callback);
        Nest nest(callback, 2);
        Agent child;
        nest.meddle = [&](Agent self) {
            if (self.row != 0) return;
            child = *nest.population.spawn({{"age", 7}});
            *nest.population.send(child, nest.poke);
            *nest.world.join(child, nest.agents[1]);
            *nest.population.despawn(self);
            *nest.population.despawn(self);
            EXPECT_TRUE(nest.population.alive(self) && !nest.population.alive(child));
        };
        nest.go_through_every_callback();
        ASSERT_TRUE(nest.population.alive(child) && !nest.population.alive(nest.agents[0]));
        EXPECT_EQ(*nest.population.get(child, "age"), Value(7.0F));
        EXPECT_EQ(*nest.population.get(child, "pokes"), Value(1.0F));
        EXPECT_THAT(nest.world.members(nest.agents[1]), ElementsAre(child));
    }
}

TEST(HostRequests, FromAHaltOutsideATickTakeEffectBeforeDespawnReturns) {
    Nest nest("halt", 40);
    std::vector<Agent> children;
    nest.meddle = [&](Agent self) {
        children.push_back(*nest.population.spawn());
        if (self.row < 9) *nest.population.despawn(nest.agents[self.row + 1]);
    };
    nest.tick();
    *nest.population.despawn(nest.agents[0]);
    EXPECT_EQ(children.size(), 10U);
    EXPECT_EQ(nest.population.size(), 40U);
    for (const Agent child : children) EXPECT_TRUE(nest.population.alive(child));
}

TEST(HostRequests, ASpawnFromAThreadSafeFunctionGivesNoHandle) {
    Nest nest("action", 1, Threading::ThreadSafe);
    nest.meddle = [&](Agent) { EXPECT_EQ(*nest.population.spawn(), Agent{}); };
    nest.tick();
    EXPECT_EQ(nest.population.size(), 2U);
}

}  // namespace
}  // namespace formic::testing
