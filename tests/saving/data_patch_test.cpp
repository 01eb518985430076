// What a patch does to lists, maps, enums, moments and `initial`.
#include "saving/versions.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class PatchedData : public Versions {
protected:
    /// The lines of the report that say more than that something is kept.
    [[nodiscard]] std::vector<std::string> lines() const {
        std::vector<std::string> all;
        for (const Change& change : migration.changes) {
            if (change.fate == Change::Fate::Kept && change.detail.empty()) continue;
            all.push_back(change.name + ": " + change.detail + " (" + std::to_string(change.agents) + ")");
        }
        return all;
    }
    [[nodiscard]] Items items(std::string_view name) const {
        return *now->population.get_items(now->agent, name);
    }
    void give(std::string_view name, const Items& items) const {
        *now->population.set_items(now->agent, name, items);
    }
    [[nodiscard]] Value get(Agent agent, std::string_view name) const {
        return *now->population.get(agent, name);
    }
};
INSTANTIATE_TEST_SUITE_P(By, PatchedData, both_ways, by_way);

Items list(std::vector<Value> values) {
    return {.values = std::move(values)};
}

std::vector<Value> symbols(std::initializer_list<std::string_view> texts) {
    std::vector<Value> all;
    for (const std::string_view text : texts) all.emplace_back(Symbol(text));
    return all;
}

TEST_P(PatchedData, AListThatShrinksKeepsWhatItsWhenFullWould) {
    for (const auto& [when_full, kept] : std::vector<std::pair<std::string, Items>>{
             {"fault", list({5, 9})},
             {"ignore", list({5, 9})},
             {"drop_oldest", list({7, 1})},
             {"drop_least", list({9, 7})},
         }) {
        begin("vars: {xs: \"list<int, 4>\"}");
        give("xs", list({5, 9, 7, 1}));
        *now->population.spawn();
        change_to("vars: {xs: {type: \"list<int, 2>\", when_full: " + when_full + "}}");
        EXPECT_EQ(items("xs"), kept) << when_full;
        EXPECT_THAT(lines(), ElementsAre("xs: cut to 2 items (1)"));
        EXPECT_EQ(now->population.status(now->agent), AgentStatus::Running);
    }
}

TEST_P(PatchedData, AMapShrinksAndGrowsAndIsRenamed) {
    begin("vars: {m: \"map<int, float, 3>\"}");
    give("m", {{3, 1, 2}, {0.5F, 1.5F, 2.5F}});
    change_to("inputs: {n: {type: \"map<int, float, 9>\", renamed_from: m}}");
    EXPECT_THAT(lines(), ElementsAre("n: was 'm' (0)"));
    change_to("vars: {n: \"map<int, float, 3>\"}");
    EXPECT_THAT(lines(), IsEmpty());
    EXPECT_EQ(items("n"), (Items{{3, 1, 2}, {0.5F, 1.5F, 2.5F}}));
    change_to("vars: {n: {type: \"map<int, int, 2>\", when_full: drop_oldest}}");
    EXPECT_THAT(lines(), ElementsAre("n: rounded to an int; cut to 2 items (1)"));
    EXPECT_EQ(items("n"), (Items{{1, 2}, {1, 2}}));
    change_to("vars: {n: \"map<int, float, 2>\"}");
    EXPECT_THAT(lines(), IsEmpty());
    EXPECT_EQ(items("n"), (Items{{1, 2}, {1.0F, 2.0F}}));
}

TEST_P(PatchedData, AKeyThatHasDiedTakesNoRoomInAMapThatShrinks) {
    begin("vars: {threat: \"map<agent, int, 3>\"}");
    const Agent dying = *now->population.spawn();
    const Agent other = *now->population.spawn();
    give("threat", {{dying, other}, {1, 2}});
    *now->population.despawn(dying);
    change_to("vars: {threat: \"map<agent, int, 1>\"}");
    EXPECT_THAT(lines(), IsEmpty());
    EXPECT_EQ(items("threat"), (Items{{other}, {2}}));
    *now->population.despawn(other);
    EXPECT_EQ(items("threat"), Items{});
}

