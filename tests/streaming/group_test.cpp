// Saving, removing and loading a group, as docs/streaming.md describes them. A tick is 0.25 s.
#include <gmock/gmock.h>

#include <array>

#include <formic/replay.hpp>

#include "streaming/camp.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Bytes take_out(Journal& journal) {
    return stream_out(journal.world, {journal.agent});
}

LoadedGroup bring_in(Journal& journal, const Bytes& bytes) {
    LoadedGroup loaded = *journal.world.load_group(bytes);
    journal.agent = loaded.agents[0];
    return loaded;
}

TEST(AGroup, IsSavedWithoutChangingTheWorld) {
    DrilledCamp camp;
    const Bytes before = *camp.world.save_bytes();
    const Bytes group = *camp.world.save_group(camp.agents);
    EXPECT_EQ(*camp.world.save_bytes(), before);
    EXPECT_EQ(*camp.world.save_group(camp.agents), group);
}

TEST(AGroup, ComesBackWithNewHandlesInTheOrderInWhichItWasGiven) {
    DrilledCamp camp;
    const std::vector<Agent> given{camp.agents[5], camp.agents[0], camp.agents[2]};
    const LoadedGroup loaded = *camp.world.load_group(stream_out(camp.world, given));
    EXPECT_EQ(loaded.before, given);
    std::vector<std::uint64_t> entities;
    for (const Agent agent : loaded.agents) entities.push_back(camp.world.user_value(agent));
    EXPECT_THAT(entities, ElementsAre(6, 1, 3));
    for (const Agent agent : given) EXPECT_FALSE(camp.is_alive(agent));
    EXPECT_EQ(camp.raiders.size(), 6U);
}

TEST(AGroup, LeavesWithItsTasksHaltedAndNoCodeRun) {
    Journal journal(R"yaml(
events: {stun: }
exit: note('root')
states:
  busy:
    exit: note('exit')
    tree: {task: job('a'), finally: note('finally')}
    on: {stun: {push: stunned}}
  stunned: {tree: {task: job('b')}, exit: note('exit')}
)yaml");
    journal.tick();
    journal.hear("stun");
    journal.tick();
    const Bytes bytes = take_out(journal);
    EXPECT_EQ(journal.take(), "halt:b halt:a");
    EXPECT_EQ(journal.population.size(), 0U);
    EXPECT_EQ(journal.population.count_in(*journal.population.state("stunned")), 0U);

    const TaskToken lapsed = journal.tokens.at("b");
    bring_in(journal, bytes);
    lapsed.fail();
    EXPECT_EQ(journal.ticks(2), "b,b,");
    journal.tokens.at("b").succeed();
    EXPECT_EQ(journal.ticks(2), ",start:b,");
}

TEST(AGroup, DoesNotAgeWhileItIsOut) {
    Journal journal(R"yaml(
events: {ring: }
vars: {born: moment, never: moment, age: 0, stay: 0}
enter: born = now; send ring after 1s
update: age = since(born)
on: {ring: {do: note('ring')}}
transitions: [{when: true, cooldown: 1.25s, do: note('cool')}]
states:
  young: {update: stay = time_in_state, transitions: [{after: 0.75s, do: note('old')}]}
)yaml");
    EXPECT_EQ(journal.tick(), "cool");
    const Bytes bytes = take_out(journal);
    journal.tick(100);
    bring_in(journal, bytes);
    EXPECT_EQ(journal.ticks(5), ",old,ring,,cool,");
    EXPECT_EQ(journal.get("age"), Value(1.5F));
    EXPECT_EQ(journal.get("stay"), Value(1.5F));
    EXPECT_EQ(journal.get("born"), Value(Moment::at(100)));
    EXPECT_EQ(journal.get("never"), Value(Moment{}));
}

