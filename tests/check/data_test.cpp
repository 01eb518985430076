// What the check knows of enums, lists, maps, sets, moments, functions and kinds.
#include <formic/load.hpp>

#include "check/findings.hpp"

namespace formic::testing {
namespace {

using enum FindingKind;
using ::testing::HasSubstr;

const std::string data = R"(behavior: probe
enums: {mood: [calm, angry]}
params: {limits: {type: "list<float, 2>", default: [10, 20]}}
inputs: {x: 0, temper: mood, position: vec2}
host: {sees: {query: [agent], returns: bool}, feel: {query: [], returns: mood}}
vars: {xs: "list<int, 4>", moods: "map<int, mood, 4>", at: moment, n: int, friend: agent<probe>}
)";

std::string found(FindingKind kind, const std::string& body) {
    return summary(findings_in(data + body), kind);
}

std::string never(const std::string& condition) {
    return found(Never, "states: {a: {transitions: [{when: \"" + condition + "\", to: b}]}, b: }");
}

std::string shadowed(const std::string& first, const std::string& second) {
    return found(Shadowed, "states: {a: {transitions: [{when: \"" + first + "\", to: b}, {when: \"" + second +
                               "\", to: b}]}, b: }");
}

std::string flicker(const std::string& there, const std::string& back, const std::string& enter = "log 0") {
    return found(Flicker, "states:\n  a: {transitions: [{when: \"" + there + "\", to: b}]}\n  b: {enter: \"" +
                              enter + "\", transitions: [{when: \"" + back + "\", to: a}]}");
}

TEST(Enums, HaveOnlyTheirValues) {
    EXPECT_EQ(never("temper != 'calm' and temper != 'angry'"), "a");
    EXPECT_EQ(never("moods[n] != 'calm' and moods[n] != 'angry'"), "a");
    EXPECT_EQ(never("feel() != 'calm' and feel() != 'angry'"), "");
    EXPECT_EQ(never("size(moods) == 0 and moods[n] == 'calm'"), "");
    EXPECT_EQ(shadowed("temper == 'calm' or temper == 'angry'", "x > 1"), "a");
    EXPECT_EQ(shadowed("temper == 'calm'", "x > 1"), "");
    for (const std::string read : {"temper", "friend.temper", "feel()"})
        EXPECT_EQ(flicker(read + " != 'calm'", read + " != 'angry'"), "") << read;
    EXPECT_EQ(flicker("temper != 'calm'", "temper == 'angry'"), "a b");
}

TEST(Collections, HaveASizeWithinTheirCapacity) {
    for (const char* condition :
         {"size(xs) > 4", "size(moods) < 0", "size(friend.xs) == 5", "count(v in xs, v > 0) > 4",
          "size(xs) == 0 and contains(xs, 1)", "size(xs) == 0 and any(v in xs, v > n)"})
        EXPECT_EQ(never(condition), "a") << condition;
    for (const char* condition : {"size(xs) == 4", "size(limits) == 0", "xs[0] > 1 and xs[1] < 1",
                                  "size(xs) == 0 and all(v in xs, v > n)", "size(xs) != size(friend.xs)"})
        EXPECT_EQ(never(condition), "") << condition;
    const auto findings = findings_in(data + "transitions: [{when: size(xs) > 4, do: n = 1}]");
    EXPECT_THAT(findings.back().text, HasSubstr("can never hold, with size(xs) from 0 to 4"));
}

TEST(Collections, GiveTheSameAnswerToTheSameQuestion) {
    for (const char* condition :
         {"size(xs) > 1", "xs[n] > 1", "contains(moods, n)", "since(at) > 1s", "now > at + 1s",
          "is(friend, probe)", "any(p in near(probe, 3), p.x > x)", "any(v in xs, any(w in xs, v < w))"})
        EXPECT_EQ(shadowed(condition, condition), "a") << condition;
    EXPECT_EQ(shadowed("xs[n] > 1", "xs[n + 1] > 1"), "");
    EXPECT_EQ(shadowed("any(p in near(probe, 3), p.x > x)", "any(p in near(probe, 4), p.x > x)"), "");
    EXPECT_EQ(shadowed("any(p in agents(probe), sees(p))", "any(p in agents(probe), sees(p))"), "");
    EXPECT_EQ(shadowed("any(v in xs, all(w in xs, v > w - 1))", "any(v in xs, all(w in xs, w > v - 1))"), "");
    EXPECT_EQ(shadowed("any(v in xs, v > 1)", "any(v in moods, v > 1)"), "");
}

TEST(Collections, AreNotTheSameOnceCodeHasRun) {
    EXPECT_EQ(found(Shadowed, R"(
states:
  a:
    transitions:
      - {when: size(xs) > 1, to: b}
      - {when: x > 0, do: 'append(xs, 1)'}
      - {when: size(xs) > 1, to: b}
  b:
)"),
              "");
    EXPECT_EQ(flicker("size(xs) > 0", "size(xs) < 3"), "a b");
    for (const char* change : {"clear(xs)", "append(xs, 1)", "for i in range(n) { remove(xs, 0) }"})
        EXPECT_EQ(flicker("size(xs) > 0", "size(xs) < 3", change), "") << change;
    EXPECT_EQ(flicker("contains(xs, 1)", "size(xs) == 0"), "");
}

TEST(Collections, OfParamsHaveTheirDefaultsInAFlicker) {
    EXPECT_EQ(flicker("x < limits[1]", "x > limits[0]"), "a b");
    EXPECT_EQ(flicker("x < limits[0]", "x > 15"), "");
    EXPECT_EQ(flicker("size(limits) > 2", "x > 15"), "");
}

TEST(Loops, MayRunAnyNumberOfTimes) {
    EXPECT_EQ(flicker("n == 1", "n == 1", "for v in xs { log v }"), "a b");
    EXPECT_EQ(flicker("n == 1", "n == 1", "for v in xs { n = 0 }"), "");
    EXPECT_EQ(flicker("n == 1", "n == 1", "let k = 1; for v in xs { k += 1 }; n = k"), "");
    EXPECT_EQ(flicker("n == 1", "n == 1", "for v in xs { despawn }"), "");
    EXPECT_EQ(found(ZeroDt, "enter: for v in xs { log v * dt }"), ".");
}

TEST(Moments, EndAFlickerWhenTheyAreSet) {
    EXPECT_EQ(flicker("since(at) > 1s", "x > 0"), "a b");
    EXPECT_EQ(flicker("since(at) > 1s", "x > 0", "at = now"), "");
    EXPECT_EQ(flicker("since(at) > 1s", "since(at) <= 1s"), "");
    EXPECT_EQ(never("since(at) > 3s and since(at) < 2s"), "a");
    for (const char* condition :
         {"since(at) > 2s and since(at) < 3s", "at > now", "at != never and at < now"})
        EXPECT_EQ(never(condition), "") << condition;
}

TEST(Starting, ValuesThatCodeGivesAreNotHeldToARange) {
    expect_found_until_cured({Never,
                              R"(behavior: probe
params: {most: 20}
vars: {hp: {type: float, max: 10}}
states: {a: {transitions: [{when: hp > 10, to: b}]}, b: }
)",
                              "a",
                              {{"max: 10", "max: 10, initial: most"}}});
    expect_found_until_cured({Never,
                              R"(behavior: probe
params: {sight: 0}
inputs: {dist: {default: 9, min: 0}}
states: {a: {transitions: [{when: dist < sight, to: b}]}, b: }
update: spawn probe
)",
                              "a",
                              {{"spawn probe", "spawn probe(sight = 3)"}}});
}