TEST_P(PatchedData, AnyOtherTypeOrRoleGivesTheDefault) {
    begin(
        R"(vars: {a: "list<int, 2>", b: "list<int, 2>", c: "map<int, int, 2>", d: 4, e: "list<int, 2>", f: moment}
enter: append(a, 1); append(b, 1); c[1] = 1; append(e, 1); f = now)");
    change_to(
        R"(vars: {a: 7, b: "list<vec2, 2>", c: "list<int, 2>", d: {type: "list<float, 2>", default: [8]}, f: 3}
params: {e: {type: "list<int, 2>", default: [9]}})");
    EXPECT_THAT(lines(), ::testing::UnorderedElementsAre(
                             "a: had the type list<int, 2> (0)", "b: had the type list<int, 2> (0)",
                             "c: had the type map<int, int, 2> (0)", "d: had the type float (0)",
                             "e: was declared under another key (0)", "f: had the type moment (0)"));
    EXPECT_EQ(now->get("a"), Value(7.0F));
    EXPECT_EQ(items("b"), Items{});
    EXPECT_EQ(items("c"), Items{});
    EXPECT_EQ(items("d"), list({8.0F}));
    EXPECT_EQ(items("e"), list({9}));
}

TEST_P(PatchedData, AListParamTakesItsNewDefaultUnlessTheHostHasSetIt) {
    const auto with = [](const std::string& declaration) {
        return "params: {left: " + declaration + ", shared: " + declaration + ", own: " + declaration +
               "}\nglobals: {everyones: " + declaration + ", unset: " + declaration + "}";
    };
    begin(with("{type: \"list<int, 3>\", default: [1, 2]}"));
    *now->population.set_param_items("shared", list({3, 4, 5}));
    *now->world.set_global_items("everyones", list({6}));
    give("own", list({7, 8, 9}));
    const Agent other = *now->population.spawn();
    change_to(with("{type: \"list<float, 3>\", default: [1, 2]}"));
    EXPECT_THAT(lines(), IsEmpty());
    change_to(with("{type: \"list<float, 2>\", default: [0.5]}"));
    EXPECT_THAT(lines(),
                ElementsAre("left: has a new default (0)", "shared: cut to 2 items (0)",
                            "own: cut to 2 items; has a new default (1)", "unset: has a new default (0)"));
    EXPECT_EQ(items("left"), list({0.5F}));
    EXPECT_EQ(items("shared"), list({3.0F, 4.0F}));
    EXPECT_EQ(items("own"), list({7.0F, 8.0F}));
    EXPECT_EQ(*now->population.get_items(other, "own"), list({0.5F}));
    EXPECT_EQ(*now->world.global_items("everyones"), list({6.0F}));
    EXPECT_EQ(*now->world.global_items("unset"), list({0.5F}));
}

constexpr std::string_view moody_data = R"(
params: {usual: mood, own: mood}
globals: {weather: mood}
vars: {temper: {type: mood, default: wary}, past: "list<mood, 4>", counts: "map<mood, int, 4>", by_day: "map<int, mood, 4>"}
)";

