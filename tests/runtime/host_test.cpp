// What the game lends to a world: functions, threads and memory.
#include <gmock/gmock.h>

#include <atomic>
#include <map>
#include <new>
#include <set>
#include <thread>
#include <vector>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

constexpr std::size_t several_blocks = 40'000;

constexpr std::string_view lookout = R"(behavior: lookout
host:
  can_see: {query: [float], returns: bool}
  shout: {action: [int]}
inputs: {dist: 1}
vars: {shouts: {type: int}}
update: |
  if dist < 10 and can_see(dist) {
    shouts += 1
    shout(shouts)
  }
)";

struct Lookouts {
    explicit Lookouts(const WorldOptions& options = {})
        : world(options), population(*world.add(program(lookout))) {}

    template <class Shout>
    void bind(Shout shout, Threading threading = Threading::CallingThread) {
        *population.bind(
            "can_see", [](Agent, float) { return true; }, threading);
        *population.bind("shout", shout, threading);
    }
    void run(std::size_t agents) {
        ASSERT_TRUE(population.create(agents));
        *world.tick(1);
    }

    World world;
    Population& population;
};

void stay_silent(Agent /*agent*/, int /*count*/) {}

TEST(HostFunctions, AreCalledOnlyForTheAgentsThatReachThem) {
    Lookouts lookouts;
    std::map<std::uint32_t, float> asked;
    std::map<std::uint32_t, int> shouted;
    *lookouts.population.bind_batch(
        "can_see", [&](std::span<const Agent> agents, std::span<const float> dist, std::span<bool> seen) {
            for (std::size_t i = 0; i < agents.size(); ++i) {
                asked[agents[i].row] += dist[i];
                seen[i] = dist[i] < 5;
            }
        });
    *lookouts.population.bind("shout", [&](Agent agent, int count) { shouted[agent.row] += count; });
    for (const int dist : {50, 7, 3}) ASSERT_TRUE(lookouts.population.spawn({{"dist", dist}}));
    *lookouts.world.tick(1);
    EXPECT_THAT(asked, ElementsAre(Pair(1, 7), Pair(2, 3)));
    EXPECT_THAT(shouted, ElementsAre(Pair(2, 1)));
}

TEST(HostFunctions, MustMatchTheirDeclaration) {
    Lookouts lookouts;
    Population& population = lookouts.population;
    EXPECT_THAT(refusal(population.bind("shuot", stay_silent)), HasSubstr("did you mean 'shout'"));
    EXPECT_THAT(refusal(population.bind("shout", [](Agent, float) {})), HasSubstr("int"));
    EXPECT_THAT(refusal(population.bind("shout", [](Agent) {})), HasSubstr("shout"));
    EXPECT_THAT(refusal(population.bind("can_see", [](Agent, float) {})), HasSubstr("bool"));
    EXPECT_THAT(refusal(population.bind("can_see", [](Agent, float) { return 1; })), HasSubstr("bool"));
    EXPECT_FALSE(population.bind_batch("can_see", [](std::span<const Agent>, std::span<const float>) {}));
}

TEST(HostFunctions, ThatAreUnboundAreReportedWithTheirPlace) {
    Lookouts lookouts;
    EXPECT_TRUE(lookouts.world.tick(1)) << "an empty population needs none";
    *lookouts.population.bind("shout", stay_silent);
    const auto located = AllOf(HasSubstr("test.yaml:3:3: error:"), HasSubstr("can_see"), HasSubstr("^"));
    EXPECT_THAT(refusal(lookouts.population.spawn()), located);
    EXPECT_EQ(lookouts.population.size(), 0U);

    ASSERT_TRUE(lookouts.population.create(1));
    EXPECT_THAT(refusal(lookouts.world.start()), located);
    EXPECT_THAT(refusal(lookouts.world.tick(1)), located);
    EXPECT_EQ(lookouts.world.ticks(), 1U);

    lookouts.bind(stay_silent);
    EXPECT_TRUE(lookouts.world.tick(1));
}

