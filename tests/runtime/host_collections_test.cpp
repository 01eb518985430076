// Lists and maps as the game reads and writes them.
#include <gmock/gmock.h>

#include <array>
#include <stdexcept>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view warden = R"yaml(
behavior: warden
enums: {mood: [calm, angry]}
params: {route: {type: "list<float, 3>", default: [1, 2]}, pace: 1}
globals: {prices: {type: "map<symbol, int, 2>", default: {wood: 3}}, night: false}
vars:
  total: 0
  steps: "list<int, 3>"
  recent: {type: "list<int, 2>", when_full: drop_oldest}
  first: {type: "list<int, 2>", when_full: ignore}
  flags: "list<bool, 3>"
  moods: "list<mood, 2>"
  threat: {type: "map<agent, float, 2>", when_full: drop_least}
  stock: "map<mood, vec2, 2>"
update: total = sum(s in steps, s) + sum(a in threat, threat[a]) + sum(r in route, r) * 100 + prices['wood'] * 1000
)yaml";

template <class Range>
auto copy_of(const Range& range) {
    return std::vector(range.begin(), range.end());
}

class HostCollections : public ::testing::Test {
protected:
    float total_after_tick(Agent of) {
        *world.tick(1);
        return wardens.get(of, "total")->as<float>().value();
    }

    World world;
    Population& wardens = *world.add(program(warden));
    Agent agent = *wardens.spawn();
    Agent other = *wardens.spawn();
    ListColumn<int> steps = *wardens.list_column<int>("steps");
    MapColumn<Agent, float> threat = *wardens.map_column<Agent, float>("threat");
};

TEST_F(HostCollections, AListIsWrittenInPlace) {
    const List<int> list = steps[agent];
    EXPECT_TRUE(list.empty());
    EXPECT_EQ(list.capacity(), 3U);
    EXPECT_TRUE(list.assign({4, 5}) && list.push_back(6) && list.full());
    list[0] = 1;
    EXPECT_TRUE(list.erase(1));
    EXPECT_FALSE(list.erase(2));
    EXPECT_THAT(copy_of(list), ElementsAre(1, 6));
    EXPECT_EQ(total_after_tick(agent), 3307);
    EXPECT_TRUE(list.assign(list.items().subspan(1)));
    EXPECT_EQ(*wardens.get_items(agent, "steps"), (Items{.values = {6}}));
    list.clear();
    EXPECT_EQ(total_after_tick(agent), 3300);
    EXPECT_TRUE(steps[other].empty());

    const List<bool> flags = (*wardens.list_column<bool>("flags"))[agent];
    flags.assign({true, false, true});
    EXPECT_EQ(*wardens.get_items(agent, "flags"), (Items{.values = {true, false, true}}));
}

TEST_F(HostCollections, AFullOneDoesAsDeclaredAndFaultsNobody) {
    EXPECT_FALSE(steps[agent].assign({1, 2, 3, 4}));
    EXPECT_FALSE(steps[agent].push_back(5));
    EXPECT_THAT(copy_of(steps[agent]), ElementsAre(1, 2, 3));
    const List<int> recent = (*wardens.list_column<int>("recent"))[agent];
    EXPECT_TRUE(recent.assign({1, 2, 3}));
    EXPECT_THAT(copy_of(recent), ElementsAre(2, 3));
    const List<int> first = (*wardens.list_column<int>("first"))[agent];
    EXPECT_FALSE(first.assign({1, 2, 3}));
    EXPECT_THAT(copy_of(first), ElementsAre(1, 2));

    const Agent third = *wardens.spawn();
    const Map<Agent, float> map = threat[agent];
    EXPECT_TRUE(map.set(agent, 5) && map.set(other, 1) && map.set(agent, 6) && map.set(third, 2));
    EXPECT_THAT(copy_of(map.keys()), ElementsAre(agent, third));
    EXPECT_THAT(copy_of(map.items()), ElementsAre(6, 2));
    EXPECT_EQ(total_after_tick(agent), 3314);
}