TEST(AGroup, GoesOnInAWorldThatHasJustBegun) {
    const std::string body = R"yaml(
vars: {born: moment, stay: 0}
enter: born = now
states:
  young: {update: stay = time_in_state, transitions: [{after: 10.5s, do: note('old')}]}
)yaml";
    Journal earlier(body);
    earlier.tick(10);
    *earlier.population.set_paused(earlier.agent, true);
    earlier.tick(5);
    Journal later(body);
    *later.population.despawn(later.agent);
    EXPECT_THAT(
        bring_in(later, take_out(earlier)).migration.message(),
        HasSubstr("reset the variable 'born' (had moments from before this world began), for 1 agent"));
    EXPECT_EQ(later.get("born"), Value(Moment::at(0)));
    ASSERT_EQ(refusal(later.world.load_bytes(*later.world.save_bytes())), "");
    EXPECT_EQ(later.ticks(3), ",,,");
    *later.population.set_paused(later.agent, false);
    EXPECT_EQ(later.ticks(2), ",old,");
    EXPECT_EQ(later.get("stay"), Value(10.5F));
}

TEST(AGroup, KeepsTheTimeThatAClaimHasWaitedInAWorldThatHasJustBegun) {
    const std::string body =
        "resources: {seat: 0}\ntree: {claim: {wait: 1s}, of: seat, patience: 11s, finally: note('gives up')}";
    Journal earlier(body);
    earlier.tick();
    earlier.tick(10.5);
    Journal later(body);
    *later.population.despawn(later.agent);
    bring_in(later, take_out(earlier));
    ASSERT_EQ(refusal(later.world.load_bytes(*later.world.save_bytes())), "");
    EXPECT_EQ(later.ticks(2), ",gives up,");
}

TEST(AGroup, BringsTheResultThatATokenHasBrought) {
    struct Search {
        void start(Task<> task) const { *token = task.token(); }
        TaskToken* token;
    };
    TaskToken token;
    Solo solo(
        "vars: {found: agent}\nhost: {search: {task: [], returns: agent}}\ntree: {task: found = search()}");
    *solo.population.bind_task("search", Search{&token});
    solo.tick();
    token.succeed(solo.agent);
    solo.agent = solo.world.load_group(stream_out(solo.world, {solo.agent}))->agents[0];
    solo.tick();
    EXPECT_EQ(solo.get<Agent>("found"), solo.agent);
}

TEST(AGroup, LoadedTwiceIsTwoCopiesThatKnowNothingOfEachOther) {
    DrilledCamp original;
    const Bytes bytes = *original.world.save_group(original.agents);
    Camp camp;
    camp.tick(1, 50);
    const std::vector<Agent> first = camp.world.load_group(bytes)->agents;
    const std::vector<Agent> second = camp.world.load_group(bytes)->agents;
    EXPECT_EQ(camp.raiders.size(), 12U);
    for (const std::vector<Agent>& copy : {first, second}) {
        EXPECT_EQ(camp.world.members(copy[0]), std::vector(copy.begin() + 1, copy.end()));
        EXPECT_EQ(*camp.raiders.get(copy[3], "idol"), Value(copy[0]));
        EXPECT_EQ(camp.raiders.get_items(copy[5], "grudges")->keys, std::vector<Value>{copy[6]});
    }
}

TEST(AGroup, GoesOnWithItsRandomNumbersUnlessItIsReseeded) {
    Solo solo("vars: {roll: 0}\nupdate: roll = random()");
    const Bytes bytes = *solo.world.save_group(std::array{solo.agent});
    const Agent copy = solo.world.load_group(bytes)->agents[0];
    const Agent reseeded = solo.world.load_group(bytes, {.reseed = true})->agents[0];
    solo.tick();
    EXPECT_EQ(*solo.population.get(copy, "roll"), Value(solo.get("roll")));
    EXPECT_NE(*solo.population.get(reseeded, "roll"), Value(solo.get("roll")));
}

TEST(AGroup, KeepsItsOwnParamsAndTakesTheSharedOnesOfTheWorld) {
    const std::string yaml = "params: {speed: 1, route: 'list<int, 2>'}\nglobals: {night: false}";
    Troop earlier(yaml, 2);
    *earlier.population.set_param("speed", 2);
    *earlier.world.set_global("night", true);
    earlier.set(1, "speed", 3);
    *earlier.population.set_items(earlier.agents[1], "route", {{}, {7}});
    Troop later(yaml, 1);
    *later.population.set_param("speed", 4);
    const LoadedGroup loaded = *later.world.load_group(*earlier.world.save_group(earlier.agents));
    EXPECT_EQ(loaded.migration.message(), "test: kept 3 variables and 0 states");
    *later.population.set_param("speed", 5);
    EXPECT_EQ(*later.population.get(loaded.agents[0], "speed"), Value(5.0F));
    EXPECT_EQ(*later.population.get(loaded.agents[1], "speed"), Value(3.0F));
    EXPECT_EQ(*later.population.get_items(loaded.agents[0], "route"), Items{});
    EXPECT_EQ(*later.population.get_items(loaded.agents[1], "route"), (Items{{}, {7}}));
    EXPECT_EQ(*later.world.global("night"), Value(false));
}

