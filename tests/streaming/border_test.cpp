// What becomes of the handles, mail, squads and claims that cross a group's border. A tick is 0.25 s.
#include <gmock/gmock.h>

#include <array>

#include "streaming/camp.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Border : public ::testing::Test, protected Camp {
protected:
    Border() {
        muster(3);
        chief = agents[0];
    }
    [[nodiscard]] Agent agent_in(Agent owner, std::string_view name) const {
        return *raiders.get(owner, name)->as<Agent>();
    }
    [[nodiscard]] int count(std::string_view name) const { return *chiefs.get(chief, name)->as<int>(); }

    Agent chief;
};

TEST_F(Border, AHandleOfAnyOtherAgentComesBackAsThatOfADeadOne) {
    *raiders.set(agents[1], "idol", agents[2]);
    hit(agents[1], agents[2]);
    hit(agents[1], agents[3], 1);
    tick();
    const Bytes bytes = *world.save_group(std::array{agents[1]});
    // There, the same handles are those of other agents.
    Camp later;
    later.muster(3);
    ASSERT_EQ(later.agents, agents);
    const Agent loaded = later.world.load_group(bytes)->agents[0];
    const auto expect_dead = [&](const Value& value) {
        EXPECT_NE(value, Value(Agent{}));
        EXPECT_FALSE(later.is_alive(*value.as<Agent>()));
    };
    for (const char* const name : {"idol", "host", "foe", "blamed"})
        expect_dead(*later.raiders.get(loaded, name));
    expect_dead(later.raiders.get_items(loaded, "seen")->values.at(0));
    EXPECT_EQ(*later.raiders.get_items(loaded, "grudges"), Items{});
    EXPECT_EQ(later.world.leader(loaded), Agent{});
    EXPECT_EQ(later.world.find(*later.raiders.get(loaded, "idol")->as<Agent>()), &later.raiders);

    later.tick(3);
    EXPECT_EQ(*later.raiders.get(loaded, "hp"), Value(94.0F));
    for (const char* const name : {"foe", "blamed"}) expect_dead(*later.raiders.get(loaded, name));
}

TEST_F(Border, OutsidersAreWhoeverTheHostSaysTheyAreNow) {
    hit(agents[1], agents[2]);
    hit(agents[1], agents[3]);
    hit(agents[1], chief, 1);
    tick();
    const Bytes bytes = stream_out(world, {agents[1]}, {agents[2], agents[3], chief});
    const Agent heir = *raiders.spawn();
    const Agent loaded = world.load_group(bytes, {.outsiders = {heir, heir, chief}})->agents[0];
    EXPECT_EQ(*raiders.get_items(loaded, "seen"), (Items{{}, {heir, heir}}));
    EXPECT_EQ(*raiders.get_items(loaded, "grudges"), (Items{{heir}, {3.0F}}));
    tick(3);
    EXPECT_EQ(agent_in(loaded, "foe"), chief);
    EXPECT_EQ(agent_in(loaded, "blamed"), chief);
}

TEST_F(Border, AnOutsiderThatIsGoneIsDeadAndNoneCanBeLeftOut) {
    const Bytes bytes = stream_out(world, {agents[1]}, {chief});
    EXPECT_THAT(refusal(world.load_group(bytes)), HasSubstr("saved with 1 outsider, and is loaded with 0"));
    *chiefs.despawn(chief);
    for (const Agent gone : {Agent{}, chief}) {
        const Agent host = agent_in(world.load_group(bytes, {.outsiders = {gone}})->agents[0], "host");
        EXPECT_NE(host, Agent{});
        EXPECT_FALSE(is_alive(host));
    }
}

TEST_F(Border, AHandleIntoTheGroupStaysStale) {
    hit(agents[1], agents[2]);
    tick();
    const Agent loaded = world.load_group(stream_out(world, {agents[2]}))->agents[0];
    EXPECT_EQ(loaded.row, agents[2].row);
    EXPECT_FALSE(is_alive(agent_in(agents[1], "foe")));
    EXPECT_EQ(*raiders.get_items(agents[1], "grudges"), Items{});
}

TEST_F(Border, MailGoesWithItsReceiverAndArrivesOnce) {
    hit(agents[1], agents[2], 0.5);
    hit(agents[2], agents[1], 0.5);
    *raiders.broadcast(*raiders.event("hit"), {{"damage", 10}}, {.delay = 0.75});
    const Bytes bytes = stream_out(world, {agents[1]});
    hit(agents[1], agents[2]);
    tick();
    const Agent loaded = world.load_group(bytes)->agents[0];
    const auto health = [&] {
        tick();
        return std::pair(*raiders.get(loaded, "hp")->as<float>(), *raiders.get(agents[2], "hp")->as<float>());
    };
    EXPECT_EQ(health(), std::pair(100.0F, 97.0F));
    EXPECT_EQ(health(), std::pair(97.0F, 87.0F));
    EXPECT_EQ(health(), std::pair(87.0F, 87.0F));
    EXPECT_EQ(health(), std::pair(87.0F, 87.0F));
}

