// Squads and sensing, as docs/squads.md describes them.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr std::string_view soldier = R"(
behavior: soldier
leader: sergeant
events: {order: , enlist: {with: agent}, desert: }
inputs: {hp: 100, rank: {type: int}, position: vec2}
vars: {orders: 0, place: {type: int}, morale: 0, deserter: false}
update: place = slot; morale = leader.hp
transitions:
  - {on: order, when: deserter, do: orders += 1; leave}
  - {on: order, do: orders += 1}
  - {on: enlist, do: join event.with}
  - {on: desert, do: leave}
  - {on: leader_died, do: "log 'mourns', event.sender, slot"}
)";

/// A sergeant, and soldiers that are in no squad yet.
struct Army {
    Army(const std::string& sergeant_body, std::size_t count)
        : sergeant_text("behavior: sergeant\nmembers: soldier\ninputs: {hp: 7}\n" + sergeant_body),
          sergeants(add(0)),
          soldiers(add(1)),
          sergeant(*sergeants.spawn()),
          men(*soldiers.create(count)) {
        *world.start();
    }

    Population& add(std::size_t which) {
        const std::array<SourceText, 2> texts{{{"sergeant.yaml", sergeant_text}, {"soldier.yaml", soldier}}};
        return *world.add(*load_text(texts[which], {&texts[1 - which], 1}));
    }
    void enlist_all() {
        for (const Agent man : men) *world.join(man, sergeant);
    }
    /// What one more tick logs, each line ended by a semicolon.
    std::string tick() {
        *world.tick(0.25);
        std::string lines;
        for (const LogLine& line : world.logged()) lines += std::string(line.text) + ";";
        return lines;
    }
    [[nodiscard]] std::vector<float> values(std::string_view name) const {
        const std::span<float> column = soldiers.column<float>(name)->span();
        return {column.begin(), column.end()};
    }

    std::string sergeant_text;
    World world;
    Population& sergeants;
    Population& soldiers;
    Agent sergeant;
    std::vector<Agent> men;
};

TEST(Squads, AMemberTakesTheLowestFreeSlotAndKeepsIt) {
    Army army("", 4);
    const auto& men = army.men;
    for (const std::size_t i : {2, 0, 1, 0}) *army.world.join(men[i], army.sergeant);
    *army.world.leave(men[2]);
    EXPECT_THAT(army.world.members(army.sergeant), ElementsAre(Agent{}, men[0], men[1]));
    *army.world.join(men[3], army.sergeant);
    *army.soldiers.despawn(men[1]);
    EXPECT_THAT(army.world.members(army.sergeant), ElementsAre(men[3], men[0]));
    army.tick();
    EXPECT_EQ(*army.soldiers.get(men[0], "place"), Value(1));
    EXPECT_EQ(*army.soldiers.get(men[2], "place"), Value(-1));
    EXPECT_EQ(army.world.leader(men[2]), Agent{});
    EXPECT_EQ(army.world.leader(*army.soldiers.spawn()), Agent{}) << "in the row of a dead member";
}

TEST(Squads, TellTheirLeaderWhoJoinsLeavesAndDies) {
    Army army(R"(
transitions:
  - {on: [member_joined, member_left, member_died], do: "log event.name, event.sender, self"}
)",
              2);
    const Agent rival = *army.sergeants.spawn();
    const EventId enlist = *army.soldiers.event("enlist");
    *army.soldiers.broadcast(enlist, {{"with", army.sergeant}});
    EXPECT_EQ(army.tick(), "");
    EXPECT_EQ(army.tick(), "member_joined soldier#0 sergeant#0;member_joined soldier#1 sergeant#0;");
    *army.world.join(army.men[1], rival);
    EXPECT_EQ(army.tick(), "member_left soldier#1 sergeant#0;member_joined soldier#1 sergeant#1;");
    *army.soldiers.despawn(army.men[0]);
    EXPECT_EQ(army.tick(), "member_died soldier#0 sergeant#0;");
    *army.soldiers.broadcast(*army.soldiers.event("desert"));
    army.tick();
    EXPECT_EQ(army.tick(), "member_left soldier#1 sergeant#1;");
}