TEST(AGroup, ThatHasNotStartedStartsWithTheNextTick) {
    Troop troop("vars: {a: {type: float, initial: 2 + 3}, entries: 0}\nenter: entries += 1", 2);
    troop.set(1, "a", 0);
    troop.agents = troop.world.load_group(stream_out(troop.world, troop.agents))->agents;
    EXPECT_THAT(troop.values("entries"), ElementsAre(0, 0));
    troop.tick();
    EXPECT_THAT(troop.values("entries"), ElementsAre(1, 1));
    EXPECT_THAT(troop.values("a"), ElementsAre(5, 0));
}

TEST(AGroup, CanSpanBlocksAndLeavesTheOthersAlone) {
    Troop troop("vars: {n: 0}\nstates: {a: {transitions: [{after: 0.5s, do: n += 1, to: b}]}, b: }", 16'390);
    troop.tick();
    const Bytes bytes =
        stream_out(troop.world, {troop.agents[16'389], troop.agents[3], troop.agents[16'384]});
    troop.tick();
    const std::vector<Agent> back = troop.world.load_group(bytes)->agents;
    EXPECT_EQ(troop.count_in("a"), 3U);
    EXPECT_EQ(back[0].row, 16'389U);
    troop.tick();
    EXPECT_EQ(troop.count_in("b"), 16'390U);
    EXPECT_EQ(troop.values("n"), std::vector<float>(16'390, 1));
}

TEST(AGroup, IsPatchedAsASaveIs) {
    Journal earlier(R"yaml(
events: {bang: {power: int}}
vars: {speed: 3}
states:
  idle: {tree: {task: job('a')}}
)yaml");
    earlier.tick();
    *earlier.population.send(earlier.agent, *earlier.population.event("bang"), {{"power", 4}},
                             {.delay = 0.5});
    Journal later(R"yaml(
events: {boom: {renamed_from: bang, power: float}}
vars: {pace: {default: 0, renamed_from: speed}, twice: {type: float, initial: 2 * 4}}
on:
  boom: {do: pace += event.power}
  migrated: {do: note('migrated')}
states:
  resting: {renamed_from: idle, tree: {sequence: [task: job('b')]}}
)yaml");
    const Agent native = later.agent;
    *later.population.set_paused(native, true);
    const std::string report = bring_in(later, take_out(earlier)).migration.message();
    EXPECT_THAT(report, HasSubstr("kept the variable 'pace' (was 'speed')"));
    EXPECT_THAT(report, HasSubstr("kept the event 'boom' (was 'bang')"));
    EXPECT_EQ(later.take(), "halt:a");
    EXPECT_EQ(later.ticks(2), "migrated start:b,b,");
    EXPECT_EQ(later.get("pace"), Value(7.0F));
    EXPECT_EQ(later.get("twice"), Value(8.0F));
    *later.population.set_paused(native, false);
    EXPECT_EQ(later.tick(), "b start:b");
}

TEST(AGroup, FindsItsBehavioursByNameAndDropsOthersOnlyIfAsked) {
    World earlier;
    const std::vector agents{
        *earlier.add(program("behavior: bat\nevents: {ping: }\nenter: send ping after 1s"))->spawn(),
        *earlier.add(program("behavior: rat\nvars: {prey: agent}"))->spawn()};
    *earlier.find("rat")->set(agents[1], "prey", agents[0]);
    const Bytes bytes = *earlier.save_group(agents);
    World later;
    Population& mice = *later.add(program("behavior: mouse\nrenamed_from: rat\nvars: {prey: agent}"));
    EXPECT_THAT(refusal(later.load_group(bytes)), HasSubstr("1 agent of 'bat'"));
    EXPECT_EQ(mice.size(), 0U);

    const LoadedGroup loaded = *later.load_group(bytes, {.drop_unknown_populations = true});
    EXPECT_THAT(loaded.agents, ElementsAre(Agent{}, mice.agent_at(0)));
    EXPECT_THAT(loaded.migration.message(), HasSubstr("dropped the behaviour 'bat', for 1 agent"));
    EXPECT_FALSE(mice.alive(*mice.get(loaded.agents[1], "prey")->as<Agent>()));
}

TEST(AGroup, NeedsLivingAgentsEachOnce) {
    DrilledCamp camp;
    *camp.raiders.despawn(camp.agents[6]);
    const std::uint64_t before = camp.world.hash();
    const std::vector<std::pair<Agent, std::string>> cases{{camp.agents[6], "raider#5, which is not alive"},
                                                           {camp.agents[1], "raider#0 twice"},
                                                           {Agent{}, "not that of an agent"}};
    for (const auto& [agent, words] : cases) {
        EXPECT_THAT(refusal(camp.world.save_group(std::array{camp.agents[1], agent})), HasSubstr(words));
        EXPECT_THAT(refusal(camp.world.remove_group(std::array{camp.agents[1], agent})), HasSubstr(words));
    }
    EXPECT_THAT(camp.world.load_group(stream_out(camp.world, {}))->agents, ElementsAre());
    EXPECT_EQ(camp.world.hash(), before);
}

TEST(AGroup, IsNotLoadedWithoutItsHostFunctions) {
    DrilledCamp camp;
    World unbound;
    for (const Program& behavior : Camp::programs()) ASSERT_TRUE(unbound.add(behavior));
    const Bytes before = *unbound.save_bytes();
    EXPECT_THAT(refusal(unbound.load_group(*camp.world.save_group(camp.agents))), HasSubstr("'walk'"));
    EXPECT_EQ(*unbound.save_bytes(), before);
}

TEST(AGroup, CannotBeStreamedFromAHostFunction) {
    Solo solo("host: {meddle: {action: []}}\nupdate: meddle()");
    const Bytes bytes = *solo.world.save_group(std::array{solo.agent});
    std::vector<std::string> refusals;
    *solo.population.bind("meddle", [&](Agent self) {
        refusals = {refusal(solo.world.save_group(std::array{self})),
                    refusal(solo.world.remove_group(std::array{self})),
                    refusal(solo.world.load_group(bytes))};
    });
    solo.tick();
    EXPECT_THAT(refusals, ElementsAre(HasSubstr("cannot save a group"), HasSubstr("cannot remove a group"),
                                      HasSubstr("cannot load a group")));
}

TEST(Streaming, IsRolledBack) {
    DrilledCamp camp;
    Snapshot snapshot;
    *camp.world.snapshot(snapshot);
    const auto stream = [&] {
        const Bytes bytes = stream_out(camp.world, {camp.agents[1], camp.agents[2], camp.agents[3]});
        camp.tick(2);
        for (int copy = 0; copy < 2; ++copy) EXPECT_TRUE(camp.world.load_group(bytes));
        camp.tick(8);
        return camp.world.hash();
    };
    const std::uint64_t before = camp.world.hash();
    const std::uint64_t after = stream();
    *camp.world.restore(snapshot);
    EXPECT_EQ(camp.world.hash(), before);
    EXPECT_EQ(stream(), after);
}

TEST(Streaming, IsRecordedAndReplayed) {
    const TemporaryFolder folder;
    DrilledCamp camp;
    *camp.world.record(folder / "streaming.rec");
    camp.tick();
    const Bytes bytes = stream_out(camp.world, {camp.agents[1], camp.agents[5]}, {camp.agents[0]});
    camp.tick(2);
    const Agent back = camp.world.load_group(bytes, {.outsiders = {camp.agents[0]}})->agents[1];
    camp.hit(back, camp.agents[6]);
    camp.tick(6);
    *camp.world.stop_recording();

    Replay replay = *Replay::open(folder / "streaming.rec");
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(replay.world().hash(), camp.world.hash());
    ASSERT_EQ(refusal(replay.seek(11)), "");
    EXPECT_EQ(replay.world().find("raider")->size(), 4U);
}

}  // namespace
}  // namespace formic::testing
