// Agents, their handles and their data.
#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view guard_body = R"(
params: {sight: {default: 20, min: 5, max: 60}}
inputs: {dist: 100}
vars: {first_dist: 0, seen: 0, ammo: {type: int, default: 6}}
enter: first_dist = dist
update: seen = sight
states:
  calm:
    transitions: [{when: dist < sight, to: combat}]
    states: {idle: , patrol: }
  combat:
    states: {idle: }
)";

class Guards : public ::testing::Test {
protected:
    Population& add(const std::string& name) {
        return *world.add(program("behavior: " + name + std::string(guard_body)));
    }
    float get(Agent agent, std::string_view name) { return guards.get(agent, name)->as<float>().value(); }
    void tick() { *world.tick(1.0 / 60); }

    void expect_refused_everywhere(Agent handle) {
        const std::uint64_t before = world.hash();
        EXPECT_FALSE(guards.alive(handle));
        EXPECT_FALSE(guards.get(handle, "dist"));
        EXPECT_FALSE(guards.set(handle, "dist", 1));
        EXPECT_FALSE(guards.set(handle, "sight", 10));
        EXPECT_FALSE(guards.despawn(handle));
        EXPECT_FALSE(guards.is_in(handle, *guards.state("calm")));
        EXPECT_TRUE(guards.active_states(handle).empty());
        EXPECT_EQ(dist.find(handle), nullptr);
        dist[handle] = 1;
        EXPECT_EQ(dist[handle], 100);
        EXPECT_EQ(world.hash(), before);
    }

    World world{{.seed = 1, .threads = 1}};
    Population& guards = add("guard");
    Column<float> dist = *guards.column<float>("dist");
};

TEST_F(Guards, AColumnHasNoRowsUntilItIsLookedUp) {
    const Agent agent = *guards.spawn();
    Column<float> later;
    later[agent] = 1;
    EXPECT_EQ(later[agent], 0);
    EXPECT_TRUE(later.span().empty());
    later = dist;
    EXPECT_EQ(later[agent], 100);
}

TEST_F(Guards, HandlesAreKeys) {
    const Agent first = *guards.spawn();
    *guards.despawn(first);
    const Agent second = *guards.spawn();
    ASSERT_EQ(first.row, second.row);
    EXPECT_EQ((std::set{first, second, first}).size(), 2);
    EXPECT_EQ((std::unordered_set{first, second, first}).size(), 2);
    const StateId calm = *guards.state("calm");
    EXPECT_EQ((std::unordered_set{calm, *guards.state("combat"), calm}).size(), 2);
    EXPECT_EQ((std::unordered_set{Symbol("a"), Symbol("b"), Symbol("a")}).size(), 2);
}

TEST_F(Guards, ListsOfFilesAndProgramsCanBeInBraces) {
    const Program wolf = *load_text({"wolf.yaml", "vars: {prey: agent<hare>, far: 0}\nenter: far = prey.hp"},
                                    {{"hare.yaml", "vars: {hp: 7}"}});
    Population& wolves = *world.add(wolf);
    EXPECT_EQ(*wolves.get(*wolves.spawn(), "far"), Value(7.0F));
    EXPECT_THAT(world.reload({wolf, guards.program()})->message(), HasSubstr("wolf: kept 2 variables"));
    EXPECT_THAT(load_all({"no_wolf.yaml", "no_hare.yaml"}).error().message(), HasSubstr("no_hare.yaml"));
}

TEST(Vectors, TheHostsArithmeticIsThatOfTheLanguage) {
    Solo solo(R"(
vars: {a: [3, -4], b: [1, 2, 6], flat: vec2, deep: vec3, number: 0}
enter:
  - flat = normalize(-a) * 2 + a / 4 - normalize(a - a)
  - deep = (2 * b - vec3(0, 0, 8)) / 4
  - number = distance(deep, b) + dot(a, a)
)");
    const Vec2 a{3, -4};
    const Vec3 b{1, 2, 6};
    Vec3 deep = 2 * b;
    deep -= Vec3{0, 0, 8};
    deep /= 4;
    EXPECT_LT(distance(solo.get<Vec2>("flat"), normalize(-a) * 2 + a / 4 - normalize(a - a)), 1e-6);
    EXPECT_EQ(solo.get<Vec3>("deep"), deep);
    EXPECT_FLOAT_EQ(solo.get("number"), distance(deep, b) + dot(a, a));
}

