// What the inspector shows of the present.
#include "inspector/game.hpp"

namespace formic::testing {
namespace {

TEST(InspectorView, AChartHasStatesArrowsAndTheirLines) {
    Game game;
    const Json chart = game.get("chart?id=" + game.get("frame")["crowds"][0]["chart"].dump());
    EXPECT_EQ(chart["position"], "position");
    EXPECT_EQ(chart["states"][3]["path"], "stunned");
    EXPECT_EQ(chart["states"][0]["initial"], Json{1});
    EXPECT_EQ(chart["arrows"][0]["to"], 2);
    EXPECT_EQ(chart["arrows"][0]["place"]["source"], "      - {when: position.x >= goal, to: rest}");
    EXPECT_EQ(entry_of(chart["arrows"], "kind", "pop")["from"], 3);
    EXPECT_EQ(entry_of(chart["variables"], "name", "pace")["max"], 10);
    EXPECT_EQ(chart["files"][0]["text"], walker_yaml);
    EXPECT_TRUE(game.get("chart?id=7").contains("error"));
}

TEST(InspectorView, AFrameHasCountsPositionsAndRates) {
    Game game;
    *game.population.set(game.agents[1], "goal", 2);
    game.run(4);
    const Json crowd = game.get("frame")["crowds"][0];
    EXPECT_EQ(crowd["counts"], (Json{3, 2, 1, 0}));
    EXPECT_EQ(crowd["dots"]["x"], (Json{4, 2, 4}));
    EXPECT_EQ(crowd["dots"]["state"], (Json{1, 2, 1}));
    EXPECT_GT(crowd["rates"][0], 0);
    EXPECT_EQ(crowd["rates"][1], 0);
}

TEST(InspectorView, EachTargetHasItsRate) {
    Game game(R"(
behavior: coin
states:
  toss: {transitions: [{after: 1s, random: {heads: 3, tails: 1}}]}
  heads: {transitions: [{when: 'true', to: toss}]}
  tails: {transitions: [{when: 'true', to: toss}]}
)",
              2000, {.history_megabytes = 0});
    game.run(20);
    const Json rates = game.get("frame")["crowds"][0]["rates"];
    const auto rate = [&](std::size_t arrow) { return rates[arrow].get<double>(); };
    EXPECT_NEAR(rate(0) + rate(1) + rate(2) + rate(3), 2000, 1);
    EXPECT_NEAR(rate(0) + rate(2), 1500, 100);
}

TEST(InspectorView, CopiesOfAMachineHaveTheirOwnRates) {
    Game game(R"(
behavior: twins
inputs: {side: 0}
states:
  lobby: {transitions: [{when: side > 0, to: right}, {when: 'true', to: left}]}
  left: {states: {up: {transitions: [{after: 1s, to: down}]}, down: {transitions: [{after: 1s, to: up}]}}}
  right: {states: {up: {transitions: [{after: 1s, to: down}]}, down: {transitions: [{after: 1s, to: up}]}}}
)",
              100);
    for (const Agent agent : std::span(game.agents).first(30)) *game.population.set(agent, "side", 1);
    game.run(60);
    for (const char* route : {"frame", "frame?tick=50"}) {
        const auto rates = game.get(route)["crowds"][0]["rates"].get<std::vector<double>>();
        EXPECT_NEAR(rates[2] + rates[3], 70, 0.1);
        EXPECT_NEAR(rates[4] + rates[5], 30, 0.1);
    }
}

