// Callbacks that throw: in a tick, between ticks, and in saves, loads, reloads and recordings.
#include <gmock/gmock.h>

#include <atomic>
#include <new>
#include <stdexcept>

#include <formic/replay.hpp>

#include "runtime/journal.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum AgentStatus;

constexpr std::size_t three_blocks = 4'200;
constexpr std::string_view asker =
    "host: {ask: {query: [vec2, float], returns: float}}\nvars: {x: 0, y: 0}\nupdate: y = ask(vec2(0, x), "
    "10)";

std::vector<AgentStatus> statuses(const Troop& troop) {
    std::vector<AgentStatus> all;
    for (const Agent agent : troop.agents) all.push_back(troop.population.status(agent));
    return all;
}

TEST(AFunctionThatThrows, FaultsItsAgentAndIsStillCalledForTheRest) {
    const TemporaryFolder folder;
    Troop troop(asker, 5);
    for (int i = 0; i < 5; ++i) troop.set(i, "x", i);
    *troop.population.bind("ask", [](Agent agent, Vec2 place, float more) {
        if (agent.row == 1) throw std::runtime_error("no path");
        if (agent.row == 3) throw 3;  // NOLINT(hicpp-exception-baseclass)
        return place.y + more;
    });
    *troop.world.record(folder / "game.rec");
    EXPECT_THAT(refusal(troop.world.tick(1)),
                AllOf(HasSubstr("test.yaml:1:"),
                      HasSubstr("test#1 has faulted: the host function threw an exception: no path"),
                      HasSubstr("test#3")));
    EXPECT_THAT(statuses(troop), ElementsAre(Running, Faulted, Running, Faulted, Running));
    EXPECT_THAT(troop.values("y"), ElementsAre(10, 0, 12, 0, 14));
    EXPECT_EQ(refusal(troop.world.tick(1)), "");

    *troop.world.stop_recording();
    Replay replay = *Replay::open(folder / "game.rec");
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(replay.world().hash(), troop.world.hash());
}