TEST_F(Guards, AnInputWrittenThroughItsColumnChangesTheState) {
    const Agent near = *guards.spawn();
    const Agent far = *guards.spawn();
    const StateId combat = *guards.state("combat");
    EXPECT_EQ(near.row, 0U);
    dist[near] = 12;
    tick();
    EXPECT_TRUE(guards.is_in(near, combat));
    EXPECT_FALSE(guards.is_in(far, combat));
    EXPECT_EQ(guards.count_in(combat), 1U);
    EXPECT_THAT(guards.active_states(near), ElementsAre(*guards.state("combat.idle")));
    EXPECT_THAT(std::vector(dist.span().begin(), dist.span().end()), ElementsAre(12, 100));
}

TEST_F(Guards, SpawningSetsValuesBeforeEntering) {
    EXPECT_EQ(get(*guards.spawn({{"dist", 7}}), "first_dist"), 7);
}

TEST_F(Guards, SpawningWithABadValueChangesNothing) {
    const std::uint64_t before = world.hash();
    EXPECT_THAT(refusal(guards.spawn({{"dist", 1}, {"dsit", 1}})), HasSubstr("did you mean 'dist'"));
    EXPECT_THAT(refusal(guards.spawn({{"dist", 1}, {"ammo", 1.5}})), HasSubstr("ammo"));
    EXPECT_THAT(refusal(guards.spawn({{"sight", 61}})), HasSubstr("sight"));
    EXPECT_EQ(guards.size(), 0U);
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(get(*guards.spawn(), "dist"), 100);
}

TEST_F(Guards, CreatedAgentsEnterAtStartOrInTheNextTick) {
    const Agent early = guards.create(1)->front();
    dist[early] = 50;
    EXPECT_TRUE(guards.alive(early));
    EXPECT_TRUE(guards.active_states(early).empty());
    *world.start();
    EXPECT_EQ(get(early, "first_dist"), 50);

    const Agent late = guards.create(1)->front();
    dist[late] = 3;
    tick();
    EXPECT_EQ(get(late, "first_dist"), 3);
    EXPECT_TRUE(guards.is_in(late, *guards.state("combat")));
}

TEST_F(Guards, TheRowFreedLastIsUsedFirstAndStartsAfresh) {
    const Agent a = *guards.spawn();
    const Agent b = *guards.spawn({{"dist", 1}, {"sight", 50}});
    tick();
    *guards.despawn(a);
    *guards.despawn(b);
    EXPECT_EQ(guards.agent_at(b.row), Agent{});

    const Agent heir = *guards.spawn();
    EXPECT_EQ(heir.row, b.row);
    EXPECT_NE(heir, b);
    EXPECT_EQ(guards.agent_at(b.row), heir);
    EXPECT_EQ(get(heir, "dist"), 100);
    EXPECT_EQ(get(heir, "sight"), 20);
    EXPECT_EQ(guards.count_in(*guards.state("combat")), 0U);
    EXPECT_EQ(guards.size(), 1U);
}

TEST_F(Guards, AStaleHandleIsRefusedHoweverOftenItsRowIsReused) {
    const Agent stale = *guards.spawn();
    *guards.despawn(stale);
    expect_refused_everywhere(stale);
    for (int i = 0; i < 70'000; ++i) {
        const Agent heir = *guards.spawn();
        ASSERT_NE(heir, stale);
        *guards.despawn(heir);
    }
    const Agent heir = *guards.spawn();
    expect_refused_everywhere(stale);
    EXPECT_TRUE(guards.alive(heir));
}

TEST_F(Guards, AForeignOrMadeUpHandleIsRefused) {
    Population& thieves = add("thief");
    const Agent guard = *guards.spawn();
    const Agent thief = *thieves.spawn();
    expect_refused_everywhere(thief);
    expect_refused_everywhere(Agent{});
    expect_refused_everywhere({1'000'000, guard.generation});
    EXPECT_EQ(world.find(thief), &thieves);
    EXPECT_EQ(world.find(Agent{}), nullptr);
    EXPECT_FALSE(guards.is_in(guard, *thieves.state("calm")));
    EXPECT_FALSE(guards.is_in(guard, StateId{}));

    *guards.despawn(guard);
    expect_refused_everywhere(Agent{});
}

