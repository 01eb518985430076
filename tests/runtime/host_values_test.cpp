// Moments, enums and user values, as the game sees them.
#include <gmock/gmock.h>

#include <cmath>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::uint64_t large = 0xFEDC'BA98'7654'3210;

TEST(AMoment, IsAColumnAValueAFieldAndAnArgument) {
    Troop troop(R"yaml(
behavior: clerk
vars: {seen: moment, told: moment, asked: moment, age: 0}
events: {tell: {at: moment}}
host: {earlier: {query: [moment], returns: moment}}
on: {tell: {do: told = event.at}}
update: age = since(seen); asked = earlier(now)
)yaml",
                1);
    *troop.population.bind("earlier", [](Agent, Moment moment) { return Moment::at(moment.seconds() - 1); });
    const Column<Moment> seen = *troop.population.column<Moment>("seen");
    EXPECT_TRUE(std::isinf(seen[troop.agents[0]].seconds()));
    troop.tick(1, 86'400);
    seen[troop.agents[0]] = troop.world.now();
    troop.send(0, "tell", {{"at", Moment::at(2.5)}});
    troop.tick();
    EXPECT_THAT(troop.values("age"), ElementsAre(0.25F));
    EXPECT_EQ(*troop.population.get(troop.agents[0], "told"), Value(Moment::at(2.5)));
    EXPECT_EQ(troop.population.get(troop.agents[0], "asked")->as<Moment>().value().seconds(), 86'399.25);
    EXPECT_THAT(refusal(troop.population.set(troop.agents[0], "seen", 1.5)), HasSubstr("moment, not float"));
}

TEST(AnEnum, IsRefusedAnotherValueInAMessage) {
    Solo bull(
        "behavior: bull\nenums: {mood: [calm, angry]}\nvars: {temper: mood}\n"
        "events: {turn: {to: mood}}\non: {turn: {do: temper = event.to}}");
    const EventId turn = *bull.population.event("turn");
    EXPECT_THAT(refusal(bull.population.send(bull.agent, turn, {{"to", Symbol("sad")}})), HasSubstr("mood"));
    EXPECT_THAT(refusal(bull.population.broadcast(turn, {{"to", Symbol()}})), HasSubstr("mood"));
    EXPECT_THAT(refusal(bull.population.spawn({{"temper", Symbol("sad")}})), HasSubstr("mood"));
    *bull.population.send(bull.agent, turn, {{"to", Symbol("angry")}});
    bull.tick();
    EXPECT_EQ(bull.get<Symbol>("temper"), Symbol("angry"));
}

constexpr std::string_view cell = R"yaml(
behavior: cell
params: {size: 1, diet: "list<int, 2>"}
inputs: {splits: false, works: false}
vars: {mass: 0}
host: {born: {action: []}, gone: {action: []}, work: {action: []}}
enter: born(); mass = size + sum(d in diet, d)
exit: gone()
update: |
  if splits { spawn cell() }
  if works { work() }
)yaml";

class UserValues : public ::testing::TestWithParam<Threading> {
protected:
    UserValues() {
        bind("born", [this](Agent self) { seen.push_back(cells.user_value(self)); });
        bind("gone", [this](Agent self) { seen.push_back(world.user_value(self)); });
        bind("work", [](Agent) {});
    }
    template <class F>
    void bind(std::string_view name, const F& function) {
        *cells.bind(name, function, GetParam());
    }

    World world;
    Population& cells = *world.add(program(cell));
    std::vector<std::uint64_t> seen;
};

TEST_P(UserValues, AreThereFromEnterToExit) {
    const Agent created = cells.create(1)->front();
    *cells.set_user_value(created, 7);
    *world.start();
    const Agent spawned = *cells.spawn({{"size", 2}}, {.user_value = large});
    *cells.despawn(spawned);
    EXPECT_EQ(world.user_value(spawned), 0U);
    EXPECT_FALSE(cells.set_user_value(spawned, 1));
    EXPECT_EQ(cells.spawn()->row, spawned.row);
    *cells.restart(created);
    EXPECT_THAT(seen, ElementsAre(7, large, large, 0, 7, 7));
    EXPECT_EQ(world.user_value({}), 0U);
}

