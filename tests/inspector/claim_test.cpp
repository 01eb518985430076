// What the inspector shows of claims, bookmarks, `wait_for` and kept events.
#include "inspector/game.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view sitter_yaml = R"(behavior: sitter
resources: {seats: 1}
inputs: {host: agent<sitter>, rank: 0}
events: {stun: , wake: }
states:
  sit:
    tree: {claim: {wait: 60s}, of: host.seats, priority: rank, patience: 99s, finally: log 1}
    transitions: [{on: stun, push: stunned}]
  stunned: {transitions: [{on: wake, pop: true}]}
)";

/// The first has the seat that the other three want.
struct Sitters : Game {
    Sitters() : Game(sitter_yaml, 4) {
        for (const Agent guest : std::span(agents).subspan(1)) *population.set(guest, "host", agents[0]);
    }

    void send(std::size_t guest, std::string_view event) {
        *population.send(agents[guest], *population.event(event));
        run(1);
    }
    [[nodiscard]] Json ids(std::initializer_list<std::size_t> guests) const {
        Json list = Json::array();
        for (const std::size_t guest : guests) list.push_back(id_of(agents[guest]));
        return list;
    }
    Json claimants(const char* which, const std::string& more = {}) {
        const Json seats = detail(agents[0], more)["resources"][0];
        Json list = Json::array();
        for (const Json& agent : seats[which]) list.push_back(agent["id"]);
        return list;
    }
};

TEST(InspectorClaims, AResourceHasItsHoldersAndItsQueue) {
    Sitters game;
    game.run(2);
    *game.population.set(game.agents[3], "rank", 5);
    game.run(2);
    const Json seats = game.detail(game.agents[0])["resources"][0];
    EXPECT_EQ(seats["name"], "seats");
    EXPECT_EQ((Json{seats["capacity"], seats["held"], seats["wanted"]}), (Json{1, 1, 2}));
    EXPECT_EQ(game.claimants("holders"), game.ids({1}));
    EXPECT_EQ(game.claimants("queue"), game.ids({3, 2}));
    EXPECT_EQ(game.claimants("queue", "&tick=2"), game.ids({2, 3}));
    EXPECT_EQ(game.detail(game.agents[1])["resources"][0]["held"], 0);

    *game.population.despawn(game.agents[3]);
    EXPECT_EQ(game.claimants("queue"), game.ids({2}));
}

TEST(InspectorClaims, AClaimSaysWhoseResourceItHoldsOrHowLongItHasWaited) {
    Sitters game;
    game.run(4);
    const Json holder = game.detail(game.agents[1]);
    EXPECT_EQ(holder["claims"][0]["status"], "holding");
    EXPECT_EQ(holder["claims"][0]["resource"], "seats");
    EXPECT_EQ(holder["claims"][0]["owner"]["id"], id_of(game.agents[0]));
    EXPECT_EQ(entry_of(holder["nodes"], "node", 1)["status"], "running");
    ASSERT_EQ(holder["timers"].size(), 1U);
    EXPECT_EQ(holder["timers"][0]["left"], 58);

    const Json waiter = game.detail(game.agents[2]);
    EXPECT_EQ(waiter["claims"][0]["status"], "waiting");
    EXPECT_EQ(waiter["claims"][0]["waited"], 3);
    EXPECT_EQ(entry_of(waiter["nodes"], "node", 1)["status"], "waiting");
    EXPECT_EQ(waiter["timers"], Json::array());
}

TEST(InspectorClaims, TheChildOfAClaimThatWaitsAgainStandsStill) {
    Sitters game;
    game.run(4);
    game.send(1, "stun");
    EXPECT_EQ(game.detail(game.agents[1])["claims"][0]["status"], "suspended");
    EXPECT_EQ(game.claimants("holders"), game.ids({2}));
    EXPECT_EQ(game.claimants("queue"), game.ids({3}));
    game.send(1, "wake");
    game.run(5);
    const Json again = game.detail(game.agents[1]);
    EXPECT_EQ(again["claims"][0]["status"], "waiting");
    EXPECT_EQ(again["claims"][0]["waited"], 5);
    EXPECT_EQ(entry_of(again["nodes"], "node", 0)["status"], "suspended");
    EXPECT_EQ(again["timers"][0]["left"], 57);
    EXPECT_EQ(again["timers"][0]["frozen"], true);
}

