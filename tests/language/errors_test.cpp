// Each message and its place. In the texts here, `@` marks where an error must point.
#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "language/marked_errors.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view declarations = R"(behavior: test
params: {sight: 20}
inputs: {hp: 100}
globals: {alarm: false}
vars: {x: 0, n: int, ok: false, u: vec2, p: vec3, mood: symbol, who: agent, mate: agent<test>, wolf: agent<wolf>,
       ghost: agent<ghost>}
host:
  shout: {action: [symbol]}
  sees: {query: [agent<wolf>, int], returns: bool}
states: {calm: {states: {idle: {}}}, combat: {states: {idle: {}}}}
)";

void expect_in_code(const std::vector<Case>& cases) {
    for (const auto& [code, message] : cases) {
        expect_errors(std::string(declarations) + "update: |-\n  " + code + "\n", message);
    }
}

TEST(Errors, ASymbolUnderWithNeedsItsOwnQuotes) {
    const std::string start =
        "vars: {mood: symbol}\ntrees: {t: {params: {k: symbol}, tree: {do: mood = k}}}\n";
    expect_in_file({
        {start + "tree: {subtree: t, with: {k: '@bed'}}", R"(two kinds of quotes: "'bed'")"},
        {start + "tree: {subtree: t, with: {k: @bed}}", R"(two kinds of quotes: "'bed'")"},
        {start + "tree: {subtree: t, with: {k: @moood}}", "did you mean 'mood'"},
    });
}

std::string repeat(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

// `count` entries, with every `$` replaced by the entry's number.
std::string numbered(const std::string& entry, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) {
        for (const char c : entry) result += c == '$' ? std::to_string(i) : std::string(1, c);
    }
    return result;
}

TEST(Errors, Characters) {
    expect_in_code({
        {"x = min@（1, 2）", "unexpected '（'; type a plain ("},
        {"mood = @‘calm’", "unexpected '‘'; type a plain '"},
        {"ok = x @≥ 1", "type a plain >="},
        {"x = @−1", "type a plain -"},
        {"x = 1@\u200B", "unexpected character U+200B"},
        {"x = @$1", "unexpected '$'"},
        {"mood = @'calm", "this symbol has no closing '"},
        {"x = @2min", "'2min' is not a number; the only units are 's' and 'ms'"},
        {"x = @1.5f", "'1.5f' is not a number"},
        {"x = @1e39", "1e39 is out of the range of a float"},
        {"x = @1e999", "out of the range of a float"},
    });
}

TEST(Errors, HabitsFromOtherLanguages) {
    expect_in_code({
        {"if x @= 1 { x = 2 }", "to compare, write '=='"},
        {"ok = x @=== 1", "write '=='"},
        {"ok = x @~= 1", "write '!='"},
        {"ok = x @=> 1", "write '>='"},
        {"ok = 0 < x @< 1", "comparisons do not chain"},
        {"ok = ok @AND ok", "write 'and'"},
        {"ok = ok @& ok", "write 'and'"},
        {"ok = NOT @ok", "write 'not'"},
        {"ok = @True", "unknown name 'True'; did you mean 'true'?"},
        {"who = @null", "no agent is written 'none'"},
        {"x = 2 @s", "write 2s with no space"},
        {"x = 1@,5", "a fraction takes a point: 1.5"},
        {"x = x @^ 2", "write pow(x, y)"},
        {"x = ok @? 1 : 2", "write if(condition, a, b)"},
        {"x = @if ok then 1 else 2", "in an expression, write if(condition, a, b)"},
        {"x = 1 @// one", "a comment starts with '#'"},
        {"x = u.@length()", "for a function, write length(...)"},
        {"u = @[1, 2]", "a vector is written vec2(x, y)"},
        {"x@++", "write '+= 1'"},
        {"x@--", "write '-= 1'"},
        {"@var y = 1", "a local is declared with 'let'"},
        {"if ok { x = 1 } @elif x > 1 { x = 2 } else { x = 3 }", "write 'else if'"},
        {"if ok @then x = 1", "write if condition { ... }"},
    });
}

TEST(Errors, Syntax) {
    expect_in_code({
        {"x = 1 +@", "expected a value, found the end"},
        {"x = (1 + 2@\n  x = 3", "expected ')', found the end of the line"},
        {"x = min(1 @2)", "expected ',' or ')', found '2'"},
        {"x = u.@", "expected a name after '.'"},
        {"x = 1 @n = 2", "separate statements with ';'"},
        {"x = 1\n  @+ 2", "a statement cannot start with '+'"},
        {"@x == 1", "this does nothing; to assign, write '='"},
        {"@shout", "call it as shout()"},
        {"let @if = 1", "expected a name after 'let'"},
        {"if ok @x = 1", "expected '{', found 'x'"},
        {"if ok @{ x = 1", "this '{' is never closed"},
        {"x = 1 @}", "this '}' closes nothing"},
        {"@else { x = 1 }", "this 'else' follows no 'if"},
        {"ok = ok == @not ok", "put it and its operand in parentheses"},
    });
}