TEST_P(UserValues, AreRolledBackAndSavedButNotHashed) {
    const Agent agent = *cells.spawn();
    Snapshot without;
    Snapshot with;
    *world.snapshot(without);
    const std::uint64_t hash = world.hash();
    *cells.set_user_value(agent, large);
    EXPECT_EQ(world.hash(), hash);
    *world.snapshot(with);
    const std::vector<std::byte> save = *world.save_bytes();
    *world.restore(without);
    EXPECT_EQ(cells.user_value(agent), 0U);
    *world.restore(with);
    EXPECT_EQ(cells.user_value(agent), large);
    *cells.set_user_value(agent, 1);
    ASSERT_TRUE(world.load_bytes(save));
    EXPECT_EQ(cells.user_value(agent), large);
}

TEST_P(UserValues, AHostFunctionSpawnsWithOneAndWithParams) {
    bind("work", [this](Agent) {
        static_cast<void>(
            *cells.spawn({{"size", 5}}, {.user_value = large, .items = {{"diet", {.values = {10, 20}}}}}));
    });
    static_cast<void>(*cells.spawn({{"works", true}}));
    *world.tick(1);
    EXPECT_THAT(seen, ElementsAre(0, large));
    EXPECT_EQ(*cells.get(cells.agent_at(1), "mass"), Value(35.0F));
    EXPECT_EQ(*cells.get(cells.agent_at(0), "size"), Value(1.0F));
}

TEST_P(UserValues, AnAgentThatABehaviourSpawnedGetsOneAsItEnters) {
    static_cast<void>(*cells.spawn({{"splits", true}}));
    bind("born", [this](Agent self) {
        *cells.set_user_value(self, large);
        seen.push_back(world.user_value(self));
    });
    *world.tick(1);
    EXPECT_THAT(seen, ElementsAre(0, large));
}

TEST_P(UserValues, InATurnOnlyAThreadSafeFunctionWaitsForTheCommit) {
    bind("work", [this](Agent self) {
        *cells.set_user_value(self, 9);
        seen.push_back(cells.user_value(self));
    });
    const Agent agent = *cells.spawn({{"works", true}});
    *world.tick(1);
    EXPECT_THAT(seen, ElementsAre(0, GetParam() == Threading::ThreadSafe ? 0 : 9));
    EXPECT_EQ(cells.user_value(agent), 9U);
}

INSTANTIATE_TEST_SUITE_P(Host, UserValues,
                         ::testing::Values(Threading::CallingThread, Threading::ThreadSafe));

TEST(AUserValue, CanBeGivenToAHandleThatIsNotAliveYet) {
    Troop troop(cell, 1);
    std::vector<std::uint64_t> seen;
    Population& cells = troop.population;
    *cells.bind("born", [&](Agent self) { seen.push_back(cells.user_value(self)); });
    *cells.bind("gone", [](Agent) {});
    *cells.bind("work", [&](Agent) { *cells.set_user_value(*cells.spawn(), 4); });
    troop.set(0, "works", true);
    troop.tick();
    EXPECT_THAT(seen, ElementsAre(0, 4));
}

TEST(AUserValue, IsThereForTheCodeThatAReloadRuns) {
    const std::string head = "behavior: cell\nhost: {note: {action: []}}\n";
    Troop troop(head + "states: {old: {exit: note()}}", 1);
    std::vector<std::uint64_t> seen;
    *troop.population.bind("note", [&](Agent self) { seen.push_back(troop.world.user_value(self)); });
    *troop.population.set_user_value(troop.agents[0], large);
    troop.tick();
    ASSERT_TRUE(troop.world.reload(program(head + "states: {young: {enter: note()}}")));
    EXPECT_THAT(seen, ElementsAre(large, large));
}

TEST(AUserValue, IsSetAndReadOnManyThreads) {
    Troop troop(
        "behavior: cell\nvars: {sum: int}\nhost: {add: {query: [], returns: int}}\nupdate: sum = add()",
        40'000, {.threads = 3});
    const Agent last = troop.agents.back();
    const auto add = [&](Agent self) {
        const std::uint64_t shared = troop.world.user_value(last);
        *troop.population.set_user_value(self, shared + 1);
        return static_cast<int>(shared);
    };
    *troop.population.bind("add", add, Threading::ThreadSafe);
    troop.tick(3);
    EXPECT_EQ(std::ranges::count(troop.population.column<int>("sum")->span(), 2), 40'000);
    EXPECT_EQ(troop.world.user_value(troop.agents[0]), 3U);
}

}  // namespace
}  // namespace formic::testing