TEST(InspectorClaims, ABreakpointReadsFreePlacesInABehaviourWithSubtreeVars) {
    Game game(R"(behavior: miner
resources: {picks: 3}
vars: {gold: 0}
trees: {dig: {vars: {swings: 0}, tree: {repeat: {do: swings += 1}}}}
tree: {sequence: [wait: 2s, {claim: {subtree: dig}, of: picks}]}
)",
              1);
    EXPECT_EQ(game.order({{"do", "break"},
                          {"behavior", "miner"},
                          {"condition", "free(picks) == 2 and picks == 3 and gold == 0"}}),
              "");
    EXPECT_EQ(game.run(20), 3);
    EXPECT_EQ(
        game.order({{"do", "set"}, {"agent", id_of(game.agents[0])}, {"name", "dig.swings"}, {"value", 7}}),
        "");
    EXPECT_EQ(value_in(game.detail(game.agents[0])["values"], "dig.swings"), 7);
}

constexpr std::string_view clerk_yaml = R"(behavior: clerk
resources: {ears: 2}
events: {bell: , order: , call: , leave: }
on: {call: away}
states:
  busy:
    defer: [order]
    interruptible: false
    states:
      filing:
        on: {leave: away}
        tree: {memory: true, sequence: [wait: 1s, {wait_for: bell, when: true}], finally: log 1}
  away: {on: {order: {do: log 2}}}
)";

TEST(InspectorClaims, AChartHasSettingsAndNoArrowForAWaitFor) {
    Game game(clerk_yaml, 1);
    const Json chart = game.get("chart?id=" + game.get("frame")["crowds"][0]["chart"].dump());
    EXPECT_EQ(chart["arrows"].size(), 3U);
    EXPECT_EQ(chart["states"][1]["defer"], Json{"order"});
    EXPECT_EQ(chart["states"][1]["interruptible"], false);
    EXPECT_EQ(chart["variables"].size(), 1U);
    EXPECT_EQ(chart["variables"][0]["resource"], true);
    EXPECT_EQ(chart["nodes"][1]["label"], "bell");
    EXPECT_EQ(chart["nodes"][2]["settings"],
              Json::parse(R"([{"key": "memory", "text": "true"}, {"key": "finally", "text": "log 1"}])"));
}

TEST(InspectorClaims, AnAgentShowsKeptEventsAndBookmarks) {
    Game game(clerk_yaml, 1);
    const Agent clerk = game.agents[0];
    game.run(2);
    for (const char* event : {"order", "call"}) *game.population.send(clerk, *game.population.event(event));
    game.run(1);
    const Json busy = game.detail(clerk);
    EXPECT_EQ(entry_of(busy["nodes"], "node", 1)["status"], "waiting");
    EXPECT_EQ(entry_of(busy["mail"], "event", "order")["kept"], "deferred");
    EXPECT_EQ(entry_of(busy["mail"], "event", "call")["kept"], "held_up");
    EXPECT_EQ(entry_of(busy["tests"], "verdict", "deferred")["cause"], "defer order");
    EXPECT_EQ(busy["bookmarks"], Json::array());

    *game.population.send(clerk, *game.population.event("leave"));
    game.run(1);
    const Json away = game.detail(clerk);
    EXPECT_EQ(away["bookmarks"], Json::parse(R"([{"state": 2, "node": 2, "child": 1}])"));
    EXPECT_EQ(away["timers"], Json::array());
    EXPECT_EQ(away["mail"], Json::array());
}

}  // namespace
}  // namespace formic::testing