TEST(Errors, Names) {
    expect_in_code({
        {"x = @sihgt", "unknown name 'sihgt'; did you mean 'sight'?"},
        {"let скорость = 1; x = @скорост", "did you mean 'скорость'?"},
        {"if ok { let inner = 1 }; x = @inner", "unknown name 'inner'"},
        {"x = @random", "'random' is a function; call it as random(...)"},
        {"ok = @combat", "to test for the state, write in(combat)"},
        {"x = @lenght(u)", "unknown function 'lenght'; did you mean 'length'?"},
        {"@explode()", "declared under 'host'"},
        {"x = @hp(1)", "'hp' is not a function"},
        {"let @hp = 1", "'hp' is already declared as an input"},
        {"let @dt = 1", "'dt' is a word of the language"},
        {"x = u.@z", "a vec2 has no part 'z'; it has x and y"},
        {"x = x.@x", "a float has no part 'x'"},
        {"x = wolf.@hungr", "'wolf' has no param, input or var 'hungr'; did you mean 'hunger'?"},
        {"ok = mate.@alarm", "'test' has no param, input or var 'alarm'"},
        {"x = who.@hp", "cannot read 'hp' of a plain agent"},
        {"x = ghost.@hp", "the behaviour 'ghost' was not found"},
        {"ok = in(@clam)", "there is no state 'clam'; did you mean 'calm'?"},
        {"ok = in(@idle)", "'idle' could be 'calm.idle' or 'combat.idle'"},
        {"ok = @in(1)", "'in' takes the name of one state"},
        {"mood = 'costarring'; mood = @'liquid'",
         "the symbols 'costarring' and 'liquid' have the same number"},
    });
}

TEST(Errors, Types) {
    expect_in_code({
        {"n = @x + 1", "'n' needs an int, but this is a float; convert it with int(...)"},
        {"n = @n / 2 * 1.5", "'n' needs an int"},
        {"let half = n / 2; n = @half", "'n' needs an int"},
        {"@return", "there is no 'return'"},
        {"if ok { @return -1 }", "there is no 'return'"},
        {"@break; x = 1", "there is no 'break'"},
        {"n = @sign(n / 2)", "'n' needs an int"},
        {"x = @ok", "convert it with float(...)"},
        {"if @hp { x = 1 }", "'if' needs a bool, but this is a float; compare it with something"},
        {"ok = ok and @who", "'and' needs a bool, but this is an agent; test it with alive(...)"},
        {"ok = not @n", "'not' needs a bool"},
        {"x = -@ok", "'-' needs a number or a vector"},
        {"u = u @+ 1", "'+' does not work on a vec2 and an int"},
        {"u = u @* p", "'*' does not work on a vec2 and a vec3"},
        {"u = u @% 2", "'%' does not work on"},
        {"ok = u @< u", "'<' does not work on"},
        {"ok = mood @== 1", "'==' does not work on a symbol and an int"},
        {"x = if(ok, 1, @u)", "the results of 'if' must be of one type, but are an int and a vec2"},
        {"wolf = @mate", "'wolf' needs an agent<wolf>, but this is an agent<test>"},
        {"wolf = who; who = mate; ghost = none; wolf = if(ok, none, wolf)", ""},
        {"x = 100000 @* 100000",
         "this gives 10000000000, which an int cannot hold; write one of the numbers as a float"},
        {"n = @-(-2147483647 - 1)", "an int cannot hold"},
    });
}

TEST(Errors, Calls) {
    expect_in_code({
        {"x = @min(1)", "'min' takes at least 2 arguments, not 1"},
        {"x = @random(1)", "'random' takes no arguments or 2 arguments, not 1"},
        {"x = @if(ok, 1)", "'if' takes 3 arguments, not 2"},
        {"@shout()", "'shout' takes 1 argument, not 0"},
        {"x = length(@x)", "'length' needs a vector, but this is a float"},
        {"x = dot(u, @p)", "argument 2 of 'dot' needs a vec2, but this is a vec3"},
        {"x = lerp(1, @u, 1)", "argument 2 of 'lerp' needs a number"},
        {"x = max(1, 2, @ok)", "argument 3 of 'max' needs a number"},
        {"p = rotate(@p, 1)", "needs a vec2"},
        {"n = int(@mood)", "needs a number or a bool"},
        {"ok = alive(@1)", "needs an agent"},
        {"ok = sees(@self, @0.5)", "argument 1 of 'sees' needs an agent<wolf>"},
        {"@sees(wolf, 1)", "the result of 'sees' is not used"},
        {"@abs(x)", "the result of 'abs' is not used"},
        {"x = @shout('hey')", "'shout' is an action, so it has no value"},
    });
}

TEST(Errors, Assignments) {
    expect_in_code({
        {"@hp = 1", "'hp' is an input, which only the host writes"},
        {"@self.sight += 1", "'sight' is a param"},
        {"@alarm = true", "'alarm' is a global"},
        {"@dt = 1", "'dt' cannot be assigned to"},
        {"@mate.x = 1", "another agent's 'x' can only be read"},
        {"@mate.u.x = 1", "another agent's 'u' can only be read"},
        {"@x + 1 = 2", "only a var or a local can be assigned to"},
    });
}