TEST(Squads, TheMembersOfADeadLeaderGoOnAndAreTold) {
    Army army("", 2);
    *army.sergeants.set(army.sergeant, "hp", 50);
    army.enlist_all();
    army.tick();
    EXPECT_THAT(army.values("morale"), Each(50));
    *army.sergeants.despawn(army.sergeant);
    const Agent successor = *army.sergeants.spawn({{"hp", 60}});
    EXPECT_EQ(army.tick(), "mourns sergeant#0 -1;mourns sergeant#0 -1;");
    EXPECT_THAT(army.values("morale"), Each(7));
    EXPECT_THAT(army.world.members(successor), IsEmpty());
    EXPECT_FALSE(army.world.join(army.men[0], army.sergeant));
}

TEST(Squads, RefuseAMemberOfTheWrongBehaviour) {
    Army army("", 2);
    const Agent other = *army.sergeants.spawn();
    EXPECT_THAT(refusal(army.world.join(other, army.sergeant)),
                ::testing::AllOf(HasSubstr("sergeant.yaml:2:10"), HasSubstr("'soldier', not 'sergeant'")));
    *army.soldiers.send(army.men[0], *army.soldiers.event("enlist"), {{"with", army.men[1]}});
    EXPECT_THAT(refusal(army.world.tick(1)),
                ::testing::AllOf(HasSubstr("soldier.yaml:11:"), HasSubstr("leads no squad")));
    EXPECT_EQ(army.soldiers.status(army.men[0]), AgentStatus::Faulted);
    EXPECT_EQ(army.soldiers.status(army.men[1]), AgentStatus::Running);
}

TEST(Squads, EveryOtherMemberGetsABroadcastOnceWhenOneLeavesMeanwhile) {
    const std::string commands = "transitions: [{after: 0s, do: send order to members}]\n";
    for (std::size_t leaver = 0; leaver < 4; ++leaver) {
        Army on_hearing(commands, 4);
        on_hearing.enlist_all();
        *on_hearing.soldiers.set(on_hearing.men[leaver], "deserter", true);
        for (int i = 0; i < 3; ++i) on_hearing.tick();
        EXPECT_THAT(on_hearing.values("orders"), Each(1));
        EXPECT_EQ(on_hearing.world.leader(on_hearing.men[leaver]), Agent{});

        Army on_its_way(commands, 4);
        on_its_way.enlist_all();
        on_its_way.tick();
        *on_its_way.soldiers.despawn(on_its_way.men[leaver]);
        *on_its_way.world.join(*on_its_way.soldiers.spawn(), on_its_way.sergeant);
        for (int i = 0; i < 2; ++i) on_its_way.tick();
        std::vector<float> expected(4, 1);
        expected[leaver] = 0;
        EXPECT_EQ(on_its_way.values("orders"), expected);
    }
}

TEST(Squads, AnExitThatSendsToAMemberWhichIsDespawnedWithItIsDroppedAndTraced) {
    Army army(R"(
vars: {best_man: agent<soldier>}
update: best_man = best(members, 0); despawn best_man; despawn
exit: send order to best_man; send order to best(members, 0, member != best_man)
)",
              2);
    army.enlist_all();
    army.world.set_tracing(true);
    std::vector<Agent> missed;
    for (int i = 0; i < 2; ++i) {
        army.tick();
        for (const DroppedMessage& message : army.world.dropped()) {
            if (message.event == "order") missed.push_back(message.receiver);
        }
    }
    EXPECT_EQ(*army.soldiers.get(army.men[1], "orders"), Value(1.0F));
    EXPECT_THAT(missed, ElementsAre(army.men[0]));
}

// What a sergeant logs about soldiers with these `hp`. Each one's rank is its row, and its position (row, 1).
std::string answer(const std::string& question, const std::vector<float>& hp = {10, 40, 40, 30}) {
    Army army("update: |\n  log " + question + "\n", hp.size());
    for (const Agent man : army.men) {
        *army.soldiers.set(man, "hp", hp[man.row]);
        *army.soldiers.set(man, "rank", static_cast<int>(man.row));
        *army.soldiers.set(man, "position", Vec2{static_cast<float>(man.row), 1});
    }
    army.enlist_all();
    return army.tick();
}

