// Lists, maps, moments, enums and kinds.
#include "inspector/game.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view warden_yaml = R"(behavior: warden
enums: {mood: [calm, angry]}
params: {route: {type: "list<vec2, 4>", default: [[1, 2]]}}
globals: {prices: {type: "map<symbol, int, 4>", default: {wood: 3}}}
vars:
  beats: "list<int, 1000>"
  threat: "map<agent<warden>, float, 4>"
  seen_at: moment
  temper: mood
  hp: {type: float, initial: 2 * size(route)}
events: {spot: {how: mood, at: moment}}
on: {spot: {do: "temper = event.how; seen_at = event.at", continue: true}}
update: append(beats, size(beats))
)";

Json condition(const std::string& text, const char* behavior = "warden") {
    return {{"do", "break"}, {"behavior", behavior}, {"condition", text}};
}

Json setting(Agent agent, const char* name, const Json& value) {
    return {{"do", "set"}, {"agent", id_of(agent)}, {"name", name}, {"value", value}};
}

/// An archer and a knight, whose base has no population.
struct Army : Game {
    static Program soldier(const std::string& name, const std::string& own) {
        return *load_text({name + ".yaml", "behavior: " + name + "\nuse: unit\n" + own},
                          {{"unit.yaml", R"(behavior: unit
enums: {side: [red, blue]}
params: {faction: {type: side, default: blue}, tags: {type: "list<int, 2>", default: [7]}}
vars: {hp: 100, target: agent<unit>}
)"}});
    }

    Population& archers = *world.add(soldier("archer", "vars: {arrows: 3}"));
    Population& knights = *world.add(soldier("knight", "update: hp -= 10"));
    Agent knight = *knights.spawn();
    Agent archer = *archers.spawn({{"target", knight}});
};

TEST(InspectorData, AChartHasWholeTypesChoicesAndContinue) {
    Game game(warden_yaml);
    const Json chart = game.get("chart?id=" + game.get("frame")["crowds"][0]["chart"].dump());
    const auto variable = [&](const char* name) { return entry_of(chart["variables"], "name", name); };
    EXPECT_EQ(variable("threat")["type"], "map");
    EXPECT_EQ(variable("threat")["typeName"], "map<agent<warden>, float, 4>");
    EXPECT_EQ(variable("prices")["initial"],
              Json::parse(R"({"size": 1, "capacity": 4, "keys": ["wood"], "items": [3]})"));
    EXPECT_EQ(variable("temper")["choices"], Json::parse(R"(["calm", "angry"])"));
    EXPECT_EQ(variable("seen_at")["choices"], nullptr);
    EXPECT_EQ(variable("hp")["initialCode"], "2 * size(route)");
    EXPECT_EQ(chart["events"][0]["fields"][0]["choices"], variable("temper")["choices"]);
    EXPECT_EQ(chart["arrows"][0]["continues"], true);
}

TEST(InspectorData, ListsAndMapsShowInThePresentAndInThePast) {
    Game game(warden_yaml);
    const Agent first = game.agents[0];
    *game.population.set_items(first, "threat", {{game.agents[2], game.agents[1]}, {1.5F, 2.5F}});
    *game.population.set_items(first, "route", {});
    game.run(100);
    *game.population.despawn(game.agents[2]);
    const Json frame = game.get("frame?agent=" + id_of(first));
    const Json values = frame["agent"]["values"];
    EXPECT_EQ(value_in(values, "threat")["items"], Json::parse("[2.5]"));
    EXPECT_EQ(value_in(values, "threat")["keys"][0]["id"], id_of(game.agents[1]));
    EXPECT_EQ(value_in(values, "beats")["size"], 100);
    EXPECT_EQ(value_in(values, "beats")["items"].size(), 64);
    EXPECT_EQ(value_in(values, "route"),
              Json::parse(R"({"size": 0, "capacity": 4, "keys": null, "items": []})"));
    EXPECT_EQ(value_in(frame["crowds"][0]["params"], "route")["items"], Json::parse("[[1, 2]]"));
    EXPECT_EQ(value_in(frame["globals"], "prices")["keys"][0], "wood");

    const Json past = game.detail(first, "&tick=3")["values"];
    EXPECT_EQ(value_in(past, "beats")["items"], Json::parse("[0, 1, 2]"));
    EXPECT_EQ(value_in(past, "threat")["keys"][0]["name"], "warden#2");
    const Json plots = game.history(first)["plots"];
    EXPECT_EQ(plots.size(), 3);
    EXPECT_EQ(entry_of(plots, "name", "size(beats)")["values"][40], 40);
}

TEST(InspectorData, SetsAndSendsMomentsAndEnums) {
    Game game(warden_yaml);
    const auto shown = [&](std::size_t agent, const char* name) {
        return value_in(game.detail(game.agents[agent])["values"], name);
    };
    game.run(2);
    EXPECT_EQ(shown(0, "seen_at")["time"], nullptr);
    EXPECT_EQ(game.order(setting(game.agents[0], "seen_at", "now")), "");
    EXPECT_EQ(game.order(setting(game.agents[0], "temper", "angry")), "");
    EXPECT_EQ(game.order({{"do", "send"},
                          {"behavior", "warden"},
                          {"agent", id_of(game.agents[1])},
                          {"event", "spot"},
                          {"fields", {{"how", "angry"}, {"at", 7.5}}}}),
              "");
    game.run(3);
    EXPECT_EQ(shown(0, "seen_at"), Json::parse(R"({"time": 2, "ago": 3})"));
    EXPECT_EQ(shown(1, "seen_at"), Json::parse(R"({"time": 7.5, "ago": -2.5})"));
    EXPECT_EQ(shown(0, "temper"), "angry");
    EXPECT_EQ(shown(1, "temper"), "angry");
    EXPECT_EQ(game.order(setting(game.agents[0], "seen_at", "never")), "");
    EXPECT_EQ(*game.population.get(game.agents[0], "seen_at"), Value(Moment{}));
}

TEST(InspectorData, AWrongCommandIsExplainedAndChangesNothing) {
    Game game(warden_yaml);
    const std::uint64_t hash = game.world.hash();
    for (const auto& [command, error] : std::vector<std::pair<Json, std::string>>{
             {setting(game.agents[0], "beats", 1), "is a list"},
             {{{"do", "param"}, {"behavior", "warden"}, {"name", "route"}, {"value", {1, 2}}}, "is a list"},
             {{{"do", "global"}, {"name", "prices"}, {"value", 1}}, "is a map"},
             {setting(game.agents[0], "temper", "agnry"), "calm, angry"},
             {setting(game.agents[0], "seen_at", -1), "of the type moment"},
             {{{"do", "send"}, {"behavior", "warden"}, {"event", "spot"}, {"fields", {{"how", "sad"}}}},
              "mood"},
             {condition("temper == 'agnry'"), "'angry'"},
             {condition("beats"), "list"},
             {condition("any(w in near(warden, 5), w.hp > 0)"), "position"},
         })
        EXPECT_THAT(game.order(command), HasSubstr(error)) << command;
    EXPECT_EQ(game.world.hash(), hash);
}

TEST(InspectorData, AConditionReadsListsMapsMomentsAndEnums) {
    for (const auto& [text, ticks] : std::vector<std::pair<std::string, int>>{
             {"sum(beats) >= prices['wood'] + route[0].y", 4},
             {"temper == 'calm' and since(seen_at) > 2s and seen_at != never", 3},
             {"any(w in threat, size(w.beats) > 4 and size(w.route) == 1)", 5},
             {"count(w in agents(warden), size(w.beats) > 1) == 2", 2},
         }) {
        Game game(warden_yaml);
        *game.population.set(game.agents[0], "seen_at", game.world.now());
        *game.population.set_items(game.agents[0], "threat", {{game.agents[1]}, {1.0F}});
        EXPECT_EQ(game.order(condition(text)), "");
        EXPECT_EQ(game.run(20), ticks) << text;
    }
}

TEST(InspectorData, AConditionWithABadIndexIsFalseAndFaultsNobody) {
    Game game(warden_yaml);
    EXPECT_EQ(game.order(condition("beats[5] < 100")), "");
    EXPECT_EQ(game.run(20), 6);
    EXPECT_EQ(game.population.status(game.agents[0]), AgentStatus::Running);
    EXPECT_TRUE(game.world.faults().empty());
}

TEST(InspectorData, KindsAreShownAndSearched) {
    Army army;
    EXPECT_EQ(army.get("chart?id=" + army.detail(army.archer)["chart"].dump())["kinds"],
              Json::parse(R"(["unit"])"));
    EXPECT_EQ(army.get("search?text=unit")["total"], 2);
}

TEST(InspectorData, AConditionReadsAKindThatHasNoPopulation) {
    Army army;
    *army.knights.set_param("faction", Symbol("red"));
    *army.knights.set_param_items("tags", {.values = {8}});
    EXPECT_THAT(army.order(condition("target.arrows > 0", "archer")), HasSubstr("arrows"));
    EXPECT_EQ(
        army.order(condition("is(target, knight) and target.faction != faction and target.tags[0] == 8 and "
                             "target.hp < 75 and count(agents(unit)) == 1",
                             "archer")),
        "");
    EXPECT_EQ(army.run(20), 3);
}

}  // namespace
}  // namespace formic::testing