TEST_P(PatchedData, AnEnumThatLosesAValueLosesItEverywhere) {
    begin("enums: {mood: [calm, wary, angry]}" + std::string(moody_data));
    const Symbol angry("angry");
    const Agent calm = *now->population.spawn({{"temper", Symbol("calm")}});
    *now->population.set_param("usual", angry);
    *now->world.set_global("weather", angry);
    now->set("own", angry);
    now->set("temper", angry);
    give("past", list(symbols({"angry", "wary", "angry", "calm"})));
    give("counts", {symbols({"angry", "calm"}), {1, 2}});
    give("by_day", {{1, 2}, symbols({"wary", "angry"})});

    change_to("enums: {mood: [calm, sad, angry, wary]}" + std::string(moody_data));
    EXPECT_THAT(lines(), IsEmpty());
    change_to("enums: {mood: [calm, wary]}" + std::string(moody_data));
    const std::string lacks = ": its enum lacks 'angry' ";
    EXPECT_THAT(lines(),
                ElementsAre("usual" + lacks + "(0)", "own" + lacks + "(1)", "weather" + lacks + "(0)",
                            "temper" + lacks + "(1)", "past" + lacks + "(1)", "counts" + lacks + "(1)",
                            "by_day" + lacks + "(1)"));
    for (const Value& value :
         {now->get("usual"), now->get("own"), *now->world.global("weather"), get(calm, "temper")})
        EXPECT_EQ(value, Value(Symbol("calm")));
    EXPECT_EQ(now->get("temper"), Value(Symbol("wary")));
    EXPECT_EQ(items("past"), list(symbols({"wary", "calm"})));
    EXPECT_EQ(items("counts"), (Items{symbols({"calm"}), {2}}));
    EXPECT_EQ(items("by_day"), (Items{{1}, symbols({"wary"})}));
}

TEST_P(PatchedData, ASymbolThatBecomesAnEnumKeepsTheValuesThatItHas) {
    begin(R"(vars: {temper: symbol, past: "list<symbol, 8>"}
enter: append(past, 'a'); append(past, 'calm'); append(past, 'b'); append(past, 'c'); append(past, 'd'))");
    const Agent wary = *now->population.spawn({{"temper", Symbol("wary")}});
    change_to("enums: {mood: [calm, wary]}\nvars: {temper: mood, past: \"list<mood, 8>\"}");
    EXPECT_THAT(lines(), ElementsAre("temper: its enum lacks '' (1)",
                                     "past: its enum lacks 'a', 'b', 'c', and more (2)"));
    EXPECT_EQ(now->get("temper"), Value(Symbol("calm")));
    change_to("vars: {temper: symbol, past: \"list<symbol, 8>\"}");
    EXPECT_THAT(lines(), IsEmpty());
    EXPECT_EQ(get(wary, "temper"), Value(Symbol("wary")));
    EXPECT_EQ(items("past"), list(symbols({"calm"})));
}

TEST_P(PatchedData, MailAndKeptEventsLoseAnEnumsValueToo) {
    const std::string rest = R"(
events: {feel: {how: {type: mood, default: wary}, at: moment}, go: }
on: {feel: {do: "note(event.how); if event.at == never { note('never') }", to: b}}
states: {a: {interruptible: false, on: {go: b}}, b: }
)";
    begin("enums: {mood: [calm, wary, angry]}" + rest + R"(enter: |
  send feel(how = 'angry', at = now)
  send feel(how = 'calm', at = now) after 1s
  send feel(how = 'angry', at = now) after 2s
  send feel(how = 'angry', at = now) to all test after 3s
)")
        .tick();
    change_to("enums: {mood: [calm, wary]}" + rest);
    EXPECT_THAT(lines(), ElementsAre("feel: its field 'how' had values that its enum lacks (1)"));
    now->hear("go");
    EXPECT_EQ(now->ticks(3, 1), "calm,wary,wary,");
}

TEST_P(PatchedData, AMomentKeepsItsTime) {
    begin("vars: {seen: moment, unset: moment}\nupdate: seen = now").tick(1.5);
    change_to("vars: {seen: moment, unset: moment, added: moment}");
    EXPECT_EQ(now->get("seen"), Value(Moment::at(1.5)));
    EXPECT_EQ(now->get("unset"), Value(Moment{}));
    EXPECT_EQ(now->get("added"), Value(Moment{}));
}