TEST_F(HostCollections, AMapIsFoundAndErasedByKey) {
    const Map<Agent, float> map = threat[agent];
    EXPECT_TRUE(map.assign(std::array{other, agent}, std::array{1.0F, 2.0F}));
    EXPECT_FALSE(map.assign(std::array{other}, std::array{1.0F, 2.0F}));
    *map.find(agent) += 5;
    EXPECT_TRUE(map.erase(other));
    EXPECT_FALSE(map.erase(other) || map.contains(other));
    EXPECT_EQ(map.find(other), nullptr);
    EXPECT_EQ(*wardens.get_items(agent, "threat"), (Items{{agent}, {7.0F}}));
}

TEST_F(HostCollections, ADeadKeyIsNeitherShownNorWritten) {
    const Agent third = *wardens.spawn();
    const Map<Agent, float> map = threat[agent];
    map.set(other, 9);
    map.set(third, 1);
    *wardens.set_items(third, "threat", {{other}, {1}});
    *wardens.despawn(other);
    EXPECT_THAT(copy_of(map.keys()), ElementsAre(third));
    EXPECT_EQ(*wardens.get_items(third, "threat"), Items{});
    EXPECT_FALSE(map.set(other, 1) || map.set(Agent{}, 1));
    EXPECT_TRUE(map.set(agent, 3));
    EXPECT_THAT(copy_of(map.items()), ElementsAre(1, 3));
    *wardens.set_items(agent, "threat", {{other, third}, {1, 2}});
    EXPECT_EQ(*wardens.get_items(agent, "threat"), (Items{{third}, {2.0F}}));
}

TEST_F(HostCollections, AStaleHandleHasNoRoom) {
    *wardens.despawn(other);
    const Agent heir = *wardens.spawn();
    steps[heir].push_back(1);
    const Agent stranger = *world.add(program("behavior: stranger"))->spawn();
    for (const List<int> list : {steps[other], steps[stranger], steps[Agent{}], ListColumn<int>()[heir]}) {
        EXPECT_EQ(list.capacity(), 0U);
        EXPECT_FALSE(list.push_back(2) || list.assign({2}) || list.erase(0));
        list.clear();
        EXPECT_THAT(copy_of(list), IsEmpty());
    }
    EXPECT_FALSE(threat[other].set(agent, 1) || threat[other].contains(agent));
    EXPECT_FALSE(wardens.get_items(other, "steps"));
    EXPECT_FALSE(wardens.set_items(other, "steps", {}));
    EXPECT_THAT(copy_of(steps[heir]), ElementsAre(1));
}

TEST_F(HostCollections, AnEnumTakesOnlyItsValues) {
    const List<Symbol> moods = (*wardens.list_column<Symbol>("moods"))[agent];
    EXPECT_TRUE(moods.push_back(Symbol("angry")));
    EXPECT_FALSE(moods.push_back(Symbol("agnry")));
    EXPECT_FALSE((*wardens.map_column<Symbol, Vec2>("stock"))[agent].set(Symbol("sad"), {}));
    EXPECT_THAT(refusal(wardens.set_items(agent, "moods", {.values = {Symbol("sad")}})), HasSubstr("mood"));
    EXPECT_THAT(refusal(wardens.set_items(agent, "stock", {{Symbol("sad")}, {Vec2{}}})), HasSubstr("mood"));
    EXPECT_EQ(moods.size(), 1U);
}

TEST_F(HostCollections, ColumnsOutlastGrowthRestoresAndLoads) {
    steps[agent].assign({1, 2});
    Snapshot snapshot;
    *world.snapshot(snapshot);
    const std::vector<std::byte> save = *world.save_bytes();
    const Agent last = wardens.create(5000)->back();
    EXPECT_TRUE(steps[last].push_back(7) && steps[agent].push_back(3));
    *world.restore(snapshot);
    EXPECT_THAT(copy_of(steps[agent]), ElementsAre(1, 2));
    EXPECT_EQ(steps[last].capacity(), 0U);
    steps[agent].clear();
    ASSERT_TRUE(world.load_bytes(save));
    EXPECT_THAT(copy_of(steps[agent]), ElementsAre(1, 2));
}