TEST(InspectorView, ALargeCrowdIsSampledWithinTheView) {
    Game game(walker_yaml, 20'000, {.history_megabytes = 0});
    Column<Vec2> position = *game.population.column<Vec2>("position");
    for (const Agent agent : game.agents) position[agent] = {static_cast<float>(agent.row), 0};
    position[game.agents[5]].y = std::numeric_limits<float>::quiet_NaN();
    const Json all = game.get("frame")["crowds"][0]["dots"];
    EXPECT_EQ(all["stride"], 5);
    EXPECT_EQ(all["row"].size(), 3999);
    EXPECT_EQ(game.get("frame?view=17000.5,-1,17003,1")["crowds"][0]["dots"]["row"],
              (Json{17001, 17002, 17003}));
}

TEST(InspectorView, InALargeCrowdAnAgentIsExplainedWhenItIsSeen) {
    Game game(walker_yaml, 20'000, {.history_megabytes = 0});
    const Agent agent = game.agents[19'999];
    *game.population.set(agent, "goal", 3);
    game.detail(agent);
    game.run(5);
    EXPECT_TRUE(game.world.explanation().empty());
    EXPECT_EQ(game.history(agent)["marks"][0]["tick"], 4);
    const std::string request = game.client.request("GET", "/api/frame?agent=" + id_of(agent));
    Json detail;
    while (!detail.is_object() ||
           detail["explained"] != true) {  // The first may come while the world is at rest.
        auto answer = std::async(std::launch::async, [&] { return game.client.exchange(request); });
        while (answer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) game.run(1);
        detail = Json::parse(answer.get().body).value("agent", Json());
    }
    EXPECT_EQ(detail["active"], (Json{0, 2}));
}

TEST(InspectorView, SearchGoesByNameAndStateInPages) {
    Game game("behavior: Страж\nstates: {Покой: {transitions: [{when: 'true', to: бой}]}, бой: }", 120);
    *game.population.set_paused(game.agents[117], true);
    game.run(1);
    EXPECT_EQ(game.get("search?text=")["total"], 120);
    EXPECT_EQ(game.get("search?text=&offset=100")["agents"].size(), 20);
    const Json found = game.get("search?text=страж%2311+ПОКОЙ");
    EXPECT_EQ(found["total"], 1);
    EXPECT_EQ(found["agents"][0]["name"], "Страж#117");
    EXPECT_EQ(found["agents"][0]["states"], Json{"Покой"});
}

TEST(InspectorView, AnAgentHasItsReasonsStackTimersAndMail) {
    Game game;
    const Agent agent = game.agents[0];
    const EventId hit = *game.population.event("hit");
    game.detail(agent);
    game.run(3);
    const Json test = game.detail(agent)["tests"][0];
    EXPECT_EQ(test["verdict"], "condition_false");
    EXPECT_EQ(test["place"]["line"], 11);
    EXPECT_EQ(value_in(test["values"], "position.x"), 2);

    *game.population.send(agent, hit, {{"damage", 0.1}});
    *game.population.send(agent, hit, {{"damage", 7}}, {.sender = game.agents[2], .delay = 10});
    game.run(2);
    const Json detail = game.detail(agent);
    EXPECT_EQ(detail["active"], (Json{0, 3}));
    EXPECT_EQ(detail["stack"], Json::parse(R"([{"owner": 0, "states": [1]}])"));
    EXPECT_EQ(entry_of(detail["timers"], "text", "after 3s")["left"], 2);
    EXPECT_EQ(detail["mail"][0]["due"], 8);
    EXPECT_EQ(detail["mail"][0]["sender"]["name"], "walker#2");
    EXPECT_EQ(value_in(detail["mail"][0]["fields"], "damage"), 7);
    EXPECT_EQ(game.history(agent)["marks"][0]["text"], "hit(damage = 0.1)");

    *game.population.despawn(agent);
    EXPECT_EQ(game.detail(agent), nullptr);
}

TEST(InspectorView, TreeNodesHaveTheirStatuses) {
    Game game(R"(
behavior: climber
inputs: {ready: false}
events: {nap: }
states:
  climb:
    transitions: [{on: nap, push: asleep}]
    tree:
      sequence:
        - succeed: {check: ready}
        - selector: [{wait: 5s}, {wait: 9s}]
  asleep:
)");
    const auto statuses = [&] {
        const Json nodes = game.get("chart?id=0")["nodes"];
        Json named;
        for (const Json& node : game.detail(game.agents[1]).value("nodes", Json())) {
            const Json& drawn = nodes[node["node"].get<std::size_t>()];
            named[drawn["kind"].get<std::string>() + drawn["label"].get<std::string>()] = node["status"];
        }
        return named;
    };
    game.detail(game.agents[1]);
    game.run(1);
    EXPECT_EQ(statuses(),
              Json::parse(R"({"checkready": "failure", "succeed": "success", "sequence": "running",
                                          "selector": "running", "wait5s": "running"})"));
    *game.population.send(game.agents[1], *game.population.event("nap"));
    game.run(3);
    EXPECT_EQ(statuses()["wait5s"], "suspended");
    EXPECT_EQ(
        game.detail(game.agents[1])["timers"],
        Json::parse(R"([{"state": 1, "text": "wait 5s", "left": 4, "cooldown": false, "frozen": true}])"));
}

TEST(InspectorView, AFuzzyCallHasItsDegrees) {
    Game game(R"(
behavior: runner
inputs: {gap: 0}
vars: {effort: 0}
fuzzy:
  pace:
    inputs: {gap: {range: [0, 100], terms: {near: ramp 100 0, far: ramp 0 100}}}
    outputs: {effort: {range: [0, 1], terms: {walk: triangle 0 0.2 0.4, run: triangle 0.4 0.7 1}}}
    rules: [if gap is near then effort is walk, if gap is very far then effort is run]
update: effort = pace(gap)
)");
    *game.population.set(game.agents[2], "gap", 25);
    game.detail(game.agents[2]);
    game.run(1);
    const Json detail = game.detail(game.agents[2]);
    const Json& call = detail["fuzzy"][0];
    EXPECT_EQ(call["inputs"][0]["terms"][1]["degree"], 0.25);
    EXPECT_EQ(call["rules"][0]["degree"], 0.75);
    EXPECT_EQ(call["rules"][1]["degree"], 0.0625);
    EXPECT_EQ(call["outputs"][0]["terms"][1]["degree"], 0.0625);
    EXPECT_EQ(call["outputs"][0]["value"], value_in(detail["values"], "effort"));
}

TEST(InspectorView, FaultsAndReloadsAreNoticed) {
    Game game("behavior: a\nstates:\n  lost: {transitions: [{after: 1s, pop: true}]}\n", 1);
    game.run(2);
    const Json fault = game.client.status()["notices"][0];
    EXPECT_EQ(fault["state"], "lost");
    EXPECT_EQ(fault["agent"]["name"], "a#0");

    game.inspector->show(load_text({"a.yaml", "behavior: a\ninitial: nowhere\n"}).error());
    EXPECT_EQ(entry_of(game.client.status()["notices"], "kind", "reload")["place"]["line"], 2);
    game.inspector->show(game.world.reload(program("behavior: a\nstates: {lost: , found: }")));
    const Json notices = game.client.status()["notices"];
    EXPECT_EQ(entry_of(notices, "kind", "reload")["severity"], "info");
    EXPECT_EQ(entry_of(notices, "state", "found")["text"], "added the state 'found'");
}

}  // namespace
}  // namespace formic::testing
