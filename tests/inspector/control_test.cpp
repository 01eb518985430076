// Pausing, breakpoints, and changing the world.
#include "inspector/game.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

Json break_on(const char* key, const std::string& text, const char* behavior = "walker") {
    return {{"do", "break"}, {"behavior", behavior}, {key, text}};
}

TEST(InspectorControl, PausesStepsAndResumes) {
    Game game;
    EXPECT_EQ(game.order({{"do", "pause"}}), "");
    EXPECT_EQ(game.run(3), 0);
    for (int i = 0; i < 2; ++i) game.order({{"do", "step"}});
    EXPECT_EQ(game.run(5), 2);
    EXPECT_EQ(game.client.status()["paused"], true);
    game.order({{"do", "resume"}});
    EXPECT_EQ(game.run(3), 3);
}

TEST(InspectorControl, SetsValuesAndSendsEvents) {
    Game game;
    const std::string first = id_of(game.agents[0]);
    for (const Json& command : {
             Json{{"do", "param"}, {"behavior", "walker"}, {"name", "pace"}, {"value", 2}},
             Json{{"do", "global"}, {"name", "wind"}, {"value", 0.5}},
             Json{{"do", "set"}, {"agent", first}, {"name", "pace"}, {"value", 3}},
             Json{{"do", "set"}, {"agent", first}, {"name", "mood"}, {"value", "<grim>"}},
             Json{{"do", "set"}, {"agent", first}, {"name", "friend"}, {"value", id_of(game.agents[1])}},
             Json{{"do", "send"}, {"behavior", "walker"}, {"agent", id_of(game.agents[2])}, {"event", "hit"}},
         })
        EXPECT_EQ(game.order(command), "");
    game.run(2);
    EXPECT_EQ(*game.population.get(game.agents[0], "position"), Value(Vec2{6, 1}));
    EXPECT_EQ(*game.population.get(game.agents[1], "position"), Value(Vec2{4, 1}));
    EXPECT_EQ(states_of(game.population, game.agents[2]), "stunned");
    const Json replayed = game.detail(game.agents[0], "&tick=1")["values"];
    EXPECT_EQ(value_in(replayed, "mood"), "<grim>");
    EXPECT_EQ(value_in(replayed, "friend")["name"], "walker#1");
}

TEST(InspectorControl, AWrongCommandIsExplainedAndChangesNothing) {
    Game game;
    const std::uint64_t hash = game.world.hash();
    const auto set = [&](const char* name, const Json& value) {
        return Json{{"do", "set"}, {"agent", id_of(game.agents[0])}, {"name", name}, {"value", value}};
    };
    for (const auto& [command, error] : std::vector<std::pair<Json, std::string>>{
             {set("gaol", 1), "did you mean 'goal'"},
             {set("pace", 11), "at most 10"},
             {set("goal", 1e39), "of the type float"},
             {set("hits", 1.5), "of the type int"},
             {set("position", {1, 2, 3}), "of the type vec2"},
             {set("friend", "bob"), "not the id of an agent"},
             {{{"do", "set"}, {"agent", "9.9"}, {"name", "goal"}, {"value", 1}}, "not alive"},
             {{{"do", "send"}, {"behavior", "walker"}, {"event", "hit"}, {"fields", {{"damag", 1}}}},
              "'damage'"},
             {{{"do", "speed"}, {"speed", 2}}, "its own pace"},
             {{{"do", "fly"}}, "no command 'fly'"},
             {{{"do", 3}}, "must be string"},
             {break_on("state", "rset"), "did you mean 'rest'"},
             {break_on("state", "rest", "wolf"), "no behaviour 'wolf'"},
             {break_on("condition", "goal +"), "expected"},
             {break_on("condition", "goal"), "bool"},
             {break_on("condition", "random() < 0.5"), "cannot use random"},
             {break_on("condition", "time_in_state > 1"), "cannot use 'time_in_state'"},
             {break_on("condition", "alive(leader)"), "in none"},
             {break_on("condition", "alive(nearest(walker, 5))"), "cannot use sensing"},
         })
        EXPECT_THAT(game.order(command), HasSubstr(error)) << command;
    EXPECT_EQ(game.world.hash(), hash);
    EXPECT_EQ(game.client.status()["breakpoints"], Json::array());
}