TEST_P(PatchedData, AnAddedVariableTakesItsInitialBeforeAnyCodeReadsIt) {
    begin("params: {max_hp: 100}\nstates: {old: }").set("max_hp", 300);
    const Agent paused = *now->population.spawn();
    *now->population.set_paused(paused, true);
    now->tick();
    change_to(R"(
params: {max_hp: 100, route: {type: "list<int, 2>", default: [4, 5]}}
vars:
  hp: {type: float, initial: max_hp}
  left: {type: "list<int, 2>", initial: route}
  born: {type: moment, initial: now}
  seen: 0
states: {new: {enter: seen = hp + size(left)}}
)");
    EXPECT_EQ(now->get("seen"), Value(302.0F));
    EXPECT_EQ(get(paused, "seen"), Value(102.0F));
    EXPECT_EQ(now->get("born"), Value(Moment::at(0.25)));
    EXPECT_THAT(lines(), ElementsAre("route:  (0)", "hp:  (0)", "left:  (0)", "born:  (0)", "seen:  (0)",
                                     "new:  (0)", "old:  (2)"));
}

TEST_P(PatchedData, InitialIsForAValueThatIsLostAndNotForOneThatIsKept) {
    begin("enums: {mood: [calm, angry]}\nvars: {hp: 0, aim: vec2, temper: {type: mood, default: angry}}");
    const Agent calm = *now->population.spawn({{"temper", Symbol("calm")}});
    change_to(R"(
enums: {mood: [calm, wary]}
params: {usual: {type: mood, default: wary}}
vars: {hp: {type: float, initial: 9}, aim: {type: float, initial: 8}, temper: {type: mood, initial: usual}}
)");
    EXPECT_EQ(now->get("hp"), Value(0.0F));
    EXPECT_EQ(now->get("aim"), Value(8.0F));
    EXPECT_EQ(now->get("temper"), Value(Symbol("wary")));
    EXPECT_EQ(get(calm, "temper"), Value(Symbol("calm")));
    change_to("vars: {hp: 5, aim: 5}");
    EXPECT_THAT(lines(), ElementsAre("temper:  (0)", "usual:  (0)"));
}

TEST_P(PatchedData, AnAgentThatHasNotStartedWaitsForItsInitial) {
    begin(R"(params: {max_hp: 100}
vars: {renamed: {type: float, initial: max_hp}, gains: 50, loses: {type: float, initial: max_hp}, retyped: {type: bool, initial: "true"}})");
    const std::vector<Agent> waiting = *now->population.create(2);
    for (const char* name : {"renamed", "gains", "loses"}) *now->population.set(waiting[1], name, 0);
    *now->population.set(waiting[1], "retyped", false);
    change_to(R"(params: {max_hp: 100}
vars:
  added: {type: float, initial: max_hp}
  hp: {type: float, initial: max_hp, renamed_from: renamed}
  gains: {type: float, initial: max_hp}
  loses: 60
  retyped: {type: float, initial: max_hp}
)");
    *now->population.set_param("max_hp", 200);
    *now->world.start();
    const auto values_of = [&](Agent agent) {
        std::vector<Value> values;
        for (const char* name : {"added", "hp", "gains", "loses", "retyped"})
            values.push_back(get(agent, name));
        return values;
    };
    EXPECT_THAT(values_of(waiting[0]), ElementsAre(200.0F, 200.0F, 200.0F, 60.0F, 200.0F));
    EXPECT_THAT(values_of(waiting[1]), ElementsAre(200.0F, 0.0F, 0.0F, 0.0F, 200.0F));
    EXPECT_THAT(values_of(now->agent), ElementsAre(100.0F, 100.0F, 50.0F, 100.0F, 100.0F));
}

TEST_P(PatchedData, AnInitialThatFaultsInAPatchFaultsItsAgent) {
    begin("");
    change_to("params: {xs: \"list<int, 2>\"}\nvars: {first: {type: int, initial: \"xs[0]\"}}");
    EXPECT_EQ(now->population.status(now->agent), AgentStatus::Faulted);
    EXPECT_THAT(refusal(now->world.tick(0)), ::testing::HasSubstr("xs"));
}

}  // namespace
}  // namespace formic::testing
