// Going back in a live world.
#include <cstdlib>

#include "inspector/game.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

Json x_at(Game& game, std::uint64_t tick) {
    const Json frame = game.get("frame?tick=" + std::to_string(tick));
    return frame.contains("error") ? Json() : frame["crowds"][0]["dots"]["x"][0];
}

TEST(InspectorPast, AnyAgentIsExplainedAtAnyTick) {
    Game game;
    *game.population.set(game.agents[2], "goal", 130);
    game.run(300);
    for (const int tick : {131, 130, 1, 120, 121, 125}) {
        const Json test = game.detail(game.agents[2], "&tick=" + std::to_string(tick))["tests"][0];
        EXPECT_EQ(test["verdict"], tick == 131 ? "fired" : "condition_false");
        EXPECT_EQ(value_in(test["values"], "position.x"), tick - 1);
    }
    EXPECT_EQ(game.detail(game.agents[2], "&tick=0")["explained"], false);
    EXPECT_EQ(game.get("search?text=rest&tick=110")["total"], 2);
    EXPECT_EQ(x_at(game, 301), nullptr);
    EXPECT_EQ(game.world.ticks(), 300);
}

TEST(InspectorPast, AHistoryReachesBackBeforeTheAgentWasChosen) {
    Game game;
    game.run(150);
    game.detail(game.agents[0]);
    game.run(5);
    *game.population.despawn(game.agents[0]);
    game.run(5);
    const Json history = game.history(game.agents[0]);
    EXPECT_EQ(history["bands"],
              Json::parse(R"([{"tick": 0, "states": ["walk"]}, {"tick": 101, "states": ["rest"]},
                                                {"tick": 156, "states": []}])"));
    EXPECT_EQ(history["marks"][0]["text"], "walk -> rest when position.x >= goal");
    const Json xs = entry_of(history["plots"], "name", "position.x")["values"];
    EXPECT_EQ(xs.size(), 161);
    EXPECT_EQ(xs[40], 40);
    EXPECT_EQ(xs[160], nullptr);
}

TEST(InspectorPast, WithoutRecordingThePresentStillWorks) {
    Game game(walker_yaml, 1, {.history_megabytes = 0});
    game.run(5);
    EXPECT_EQ(game.detail(game.agents[0])["explained"], false);
    game.run(5);
    EXPECT_EQ(game.detail(game.agents[0])["explained"], true);
    EXPECT_EQ(game.history(game.agents[0])["from"], 6);
    EXPECT_EQ(x_at(game, 9), nullptr);
    EXPECT_EQ(game.client.status()["firstTick"], 10);
    EXPECT_FALSE(game.world.stop_recording());
}

TEST(InspectorPast, PlotsBreakOffWhereTicksAreMissing) {
    Game game(walker_yaml, 2, {.history_megabytes = 0});
    for (const auto& [agent, ticks] : {std::pair{0U, 2}, {1U, 20}, {0U, 2}}) {
        game.detail(game.agents[agent]);
        game.run(ticks);
    }
    const Json history = game.history(game.agents[0]);
    EXPECT_EQ(history["ticks"], Json::parse("[1, 2, 3, 23, 24]"));
    EXPECT_EQ(entry_of(history["plots"], "name", "position.x")["values"],
              Json::parse("[1, 2, null, 23, 24]"));
}

TEST(InspectorPast, PagesThatFollowDifferentAgentsOfARunningWorldAllGetReasons) {
    Game game(walker_yaml, 3, {.history_megabytes = 0});
    game.run(1);
    std::vector<std::future<Answer>> pages;
    for (const Agent agent : game.agents) {
        const std::string request = game.client.request("GET", "/api/frame?agent=" + id_of(agent));
        pages.push_back(
            std::async(std::launch::async, [&, request] { return game.client.exchange(request); }));
    }
    for (std::future<Answer>& page : pages) {
        while (page.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) game.run(1);
        EXPECT_EQ(Json::parse(page.get().body)["agent"]["explained"], true);
    }
}

TEST(InspectorPast, EachTickHasTheChartOfItsTime) {
    Game game;
    game.run(5);
    ASSERT_TRUE(game.world.reload(program("behavior: walker\nstates: {other: }")));
    game.run(5);
    const auto chart_at = [&](const char* tick) {
        return game.get(std::string("frame?tick=") + tick)["crowds"][0]["chart"];
    };
    EXPECT_EQ(chart_at("8"), chart_at(""));
    EXPECT_EQ(game.get("chart?id=" + chart_at("3").dump())["states"][1]["name"], "walk");
    EXPECT_EQ(game.get("chart?id=" + chart_at("8").dump())["states"][1]["name"], "other");
}

TEST(InspectorPast, ARollbackReplacesTheTicksThatItRepeats) {
    Game game;
    game.run(5);
    Snapshot snapshot;
    *game.world.snapshot(snapshot);
    game.run(5);
    EXPECT_EQ(x_at(game, 7), 7);
    *game.world.restore(snapshot);
    *game.population.set_param("pace", 10);
    game.run(5);
    for (const int tick : {7, 4, 5, 6, 9}) EXPECT_EQ(x_at(game, tick), tick <= 5 ? tick : 10 * tick - 45);
}

TEST(InspectorPast, TheGameCanRecordAsWell) {
    const TemporaryFolder folder;
    Game game;
    game.run(5);
    ASSERT_TRUE(game.world.record(folder / "own.rec"));
    game.run(5);
    EXPECT_FALSE(game.world.record(folder / "second.rec"));
    EXPECT_EQ(x_at(game, 8), 8);
    ASSERT_TRUE(game.world.stop_recording());
    *game.world.tick(1);
    game.run(5);
    for (std::uint64_t tick = 0; tick <= 16; ++tick) EXPECT_EQ(x_at(game, tick), tick);
    EXPECT_EQ(Replay::open(folder / "own.rec")->last_tick(), 10);
}

TEST(InspectorPast, OldTicksGiveWayAndNoFileIsLeft) {
    const TemporaryFolder folder;
    setenv("TMPDIR", (folder / "").c_str(), 1);
    Game game("behavior: a\ninputs: {noise: 0}\nvars: {position: vec2}\nupdate: position.x += 1", 2000,
              {.history_megabytes = 1});
    Column<float> noise = *game.population.column<float>("noise");
    for (std::uint32_t bits = 1; game.world.ticks() < 250; game.run(1)) {
        for (float& value : noise.span()) value = static_cast<float>(bits = bits * 1664525 + 1013904223);
    }
    unsetenv("TMPDIR");
    const auto first = game.client.status()["firstTick"].get<std::uint64_t>();
    EXPECT_GT(first, 50);
    EXPECT_LT(first, 220);
    EXPECT_EQ(x_at(game, first - 1), nullptr);
    for (std::uint64_t tick = first; tick < 250; tick += 31) EXPECT_EQ(x_at(game, tick), tick);
    EXPECT_EQ(folder.files(), 0);
}

TEST(InspectorPast, AFolderThatCannotBeWrittenIsExplained) {
    const TemporaryFolder folder;
    setenv("TMPDIR", (folder / "missing").c_str(), 1);
    Game game;
    EXPECT_EQ(game.run(3), 3);
    unsetenv("TMPDIR");
    EXPECT_THAT(game.client.status().value("pastNote", ""), ::testing::HasSubstr("cannot be recorded"));
    EXPECT_EQ(x_at(game, 3), 3);
}

}  // namespace
}  // namespace formic::testing