TEST(InspectorControl, AStateBreakpointPausesAtEachEntryAndExplainsIt) {
    Game game;
    *game.population.set(game.agents[1], "goal", 4);
    game.order(break_on("state", "rest"));
    EXPECT_EQ(game.run(20), 5);
    EXPECT_EQ(game.client.status()["hit"]["agent"]["name"], "walker#1");
    EXPECT_EQ(game.detail(game.agents[1])["tests"][0]["verdict"], "fired");
    game.order({{"do", "resume"}});
    EXPECT_EQ(game.run(200), 96);
    game.order({{"do", "unbreak"}, {"id", game.client.status()["breakpoints"][0]["id"]}});
    EXPECT_EQ(game.client.status()["breakpoints"], Json::array());
}

TEST(InspectorControl, AStateThatIsLeftWithinTheTickIsCaught) {
    Game game(R"(
behavior: a
states:
  wait: {transitions: [{after: 4s, to: blink}]}
  blink: {transitions: [{immediate: true, to: wait}]}
)");
    Json command = break_on("state", "blink", "a");
    command["agent"] = id_of(game.agents[2]);
    game.order(command);
    EXPECT_EQ(game.run(20), 4);
    EXPECT_EQ(game.client.status()["hit"]["agent"]["name"], "a#2");
}

TEST(InspectorControl, AConditionReadsStatesParamsAndOtherAgentsInAnyBlock) {
    Game game(walker_yaml, 17'000, {.history_megabytes = 0});
    const Agent late = game.agents[16'999];
    *game.population.set(late, "friend", game.agents[0]);
    EXPECT_EQ(game.order(break_on(
                  "condition", "in(walk) and position.x - friend.position.x > 9 * pace and alive(friend)")),
              "");
    *game.population.set(late, "pace", 2);
    EXPECT_EQ(game.run(30), 19);
    EXPECT_EQ(game.client.status()["hit"]["agent"]["id"], id_of(late));
    game.order({{"do", "resume"}});
    EXPECT_EQ(game.run(5), 5);
}

TEST(InspectorControl, AConditionAsksTheSquad) {
    Game game;
    Population& squads = *game.world.add(
        *load_text({"squad.yaml", "behavior: squad\nmembers: walker"}, {{"walker.yaml", walker_yaml}}));
    const Agent leader = *squads.spawn();
    for (const Agent member : game.agents) *game.world.join(member, leader);
    EXPECT_EQ(game.order(break_on("condition", "sum(members, position.x) > 10", "squad")), "");
    EXPECT_EQ(game.run(30), 4);
    EXPECT_EQ(game.detail(leader)["members"].size(), 3);
    EXPECT_EQ(game.detail(game.agents[0])["leader"]["name"], "squad#0");
}

TEST(InspectorControl, BreakpointsOutlastAReload) {
    Game game;
    game.order(break_on("state", "stunned"));
    game.order(break_on("condition", "position.x > 5"));
    ASSERT_TRUE(game.world.reload(program(
        "behavior: walker\nvars: {extra: 0, position: vec2}\nstates: {walk: {update: position.x += 2}}")));
    EXPECT_EQ(game.run(30), 3);
    EXPECT_THAT(game.client.status()["breakpoints"][0].value("error", ""), HasSubstr("stunned"));
}

TEST(InspectorControl, WatchingChangesNoResult) {
    constexpr std::string_view yaml = R"(
behavior: a
vars: {x: 0}
events: {ping: }
states:
  one:
    tree: {sequence: [{fail: {check: random() < 0.5}}, {wait: 2s}]}
    transitions: [{when: random() < 0.3, do: send ping to self after 1s, to: two}]
  two: {update: x += random(), on: {ping: one}}
)";
    Game game(yaml, 200);
    World plain;
    ASSERT_TRUE(plain.add(program(yaml))->create(200));
    game.order(break_on("condition", "x < 0", "a"));
    for (std::size_t i = 0; i < 10; ++i) {
        game.detail(game.agents[i * 7]);
        for (int ticks = game.run(5); ticks > 0; --ticks) *plain.tick(1);
    }
    EXPECT_EQ(game.world.ticks(), 50);
    EXPECT_EQ(game.world.hash(), plain.hash());
}

TEST(InspectorControl, TheGameKeepsItsOwnTracing) {
    Game game;
    game.world.set_tracing(true);
    game.run(2);
    game.inspector.reset();
    *game.population.set(game.agents[0], "goal", 0);
    *game.world.tick(1);
    EXPECT_EQ(game.world.trace().size(), 1);
    EXPECT_FALSE(game.world.stop_recording());
}

}  // namespace
}  // namespace formic::testing
