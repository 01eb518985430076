// Reading lists, maps, enums, moments, functions, and what specialises a used file.
#include <array>
#include <string>

#include <gmock/gmock.h>

#include "formats/refusals.hpp"

namespace formic::testing {
namespace {

/// The declaration starts at 2:6. It is used, so that an error which follows from its own would show.
std::string with_x(const std::string& declaration, const std::string& code = "let y = x") {
    return "vars:\n  x: " + declaration + "\n  ok: false\nenums: {mood: [calm, angry]}\nenter: |\n  " + code;
}

/// The function starts at 2:6.
std::string with_f(const std::string& function) {
    return "functions:\n  f: " + function + "\nenter: f()\n";
}

void expect_ok(const std::string& text) {
    SCOPED_TRACE(text);
    ASSERT_EQ(load_error(text), "");
    EXPECT_TRUE(Solo(text).get<bool>("ok"));
}

TEST(DataReader, DeclarationsGiveTypeAndDefault) {
    for (const auto& [declaration, truth] : std::initializer_list<std::pair<const char*, std::string>>{
             {"list<vec2, 16>", "size(x) == 0"},
             {"'list< agent<test> ,4096 >'", "size(x) == 0"},
             {"{type: 'list<int, 3>', default: [4, 5, -6]}", "size(x) == 3 and x[2] == -6"},
             {"{type: 'list<vec3, 2>', default: [[1, 2, 3]]}", "x[0] == vec3(1, 2, 3)"},
             {"{type: 'list<float, 2>', default: [500ms, 2s]}", "x[0] + x[1] == 2.5"},
             {"{type: 'list<symbol, 4>', default: [on, 1, 巡逻]}",
              "x[0] == 'on' and x[1] == '1' and x[2] == '巡逻'"},
             {"{type: 'list<mood, 2>', default: [angry]}", "x[0] == 'angry'"},
             {"{type: 'list<bool, 2>', default: {}}", "size(x) == 0"},
             {"{type: 'map<int, bool, 2>', default: []}", "size(x) == 0"},
             {"{type: 'map<int, float, 2>', default: {-1: 2, 7: 3}}", "x[-1] == 2 and x[7] == 3"},
             {"{type: 'map<mood, vec2, 2>', default: {angry: [1, 2]}}", "x['angry'].y == 2"},
             {"{type: 'map<symbol, mood, 2>', default: {no: angry}}",
              "x['no'] == 'angry' and x['a'] == 'calm'"},
             {"mood", "x == 'calm'"},
             {"'mood'", "x == 'calm'"},
             {"'angry'", "x == 'angry' and x != 'any symbol'"},
             {"'list'", "x == 'list'"},
             {"{default: 'mood'}", "x == 'mood'"},
             {"{type: mood, default: angry}", "x == 'angry'"},
             {"moment", "x == never"},
             {"{type: moment, default: never}", "x == never"},
             {"{type: moment, default: 2s}", "x == now + 2s"},
             {"{type: int, initial: 2 + 3}", "x == 5"},
         }) {
        expect_ok(with_x(declaration, "ok = " + truth));
    }
}

TEST(DataReader, ATypeThatYamlSplitsIsJoinedAgain) {
    expect_ok(with_x("{type: list<int,2>, default: [1, 2], when_full: drop_oldest}",
                     "append(x, 3); ok = x[0] == 2"));
    expect_ok(with_x("{default: {1: none}, type: map<int, agent<test>, 8> }", "ok = contains(x, 1)"));
    expect_ok("{vars: {a: list<int, 2>, b: map<int, int, 2>, ok: false}, enter: ok = size(a) == size(b)}");
    expect_ok(
        "{vars: {ok: false, a: list<int, 2>}, enter: ok = f(a) == 0,\n"
        " functions: {f: {params: [{m: list<int, 2>}], value: size(m)}}}");
    EXPECT_EQ(load_error("host: {f: {returns: list<vec2, 8>, query: [int]}}"), "");
    // Code is not taken for one.
    expect_ok(
        "vars: {list: 0, ok: false}\n"
        "transitions: [{when: list<1, immediate: true, once: true, do: ok = 2>1}]");
}

TEST(DataReader, EnumValuesAreAnyText) {
    expect_ok(
        "enums:\n  开关: [on, no, 1, 愤怒, 'null', very angry]\n"
        "vars: {a: 开关, b: {type: 开关, default: 1}, c: {type: 开关, default: 'null'}, ok: false}\n"
        "enter: ok = a == 'on' and b == '1' and c == 'null' and c != '愤怒' and c != 'very angry'");
}

TEST(DataReader, AStringOfJsonNamesAnEnumOfAUsedFile) {
    const std::array used{SourceText{"base.yaml", "enums: {mood: [calm, angry]}"}};
    const auto loaded = [&](const std::string& code) {
        return load_text(
            {"test.json",
             R"({"use": ["base"], "vars": {"x": "mood", "y": "tired"}, "enter": ")" + code + "\"}"},
            used);
    };
    const Result<Program> good = loaded("y = 'anything'");
    ASSERT_TRUE(good) << good.error().message();
    World world;
    Population& population = *world.add(*good);
    EXPECT_EQ(*population.get(*population.spawn(), "x"), Value(Symbol("calm")));
    EXPECT_FALSE(loaded("x = 'agnry'"));
    expect_refused(
        {{R"({"vars": {"x": "modo"}, "enums": {"mood": ["calm"]}})", "1:16", "did you mean 'mood'?"},
         {R"({"vars": {"x": "lsit<int, 2>"}})", "1:16", "list<vec2, 16>"}},
        "test.json");
}

TEST(DataReader, BadTypesGiveOneError) {
    expect_refused({
        {with_x("list"), "2:6", "as in list<vec2, 16>"},
        {with_x("List<vec2, 16>"), "2:6", "as in list<vec2, 16>"},
        {with_x("list<vec2, 16"), "2:6", "as in list<vec2, 16>"},
        {with_x("list<16, vec2>"), "2:6", "as in list<vec2, 16>"},
        {with_x("list<>"), "2:6", "as in list<vec2, 16>"},
        {with_x("list<vec2，16>"), "2:15", "wide comma"},
        {with_x("vec2[16]"), "2:6", "a list looks like list<vec2, 16>"},
        {with_x("{type: 'array<int, 4>'}"), "2:13", "a list looks like list<vec2, 16>"},
        {with_x("map<agent, 8>"), "2:6", "as in map<agent, float, 8>"},
        {with_x("list<vec2>"), "2:6", "needs a capacity, as in list<vec2, 16>"},
        {with_x("{type: map<int, bool>}"), "2:13", "needs a capacity, as in map<int, bool, 16>"},
        {with_x("list<int, 0>"), "2:16", "from 1 to 4096"},
        {with_x("list<int, 4097>"), "2:16", "from 1 to 4096"},
        {with_x("list<int, 4294967297>"), "2:16", "from 1 to 4096"},
        {with_x("list<int, n>"), "2:16", "not 'n'"},
        {with_x("list<list<int, 2>, 2>"), "2:11", "cannot hold a list or a map"},
        {with_x("{type: map<int, map<int, int, 2>, 2>}"), "2:22", "cannot hold a list or a map"},
        {with_x("list<flaot, 2>"), "2:11", "did you mean 'float'?"},
        {with_x("{type: Vec2, default: [1, 2]}"), "2:13", "did you mean 'vec2'?"},
        {with_x("{type: 'list<vex2, 2>', default: [[1, 2], [3, 4]]}"), "2:19", "did you mean 'vec2'?"},
        {with_x("list<int,\u00A02>"), "2:15", "no-break space"},
        {with_x("modo"), "2:6", "did you mean 'mood'?"},
        {with_x("angry"), "2:6", "write {type: mood, default: angry}"},
    });
}

TEST(DataReader, BadDefaultsGiveOneError) {
    expect_refused({
        {with_x("[1, 2, 3, 4]"), "2:6", R"(needs its type, as in {type: "list<float, 16>")"},
        {with_x("[[0, 0], [1, 1]]"), "2:6", "list<vec2, 16>"},
        {with_x("[calm, angry]"), "2:6", "under 'enums'"},
        {with_x("{default: {wood: 1}}"), "2:16", "a map needs its type"},
        {with_x("{type: 'list<int, 2>', default: [1, 2, 3]}"), "2:45", "has 3 items, but its capacity is 2"},
        {with_x("{type: 'list<int, 2>', default: 1}"), "2:38", "expected a list of items"},
        {with_x("{type: 'list<int, 2>', default: [1.5]}"), "2:39", "a whole number"},
        {with_x("{type: 'list<symbol, 2>', default: [a，b]}"), "2:43", "wide comma"},
        {with_x("{type: 'map<int, int, 2>', default: [1]}"), "2:42", "keys with an item each"},
        {with_x("{type: 'map<int, int, 2>', default: {1: 1, 01: 2}}"), "2:49", "has this key already"},
        {with_x("{type: 'map<int, int, 2>', default: {1: 1, 1: 2}}"), "2:49", "duplicate key"},
        {with_x("{type: 'map<agent, int, 2>', default: {none: 1}}"), "2:45", "starts empty"},
        {with_x("{type: mood, default: ''}"), "2:3", "one of its values"},
        {with_x("{type: moment, default: now}"), "2:30", "write 'initial: now'"},
        {with_x("{type: moment, default: -1}"), "2:30", "expected 'never'"},
        {with_x("{type: int, default: 1, initial: 2}"), "2:39", "not both"},
        {with_x("{initial: 2}"), "2:6", "needs a 'type'"},
        {with_x("{type: vec2, initial: [1, 2]}"), "2:28", "vec2(1, 2)"},
        {with_x("{type: int, when_full: ignore}"), "2:3", "no list or map"},
        {with_x("{type: 'list<int, 2>', when_full: drop-oldest}"), "2:40", "did you mean 'drop_oldest'?"},
        {with_x("{type: 'list<int, 2>', when_full: grow}"), "2:40", "drop_oldest, drop_least, ignore"},
        {"params: {x: {type: int, initial: 2}}", "1:34", "only an input or a var"},
        {"events: {e: {x: {type: int, initial: 2}}}", "1:29", "unknown key 'initial'"},
    });
}

TEST(DataReader, BadEnumsGiveOneError) {
    const auto mood = [](const std::string& values) {
        return "enums:\n  mood: " + values + "\nvars: {x: mood}";
    };
    std::string many = "[v";
    for (int i = 0; i < 1024; ++i) many += ",\n    v" + std::to_string(i);
    expect_refused({
        {mood("[]"), "2:3", "at least one value"},
        {mood("calm, angry"), "2:9", "a list of values"},
        {mood("{calm: 0}"), "2:9", "a list of values"},
        {mood("[calm, calm]"), "2:16", "has the value 'calm' already"},
        {mood("[calm, null]"), "2:16", "in quotes"},
        {mood("['']"), "2:10", "cannot be empty"},
        {mood("[平静，愤怒]"), "2:12", "wide comma"},
        {mood(many + "]"), "1026:5", "at most 1024 values"},
        {"enums: {int: [a]}", "1:9", "is a type already"},
        {"enums: {list: [a]}", "1:9", "is a type already"},
        {"enums: {my mood: [a]}", "1:9", "cannot be the name of an enum"},
        {"enum: {mood: [a]}\nvars: {x: mood}", "1:1", "did you mean 'enums'?"},
    });
}

TEST(DataReader, BadFunctionsGiveOneError) {
    expect_refused({
        {with_f("1 + 2"), "2:6", "{value: EXPRESSION} or {do: STATEMENTS}"},
        {with_f("{}"), "2:3", "needs 'value', 'do' or 'abstract: true'"},
        {with_f("{value: 1, do: log 1}"), "2:3", "not both"},
        {with_f("{abstract: true, do: log 1}"), "2:3", "has no 'value' or 'do'"},
        {with_f("{do: log 1, returns: int}"), "2:3", "returns nothing"},
        {with_f("{value: 1, return: int}"), "2:17", "did you mean 'returns'?"},
        {with_f("{params: {a: 10}, do: log a}"), "2:19", "no default"},
        {with_f("{params: {a: {type: int, default: 1}}, do: log a}"), "2:19", "no default"},
        {with_f("{params: [a], do: log a}"), "2:16", "such as {amount: float}"},
        {with_f("{params: {a: flaot}, do: log a}"), "2:19", "did you mean 'float'?"},
        {with_f("{value: min(1, 2)}"), "2:19", "splits a value at each comma"},
    });
}

TEST(DataReader, FunctionParamsKeepTheirOrder) {
    expect_ok(
        "vars: {ok: false}\nenter: [nothing(), 'ok = less(1, 2)']\n"
        "functions: {less: {params: [z: int, a: {type: int}], value: z < a}, nothing: {do: []}}");
}

TEST(DataReader, CodeThatYamlTakesForItsOwnIsExplained) {
    expect_refused({
        {"transitions: [{when: xs[0] > 1, do: log 1}]", "1:24", "reads '[' as the start of a list"},
        {"transitions:\n  - {do: \"log a[0]\", when: xs[0] > 1}", "2:30", "reads '[' as the start of a list"},
        {"enter: [log size(xs[0])]", "1:20", "reads '[' as the start of a list"},
        {"enter: [for x in xs { log x }]", "1:21", "braces in double quotes"},
    });
}

TEST(DataReader, BadSpecialisingGivesOneError) {
    expect_refused({
        {"extend: base", "1:9", "write 'use'"},
        {"use: []", "1:6", "the name of a file"},
        {"trees: {t: {abstract: true, tree: fail}}", "1:9", "has no 'tree'"},
        {"trees: {t: {abstract: false}}", "1:9", "needs a 'tree'"},
        {"events: {e: }\non: {e: {continue: yes}}", "2:20", "true or false"},
    });
}

}  // namespace
}  // namespace formic::testing
