// Snapshots, saves, hashes and recordings of populations in which most rows are free.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <random>

#include <formic/replay.hpp>

#include "runtime/agents/storage.hpp"
#include "runtime/journal.hpp"
#include "save/saved_world.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view drifter = R"yaml(
params: {pace: 1}
vars: {x: 0, flag: false, trail: "list<float, 2>"}
states:
  go:
    update: x += pace * random(); flag = not flag
    transitions: [{after: 0.3 + random(), do: "clear(trail); append(trail, x)", to: rest}]
  rest:
    tree: {sequence: [{wait: 0.5s}, {do: x -= 1}]}
    on: {done: go}
)yaml";

struct Sizes {
    std::size_t snapshot;
    std::size_t save;
};

Sizes sizes_of(World& world) {
    Snapshot snapshot;
    *world.snapshot(snapshot);
    return {snapshot.size(), world.save_bytes()->size()};
}

/// Loads a save that has been changed behind its checksums. Gives the refusal.
std::string load_forged_rows(World& world, const std::function<void(runtime::SavedDeadRows&)>& change) {
    const std::vector<std::byte> bytes = *world.save_bytes();
    Forgery forgery({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    runtime::SavedWorld saved;
    EXPECT_TRUE(runtime::decode(forgery.bodies[0], saved));
    change(saved.dead_rows.at(0));
    forgery.bodies[0] = runtime::encode(saved);
    const std::string file = forgery.file();
    return refusal(world.load_bytes(std::as_bytes(std::span(file))));
}

TEST(DeadRows, OfACrowdThatHasGoneTakeNextToNoBytes) {
    constexpr std::size_t peak = 40'000;
    constexpr std::size_t left = 128;
    Troop few(drifter, left);
    few.tick();
    const Sizes usual = sizes_of(few.world);
    for (const std::size_t first_left : {std::size_t{0}, std::size_t{6400}, peak - left}) {
        for (const bool descending : {false, true}) {
            Troop troop(drifter, peak);
            troop.tick();
            if (descending) std::ranges::reverse(troop.agents);
            for (const Agent agent : troop.agents) {
                if (agent.row < first_left || agent.row >= first_left + left)
                    *troop.population.despawn(agent);
            }
            const Sizes sizes = sizes_of(troop.world);
            EXPECT_LT(sizes.snapshot, usual.snapshot + 1000);
            EXPECT_LT(sizes.save, usual.save + 200);
        }
    }
}

/// Agents come and go in waves. Two with equal dice do the same.
struct Tide {
    void flow(std::mt19937 dice) {
        const std::size_t count = dice() % (dice() % 2 == 0 ? 100 : 6000);
        std::vector<Agent> living;
        for (std::size_t row = 0; living.size() < troop.population.size(); ++row) {
            if (troop.population.agent_at(row) != Agent{}) living.push_back(troop.population.agent_at(row));
        }
        if (dice() % 2 == 0) {
            born = *troop.population.create(count);
            for (std::size_t i = 0; i < born.size(); i += 50) {
                *troop.population.set(born[i], "pace", 2);
                *troop.population.set_user_value(born[i], i);
                *troop.population.set_paused(born[i], i % 100 == 0);
            }
        } else {
            if (dice() % 2 == 0) std::ranges::reverse(living);
            if (dice() % 3 == 0) std::ranges::shuffle(living, dice);
            living.resize(living.size() - std::min(living.size(), count % 200));
            for (const Agent agent : living) *troop.population.despawn(agent);
        }
        troop.tick();
    }

    Troop troop{drifter, 5000};
    std::vector<Agent> born;
};

TEST(DeadRows, GiveTheSameHandlesAfterALoadOrARestore) {
    Tide unbroken;
    Tide broken;
    Population& population = broken.troop.population;
    for (unsigned wave = 0; wave < 24; ++wave) {
        SCOPED_TRACE(wave);
        if (wave % 3 == 2) {
            ASSERT_EQ(refusal(broken.troop.world.load_bytes(*broken.troop.world.save_bytes())), "");
        } else {
            Snapshot before;
            Snapshot after;
            *broken.troop.world.snapshot(before);
            for (unsigned other = 0; other < 2; ++other) broken.flow(std::mt19937(1000 + 2 * wave + other));
            const std::uint64_t hash = broken.troop.world.hash();
            *broken.troop.world.snapshot(after);
            *broken.troop.world.restore(before);
            *broken.troop.world.restore(after);
            ASSERT_EQ(broken.troop.world.hash(), hash);
            *broken.troop.world.restore(before);
        }
        ASSERT_EQ(broken.troop.world.hash(), unbroken.troop.world.hash());
        unbroken.born = broken.born = {};
        unbroken.flow(std::mt19937(wave));
        broken.flow(std::mt19937(wave));
        ASSERT_EQ(broken.born, unbroken.born);
        for (const Agent first : unbroken.troop.agents) {
            ASSERT_EQ(population.alive(first), unbroken.troop.population.alive(first));
            ASSERT_EQ(population.user_value(population.agent_at(first.row)),
                      unbroken.troop.population.user_value(population.agent_at(first.row)));
        }
    }
}

TEST(DeadRows, AreReplayed) {
    const TemporaryFolder folder;
    Tide tide;
    *tide.troop.world.record(folder / "tide.rec", {.keyframe_interval = 3});
    std::vector<std::uint64_t> hashes{0};
    for (unsigned wave = 0; wave < 10; ++wave) {
        tide.flow(std::mt19937(wave));
        hashes.push_back(tide.troop.world.hash());
    }
    *tide.troop.world.stop_recording();
    Replay replay = *Replay::open(folder / "tide.rec");
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    for (const std::uint64_t tick : {4U, 10U, 7U}) {
        ASSERT_EQ(refusal(replay.seek(tick)), "");
        EXPECT_EQ(replay.world().hash(), hashes[tick]);
    }
}

TEST(DeadRows, CountInTheHashByTheirOrderAndGenerationsHoweverManyTheyAre) {
    for (const std::size_t count : {10U, 5000U}) {
        const auto hash_after = [&](const std::function<void(Troop&)>& first) {
            Troop troop("vars: {x: 0}", count);
            *troop.world.start();
            first(troop);
            for (const Agent agent : troop.agents) static_cast<void>(troop.population.despawn(agent));
            return troop.world.hash();
        };
        const auto reuse = [](Troop& troop) {
            *troop.population.despawn(troop.agents[0]);
            *troop.population.despawn(*troop.population.spawn());
        };
        const std::uint64_t plain = hash_after([](Troop&) {});
        EXPECT_EQ(hash_after([](Troop& troop) { *troop.population.despawn(troop.agents[0]); }), plain);
        EXPECT_NE(hash_after([](Troop& troop) { *troop.population.despawn(troop.agents[1]); }), plain);
        EXPECT_NE(hash_after(reuse), plain);
    }
}

TEST(DeadRows, ThatAreRetiredStayRetired) {
    Troop troop(drifter, 65);
    *troop.population.despawn(troop.agents[64]);
    ASSERT_EQ(load_forged_rows(troop.world,
                               [](runtime::SavedDeadRows& dead) {
                                   dead.free[0].generation = runtime::Storage::last_generation - 2;
                               }),
              "");
    const Agent last = *troop.population.spawn();
    Snapshot alive;
    Snapshot retired;
    *troop.world.snapshot(alive);
    *troop.population.despawn(last);
    *troop.world.snapshot(retired);
    *troop.world.restore(alive);
    EXPECT_TRUE(troop.population.alive(last));
    *troop.world.restore(retired);
    EXPECT_FALSE(troop.population.alive(last));

    const std::uint64_t hash = troop.world.hash();
    ASSERT_EQ(refusal(troop.world.load_bytes(*troop.world.save_bytes())), "");
    EXPECT_EQ(troop.world.hash(), hash);
    EXPECT_EQ(troop.population.spawn()->row, 65U);
}

TEST(DeadRows, ThatMakeNoSenseAreRefused) {
    using runtime::SavedDeadRows;
    Troop troop(drifter, 6);
    for (const std::size_t member : {1U, 2U, 4U}) *troop.population.despawn(troop.agents[member]);
    const std::vector<std::function<void(SavedDeadRows&)>> changes{
        [](SavedDeadRows& dead) { dead.population = 1; },
        [](SavedDeadRows& dead) { ++dead.rows; },
        [](SavedDeadRows& dead) { dead.free[0].step = -1; },
        [](SavedDeadRows& dead) { dead.free[1].step = 0; },
        [](SavedDeadRows& dead) { dead.free[1].step = 4; },
        [](SavedDeadRows& dead) { dead.free[0].generation = 3; },
        [](SavedDeadRows& dead) { dead.free[0].generation = 1U << 30U; },
        [](SavedDeadRows& dead) { dead.free.emplace_back(); },
        [](SavedDeadRows& dead) {
            dead.retired.push_back(1);
            ++dead.rows;
        }};
    for (const auto& change : changes)
        EXPECT_THAT(load_forged_rows(troop.world, change), HasSubstr("damaged"));
}

}  // namespace
}  // namespace formic::testing
