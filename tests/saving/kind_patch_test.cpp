// Patches that change what kinds a behaviour is of.
#include <gmock/gmock.h>

#include <map>

#include <formic/watcher.hpp>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

/// A captain with an archer and a knight in his squad. Both are soldiers.
class PatchedKinds : public ::testing::Test {
protected:
    PatchedKinds() {
        *captains.set(captain, "friend", archer);
        *world.join(archer, captain);
        *world.join(knight, captain);
        *world.tick(0);
    }

    Population& add(const std::string& name) { return *world.add(*loader.load(name + ".yaml")); }
    Migration reload(std::initializer_list<std::string> names) {
        std::vector<Program> programs;
        for (const std::string& name : names) programs.push_back(*loader.load(name + ".yaml"));
        return *world.reload(programs);
    }
    /// What the captain sees in one more tick.
    std::string report() {
        *world.tick(0.25);
        return std::string(world.logged().back().text);
    }
    static std::string captain_of(const std::string& kind) {
        return "behavior: captain\nmembers: " + kind + "\nvars: {friend: agent<" + kind +
               ">}\nevents: {rally: , order: }\non: {order: {do: send rally to all " + kind +
               " after 1s}}\nupdate: log count(members), friend.hp, count(agents(" + kind + "))";
    }

    const std::string soldier = "vars: {hp: 10}\nevents: {rally: }\non: {rally: {do: hp += 1}}\n";
    std::map<std::string, std::string> files{
        {"soldier.yaml", "behavior: soldier\n" + soldier},
        {"archer.yaml", "behavior: archer\nuse: soldier"},
        {"knight.yaml", "behavior: knight\nuse: soldier"},
        {"captain.yaml", captain_of("soldier")},
    };
    Loader loader{[this](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    }};
    World world;
    Population& captains = add("captain");
    Population& archers = add("archer");
    Population& knights = add("knight");
    Agent captain = *captains.spawn();
    Agent archer = *archers.spawn({{"hp", 70}});
    Agent knight = *knights.spawn();
};

TEST_F(PatchedKinds, AnAgentThatLosesItsBaseLeavesTheSquadAndComesBackAsAKind) {
    EXPECT_EQ(report(), "2 70 2");
    files["archer.yaml"] = "behavior: archer\n" + soldier;
    EXPECT_THAT(reload({"archer"}).message(),
                HasSubstr("('archer' cannot be led by 'captain'), for 1 agent"));
    EXPECT_EQ(report(), "1 10 1");
    EXPECT_EQ(world.leader(archer), Agent{});
    EXPECT_EQ(world.leader(knight), captain);
    EXPECT_EQ(*captains.get(captain, "friend"), Value(archer));

    files["archer.yaml"] = "behavior: archer\nuse: soldier";
    reload({"archer"});
    EXPECT_EQ(report(), "1 70 2");
    EXPECT_TRUE(world.join(archer, captain));
}

TEST_F(PatchedKinds, ALeaderThatTakesANarrowerKindReportsTheMembersThatItLoses) {
    files["captain.yaml"] = captain_of("knight");
    EXPECT_THAT(reload({"captain"}).message(),
                HasSubstr("('archer' cannot be led by 'captain'), for 1 agent"));
    EXPECT_EQ(report(), "1 10 1");
}

TEST_F(PatchedKinds, ARenamedBaseKeepsSquadsAndHandles) {
    files = {{"trooper.yaml", "behavior: trooper\n" + soldier},
             {"archer.yaml", "behavior: archer\nuse: trooper"},
             {"knight.yaml", "behavior: knight\nuse: trooper"},
             {"captain.yaml", captain_of("trooper")}};
    for (const Change& change : reload({"archer", "knight", "captain"}).changes)
        EXPECT_EQ(change.fate, Change::Fate::Kept) << change.name;
    EXPECT_EQ(report(), "2 70 2");
}

TEST_F(PatchedKinds, ABroadcastOnItsWayReachesThoseToWhomItWasSent) {
    files["peasant.yaml"] = "behavior: peasant\n" + soldier;
    Population& peasants = add("peasant");
    const Agent peasant = *peasants.spawn();
    *captains.send(captain, *captains.event("order"));
    *world.tick(0.25);
    files["archer.yaml"] = "behavior: archer\n" + soldier;
    files["peasant.yaml"] = "behavior: peasant\nuse: soldier";
    reload({"archer", "peasant"});
    const std::uint64_t hash = world.hash();
    *world.load_bytes(*world.save_bytes());
    EXPECT_EQ(world.hash(), hash);
    *world.tick(2);
    EXPECT_EQ(*archers.get(archer, "hp"), Value(71.0F));
    EXPECT_EQ(*knights.get(knight, "hp"), Value(11.0F));
    EXPECT_EQ(*peasants.get(peasant, "hp"), Value(10.0F));
}

TEST_F(PatchedKinds, AWatcherReloadsAllTheUsersOfABase) {
    Watcher watcher(world, loader);
    files["soldier.yaml"] =
        "behavior: soldier\nvars: {hp: 10, armor: {type: float, initial: 3}}\nevents: {rally: }";
    std::optional<Result<Migration>> outcome;
    for (int i = 0; i < 5 && !outcome; ++i) outcome = watcher.poll();
    ASSERT_TRUE(outcome && *outcome);
    EXPECT_EQ(*archers.get(archer, "armor"), Value(3.0F));
    EXPECT_EQ(*knights.get(knight, "armor"), Value(3.0F));
    EXPECT_EQ(report(), "2 70 2");
}

}  // namespace
}  // namespace formic::testing