TEST(HostFunctions, CannotReshapeTheWorldThatCallsThem) {
    World world;
    Population& population = *world.add(program(
        "behavior: test\nhost: {meddle: {action: []}}\nenter: meddle()\nupdate: meddle()\nexit: meddle()\n"));
    const Program other = program("behavior: other\n");
    int calls = 0;
    *population.bind("meddle", [&](Agent self) {
        ++calls;
        EXPECT_TRUE(population.alive(self));
        EXPECT_FALSE(world.tick(1));
        EXPECT_FALSE(world.start());
        EXPECT_FALSE(world.add(other));
        EXPECT_FALSE(population.bind("meddle", [](Agent) {}));
        EXPECT_FALSE(population.reserve(100'000));
    });
    const Agent agent = *population.spawn();
    *world.tick(1);
    *population.despawn(agent);
    EXPECT_EQ(calls, 3);
    EXPECT_EQ(world.ticks(), 1U);
    EXPECT_TRUE(world.add(other));
}

TEST(Threads, HostFunctionsStayOnTheCallingThreadInOneOrder) {
    const auto callers = [](std::uint32_t threads) {
        Lookouts lookouts({.threads = threads});
        std::vector<std::uint32_t> rows;
        std::set<std::thread::id> used;
        lookouts.bind([&](Agent agent, int) {
            rows.push_back(agent.row);
            used.insert(std::this_thread::get_id());
        });
        lookouts.run(several_blocks);
        EXPECT_THAT(used, ElementsAre(std::this_thread::get_id()));
        EXPECT_EQ(rows.size(), several_blocks);
        return rows;
    };
    EXPECT_TRUE(callers(1) == callers(3));
}

class ThreadPerJob final : public Executor {
public:
    void run(std::uint32_t count, Job job, void* context) override {
        std::vector<std::jthread> threads;
        for (std::uint32_t i = 0; i < count; ++i) threads.emplace_back(job, context, i);
    }
};

TEST(Threads, OfTheGamesExecutorRunThreadSafeFunctions) {
    ThreadPerJob executor;
    Lookouts lent({.threads = 3, .executor = &executor});
    std::atomic<std::size_t> calls_elsewhere = 0;
    const std::thread::id caller = std::this_thread::get_id();
    lent.bind([&](Agent, int) { calls_elsewhere += std::this_thread::get_id() == caller ? 0 : 1; },
              Threading::ThreadSafe);
    lent.run(several_blocks);
    EXPECT_EQ(calls_elsewhere, several_blocks);

    Lookouts alone;
    alone.bind(stay_silent);
    alone.run(several_blocks);
    EXPECT_EQ(lent.world.hash(), alone.world.hash());
}

class Ledger final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        if (grants_left == 0) return nullptr;
        --grants_left;
        void* memory = ::operator new (bytes, std::align_val_t{alignment});
        loans[memory] = {bytes, alignment};
        return memory;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        EXPECT_THAT(loans[memory], Pair(bytes, alignment));
        loans.erase(memory);
        ::operator delete (memory, std::align_val_t{alignment});
    }

    std::map<void*, std::pair<std::size_t, std::size_t>> loans;
    std::size_t grants_left = SIZE_MAX;
};

TEST(Memory, ComesFromTheGamesAllocatorAndAllGoesBack) {
    Ledger ledger;
    {
        Lookouts lookouts({.allocator = &ledger});
        lookouts.bind(stay_silent);
        lookouts.run(10);
        lookouts.run(several_blocks);
        std::size_t bytes = 0;
        for (const auto& [memory, loan] : ledger.loans) bytes += loan.first;
        EXPECT_GE(bytes, several_blocks * (sizeof(float) + sizeof(int)));
    }
    EXPECT_TRUE(ledger.loans.empty());
}

TEST(Memory, ThatRunsOutAtAnyPointFailsTheCallAndHarmsNoAgent) {
    bool enough = false;
    for (std::size_t grants = 0; !enough; ++grants) {
        Ledger ledger;
        {
            Lookouts lookouts({.allocator = &ledger});
            lookouts.bind(stay_silent);
            const Agent first = *lookouts.population.spawn();
            ledger.grants_left = grants;
            const auto more = lookouts.population.create(several_blocks);
            ledger.grants_left = SIZE_MAX;
            enough = static_cast<bool>(more);
            ASSERT_TRUE(grants > 0 || !enough);
            EXPECT_THAT(refusal(more), HasSubstr(enough ? "" : "memory"));
            EXPECT_EQ(lookouts.population.size(), enough ? several_blocks + 1 : 1);
            *lookouts.world.tick(1);
            EXPECT_EQ(*lookouts.population.get(first, "shouts"), Value(1));
        }
        EXPECT_TRUE(ledger.loans.empty());
    }
}

TEST(Binding, ThatFailsChangesNothing) {
    Solo solo("states: {a: }");
    const Program barks = program("host: {bark: {action: []}}\nupdate: bark()");
    EXPECT_THAT(refusal(solo.population.bind("bark", [](Agent) {})), HasSubstr("prepare_for"));
    *solo.population.prepare_for(barks);
    EXPECT_THAT(refusal(solo.population.bind("brak", [](Agent) {})), HasSubstr("did you mean 'bark'"));
    EXPECT_THAT(refusal(solo.population.bind("bark", [](Agent, int) {})), HasSubstr("takes (int)"));
    EXPECT_THAT(refusal(solo.world.reload(barks)), HasSubstr("'bark' is not bound"));
}

TEST(Binding, AheadOfAReloadCanGiveAFunctionOtherTypes) {
    const auto version = [](const std::string& type, const std::string& argument) {
        return "host: {say: {action: [" + type + "]}}\nupdate: say(" + argument + ")";
    };
    Solo solo(version("int", "1"));
    std::string heard;
    *solo.population.bind("say", [&](Agent, int) { heard += 'i'; });
    const Program flags = program(version("bool", "true"));
    const Program places = program(version("vec2", "vec2(1, 2)"));
    *solo.population.prepare_for(flags);
    EXPECT_EQ(refusal(solo.population.bind("say", [&](Agent, bool) { heard += 'b'; })), "");
    solo.tick();
    ASSERT_EQ(refusal(solo.world.reload(flags)), "");
    solo.tick();
    *solo.population.prepare_for(places);
    *solo.population.bind("say", [&](Agent, Vec2) { heard += 'v'; });
    ASSERT_EQ(refusal(solo.world.load_bytes(*solo.world.save_bytes())), "");
    solo.tick();
    ASSERT_EQ(refusal(solo.world.reload(places)), "");
    solo.tick();
    EXPECT_EQ(heard, "ibbv");
}

}  // namespace
}  // namespace formic::testing