TEST(Unused, CoversFunctionsEnumsAndCollections) {
    expect_found_until_cured({Unused,
                              "functions: {heal: {do: log 1}}\nenter: log 2",
                              "no code calls the function 'heal'",
                              {{"log 2", "heal()"}, {"log 2", R"x("log 2\nheal()")x"}}});
    expect_found_until_cured({Unused,
                              "enums: {mood: [calm]}\nvars: {m: symbol}\nenter: log m",
                              "nothing has the type of the enum 'mood'",
                              {{"m: symbol", "m: mood"}}});
    expect_found_until_cured({Unused,
                              "params: {xs: 'list<int, 2>'}\nvars: {n: int}\nenter: log n",
                              "no code uses the param 'xs'",
                              {{"log n", "log n + size(xs)"},
                               {"log n", "for v in xs { log n }"},
                               {"n: int", "n: {type: int, initial: sum(xs)}"}}});
}

TEST(Drift, IsFoundInAClockThatIsNeverReset) {
    expect_found_until_cured(
        {Drift,
         "vars: {age: 0}\nupdate: age += dt\nstates: {a: {exit: log age}}",
         "'age' adds up 'dt' and is never reset, so it is minutes wrong after a day; keep a "
         "moment, and read it with 'since'",
         {{"log age", "age = 0"},
          {"age += dt", "age += 2"},
          {"age += dt", "if age < 5 { age += dt }"},
          {"age += dt", "age = min(age + dt, 5)"}}});
}

TEST(Continue, TellsTwoStatesApart) {
    expect_found_until_cured({Mergeable,
                              R"(
events: {e: , f: , g: }
on: {f: a, g: b}
states:
  a: {on: {e: {do: log 1, continue: true}}}
  b: {on: {e: {do: log 1, continue: true }}}
)",
                              "a b",
                              {{"continue: true }", "continue: false}"}}});
}

std::string found_among(FindingKind kind, const std::string& archer) {
    const std::vector<SourceText> texts{
        {"unit.yaml", "events: {alarm: }\nvars: {hp: 1}"},
        {"crier.yaml", "update: ['send alarm to all unit', 'log sum(u in agents(unit), u.hp)']"},
        {"archer.yaml", archer}};
    std::vector<Program> programs;
    for (const SourceText& text : texts)
        programs.push_back(*load_text(text, std::span(texts).first(&text == texts.data() ? 0 : 1)));
    return summary(*analysis::check(programs), kind);
}

TEST(Kinds, TakeInEveryBehaviourThatUsesTheBase) {
    EXPECT_EQ(found_among(Unhandled, "use: unit"), ".");
    EXPECT_EQ(found_among(Unhandled, "use: unit\non: {alarm: {do: log 1}}"), "");
    EXPECT_EQ(found_among(Unhandled, "events: {alarm: }\non: {alarm: {do: log 1}}"), ".");
    EXPECT_EQ(found_among(Unused, "use: unit\nvars: {hp: 2}"), "");
    EXPECT_EQ(found_among(Unused, "vars: {hp: 2}"), "no code uses the var 'hp'");
}

}  // namespace
}  // namespace formic::testing