TEST(Errors, AllAreFoundAndNoneFollowsFromAnother) {
    expect_in_code({
        {"x = @one + length(@two) * 2 - @three(@four)", "unknown name 'four'"},
        {"@missing += 1", "unknown name 'missing'"},
        {"let y = @missing; y += 1; if y { u = y.x }", "unknown name 'missing'"},
        {"let y = 1 + @*; x = y", "expected a value"},
        {"if x @= 1 {\n    x = 2\n  }\n  else {\n    x = 3\n  }\n  x = @missing", "unknown name 'missing'"},
        {"if ok { x = @); n = @0.5 } else { x = @}", "expected a value"},
    });
}

TEST(Errors, Declarations) {
    expect_in_file({
        {"inputs: {hp: 1}\nvars: {@hp: 2}", "'hp' is already declared as an input"},
        {"vars: {hp: 1}\nhost: {@hp: {action: []}}", "'hp' is already declared as a var"},
        {"vars: {@max-speed: 1, @2nd: 2}", "'max-speed' cannot be a name"},
        {"vars: {@event: 1, @self: 2, @and: 3}", "'event' is a word of the language"},
        {"params: {@sight: {default: 70, min: 5, max: 60}}",
         "the default of 'sight', 70, is above its max, 60"},
        {"params: {@sight: {type: int, default: 1, min: 1.5}}", "is below its min, 1.5"},
        {"params: {@sight: {default: 7, min: 9, max: 5}}", "the min of 'sight', 9, is above its max, 5"},
        {"params: {rate: {default: 0.1, min: 0.1, max: 0.1}}", ""},
    });
}

TEST(Errors, StatesAndTransitions) {
    expect_in_file({
        {"states: [{name: a}, {name: @a}]", "there is already a state 'a'"},
        {"states: {idle: {transitions: [@{to: idle}]}}",
         "a transition needs 'on', 'when', 'after' or 'every'"},
        {"states: {idle: {transitions: [{when: true, to: @idel}]}}", "no state 'idel'; did you mean 'idle'?"},
        {"transitions: [{when: true, to: @a.idel}]\nstates: {a: {states: {idle: {}}}}",
         "did you mean 'a.idle'?"},
        {"transitions: [{when: true, to: @x}]\nstates: {" + numbered("s$: {states: {x: {}}}, ", 9) + "}",
         "or others"},
        {"states: {a: {initial: @b, states: {c: {}}}, b: {}}", "there is no state 'b' inside 'a'"},
        {"states: {a: {transitions: [{after: 1, to: @pop}]}}", "write 'pop: true'"},
        {"vars: {route: @[[0, 0], [1, 1]], ids: @[1, 2, 3, 4]}", "a list needs its type"},
        {"states: {a: {initial: @a}}", "there is no state 'a' inside 'a'"},
        {"transitions: [{when: @1, do: let x = 1}]", "'when' needs a bool, but this is an int"},
        {"transitions: [{after: @true, do: let x = 1}]", "'after' needs a float, but this is a bool"},
        {"transitions: [{when: dt @= 1, do: let x = 1}]",
         "expected an operator, found '='; to compare, write '=='"},
    });
}

TEST(Limits, Code) {
    expect_in_code({
        {"x = " + repeat("(", 64) + "1" + repeat(")", 64), ""},
        {"x = " + repeat("(", 64) + "@" + repeat("(", 100'000), "code nests more than 64 levels deep"},
        {"x = " + repeat("-", 64) + "@" + repeat("-", 100'000) + "x", "nests more than 64"},
        {repeat("if ok {", 64) + "if ok @{" + repeat("if ok {", 10'000) + repeat("}", 10'065),
         "nests more than 64"},
        {"x = x" + repeat(" + x", 256), ""},
        {"x = x" + repeat("+x", 256) + "@" + repeat("+x", 100'000), "more than 256 operations in a chain"},
        {"who = mate" + repeat(".mate", 256) + ".@mate" + repeat(".mate", 100'000),
         "more than 256 operations"},
        {repeat("if ok { x = 1 } else ", 256) + "{}", ""},
        {repeat("if ok {} else ", 256) + "@" + repeat("if ok {} else ", 10'000) + "{}",
         "more than 256 'if's"},
    });
}

TEST(Limits, Declarations) {
    expect_in_file({
        {"vars:\n" + numbered("  v$: 0\n", 10'000) + "  @last: 0", "at most 10000 values"},
        {"host: {@f: {action: [int" + repeat(", int", 16) + "]}}", "'f' has more than 16 arguments"},
        {"states:\n" + numbered("  s$:\n", 60'000) + "  @last:", "at most 60000 states"},
        {"states: " + repeat("{a: {states: ", 64) + "{@a: {}}" + repeat("}}", 64),
         "states nest more than 64 levels"},
        {"states:\n" +
             numbered("  g$: {states: {h$: {states: {idle: {transitions: [{after: 1s, to: h$.idle}]}}}}}\n",
                      4000),
         ""},
    });
}

}  // namespace
}  // namespace formic::testing
