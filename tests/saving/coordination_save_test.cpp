// Claims, bookmarks, deferred events and the other memory of the porters, in saves and snapshots.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <limits>

#include "program/node_cells.hpp"
#include "save/saved_world.hpp"
#include "saving/garrison.hpp"
#include "support/forgery.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

struct Porters {
    explicit Porters(std::size_t count = 0)
        : population(*world.add(behavior())), agents(*population.create(count)) {}

    static const Program& behavior() {
        static const Program porter = *load(sample_path("porter.yaml"));
        return porter;
    }
    /// What the host does depends on the tick alone.
    void tick() {
        const std::uint64_t ticks = world.ticks();
        if (ticks % 5 == 0) *population.set_paused(population.agent_at(ticks / 10 % 6), ticks % 10 == 0);
        if (ticks % 7 == 0) *population.set_param("doors", static_cast<std::int32_t>(1 + ticks % 3));
        *world.tick(0.25);
    }

    World world{{.seed = 3}};
    Population& population;
    std::vector<Agent> agents;
};

TEST(Porters, GoOnFromASaveOrAReloadInAnyTickAsIfThereWereNone) {
    Porters original(8);
    Porters loaded;
    Porters reloaded(8);
    for (int tick = 0; tick < 150; ++tick) {
        const Result<Migration> migration = loaded.world.load_bytes(*original.world.save_bytes());
        ASSERT_EQ(refusal(migration), "") << tick;
        ASSERT_EQ(migration->message(), "porter: kept 9 variables and 11 states") << tick;
        ASSERT_EQ(loaded.world.hash(), original.world.hash()) << tick;
        ASSERT_TRUE(reloaded.world.reload(Porters::behavior()));
        for (Porters* const porters : {&original, &loaded, &reloaded}) porters->tick();
        ASSERT_EQ(loaded.world.hash(), original.world.hash()) << tick;
        ASSERT_EQ(reloaded.world.hash(), original.world.hash()) << tick;
    }
    for (const char* const name : {"loads", "beats", "tips", "heard"})
        EXPECT_NE(*original.population.get(original.agents[7], name), Value(0.0F)) << name;
}

TEST(Porters, RollBack) {
    Porters porters(8);
    Snapshot snapshot;
    for (int round = 0; round < 10; ++round) {
        *porters.world.snapshot(snapshot);
        for (int tick = 0; tick < 9; ++tick) porters.tick();
        const std::uint64_t first = porters.world.hash();
        *porters.world.restore(snapshot);
        for (int tick = 0; tick < 9; ++tick) porters.tick();
        ASSERT_EQ(porters.world.hash(), first) << round;
    }
}

/// A save whose contents a test can change.
struct OpenSave {
    explicit OpenSave(World& world) : forgery(text_of(*world.save_bytes())) {
        EXPECT_TRUE(runtime::decode(forgery.bodies[0], saved));
    }
    static std::string text_of(const std::vector<std::byte>& bytes) {
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
    /// Gives the refusal, if there is one.
    std::string load_into(World& world) {
        forgery.bodies[0] = runtime::encode(saved);
        const std::string file = forgery.file();
        return refusal(world.load_bytes(std::as_bytes(std::span(file))));
    }

    Forgery forgery;
    runtime::SavedWorld saved;
};

TEST(Porters, WithAForgedNumberAreRefusedOrRun) {
    Porters porters(6);
    for (int tick = 0; tick < 42; ++tick) porters.tick();
    OpenSave save(porters.world);
    std::size_t refused = 0;
    std::size_t accepted = 0;
    const auto try_out = [&] {
        if (!save.load_into(porters.world).empty()) return ++refused;
        for (int tick = 0; tick < 3; ++tick) porters.tick();
        EXPECT_EQ(refusal(porters.world.reload(Porters::behavior())), "");
        return ++accepted;
    };
    constexpr std::array<std::int64_t, 3> others{4, UINT32_MAX, -longest_time};
    for (std::size_t index = 0; std::int64_t & number : save.saved.populations[0].memory) {
        const std::int64_t honest = number;
        for (const std::int64_t other : {honest + 1, others[index++ % others.size()]}) {
            number = other;
            try_out();
        }
        number = honest;
    }
    ASSERT_FALSE(save.saved.populations[0].kept.empty());
    runtime::SavedKeptEvent& event = save.saved.populations[0].kept[0];
    for (runtime::StateIndex state = 0; state < 15; ++state) {
        event.only = state;
        event.is_deferred = state % 3 != 0;
        event.passed_by = {{state, 7, 1}};
        try_out();
    }
    EXPECT_GT(refused, 20U);
    EXPECT_GT(accepted, 20U);
}

TEST(AForgedClaim, WithAnImpossibleValueIsRefusedAndAnyOtherChangesTheHash) {
    Solo solo(
        "resources: {beds: 1}\ntree: {memory: true, sequence: [{claim: {wait_for: bell}, of: beds, priority: "
        "2}]}\n"
        "events: {bell: }");
    solo.tick(2);
    const std::uint64_t hash = solo.world.hash();
    OpenSave save(solo.world);
    // The sequence; the claim's phase, owner, priority and time; the `wait_for`; the bookmark.
    std::vector<std::int64_t>& memory = save.saved.populations[0].memory;
    ASSERT_EQ(memory.size(), 7U);
    ASSERT_EQ(memory[1], runtime::claim_phase::holding);
    const auto refusal_with = [&](std::size_t index, std::int64_t value) {
        const std::int64_t honest = std::exchange(memory[index], value);
        std::string message = save.load_into(solo.world);
        memory[index] = honest;
        return message;
    };
    EXPECT_THAT(refusal_with(1, 5), HasSubstr("damaged"));
    EXPECT_THAT(refusal_with(3, std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN())),
                HasSubstr("damaged"));
    EXPECT_THAT(refusal_with(5, 3), HasSubstr("damaged"));
    EXPECT_THAT(refusal_with(6, 3), HasSubstr("damaged"));
    EXPECT_EQ(solo.world.hash(), hash);
    for (const auto& [index, value] :
         {std::pair<std::size_t, std::int64_t>{1, 4}, {2, 77}, {3, 0}, {4, 1}, {5, 2}, {6, 1}}) {
        EXPECT_EQ(refusal_with(index, value), "") << index;
        EXPECT_NE(solo.world.hash(), hash) << index;
    }
}

}  // namespace
}  // namespace formic::testing