TEST_F(Guards, ColumnsOutliveGrowthAndAMoveOfTheWorld) {
    const Agent first = *guards.spawn({{"dist", 42}});
    const Agent last = guards.create(50'000)->back();
    World moved = std::move(world);
    dist[last] = 1;
    *moved.tick(0.1);
    EXPECT_EQ(dist[first], 42);
    EXPECT_EQ(dist.span().size(), 50'001U);
    EXPECT_EQ(guards.count_in(*guards.state("combat")), 1U);
    EXPECT_EQ(moved.find("guard"), &guards);
}

TEST_F(Guards, ReservedColumnsDoNotMove) {
    *guards.reserve(20'000);
    const float* first = &dist[*guards.spawn()];
    ASSERT_TRUE(guards.create(19'999));
    EXPECT_EQ(dist.span().data(), first);
}

TEST_F(Guards, ALookUpThatFailsSaysWhy) {
    EXPECT_THAT(refusal(guards.column<float>("dits")), HasSubstr("did you mean 'dist'"));
    EXPECT_THAT(refusal(guards.column<float>("ammo")), HasSubstr("int"));
    EXPECT_THAT(refusal(guards.column<float>("sight")), HasSubstr("param"));
    EXPECT_THAT(refusal(guards.state("combta")), HasSubstr("did you mean 'combat'"));
    EXPECT_THAT(refusal(guards.state("idle")), HasSubstr("calm.idle"));
    EXPECT_EQ(guards.path(*guards.state("patrol")), "calm.patrol");
    EXPECT_THAT(refusal(world.add(guards.program())), HasSubstr("guard"));
    EXPECT_EQ(world.find("thief"), nullptr);
}

TEST_F(Guards, AParamIsSharedUntilAnAgentOverridesIt) {
    const Agent plain = *guards.spawn();
    const Agent keen = *guards.spawn();
    *guards.set(keen, "sight", 20);
    *guards.set_param("sight", 30);
    const Agent late = *guards.spawn();
    tick();
    EXPECT_EQ(get(plain, "seen"), 30);
    EXPECT_EQ(get(keen, "seen"), 20);
    EXPECT_EQ(get(late, "seen"), 30);
}

TEST_F(Guards, AParamOutOfItsRangeIsRefused) {
    const Agent agent = *guards.spawn();
    for (const Value bad : {Value(4.9), Value(61), Value(std::nan("")), Value(true)}) {
        EXPECT_THAT(refusal(guards.set_param("sight", bad)), HasSubstr("sight"));
        EXPECT_THAT(refusal(guards.set(agent, "sight", bad)), HasSubstr("sight"));
    }
    EXPECT_FALSE(guards.set_param("dist", 10));
    EXPECT_EQ(get(agent, "sight"), 20);
    EXPECT_TRUE(guards.set_param("sight", 60));
}

TEST_F(Guards, ABadDtIsRefusedAndChangesNothing) {
    ASSERT_TRUE(guards.spawn({{"dist", 1}}));
    const std::uint64_t before = world.hash();
    for (const double dt : {-0.001, HUGE_VAL, -HUGE_VAL, std::nan("")})
        EXPECT_THAT(refusal(world.tick(dt)), HasSubstr("dt"));
    EXPECT_EQ(world.ticks(), 0U);
    EXPECT_EQ(world.hash(), before);
}

TEST_F(Guards, TheTraceHoldsTheTransitionsOfTheLatestTick) {
    ASSERT_TRUE(guards.spawn({{"dist", 1}}));
    tick();
    EXPECT_TRUE(world.trace().empty());

    world.set_tracing(true);
    const Agent agent = *guards.spawn({{"dist", 1}});
    tick();
    ASSERT_EQ(world.trace().size(), 1U);
    const TraceEntry entry = world.trace().front();
    EXPECT_EQ(entry.agent, agent);
    EXPECT_EQ(guards.path(entry.from), "calm.idle");
    EXPECT_EQ(guards.path(entry.to), "combat.idle");
    EXPECT_EQ(entry.time, 2.0 / 60);
    EXPECT_EQ(entry.cause, "when dist < sight");

    tick();
    EXPECT_TRUE(world.trace().empty());
    EXPECT_EQ(world.transitions(), 2U);
}

TEST_F(Guards, TheHashNoticesEachKindOfChange) {
    std::uint64_t last = world.hash();
    const auto changed = [&] { return std::exchange(last, world.hash()) != world.hash(); };
    const Agent agent = *guards.spawn();
    EXPECT_TRUE(changed());
    dist[agent] = 99;
    EXPECT_TRUE(changed());
    *guards.set_param("sight", 21);
    EXPECT_TRUE(changed());
    tick();
    EXPECT_TRUE(changed());
    EXPECT_FALSE(changed());
}

TEST(Globals, AreSharedByTheBehavioursThatDeclareThem) {
    const std::string body = "\nglobals: {alarm: 1}\nvars: {heard: 0}\nupdate: heard = alarm\n";
    Solo solo("behavior: guard" + body);
    *solo.world.set_global("alarm", 3);
    Population& dogs = *solo.world.add(program("behavior: dog" + body));
    const Agent dog = *dogs.spawn();
    solo.tick();
    EXPECT_EQ(solo.get("heard"), 3);
    EXPECT_EQ(*dogs.get(dog, "heard"), Value(3.0));
    EXPECT_EQ(*solo.world.global("alarm"), Value(3.0));
    EXPECT_THAT(refusal(solo.world.set_global("alram", 1)), HasSubstr("did you mean 'alarm'"));
    EXPECT_THAT(refusal(solo.world.set_global("alarm", true)), HasSubstr("float"));
}

TEST(Globals, ThatConflictKeepTheBehaviourOut) {
    Solo solo("behavior: guard\nglobals: {alarm: 1}\n");
    for (const std::string declaration : {"true", "2"}) {
        const Program dog = program("behavior: dog\nglobals: {rain: 0, alarm: " + declaration + "}\n");
        EXPECT_THAT(refusal(solo.world.add(dog)), HasSubstr("alarm"));
    }
    EXPECT_EQ(solo.world.find("dog"), nullptr);
    EXPECT_FALSE(solo.world.global("rain"));
}

constexpr std::string_view copycat = R"(
behavior: cat
inputs: {other: agent<cat>}
vars: {mood: 5, met: 0}
enter: mood += 100; met = other.mood
update: mood = other.mood
)";

TEST(OtherAgents, AreReadAsTheyWereBeforeTheStep) {
    World world;
    Population& cats = *world.add(program(copycat));
    const Column<float> mood = *cats.column<float>("mood");
    const Column<float> met = *cats.column<float>("met");
    const std::vector<Agent> pair = *cats.create(2);
    *cats.set(pair[0], "other", pair[1]);
    *cats.set(pair[1], "other", pair[0]);
    mood[pair[0]] = 1;
    mood[pair[1]] = 2;

    *world.start();
    EXPECT_EQ(met[pair[0]], 2);
    EXPECT_EQ(met[pair[1]], 1);
    *world.tick(1);
    EXPECT_EQ(mood[pair[0]], 102);
    EXPECT_EQ(mood[pair[1]], 101);
    const Agent third = *cats.spawn({{"other", pair[0]}});
    EXPECT_EQ(met[third], 102);
}

TEST(OtherAgents, ThatAreGoneReadAsDefaultsEvenIfTheRowIsInUse) {
    Solo solo(copycat);
    const Agent gone = *solo.population.spawn();
    solo.set("other", gone);
    *solo.population.despawn(gone);
    ASSERT_EQ(solo.population.spawn()->row, gone.row);
    solo.tick();
    EXPECT_EQ(solo.get("mood"), 5);
}

TEST(RandomNumbers, DependOnTheSeedAndTheAgentAlone) {
    const auto draw = [](std::uint64_t seed, std::size_t agents, std::size_t row) {
        World world({.seed = seed});
        Population& dice = *world.add(program("behavior: die\nvars: {x: 0}\nupdate: x = random()\n"));
        const Agent agent = dice.create(agents)->at(row);
        *world.tick(1);
        return *dice.get(agent, "x");
    };
    EXPECT_EQ(draw(1, 2, 1), draw(1, 1000, 1));
    EXPECT_NE(draw(1, 2, 1), draw(2, 2, 1));
    EXPECT_NE(draw(1, 2, 1), draw(1, 2, 0));
}

}  // namespace
}  // namespace formic::testing