TEST_F(HostCollections, AColumnFollowsAReloadWhileItsTypesStay) {
    const auto reload = [&](const std::string& vars) {
        return refusal(world.reload(program("behavior: warden\nvars: {" + vars + "}")));
    };
    steps[other].assign({1, 2});
    ASSERT_EQ(reload("paces: {type: 'list<int, 9>', renamed_from: steps}"), "");
    EXPECT_EQ(steps[other].capacity(), 9U);
    EXPECT_THAT(copy_of(steps[other]), ElementsAre(1, 2));
    EXPECT_FALSE(threat[agent].set(agent, 1));
    for (const char* vars : {"paces: 'list<vec3, 9>'", "paces: 'map<int, int, 9>'", "paces: 1", ""}) {
        ASSERT_EQ(reload(vars), "");
        EXPECT_FALSE(steps[other].push_back(1)) << vars;
    }
    ASSERT_EQ(reload("steps: 'list<int, 1>'"), "");
    EXPECT_TRUE(steps[other].push_back(1) && steps[other].full());
}

TEST_F(HostCollections, ParamsAndGlobalsGoByName) {
    *wardens.set_items(agent, "route", {.values = {5}});
    *wardens.set_param_items("route", {.values = {1, 1.5F, 1.5F}});
    *world.set_global_items("prices", {{Symbol("wood"), Symbol("ore"), Symbol("wood")}, {1, 2, 7}});
    EXPECT_EQ(*wardens.get_items(agent, "route"), (Items{.values = {5.0F}}));
    EXPECT_EQ(*world.global_items("prices"), (Items{{Symbol("wood"), Symbol("ore")}, {7, 2}}));
    EXPECT_EQ(total_after_tick(agent), 7500);
    EXPECT_EQ(total_after_tick(other), 7400);
    const Agent given = *wardens.spawn({}, {.items = {{"route", {}}, {"steps", {.values = {2, 3}}}}});
    EXPECT_EQ(total_after_tick(given), 7005);
}

TEST_F(HostCollections, BadItemsChangeNothing) {
    *wardens.set_items(agent, "recent", {.values = {1, 2, 3}});
    EXPECT_EQ(*wardens.get_items(agent, "recent"), (Items{.values = {2, 3}}));
    const std::uint64_t before = world.hash();
    const auto set = [&](std::string_view name, const Items& items) {
        return refusal(wardens.set_items(agent, name, items));
    };
    EXPECT_THAT(set("steps", {.values = {1, 2, 3, 4}}), HasSubstr("'steps' has room for 3, not for 4 items"));
    EXPECT_THAT(set("steps", {.values = {1, 2.5F}}), HasSubstr("the type int, not float"));
    EXPECT_THAT(set("steps", {{1}, {1}}), HasSubstr("no keys"));
    EXPECT_THAT(set("threat", {.values = {1}}), HasSubstr("a key for each value"));
    EXPECT_THAT(set("threat", {{1}, {1}}), HasSubstr("the type agent, not int"));
    EXPECT_THAT(set("stesp", {}), HasSubstr("'steps'"));
    EXPECT_THAT(refusal(wardens.set_param_items("steps", {})), HasSubstr("not a param"));
    EXPECT_THAT(refusal(world.set_global_items("price", {})), HasSubstr("'prices'"));
    EXPECT_FALSE(wardens.spawn({}, {.items = {{"steps", {.values = {true}}}}}));
    EXPECT_EQ(world.hash(), before);
}

TEST_F(HostCollections, TheWrongCallNamesTheRightOne) {
    EXPECT_THAT(refusal(wardens.get(agent, "steps")), HasSubstr("'steps' is a list; use get_items"));
    EXPECT_THAT(refusal(wardens.set(agent, "threat", 1)), HasSubstr("'threat' is a map; use set_items"));
    EXPECT_THAT(refusal(wardens.set_param("route", 1)), HasSubstr("use set_param_items"));
    EXPECT_THAT(refusal(wardens.spawn({{"route", 1}})), HasSubstr("use SpawnOptions::items"));
    EXPECT_THAT(refusal(world.global("prices")), HasSubstr("use global_items"));
    EXPECT_THAT(refusal(world.set_global("prices", 1)), HasSubstr("use set_global_items"));
    EXPECT_THAT(refusal(wardens.column<int>("steps")), HasSubstr("use list_column"));
    EXPECT_THAT(refusal(wardens.list_column<float>("threat")), HasSubstr("use map_column"));
    EXPECT_THAT(refusal(wardens.list_column<float>("total")), HasSubstr("use column"));
    EXPECT_THAT(refusal(wardens.list_column<float>("route")), HasSubstr("use set_param_items"));
    EXPECT_THAT(refusal(wardens.list_column<float>("steps")),
                AllOf(HasSubstr("test.yaml:8"), HasSubstr("list<int, 3>, not list<float, 3>")));
    EXPECT_THAT(refusal(wardens.get_items(agent, "total")), HasSubstr("use get"));
    EXPECT_THAT(refusal(wardens.set_param_items("pace", {})), HasSubstr("use set_param"));
    EXPECT_THAT(refusal(world.global_items("night")), HasSubstr("use global"));
}

