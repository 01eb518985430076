// Streaming everything out and in again is like not having done so, whatever the host does in between.
#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <random>

#include "streaming/camp.hpp"

namespace formic::testing {
namespace {

std::uint32_t seed_count() {
    const char* const asked = std::getenv("FORMIC_SEEDS");
    return asked != nullptr ? static_cast<std::uint32_t>(std::strtoul(asked, nullptr, 10)) : 16;
}

struct Whim {
    std::uint32_t kind;
    std::uint32_t first;
    std::uint32_t second;
};

void act_on(Camp& camp, const Whim& whim, bool despawns) {
    const Agent agent = camp.agents[whim.first % camp.agents.size()];
    const Agent other = camp.agents[whim.second % camp.agents.size()];
    if (camp.chiefs.alive(agent) && whim.kind % 4 == 0)
        *camp.chiefs.set(agent, "audience", static_cast<int>(whim.second % 4));
    if (!camp.raiders.alive(agent)) return;
    Population& raiders = camp.raiders;
    switch (whim.kind % 16) {
    case 0:
    case 1: return camp.send(agent, "stun");
    case 2: return *raiders.set_paused(agent, true);
    case 3:
    case 4: return *raiders.set_paused(agent, false);
    case 5: return whim.second % 3 == 0 ? camp.send(agent, "break") : *raiders.restart(agent);
    case 6: return camp.chiefs.alive(other) ? *camp.world.join(agent, other) : *camp.world.leave(agent);
    case 7:
        return despawns && whim.second % 4 == 0 ? *raiders.despawn(agent)
                                                : *raiders.set(agent, "idol", other);
    case 8: return *raiders.cancel(agent, *raiders.event("hit"));
    case 9: return *raiders.broadcast(*raiders.event("hit"), {{"by", other}}, {.delay = 0.7});
    default: return camp.hit(agent, other, whim.second % 5 * 0.3);
    }
}

void muster_two_bands(Camp& camp) {
    camp.muster(5);
    camp.muster(3);
    *camp.raiders.set_tick_interval(camp.agents[2], 2);
    *camp.raiders.set_tick_interval(camp.agents[7], 3);
}

/// A world that is no younger, whose free rows have been used and lie in no order.
std::unique_ptr<Camp> later_session(double time, std::mt19937& dice) {
    auto camp = std::make_unique<Camp>();
    camp->drill();
    camp->muster(6);
    while (!camp->agents.empty()) {
        const auto next = camp->agents.begin() + static_cast<std::ptrdiff_t>(dice() % camp->agents.size());
        *camp->world.find(*next)->despawn(*next);
        camp->agents.erase(next);
    }
    camp->tick(1, time);
    return camp;
}

void stream_all(std::unique_ptr<Camp>& camp, bool changes_worlds, std::mt19937& dice) {
    std::vector<Agent> all = camp->agents;
    std::vector<Agent> living;
    std::ranges::copy_if(all, std::back_inserter(living), [&](Agent agent) { return camp->is_alive(agent); });
    const Bytes bytes = stream_out(camp->world, living);
    camp->tick(static_cast<int>(dice() % 4), 1.75);
    if (changes_worlds) camp = later_session(camp->world.time(), dice);
    const LoadedGroup loaded = *camp->world.load_group(bytes);
    for (Agent& agent : all) {
        const auto found = std::ranges::find(living, agent);
        if (found != living.end()) agent = loaded.agents[static_cast<std::size_t>(found - living.begin())];
    }
    camp->agents = all;
}

TEST(RoundTrips, OfAllAgentsChangeNothingThatTheyDo) {
    for (std::uint32_t seed = 0; seed < seed_count(); ++seed) {
        std::mt19937 dice(seed);
        const auto roll = [&] { return static_cast<std::uint32_t>(dice()); };
        // The host's own handles of the dead would mean nothing in another world.
        const bool changes_worlds = seed % 2 == 1;
        Camp steady;
        auto streamed = std::make_unique<Camp>();
        muster_two_bands(steady);
        muster_two_bands(*streamed);
        for (int tick = 0; tick < 60; ++tick) {
            for (std::uint32_t left = roll() % 4; left > 0; --left) {
                const Whim whim{roll(), roll(), roll()};
                act_on(steady, whim, !changes_worlds);
                act_on(*streamed, whim, !changes_worlds);
            }
            if (roll() % 5 == 0) stream_all(streamed, changes_worlds, dice);
            ASSERT_EQ(streamed->future(1), steady.future(1)) << "seed " << seed << ", tick " << tick;
        }
    }
}

// The juggler has stacks, histories, machines and most kinds of node.
TEST(RoundTrips, KeepEveryKindOfMemory) {
    const std::string juggler = contents_of(FORMIC_SOURCE_DIR "/tests/saving/samples/juggler.yaml");
    Troop steady(juggler, 30);
    Troop streamed(juggler, 30);
    for (int tick = 0; tick < 200; ++tick) {
        if (tick % 7 == 0) {
            const Bytes bytes = stream_out(streamed.world, streamed.agents);
            streamed.tick(1, 3.3);
            streamed.agents = streamed.world.load_group(bytes)->agents;
        }
        steady.tick(1, 0.05);
        streamed.tick(1, 0.05);
        ASSERT_EQ(streamed.values("stay"), steady.values("stay")) << tick;
        for (std::size_t index = 0; index < steady.agents.size(); ++index) {
            const Agent own = streamed.agents[index];
            const Agent twin = steady.agents[index];
            ASSERT_EQ(states_of(streamed.population, own), states_of(steady.population, twin)) << tick;
            ASSERT_EQ(*streamed.population.get(own, "n"), *steady.population.get(twin, "n")) << tick;
        }
    }
}

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

TEST(RoundTrips, OfAnyPartKeepResourcesWithinTheirCapacityAndLeakNone) {
    for (std::uint32_t seed = 0; seed < seed_count(); ++seed) {
        std::mt19937 dice(seed);
        Camp camp;
        camp.muster(8);
        const std::vector<Agent> chief{camp.agents[0]};
        std::vector<Agent> present(camp.agents.begin() + 1, camp.agents.end());
        std::vector<Bytes> away;
        const auto come_back = [&] {
            const LoadedGroup loaded = *camp.world.load_group(away.back(), {.outsiders = chief});
            present.insert(present.end(), loaded.agents.begin(), loaded.agents.end());
            away.pop_back();
        };
        const auto audiences_of = [&](Agent agent) {
            return *camp.raiders.get(agent, "audiences")->as<int>();
        };
        for (int tick = 0; tick < 80; ++tick) {
            if (dice() % 4 == 0 && !present.empty()) {
                const auto first = present.begin() + static_cast<std::ptrdiff_t>(dice() % present.size());
                away.push_back(stream_out(camp.world, {first, present.end()}, chief));
                present.erase(first, present.end());
            }
            if (dice() % 3 == 0 && !away.empty()) come_back();
            camp.tick();
            // Only a raider that holds an audience walks to the chief.
            ASSERT_LE(occurrences(camp.describe(), "walks to #1;"), 2U)
                << "seed " << seed << ", tick " << tick;
        }
        while (!away.empty()) come_back();
        std::vector<int> before(present.size());
        std::ranges::transform(present, before.begin(), audiences_of);
        camp.tick(80);
        camp.agents = present;
        std::size_t most = 0;
        for (const std::string& seen : camp.future(10))
            most = std::max(most, occurrences(seen, "in_audience 1"));
        ASSERT_EQ(most, 2U) << "seed " << seed;
        for (std::size_t index = 0; index < present.size(); ++index)
            ASSERT_GT(audiences_of(present[index]), before[index]) << "seed " << seed;
        ASSERT_EQ(present.size(), 8U);
    }
}

}  // namespace
}  // namespace formic::testing
