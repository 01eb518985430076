#include <gmock/gmock.h>

#include <filesystem>

#include "saving/garrison.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void copy_world(World& from, World& to) {
    static_cast<void>(*to.load_bytes(*from.save_bytes()));
}

TEST(ASave, LetsATimerFireOnceAndOnTimeAndRepeatsNoEnter) {
    const std::string body =
        "states: {a: {enter: note('a'), transitions: [{after: 1s, to: b}]}, b: {enter: note('b')}}";
    Journal first(body);
    first.tick(0.4);
    Journal second(body);
    second.take();
    copy_world(first.world, second.world);
    EXPECT_EQ(second.take(), "");
    EXPECT_EQ(second.ticks(5, 0.2), ",,b,,,");
}

TEST(ASave, GoesThroughLinksAndKeepsThem) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    fs::create_directory(folder / "cloud");
    fs::create_symlink("cloud/slot.snap", folder / "second");
    fs::create_symlink("second", folder / "first");
    fs::create_symlink("circle", folder / "circle");
    World world;
    for (const char* target : {"is missing", "exists"}) {
        EXPECT_EQ(refusal(world.save(folder / "first")), "") << target;
        EXPECT_TRUE(fs::is_symlink(folder / "first") && fs::is_symlink(folder / "second")) << target;
        EXPECT_EQ(refusal(world.load(folder / "cloud/slot.snap")), "") << target;
    }
    EXPECT_THAT(refusal(world.save(folder / "circle")), HasSubstr("cannot write"));
}

TEST(ASave, ReplacesTheAgentsMailSeedAndClock) {
    const TemporaryFolder folder;
    const std::string path = folder / "存档 игра.snap";
    DrilledGarrison first;
    *first.world.save(path);

    Garrison second({.seed = 99, .threads = 2});
    const Column<float> hp = *second.knights.column<float>("hp");
    const EventId hit = *second.knights.event("hit");
    const StateId stunned = *second.knights.state("stunned");
    const Agent stranger = second.knights.create(40)->back();
    *second.knights.broadcast(hit, {{"damage", 1}}, {.delay = 2});
    second.tick();
    EXPECT_EQ(refusal(second.world.load(path)), "");

    EXPECT_FALSE(second.knights.alive(stranger));
    EXPECT_FALSE(second.knights.alive(first.men[3]));
    EXPECT_EQ(hp[first.men[0]], 90);
    EXPECT_TRUE(second.knights.is_in(first.men[0], stunned));
    EXPECT_EQ(second.world.time(), 1.5);
    EXPECT_EQ(second.world.ticks(), 6U);
    *first.knights.send(first.men[4], *first.knights.event("hit"));
    *second.knights.send(first.men[4], hit);
    EXPECT_EQ(*second.knights.spawn(), *first.knights.spawn());
    EXPECT_EQ(future_of(second), future_of(first));
}

TEST(ASave, IsTheSameInAFileAndInMemoryAndAfterALoad) {
    const TemporaryFolder folder;
    DrilledGarrison first;
    const std::vector<std::byte> bytes = *first.world.save_bytes();
    *first.world.save(folder / "a");
    const std::string file = contents_of(folder / "a");
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(file)), bytes));
    Garrison second;
    copy_world(first.world, second.world);
    EXPECT_EQ(*second.world.save_bytes(), bytes);
}

TEST(ASave, KeepsTheTextsOfSymbols) {
    DrilledGarrison first;
    const Symbol word = *first.world.symbol("homesick");
    *first.knights.set(first.men[0], "mood", word);
    Garrison second;
    copy_world(first.world, second.world);
    EXPECT_EQ(second.world.text(word), "homesick");
}

TEST(ASave, KeepsAgentsThatHaveNotStartedOrHaveStopped) {
    const std::string_view yaml = R"(
inputs: {how: 0}
transitions: [{when: how == 1, to: over}, {when: how == 2, pop: true}, {when: how == 3, push: aside}]
states: {going: , aside: , over: {final: true}}
)";
    Troop first(yaml, 2);
    first.set(0, "how", 1);
    first.set(1, "how", 2);
    EXPECT_FALSE(first.world.tick(1));
    const Agent waiting = first.population.create(1)->front();
    Troop second(yaml, 0);
    copy_world(first.world, second.world);
    EXPECT_EQ(second.population.status(first.agents[0]), AgentStatus::Finished);
    EXPECT_EQ(second.population.status(first.agents[1]), AgentStatus::Faulted);
    EXPECT_EQ(states_of(second.population, waiting), "");
    second.tick();
    EXPECT_EQ(states_of(second.population, waiting), "going");
}

TEST(ASave, LeavesThePopulationsThatItLacksEmpty) {
    DrilledGarrison first;
    World world;
    Population& horses = *world.add(program("behavior: horse"));
    static_cast<void>(*horses.create(3));
    static_cast<void>(*world.add(Garrison::programs()[1]));
    Population& knights = *world.add(Garrison::programs()[0]);
    struct Walk {
        void start(Task<Vec2> /*task*/, Vec2 /*goal*/) const {}
    };
    *knights.bind("can_see", [](Agent, float) { return false; });
    *knights.bind_task("walk_to", Walk{});
    copy_world(first.world, world);
    EXPECT_EQ(horses.size(), 0U);
    EXPECT_EQ(world.find(first.men[0]), &knights);
    EXPECT_EQ(world.find(*horses.spawn()), &horses);
    EXPECT_EQ(world.leader(first.men[0]), first.captain);
}

