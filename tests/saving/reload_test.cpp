// What holds for a reload alone. matching_test.cpp has what it shares with loading an older save.
#include <gmock/gmock.h>

#include "saving/garrison.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

void reload(World& world, const Program& next) {
    static_cast<void>(*world.reload(next));
}

TEST(AReload, OfTheSameBehavioursChangesNothing) {
    DrilledGarrison reloaded;
    DrilledGarrison unbroken;
    static_cast<void>(*reloaded.world.reload(Garrison::programs()));
    reloaded.walks.at(1).succeed();
    unbroken.walks.at(1).succeed();
    EXPECT_EQ(future_of(reloaded), future_of(unbroken));
}

// Its blocks then have another size.
TEST(AReload, ThatDropsEveryHostFunctionHaltsEachTaskWithItsOwnData) {
    struct Count {
        void start(Task<std::uint32_t> task) const {
            task.data() = task.agent().row;
            tokens->push_back(task.token());
        }
        void halt(Task<std::uint32_t> task) const { *halted += task.data() == task.agent().row ? 1 : 0; }
        std::vector<TaskToken>* tokens;
        std::size_t* halted;
    };
    const std::string_view busy =
        "host: {count: {task: []}}\nvars: {n: 0}\ntree: {sequence: [task: count(), do: n += 1]}";
    Troop troop(busy, 4'200);
    std::vector<TaskToken> tokens;
    std::size_t halted = 0;
    *troop.population.bind_task("count", Count{&tokens, &halted});
    troop.tick();
    *troop.world.reload(program("vars: {n: 0}"));
    EXPECT_EQ(halted, 4'200U);

    const std::vector<TaskToken> stale = tokens;
    *troop.world.reload(program(busy));
    troop.tick();
    for (const TaskToken& token : stale) token.succeed();
    troop.tick();
    EXPECT_THAT(troop.values("n"), ::testing::Each(0.0F));
}

TEST(AReload, KeepsWhatWasLookedUp) {
    Solo solo("vars: {x: 1, y: 2}\nevents: {go: }\nstates: {a: {on: {go: b}}, b: }");
    const Column<float> y = *solo.population.column<float>("y");
    const StateId b = *solo.population.state("b");
    const EventId go = *solo.population.event("go");
    const Program next = program(R"(
vars: {z: 3, why: {default: 0, renamed_from: y}}
events: {stop: , go: {speed: 4}}
states: {c: , bee: {renamed_from: b, enter: why += event.speed}, a: {on: {go: bee}}}
)");
    reload(solo.world, next);
    EXPECT_EQ(solo.world.find("test"), &solo.population);
    *solo.population.send(solo.agent, go);
    solo.tick();
    EXPECT_EQ(y[solo.agent], 6);
    EXPECT_TRUE(solo.population.is_in(solo.agent, b));
    EXPECT_EQ(solo.population.path(b), "bee");
}

TEST(AReload, EmptiesTheColumnsAndStatesThatAreGoneUntilTheyAreBack) {
    const std::string first = "vars: {x: 1, y: 2}\nstates: {a: }";
    Solo solo(first);
    const Column<float> x = *solo.population.column<float>("x");
    const Column<float> y = *solo.population.column<float>("y");
    const StateId a = *solo.population.state("a");
    reload(solo.world, program("vars: {y: vec2}\nstates: {b: }"));
    EXPECT_TRUE(x.span().empty() && y.span().empty());
    EXPECT_EQ(x.find(solo.agent), nullptr);
    y[solo.agent] = 5;
    EXPECT_EQ(solo.get<Vec2>("y"), Vec2{});
    EXPECT_FALSE(solo.population.is_in(solo.agent, a));
    EXPECT_EQ(solo.population.count_in(a), 0U);

    reload(solo.world, program(first));
    EXPECT_EQ(x.span().size(), 1U);
    EXPECT_EQ(y[solo.agent], 2);
    EXPECT_TRUE(solo.population.is_in(solo.agent, a));
}

TEST(AReload, LeavesAnEventThatIsGoneHarmless) {
    Solo solo("events: {go: {speed: 1}}\nstates: {a: }");
    const EventId go = *solo.population.event("go");
    reload(solo.world, program("events: {stop: }\nstates: {a: {on: {stop: b}}, b: }"));
    solo.population.send(solo.agent, go);
    solo.tick();
    EXPECT_EQ(solo.states(), "a");
}

TEST(AReload, IsRefusedForAnUnknownBehaviourOrTheSameOneTwice) {
    Solo solo("states: {a: }");
    EXPECT_THAT(refusal(solo.world.reload(program("behavior: horse"))), HasSubstr("horse"));
    const std::vector twice{program("states: {b: }"), program("states: {c: }")};
    EXPECT_THAT(refusal(solo.world.reload(twice)), HasSubstr("test"));
    EXPECT_EQ(solo.states(), "a");
}

TEST(AReload, MustFitTheOtherBehavioursOrComeWithThem) {
    const auto pair = [](const std::string& field) {
        const std::string wolf = "vars: {" + field + ": 5}";
        const std::string hunter =
            "inputs: {prey: agent<wolf>}\nvars: {seen: 0}\nupdate: seen = prey." + field;
        const std::vector<SourceText> others{{"wolf.yaml", wolf}};
        return std::vector{*load_text(others[0]), *load_text({"hunter.yaml", hunter}, others)};
    };
    World world;
    const Agent wolf = *world.add(pair("hp")[0])->spawn();
    Population& hunters = *world.add(pair("hp")[1]);
    const Agent hunter = *hunters.spawn({{"prey", wolf}});
    const std::uint64_t hash = world.hash();
    EXPECT_THAT(refusal(world.reload(pair("health")[0])), HasSubstr("hp"));
    EXPECT_THAT(refusal(world.reload(pair("health")[1])), HasSubstr("health"));
    EXPECT_EQ(world.hash(), hash);
    *world.tick(1);
    EXPECT_EQ(*hunters.get(hunter, "seen"), Value(5.0F));

    EXPECT_EQ(refusal(world.reload(pair("health"))), "");
    *world.find(wolf)->set(wolf, "health", 8);
    reload(world, *load_text({"wolf.yaml", "vars: {age: 1, health: 0}"}));
    *world.tick(1);
    EXPECT_EQ(*hunters.get(hunter, "seen"), Value(8.0F));
}

TEST(AReload, NeedsItsHostFunctionsOnlyIfItHasAgents) {
    const Program barks = program("host: {bark: {action: [float]}}\nupdate: bark(2)");
    Troop empty("states: {a: }", 0);
    EXPECT_EQ(refusal(empty.world.reload(barks)), "");

    Solo solo("states: {a: }");
    EXPECT_THAT(refusal(solo.world.reload(barks)), HasSubstr("bark"));
    EXPECT_EQ(solo.states(), "a");

    float heard = 0;
    *solo.population.prepare_for(barks);
    EXPECT_EQ(refusal(solo.population.bind("bark", [&](Agent, float volume) { heard += volume; })), "");
    EXPECT_EQ(refusal(solo.world.reload(barks)), "");
    EXPECT_THAT(
        refusal(solo.world.reload(program("host: {bark: {action: [vec2]}}\nupdate: bark(vec2(1, 1))"))),
        HasSubstr("bark"));
    solo.tick();
    EXPECT_EQ(heard, 2);
}

TEST(AReload, KeepsTheTokensOfATreeThatIsKept) {
    Journal journal(with_tree("{task: job('a')}"));
    journal.tick();
    reload(journal.world, Journal::behavior("vars: {extra: 0}\n" + with_tree("{task: job('a')}")));
    journal.tokens["a"].succeed();
    EXPECT_EQ(journal.take() + journal.tick(), "done");
}

TEST(AReload, HaltsATaskThatTheNewVersionDoesNotDeclare) {
    Journal journal(with_tree("{task: job('a')}"));
    journal.tick();
    reload(journal.world, program("states: {busy: }"));
    EXPECT_EQ(journal.take(), "halt:a");
    journal.tokens["a"].succeed();
    EXPECT_EQ(journal.tick(), "");
}

TEST(AReload, ReportsWhatWasKeptAddedResetAndDropped) {
    Troop troop("vars: {x: 0, y: 0, z: 0, old: 0}\nstates: {a: {states: {b: , c: }}}", 3);
    troop.tick();
    const Migration migration =
        *troop.world.reload(program("vars: {x: 0, y: bool, w: 0, new: {default: 0, renamed_from: "
                                    "old}}\nstates: {a: {states: {c: , d: }}}"));
    using enum Change::Fate;
    std::map<std::string, Change::Fate> fates;
    for (const Change& change : migration.changes) {
        EXPECT_EQ(change.behavior, "test");
        fates[change.name] = change.fate;
        EXPECT_EQ(change.agents, change.name == "a.b" ? 3U : 0U) << change.name;
        EXPECT_EQ(change.detail == "was 'old'", change.name == "new") << change.name;
    }
    fates.erase("");
    const std::map<std::string, Change::Fate> expected{{"x", Kept},      {"y", Reset},  {"z", Dropped},
                                                       {"w", Added},     {"new", Kept}, {"a", Kept},
                                                       {"a.b", Dropped}, {"a.c", Kept}, {"a.d", Added}};
    EXPECT_EQ(fates, expected);
    EXPECT_THAT(migration.message(), HasSubstr("a.b"));
}

}  // namespace
}  // namespace formic::testing