constexpr std::string_view seeker = R"yaml(
behavior: seeker
inputs: {wanted: int}
vars: {found: "list<int, 8>"}
host: {count_to: {query: [int], returns: "list<int, 3>"}}
update: found = count_to(wanted)
)yaml";

std::vector<int> count_to(int last) {
    std::vector<int> numbers;
    for (int number = 1; number <= last; ++number) numbers.push_back(number);
    return numbers;
}

// The agents ask for 2, 4, 0 and 3 items, of which the second is too many.
template <class Bind>
void expect_lists_from(const Bind& bind) {
    Troop troop(seeker, 4);
    *bind(troop.population);
    for (std::size_t i = 0; const int wanted : {2, 4, 0, 3}) troop.set(i++, "wanted", wanted);
    EXPECT_THAT(refusal(troop.world.tick(1)), AllOf(HasSubstr("seeker#1"), HasSubstr("its capacity of 3")));
    EXPECT_EQ(troop.world.faults().size(), 1U);
    const ListColumn<int> found = *troop.population.list_column<int>("found");
    EXPECT_THAT(copy_of(found[troop.agents[0]]), ElementsAre(1, 2));
    EXPECT_THAT(copy_of(found[troop.agents[2]]), IsEmpty());
    EXPECT_THAT(copy_of(found[troop.agents[3]]), ElementsAre(1, 2, 3));
}

TEST(AListQuery, IsBoundInEachForm) {
    static const std::vector<int> all = count_to(9);
    expect_lists_from(
        [](Population& p) { return p.bind("count_to", [](Agent, int n) { return count_to(n); }); });
    expect_lists_from([](Population& p) {
        return p.bind("count_to", [](Agent, int n) { return std::span(all).first(n); });
    });
    expect_lists_from([](Population& p) {
        return p.bind("count_to", [](Agent, const int& n, List<int>& list) { list.assign(count_to(n)); });
    });
    expect_lists_from([](Population& p) {
        return p.bind_batch("count_to", [](std::span<const Agent>, std::span<const int> n, Lists<int> lists) {
            for (std::size_t i = 0; i < lists.size(); ++i) {
                for (const int number : count_to(n[i])) lists[i].push_back(number);
            }
        });
    });
}

TEST(AListQuery, GoesOnAfterAnException) {
    expect_lists_from([](Population& p) {
        return p.bind("count_to", [](Agent, int n) {
            if (n > 3) throw std::runtime_error("its capacity of 3");
            return count_to(n);
        });
    });
}

TEST(AListQuery, MustGiveTheDeclaredItems) {
    Troop troop(seeker, 1);
    EXPECT_THAT(refusal(troop.population.bind("count_to", [](Agent, int) { return std::vector<bool>(); })),
                AllOf(HasSubstr("returns list<int>"), HasSubstr("returns list<bool>")));
    EXPECT_THAT(refusal(troop.population.bind("count_to", [](Agent, int n) { return n; })),
                HasSubstr("returns int"));

    *troop.population.bind("count_to", [](Agent, int) { return count_to(5); });
    std::string roomier(seeker);
    ASSERT_TRUE(troop.world.reload(program(roomier.replace(roomier.find("3>"), 1, "5"))));
    troop.tick();
    EXPECT_EQ(troop.population.get_items(troop.agents[0], "found")->values.size(), 5U);
}

}  // namespace
}  // namespace formic::testing