TEST(ASave, IsRefusedByAWorldThatLacksOneOfItsBehavioursOrAHostFunction) {
    const std::vector<std::byte> bytes = *DrilledGarrison().world.save_bytes();
    World world;
    const Agent captain = *world.add(Garrison::programs()[1])->spawn();
    const std::uint64_t hash = world.hash();
    EXPECT_THAT(refusal(world.load_bytes(bytes)), HasSubstr("knight"));
    EXPECT_EQ(world.hash(), hash);

    static_cast<void>(*world.add(Garrison::programs()[0]));
    EXPECT_THAT(refusal(world.load_bytes(bytes)), HasSubstr("can_see"));
    EXPECT_NE(world.find(captain), nullptr);
    EXPECT_EQ(world.ticks(), 0U);
}

constexpr std::string_view porter = R"yaml(
behavior: porter
host: {carry: {task: [int]}}
states:
  work: {tree: {task: carry(7)}, on: {done: paid, failed: fired}}
  paid:
  fired:
)yaml";

/// One agent whose task has started. The task writes down each call with its data.
template <class Data = std::int32_t>
struct Porter : Troop {
    struct Carry {
        void start(Task<Data> task, std::int32_t load) const {
            task.data() = load;
            self->token = task.token();
            note("start", task);
        }
        void update(Task<Data> task) const { note("update", task); }
        void halt(Task<Data> task) const { note("halt", task); }
        void save(Task<Data> task) const {
            task.data() += 100;
            self->in_hook(task);
        }
        void load(Task<Data> task) const {
            note("load", task);
            task.data() -= 100;
            if (self->renews_token) static_cast<void>(task.token());
            self->in_hook(task);
        }
        void note(const std::string& call, Task<Data> task) const {
            self->calls.push_back(call + " " + std::to_string(task.data()));
        }

        Porter* self;
    };

    explicit Porter(std::size_t count = 1) : Troop(porter, count) {
        *population.bind_task("carry", Carry{this});
        tick();
        calls.clear();
    }

    std::vector<std::string> calls;
    TaskToken token;
    bool renews_token = true;
    std::function<void(Task<Data>)> in_hook = [](Task<Data>) {};
};

TEST(ASavedTask, GoesThroughSaveOnACopyAndThenThroughLoad) {
    Porter first;
    Porter second(0);
    copy_world(first.world, second.world);
    first.tick();
    second.tick();
    EXPECT_THAT(first.calls, ElementsAre("update 7"));
    EXPECT_THAT(second.calls, ElementsAre("load 107", "update 7"));
}

TEST(ASavedTask, KeepsItsBytes) {
    Journal first(with_tree("{task: job('a')}"));
    first.tick();
    Journal second(with_tree("{task: job('a')}"));
    copy_world(first.world, second.world);
    EXPECT_EQ(second.tick(), "a");
}

TEST(ASavedTask, ComesBackAfterTheRunningOnesAreHaltedAndTheirTokensHaveLapsed) {
    Porter one;
    copy_world(one.world, one.world);
    one.token.succeed();
    one.tick();
    EXPECT_THAT(one.calls, ElementsAre("halt 7", "load 107", "update 7"));
}

TEST(ASavedTask, CanTakeANewTokenOrEndAsItIsLoaded) {
    Porter first;
    Porter second(0);
    second.in_hook = [&](Task<std::int32_t> task) { second.token = task.token(); };
    copy_world(first.world, second.world);
    second.token.succeed();
    second.tick();
    EXPECT_EQ(second.count_in("paid"), 1U);

    second.in_hook = [](Task<std::int32_t> task) { task.fail(); };
    copy_world(first.world, second.world);
    second.tick();
    EXPECT_EQ(second.count_in("fired"), 1U);
    EXPECT_THAT(second.calls, ElementsAre("load 107", "load 107"));
}

TEST(ASavedTask, StartsAgainIfLoadTakesNoNewTokenOrAsksForThat) {
    Porter one;
    one.renews_token = false;
    copy_world(one.world, one.world);
    one.tick();
    EXPECT_THAT(std::exchange(one.calls, {}), ElementsAre("halt 7", "load 107", "halt 7", "start 7"));

    one.in_hook = [](Task<std::int32_t> task) { task.restart(); };
    copy_world(one.world, one.world);
    one.tick();
    EXPECT_THAT(one.calls, ElementsAre("halt 7", "load 107", "start 7"));
}

TEST(ASavedTask, KeepsAResultThatItsTokenGaveBeforeTheSave) {
    Porter first;
    first.token.fail();
    Porter second(0);
    copy_world(first.world, second.world);
    first.tick();
    second.tick();
    EXPECT_EQ(first.count_in("fired"), 1U);
    EXPECT_EQ(second.count_in("fired"), 1U);
}

TEST(ASavedTask, StartsAgainIfItsDataHasAnotherSize) {
    Porter first;
    Porter<std::int64_t> second(0);
    copy_world(first.world, second.world);
    EXPECT_THAT(second.calls, IsEmpty());
    second.tick(2);
    EXPECT_THAT(second.calls, ElementsAre("start 7", "update 7"));
}

TEST(ASavedTask, CannotChangeTheWorldFromItsHooks) {
    Porter one;
    std::size_t refused = 0;
    one.in_hook = [&](Task<std::int32_t> task) {
        for (const std::string& message :
             {refusal(one.population.spawn()), refusal(one.population.despawn(task.agent())),
              refusal(one.world.tick(1)), refusal(one.world.save_bytes())})
            refused += message.empty() ? 0 : 1;
    };
    const std::uint64_t hash = one.world.hash();
    copy_world(one.world, one.world);
    EXPECT_EQ(refused, 8U);
    EXPECT_EQ(one.world.hash(), hash);
}

}  // namespace
}  // namespace formic::testing