TEST_F(Border, AMemberLeavesItsLeaderAndJoinsItAgain) {
    const Bytes bytes = stream_out(world, {agents[1]}, {chief});
    tick();
    EXPECT_THAT(world.members(chief), ElementsAre(Agent{}, agents[2], agents[3]));
    EXPECT_THAT((std::array{count("joined"), count("left"), count("died")}), ElementsAre(3, 1, 0));
    const Agent loaded = world.load_group(bytes, {.outsiders = {chief}})->agents[0];
    tick();
    EXPECT_THAT(world.members(chief), ElementsAre(loaded, agents[2], agents[3]));
    EXPECT_EQ(count("joined"), 4);
}

TEST_F(Border, ALeaderGetsBackTheOutsidersThatHaveNoOtherLeader) {
    const Bytes bytes = stream_out(world, {chief, agents[3]}, {agents[1], agents[2]});
    EXPECT_EQ(world.leader(agents[1]), Agent{});
    const Agent rival = *chiefs.spawn();
    *world.join(agents[1], rival);
    const std::vector<Agent> loaded = world.load_group(bytes, {.outsiders = {agents[1], agents[2]}})->agents;
    EXPECT_THAT(world.members(loaded[0]), ElementsAre(Agent{}, agents[2], loaded[1]));
    EXPECT_EQ(world.leader(agents[1]), rival);
}

TEST(ALeaderThatIsRemoved, HasNotDied) {
    const std::array<SourceText, 2> texts{
        {{"boss.yaml", "behavior: boss\nmembers: imp"},
         {"imp.yaml", "behavior: imp\nvars: {grief: 0}\non: {leader_died: {do: grief += 1}}"}}};
    World world;
    const Agent boss = *world.add(*load_text(texts[0], {texts[1]}))->spawn();
    Population& imps = *world.add(*load_text(texts[1], {texts[0]}));
    const Agent imp = *imps.spawn();
    *world.join(imp, boss);
    *world.remove_group(std::array{boss});
    *world.tick(1);
    EXPECT_EQ(*imps.get(imp, "grief"), Value(0.0F));
}

/// Agents that each claim the one seat of their `owner`, and count the ticks in which they have it.
class Seats : public ::testing::Test, protected Troop {
protected:
    Seats()
        : Troop(R"yaml(
behavior: test
resources: {seat: 1}
inputs: {owner: agent<test>}
vars: {sat: 0, ends: 0, failures: 0}
states:
  idle: {transitions: [{when: owner != none, to: sit}]}
  sit:
    tree: {claim: {repeat: [do: sat += 1, wait: 0s], times: 6}, of: owner.seat, finally: ends += 1}
    on: {done: over, failed: {do: failures += 1, to: over}}
  over:
)yaml",
                3) {
        set(1, "owner", agents[0]);
        set(2, "owner", agents[0]);
        tick(4);
    }
    [[nodiscard]] float of(Agent agent, std::string_view name) const {
        return *population.get(agent, name)->as<float>();
    }
    /// For each of some more ticks, the places among these agents of those that sit in it.
    std::string sitters(const std::vector<Agent>& watched, int ticks) {
        std::string all;
        for (; ticks > 0; --ticks) {
            std::vector<float> before;
            before.reserve(watched.size());
            for (const Agent agent : watched) before.push_back(of(agent, "sat"));
            tick();
            for (std::size_t place = 0; place < watched.size(); ++place)
                all += of(watched[place], "sat") > before[place] ? std::to_string(place) : "";
        }
        return all;
    }
};

TEST_F(Seats, AClaimWithinTheGroupStaysHeld) {
    const auto left = static_cast<std::size_t>(6 - of(agents[1], "sat"));
    ASSERT_LT(left, 6U);
    const Bytes bytes = stream_out(world, agents);
    tick(3);
    const std::vector<Agent> loaded = world.load_group(bytes)->agents;
    EXPECT_EQ(sitters(loaded, 30), std::string(left, '1') + "222222");
}

TEST_F(Seats, AClaimOnAnOutsiderIsGivenBackAndWaitsAgainBehindThePresentHolder) {
    const auto left = static_cast<std::size_t>(6 - of(agents[1], "sat"));
    const Bytes bytes = stream_out(world, {agents[1]}, {agents[0]});
    ASSERT_EQ(sitters({agents[2]}, 1), "0");
    std::vector<Agent> watched{agents[2]};
    for (int copy = 0; copy < 2; ++copy)
        watched.push_back(world.load_group(bytes, {.outsiders = {agents[0]}})->agents[0]);
    EXPECT_EQ(sitters(watched, 40), "00000" + std::string(left, '1') + std::string(left, '2'));
    EXPECT_EQ(of(watched[1], "ends"), 1);
    EXPECT_EQ(of(watched[1], "failures"), 0);
}

TEST_F(Seats, AClaimOnAnyOtherAgentFails) {
    const Agent loaded = world.load_group(stream_out(world, {agents[1]}))->agents[0];
    EXPECT_EQ(sitters({loaded, agents[2]}, 20), "111111");
    EXPECT_EQ(of(loaded, "ends"), 1);
    EXPECT_EQ(of(loaded, "failures"), 1);
}

TEST_F(Seats, AClaimIntoTheGroupFailsAndTheResourceComesBackFree) {
    const Agent owner = world.load_group(stream_out(world, {agents[0]}))->agents[0];
    const Agent guest = *population.spawn({{"owner", owner}});
    EXPECT_EQ(sitters({guest, agents[1], agents[2]}, 20), "000000");
    EXPECT_EQ(of(agents[1], "failures"), 1);
    EXPECT_EQ(of(agents[2], "failures"), 1);
}

}  // namespace
}  // namespace formic::testing
