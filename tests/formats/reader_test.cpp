// The keys of a behaviour file.
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "formats/refusals.hpp"

namespace formic::testing {
namespace {

/// The declaration starts on line 2, column 6, and the name is used.
std::string declared(const std::string& declaration) {
    return "vars:\n  x: " + declaration + "\nenter: x = x\n";
}

/// The same, for a host function.
std::string hosted(const std::string& declaration) {
    return "host:\n  f: " + declaration + "\nenter: f()\n";
}

TEST(Reader, DeclarationsGiveTypeAndDefault) {
    const std::vector<std::pair<const char*, Value>> cases{
        {"3", 3.0F},
        {"-.5", -0.5F},
        {"+1e3", 1000.0F},
        {"010", 10.0F},
        {"0x1F", 31.0F},
        {"-.inf", -std::numeric_limits<float>::infinity()},
        {"2s", 2.0F},
        {"500ms", 0.5F},
        {"\"500ms\"", 0.5F},
        {"true", true},
        {"FALSE", false},
        {"[1, 2]", Vec2{1, 2}},
        {"[1, 2, -3.5]", Vec3{1, 2, -3.5F}},
        {"int", 0},
        {"vec2", Vec2{}},
        {"\"vec3\"", Vec3{}},
        {"agent", Agent{}},
        {"agent<test>", Agent{}},
        {"agent< test >", Agent{}},
        {"symbol", Symbol()},
        {"'calm'", Symbol("calm")},
        {"\"2nd\"", Symbol("2nd")},
        {"{type: symbol, default: no}", Symbol("no")},
        {"{type: symbol, default: vec2}", Symbol("vec2")},
        {"{type: int, default: -2147483648}", std::numeric_limits<int>::min()},
        {"{type: int, default: 16777217}", 16777217},
        {"{type: agent, default: none}", Agent{}},
        {"{type: bool}", false},
        {"{default: 20, min: 5, max: 60}", 20.0F},
    };
    for (const auto& [declaration, value] : cases) {
        SCOPED_TRACE(declaration);
        ASSERT_EQ(load_error(declared(declaration)), "");
        const Solo solo(declared(declaration));
        EXPECT_EQ(*solo.population.get(solo.agent, "x"), value);
    }
}

TEST(Reader, BadDeclarationsGiveOneError) {
    expect_refused({
        {declared(""), "2:5", "expected a value or a type"},
        {declared("flaot"), "2:6", "did you mean 'float'? For a symbol, write \"flaot\""},
        {declared("yes"), "2:6", "neither a value nor a type"},
        {declared("1,5"), "2:6", "such as 1.5"},
        {declared("1_000"), "2:6", "such as 1.5"},
        {declared("2 s"), "2:6", "such as 1.5"},
        {declared("\"1.5\""), "2:6", "in quotes"},
        {declared("\"true\""), "2:6", "in quotes"},
        {declared("1e39"), "2:6", "does not fit in a float"},
        {declared("1e-60"), "2:6", "does not fit in a float"},
        {declared("1e999"), "2:6", "does not fit in a float"},
        {declared("[1]"), "2:6", "2 or 3 numbers"},
        {declared("[1, up]"), "2:10", "found 'up'"},
        {declared("{}"), "2:6", "needs a 'default' or a 'type'"},
        {declared("{default: 1,5}"), "2:17", "cannot hold a comma"},
        {declared("{defualt: 1}"), "2:7", "did you mean 'default'?"},
        {declared("{default:1}"), "2:7", "space after the colon"},
        {declared("{type: Int}"), "2:13", "did you mean 'int'?"},
        {declared("{type: agent<>}"), "2:13", "unknown type"},
        {declared("{type: int, default: 1.5}"), "2:27", "whole number"},
        {declared("{type: int, default: 2147483648}"), "2:27", "does not fit in an int"},
        {declared("{type: bool, default: on}"), "2:28", "true or false"},
        {declared("{type: vec3, default: [1, 2]}"), "2:28", "a vec3"},
        {declared("{type: agent, default: 1}"), "2:29", "'none'"},
        {declared("{default: 1, max: high}"), "2:24", "a number"},
        {hosted("action"), "2:6", "{action: [types]}"},
        {hosted("{query: []}"), "2:3", "needs 'returns'"},
        {hosted("{action: [], returns: bool}"), "2:3", "returns nothing"},
        {hosted("{action: [], query: []}"), "2:3", "either"},
        {hosted("{acton: []}"), "2:7", "did you mean 'action'?"},
        {hosted("{action: [string]}"), "2:16", "the types are float, int"},
        {hosted("{action: [!int ]}"), "2:16", "tag"},
    });
}

TEST(Reader, BadShapesGiveOneError) {
    expect_refused({
        {"- idle\n- run\n", "1:1", "expected a behaviour"},
        {"behaviour: guard\n", "1:1", "did you mean 'behavior'?"},
        {"behavior: [a]\n", "1:11", "name of the behaviour"},
        {"format: 2\nnovelty: 1\n", "1:9", "format 2, and needs a newer Formic"},
        {"format: one\n", "1:9", "whole number"},
        {"scenario: ambush\nagents: []\nsteps: []\n", "1:1", "a scenario, not a behaviour"},
        {"Vars: {a: 1}\nenter: a = 2\n", "1:1", "did you mean 'vars'?"},
        {"vars: [a, b]\nenter: a = b\n", "1:7", "expected declarations"},
        {"stats: {a: {states: {b: }}}\ninitial: a.b\n", "1:1", "did you mean 'states'?"},
        {"states:\n  idle:\n    colour: red\n", "3:5", "in the state 'idle'; the keys are enter, update"},
        {"states:\n  idle:\n    vars: {a: 1}\n    enter: a = 2\n", "3:5", "unknown key 'vars'"},
        {"states:\n  idle:\n  run: fast\n", "3:8", "a state's keys"},
        {"States: {go-home: }\ninitial: go-home\n", "1:1", "did you mean 'states'?"},
        {"states: [idle]\ninitial: idle\n", "1:10", "with a 'name'"},
        {"states:\n  - Name: idle\ninitial: idle\n", "2:5", "'name'"},
        {"enter: {speed: 1}\n", "1:8", "a statement such as"},
        {"transitions: [idle]\n", "1:15", "expected a transition"},
        {"states:\n  a:\n    transitions: [{wen: true, to: a}]\n", "3:20", "did you mean 'when'?"},
        {"states:\n  a:\n    transitions: [{when: true, To: a}]\n", "3:32", "did you mean 'to'?"},
        {"states:\n  a:\n    transitions: [{after: , to: a}]\n", "3:27", "an expression"},
        {"states:\n  a:\n    transitions: [{when: true, to: []}]\n", "3:36", "name of a state"},
    });
}

TEST(Reader, BadMachinePartsGiveOneError) {
    // The text starts on line 4, column 5.
    const auto in_state = [](const std::string& text) {
        return "events: {hit: {n: int}}\nstates:\n  a:\n    " + text;
    };
    expect_refused({
        {"events: [hit]\non: {hit: {}}", "1:9", "expected events"},
        {"events: {hit: float}", "1:15", "the event's fields"},
        {"events: {hit: {n: flaot}}", "1:19", "did you mean 'float'?"},
        {"stack_limit: 0", "1:14", "from 1 to 1000000"},
        {in_state("on: hit"), "4:9", "a table of events"},
        {in_state("on: {hit: }"), "4:15", "a state to go to"},
        {in_state("on: {hit: [a, a]}"), "4:16", "{to: [walk, aim]}"},
        {in_state("on: {hit: {on: hit, to: a}}"), "4:16", "has its event already"},
        {in_state("transitions: {on: [], do: log event.n}"), "4:23", "name of an event"},
        {in_state("on: {hit: {random: {}}}"), "4:24", "a number for each"},
        {in_state("on: {hit: {best: [a], inertia: 1}}"), "4:23", "a number for each"},
        {in_state("on: {hit: {random: {a: }}}"), "4:28", "an expression"},
        {in_state("on: {hit: {pop: yes}}"), "4:21", "true or false"},
        {in_state("history: true\n    states: {b: }"), "4:14", "shallow or deep"},
        {in_state("final: failed"), "4:12", "true, false or failure"},
        {in_state("initial: {too: b}\n    states: {b: }"), "4:15", "did you mean 'to'?"},
        {in_state("with: {n: 1}"), "4:12", "no 'use'"},
    });
}

TEST(Reader, ATransitionThatWaitsMustDoSomething) {
    expect_refused({
        {"states:\n  a:\n    transitions:\n      - when: true\n", "4:9", "does nothing"},
        {"transitions: [{after: 1s, once: true, pop: false}]", "1:15", "does nothing"},
        {"transitions: [{every: 1s, do: }]", "1:15", "does nothing"},
        {"transitions: [{every: 1s, too: a}]", "1:27", "did you mean 'to'?"},
    });
    EXPECT_EQ(load_error("events: {hit: }\ntransitions: [{on: hit}, {on: hit, when: true}]"), "");
    EXPECT_EQ(load_error("transitions: [{after: 1s, do: []}]"), "");
}

TEST(Reader, JsonDoesNotTakeAMisspeltTypeForASymbol) {
    const auto json = [](const std::string& value) { return R"({"vars": {"x": ")" + value + "\"}}"; };
    for (const char* type : {"flaot", "vec4", "agent<x", "agnet<x>", "Float", "string"})
        expect_refused({{json(type), "1:16", R"({"type": "symbol", "default": ")" + std::string(type)}});
    for (const char* word : {"alert", "cool", "ant", "idle"})
        EXPECT_EQ(Solo(json(word)).get<Symbol>("x"), Symbol(word));
    EXPECT_EQ(Solo(R"(vars: {x: "flat"})").get<Symbol>("x"), Symbol("flat"));
    EXPECT_EQ(Solo(R"({"vars": {"x": {"type": "symbol", "default": "flat"}}})").get<Symbol>("x"),
              Symbol("flat"));
}

TEST(Reader, AWholeNumberMayBeSpeltAsAFloat) {
    for (const std::string whole : {"3.0", "1e3", "+1.5e1", "1e6"})
        EXPECT_EQ(load_error("stack_limit: " + whole), "");
    for (const std::string other : {"3.5", "1e-3", "1e7", "-1.0", "3s", ".inf", ".nan", "1e999"})
        expect_refused({{"stack_limit: " + other, "1:14", "a whole number"}});
}

TEST(Reader, TableRowsAndTransitionsKeepTheirWrittenOrder) {
    const std::string head = "events: {go: }\nenter: raise go\nstates: {a: , b: , c: , d: }\n";
    const std::string table = "on: {go: [{when: false, to: d}, {to: b}]}\n";
    const std::string list = "transitions: [{on: go, to: c}]\n";
    EXPECT_EQ(Solo(head + table + list).states(), "b");
    EXPECT_EQ(Solo(head + list + table).states(), "c");
}

TEST(Reader, ItsErrorsComeTogetherWithTheCompilers) {
    const auto result = load_text({"test.yaml", R"(vars: {speed: 0, aim: vce2}
states:
  idle:
    enter: sped = 1
    updat: speed = 2
    exit: speed = aim.x
    transitions:
      - when: !seen
        to: idel
)"});
    ASSERT_FALSE(result);
    std::vector<std::string> places;
    for (const Diagnostic& diagnostic : result.error().diagnostics()) places.push_back(place_of(diagnostic));
    EXPECT_THAT(places, ::testing::ElementsAre("1:23", "4:12", "5:5", "8:15", "9:13"))
        << result.error().message();
}

TEST(Reader, TheNameDefaultsToTheFilesStem) {
    EXPECT_EQ(load_text({"brains/wolf.json", "{}"})->name(), "wolf");
    EXPECT_EQ(load_text({"brains/wolf.yaml", "behavior: 狼"})->name(), "狼");
}

TEST(Reader, ManyStatesLoad) {
    constexpr int count = 10'000;
    std::string text = "states:\n";
    for (int i = 0; i < count; ++i) {
        text.append("  s" + std::to_string(i));
        text.append(": {transitions: [{when: true, to: s" + std::to_string((i + count - 1) % count) +
                    "}]}\n");
    }
    Solo solo(text);
    solo.tick(2);
    EXPECT_EQ(solo.states(), "s9998");
}

}  // namespace
}  // namespace formic::testing