TEST(Aggregates, GoOverAllMembersOrThoseThatMeetACondition) {
    EXPECT_EQ(answer("count(members), count(members, hp > 20), count(members, hp > self.hp)"), "4 3 4;");
    EXPECT_EQ(
        answer("any(members, hp < 20), any(members, hp < 5), all(members, hp > 5), all(members, hp > 20)"),
        "true false true false;");
    EXPECT_EQ(answer("sum(members, hp), sum(members, rank), sum(members, position)"), "120 6 (6, 4);");
    EXPECT_EQ(answer("avg(members, hp), avg(members, rank), avg(members, position, hp == 40)"),
              "30 1.5 (1.5, 1);");
    EXPECT_EQ(answer("min(members, hp), max(members, hp, hp < 40), min(members, rank, member.hp > 10)"),
              "10 30 1;");
    EXPECT_EQ(answer("best(members, hp), best(members, -hp, rank > 0), best(members, rank).hp"),
              "soldier#1 soldier#3 30;");
}

TEST(Aggregates, GiveZeroOrNoneWithNoMemberToGoByAndPassOverNaN) {
    const std::string extremes = "min(members, hp), max(members, hp), best(members, hp)";
    EXPECT_EQ(answer("count(members), any(members, true), all(members, false), avg(members, hp)", {}),
              "0 false true 0;");
    EXPECT_EQ(answer(extremes, {}), "0 0 none;");
    EXPECT_EQ(answer(extremes, {nan, 5, -3, nan}), "-3 5 soldier#1;");
    EXPECT_EQ(answer(extremes, {nan}), "0 0 none;");
}

TEST(Squads, DecideTheSameInWhateverOrderTheirMembersWereSpawned) {
    const std::string body = R"(
states:
  weigh:
    transitions:
      - when: sum(members, hp) > 20000
        do: |
          log sum(members, hp), avg(members, vec2(hp, 1 / hp)), min(members, hp * 0), max(members, hp * 0)
          send order to best(members, -abs(hp))
        to: decided
  decided:
)";
    // Added one by one in float or in double, these give different sums in different orders.
    std::array<float, 5> hp{-1e20F, -0.25F, 0.1F, 3e4F, 1e20F};
    std::string first;
    do {
        Army army(body, 0);
        for (const float each : hp) *army.world.join(*army.soldiers.spawn({{"hp", each}}), army.sergeant);
        const std::string said = army.tick();
        if (first.empty()) first = said;
        ASSERT_EQ(said, first);
        army.tick();
        const std::vector<float> orders = army.values("orders");
        for (std::size_t i = 0; i < hp.size(); ++i) ASSERT_EQ(orders[i], hp[i] == 0.1F ? 1 : 0);
    } while (std::next_permutation(hp.begin(), hp.end()));
}

TEST(Squads, OfSquadsPassReportsUpAndOrdersDownALevelATick) {
    Troop army(R"(
behavior: unit
members: unit
events: {charge: , report: }
vars: {strength: 1, charged: 0, reports: 0}
update: strength = 1 + sum(members, strength)
transitions:
  - {on: charge, do: charged += 1; send charge to members; send report to leader}
  - {on: report, do: reports += 1}
)",
               7);
    for (std::size_t i = 1; i < 7; ++i) *army.world.join(army.agents[i], army.agents[(i - 1) / 2]);
    EXPECT_THAT(refusal(army.world.join(army.agents[0], army.agents[0])), HasSubstr("its own squad"));
    army.send(0, "charge");
    army.tick();
    EXPECT_THAT(army.values("strength"), ElementsAre(3, 3, 3, 1, 1, 1, 1));
    army.tick();
    EXPECT_THAT(army.values("strength"), ElementsAre(7, 3, 3, 1, 1, 1, 1));
    EXPECT_THAT(army.values("charged"), ElementsAre(1, 1, 1, 0, 0, 0, 0));
    army.tick(2);
    EXPECT_THAT(army.values("charged"), Each(1));
    EXPECT_THAT(army.values("reports"), ElementsAre(2, 2, 2, 0, 0, 0, 0));
}

