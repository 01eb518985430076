// A behaviour's own functions, and `initial`.
#include <gmock/gmock.h>

#include "language/marked_errors.hpp"
#include "language/stage.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view function_declarations = R"(
params: {max_hp: 100}
vars: {hp: 40, xs: "list<int, 4>"}
functions:
  twice: {params: {x: float}, value: x + x}
  half: {params: {hp: int}, returns: int, value: hp / 2}
  wounded: {value: twice(hp) < max_hp}
  heal:
    params: {amount: float}
    do: amount *= 2; hp = min(hp + amount, max_hp)
  push:
    params: {list: list<int>, item: int}
    do: append(list, item)
  sign: {params: {x: float}, value: 7}
)";

TEST(Functions, AreEvaluatedInPlace) {
    for (const auto& [code, lines] : std::vector<Report>{
             {"log twice(3), half(7), wounded(), sign(-1)", "6 3 true 7"},
             {"let amount = 10; heal(amount); heal(amount); log hp, amount, wounded()", "80 10 false"},
             {"push(xs, 4); push(xs, half(4)); log xs[0], xs[1]", "4 2"},
             {"log sum(i in range(3), twice(i))", "6"},
         })
        EXPECT_EQ(first_tick(function_declarations, code), lines) << code;
}

TEST(Functions, AnArgumentIsEvaluatedOnce) {
    EXPECT_EQ(first_tick(function_declarations, "log twice(random()), random()"),
              first_tick(function_declarations, "log 2 * random(), random()"));
}

TEST(Functions, OneThatIsNotCalledAsksNothingOfTheGame) {
    EXPECT_EQ(
        first_tick("host: {ask: {query: [], returns: bool}}\nfunctions: {idle: {value: ask()}}", "log 1"),
        "1");
}

TEST(Functions, SeeTheEventAndTheStatesOfTheirCaller) {
    Stage stage{{"ear", R"(
events: {noise: {volume: 3}}
functions: {note: {do: "log in(deaf), event.volume"}, spare: {value: in(nowhere)}}
enter: raise noise
on: {noise: {do: note()}}
states: {deaf: }
)"}};
    stage.spawn("ear");
    EXPECT_EQ(stage.tick(), "true 3");
}

TEST(FunctionErrors, AreLocated) {
    const std::string data =
        "vars: {x: 0}\nfunctions:\n  twice: {params: {a: float}, value: a + a}\n  act: {do: x = 1}\n";
    expect_in_file({
        {data + "update: x = @twise(1)", "did you mean 'twice'?"},
        {data + "update: x = @twice()", "'twice' takes 1 argument, not 0"},
        {data + "update: x = twice(@true)", "'a' of 'twice' needs a float"},
        {data + "update: x = @act()", "'act' has 'do', so it is a statement"},
        {data + "update: x = 1; @twice(1)", "the result of 'twice' is not used"},
        {data + "  spare: {value: x + @missing}", "unknown name 'missing'"},
        {data + "  peek: {value: 1 + @mine}\nupdate: let mine = 1; x = peek()", "unknown name 'mine'"},
        {data + "  loop: {value: 1 + @loop()}", "'loop' calls itself; a function cannot be recursive"},
        {data + "  ping: {do: pong()}\n  pong: {do: x = 1; @ping()}\nupdate: ping()",
         "'ping' calls itself, by way of 'pong'"},
        {"vars: {xs: \"list<int, 2>\"}\nfunctions:\n  last:\n    value: xs[@2]", "from 0 to at most 1"},
        {data + "  @x: {value: 1}", "'x' is already declared as a var"},
    });
}

constexpr std::string_view troll = R"(
params: {max_hp: {default: 100, max: 500}}
globals: {hardness: 2}
vars:
  hp: {type: float, initial: max_hp * hardness}
  born: {type: moment, initial: now}
enter: log hp, since(born)
)";

TEST(Initial, FollowsTheParamsUnlessAValueIsGiven) {
    Stage stage{{"troll", std::string(troll)}};
    stage.spawn("troll");
    stage.spawn("troll", {{"max_hp", 5}});
    stage.spawn("troll", {{"hp", 0}});
    const std::vector<Agent> waiting = *stage["troll"].create(3);
    *stage["troll"].set(waiting[0], "max_hp", 7);
    *stage["troll"].set(waiting[1], "hp", 0);
    (*stage["troll"].column<float>("hp"))[waiting[2]] = 3;
    EXPECT_EQ(stage.tick(), "200 0; 10 0; 0 0; 14 0; 0 0; 3 0");

    *stage["troll"].despawn(waiting[1]);
    stage.spawn("troll");
    *stage["troll"].restart(waiting[2]);
    EXPECT_EQ(stage.tick(), "200 0; 3 0.25");
}

TEST(Initial, FollowsTheParamsOfASpawnStatement) {
    Stage stage{{"troll", std::string(troll)},
                {"cave", "inputs: {size: 3}\nupdate: spawn troll(max_hp = size); spawn troll"}};
    stage["troll"];
    const Agent cave = stage.spawn("cave");
    EXPECT_EQ(stage.tick(), "6 0; 200 0");
    *stage["cave"].set(cave, "size", 501);
    EXPECT_EQ(stage.tick(),
              "200 0; cave#0 has faulted: it cannot spawn a 'troll': 'max_hp' must be at most 500, not 501");
}

TEST(Initial, IsWhatOthersReadOfANewAgent) {
    Stage stage{{"twin",
                 "vars: {hp: {type: float, initial: 7}, me: {type: agent<twin>, initial: self}}\nenter: "
                 "log me.hp"}};
    stage.spawn("twin");
    *stage["twin"].create(1);
    EXPECT_EQ(stage.tick(), "7; 7");
}

TEST(Initial, AndAnUncalledFunctionReadWhatAStateGivesUnderWith) {
    Stage stage{
        {"part",
         "params: {top: 5}\nvars: {hp: {type: float, initial: top}}\nfunctions: {spare: {value: top}}"},
        {"once", "states: {a: {use: part, with: {top: 9}}}\nupdate: log hp"},
        {"twice", "states: {a: {use: part, with: {top: 9}}, b: {use: part, with: {top: 1}}}"}};
    stage.spawn("once");
    EXPECT_EQ(stage.tick(), "9");
    EXPECT_THAT(stage.load("twice").error().message(),
                ::testing::HasSubstr("several states give what this reads"));
}

TEST(InitialErrors, AreLocated) {
    const std::string data =
        "params: {p: 1, w: agent<wolf>}\nhost: {ask: {query: [], returns: float}}\nvars:\n  v: 1\n  x:\n   "
        " type: float\n    initial: p + ";
    expect_in_file({
        {data + "@v", "cannot use 'v', which is a var"},
        {data + "@self.v", "cannot use 'v', which is a var"},
        {data + "@ask()", "cannot use 'ask'"},
        {data + "@dt", "cannot use 'dt'"},
        {data + "@w.hunger", "cannot use another agent's data"},
        {data + "count(@agents(wolf))", "cannot use other agents"},
        {data + "f()\nfunctions: {f: {value: 1 + @v}}", "cannot use 'v', which is a var"},
    });
}

}  // namespace
}  // namespace formic::testing