TEST(AFunctionThatThrows, FaultsItsWholeBatchAndNoThreadOutlastsTheTick) {
    Troop troop(asker, three_blocks, {.threads = 3});
    std::atomic<int> returned = 0;
    const auto ask = [&](std::span<const Agent> agents, std::span<const Vec2>, std::span<const float>,
                         std::span<float> results) {
        if (agents[0].row == 0) throw std::runtime_error("no path");
        for (float& result : results) result = 1;
        ++returned;
    };
    *troop.population.bind_batch("ask", ask, Threading::ThreadSafe);
    EXPECT_FALSE(troop.world.tick(1));
    EXPECT_EQ(returned, 2);
    EXPECT_EQ(troop.world.faults().size(), 2'048U);
    EXPECT_EQ(troop.status(2'048), Running);
    EXPECT_EQ(troop.values("y").back(), 1);
    EXPECT_EQ(refusal(troop.world.tick(1)), "");
}

TEST(AFunctionThatThrows, BetweenTicksIsReportedByTheNext) {
    Troop troop("host: {act: {action: []}}\nenter: act()\nexit: act()", 0);
    bool throws = false;
    *troop.population.bind("act", [&](Agent) {
        if (throws) throw std::runtime_error("no sound");
    });
    const Agent leaving = *troop.population.spawn();
    throws = true;
    const Agent coming = *troop.population.spawn();
    *troop.population.despawn(leaving);
    EXPECT_EQ(troop.population.status(leaving), Dead);
    EXPECT_EQ(troop.population.status(coming), Faulted);
    EXPECT_FALSE(troop.world.tick(1));
    EXPECT_EQ(troop.world.faults().size(), 2U);
}

/// It throws in one phase, for the agent in row 1.
struct Clumsy {
    void start(Task<int> task) const { pass(task, "start"); }
    void update(Task<int> task) const { pass(task, "update"); }
    void suspend(Task<int> task) const { pass(task, "suspend"); }
    void resume(Task<int> task) const { pass(task, "resume"); }
    void save(Task<int> task) const { pass(task, "save"); }
    void load(Task<int> task) const { pass(task, "load"); }
    void halt(Task<int> task) const { pass(task, "halt"); }
    void pass(Task<int> task, std::string_view phase) const {
        if (phase != throwing) return;
        if (task.agent().row == 1) throw std::runtime_error("tripped");
        passed->push_back(task.agent().row);
    }

    std::string throwing;
    std::vector<std::uint32_t>* passed;
};

class ATaskThatThrows : public ::testing::TestWithParam<std::string> {
protected:
    static constexpr std::string_view walker = R"(
host: {walk: {task: []}}
events: {stun: , wake: , stop: }
states:
  walking: {tree: {task: walk()}, on: {stop: standing, stun: {push: stunned}}}
  stunned: {on: {wake: {pop: true}}}
  standing:
)";
    std::vector<std::uint32_t> passed;
    Troop troop{walker, 3};
};
INSTANTIATE_TEST_SUITE_P(InEachPhase, ATaskThatThrows,
                         ::testing::Values("start", "update", "suspend", "resume", "load", "halt"));

TEST_P(ATaskThatThrows, FaultsItsAgentAlone) {
    *troop.population.bind_task("walk", Clumsy{GetParam(), &passed});
    std::string messages = refusal(troop.world.tick(1));
    for (const char* event : {"stun", "wake", "stop"}) {
        if (GetParam() == "load" && troop.world.ticks() == 1)
            static_cast<void>(*troop.world.load_bytes(*troop.world.save_bytes()));
        messages += refusal(troop.world.tick(1));
        *troop.population.broadcast(*troop.population.event(event));
        messages += refusal(troop.world.tick(1));
    }
    EXPECT_THAT(messages, AllOf(HasSubstr("test#1 has faulted"), HasSubstr("tripped")));
    EXPECT_THAT(statuses(troop), ElementsAre(Running, Faulted, Running));
    ASSERT_GE(passed.size(), 2U);
    EXPECT_THAT(std::vector(passed.begin(), passed.begin() + 2), ElementsAre(0, 2));
    EXPECT_EQ(states_of(troop.population, troop.agents[2]), "standing");
}

TEST_F(ATaskThatThrows, WhileItIsSavedFailsTheSaveAndChangesNothing) {
    *troop.population.bind_task("walk", Clumsy{"save", &passed});
    troop.tick();
    const std::uint64_t before = troop.world.hash();
    EXPECT_THAT(refusal(troop.world.save_bytes()), AllOf(HasSubstr("test#1"), HasSubstr("tripped")));
    EXPECT_EQ(troop.world.hash(), before);
    EXPECT_EQ(refusal(troop.world.tick(1)), "");
}

TEST_F(ATaskThatThrows, WhileAReloadHaltsItFaultsItsAgent) {
    *troop.population.bind_task("walk", Clumsy{"halt", &passed});
    troop.tick();
    ASSERT_EQ(refusal(troop.world.reload(program("states: {standing: }"))), "");
    EXPECT_THAT(passed, ElementsAre(0, 2));
    EXPECT_THAT(refusal(troop.world.tick(1)), HasSubstr("tripped"));
    EXPECT_THAT(statuses(troop), ElementsAre(Running, Faulted, Running));
}

TEST(AnExecutorThatThrows, LeavesItsWorkToTheCallingThread) {
    struct Full final : Executor {
        void run(std::uint32_t /*count*/, Job /*job*/, void* /*context*/) override {
            throw std::runtime_error("the queue is full");
        }
    } executor;
    Troop troop("vars: {x: 0}\nupdate: x += 1", three_blocks, {.threads = 3, .executor = &executor});
    troop.tick(2);
    EXPECT_THAT(troop.values("x"), Each(2));
}

TEST(AnAllocatorThatThrows, FailsTheCallThatWantedMoreAgents) {
    struct Budget final : Allocator {
        void* allocate(std::size_t bytes, std::size_t alignment) override {
            if (bytes > 1'000'000) throw std::bad_alloc();
            return ::operator new (bytes, std::align_val_t{alignment});
        }
        void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) override {
            ::operator delete (memory, std::align_val_t{alignment});
        }
    } budget;
    Troop troop("vars: {x: 0}\nupdate: x += 1", 1, {.allocator = &budget});
    EXPECT_THAT(refusal(troop.population.create(1'000'000)), HasSubstr("no memory"));
    troop.tick();
    EXPECT_THAT(troop.values("x"), ElementsAre(1));
}

TEST(AFileReaderThatThrows, FailsTheLoad) {
    Loader loader([](const std::string& /*path*/) -> std::optional<std::string> {
        throw std::runtime_error("the pak is gone");
    });
    EXPECT_THAT(refusal(loader.load("a.yaml")), AllOf(HasSubstr("a.yaml"), HasSubstr("the pak is gone")));
}

}  // namespace
}  // namespace formic::testing