/// Birds at these places, which have looked around once.
struct Flock : Troop {
    Flock(const std::vector<Vec3>& places, float radius, const WorldOptions& options = {})
        : Troop(R"(
behavior: bird
position: place
inputs: {place: vec3, radius: 0}
vars: {closest: agent<bird>, company: 0}
update: closest = nearest(bird, radius); company = count_near(bird, radius)
)",
                places.size(), options) {
        for (std::size_t i = 0; i < places.size(); ++i) {
            set(i, "place", places[i]);
            set(i, "radius", radius);
        }
        tick();
    }

    /// The row that each bird found, or -1.
    [[nodiscard]] std::vector<int> closest() const {
        std::vector<int> rows;
        for (const Agent found : population.column<Agent>("closest")->span())
            rows.push_back(found == Agent{} ? -1 : static_cast<int>(found.row));
        return rows;
    }
};

TEST(Sensing, LeavesOutTheAgentIncludesTheRimAndBreaksTiesByRow) {
    Flock flock({{2, 0, 0}, {-2, 0, 0}, {0, 0, 0}, {0, 0, 9}}, 2);
    EXPECT_THAT(flock.closest(), ElementsAre(2, 2, 0, -1));
    EXPECT_THAT(flock.values("company"), ElementsAre(1, 1, 2, 0));
    *flock.population.despawn(flock.agents[0]);
    flock.tick();
    EXPECT_EQ(flock.closest()[2], 1);
}

TEST(Sensing, CopesWithEveryAgentOnOneSpot) {
    const Flock flock(std::vector<Vec3>(18'000, {1, 2, 3}), 0);
    std::vector<int> expected(18'000, 0);
    expected[0] = 1;
    EXPECT_TRUE(flock.closest() == expected);
    EXPECT_THAT(flock.values("company"), Each(17'999));
}

TEST(Sensing, FindsNothingAtAPlaceThatIsNotFiniteOrWithinARadiusThatIsNegativeOrNaN) {
    const std::vector<Vec3> places{{nan, 0, 0}, {0, 0, 0}, {0, infinity, 0}, {0, infinity, 0}, {1, 0, 0}};
    for (const float radius : {5.0F, infinity}) {
        const Flock flock(places, radius);
        EXPECT_THAT(flock.closest(), ElementsAre(-1, 4, -1, -1, 1));
        EXPECT_THAT(flock.values("company"), ElementsAre(0, 1, 0, 0, 1));
    }
    for (const float radius : {-5.0F, nan}) {
        const Flock flock(places, radius);
        EXPECT_THAT(flock.closest(), Each(-1));
        EXPECT_THAT(flock.values("company"), Each(0));
    }
}

std::vector<Vec3> places_on_a_grid(std::size_t count, std::uint32_t side) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto next = [&] { return static_cast<float>(random() % side); };
    std::vector<Vec3> places(count);
    for (Vec3& place : places) place = {next(), next(), next()};
    return places;
}

TEST(Sensing, AgreesWithLookingAtEveryAgent) {
    const std::vector<Vec3> places = places_on_a_grid(600, 12);
    for (const float radius : {0.0F, 1.0F, 3.0F, 50.0F}) {
        std::vector<int> closest(places.size(), -1);
        std::vector<float> company(places.size());
        for (std::size_t i = 0; i < places.size(); ++i) {
            float least = infinity;
            for (std::size_t j = 0; j < places.size(); ++j) {
                const Vec3 d{places[i].x - places[j].x, places[i].y - places[j].y, places[i].z - places[j].z};
                const float square = d.x * d.x + d.y * d.y + d.z * d.z;
                if (i == j || square > radius * radius) continue;
                ++company[i];
                if (square < least) closest[i] = static_cast<int>(j);
                least = std::min(least, square);
            }
        }
        const Flock flock(places, radius);
        EXPECT_EQ(flock.closest(), closest) << radius;
        EXPECT_EQ(flock.values("company"), company) << radius;
    }
}

TEST(Sensing, GivesOneResultAtAnyThreadCount) {
    const std::vector<Vec3> places = places_on_a_grid(18'000, 40);
    EXPECT_EQ(Flock(places, 2).world.hash(), Flock(places, 2, {.threads = 3}).world.hash());
}

TEST(Sensing, MeasuresFromWhereTheAgentIsToWhereOthersWereWhenTheTickBegan) {
    Troop troop(R"(
behavior: runner
vars: {position: vec2, company: 0}
update: position += vec2(10, 0); company = count_near(runner, 1)
)",
                2);
    troop.set(1, "position", Vec2{10, 0});
    troop.tick();
    EXPECT_THAT(troop.values("company"), ElementsAre(1, 0));
}

}  // namespace
}  // namespace formic::testing
