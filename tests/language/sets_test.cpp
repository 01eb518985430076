// Kinds, sets, questions and loops, as docs/targets.md describes them.
#include <gmock/gmock.h>

#include "language/marked_errors.hpp"
#include "language/stage.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view set_declarations = R"(
vars:
  n: {type: int, default: 4000}
  x: 0
  xs: {type: "list<int, 4>", default: [3, 9, 1, 9]}
  ps: {type: "list<vec2, 4>", default: [[1, 0], [0, 4]]}
  empty: list<float, 4>
)";

void expect_of_sets(const std::vector<Report>& cases) {
    for (const auto& [code, lines] : cases) EXPECT_EQ(first_tick(set_declarations, code), lines) << code;
}

TEST(Questions, ReduceAnySet) {
    expect_of_sets({
        {"log count(xs), sum(xs), avg(xs), min(xs), max(xs), sum(ps), avg(p in ps, p)",
         "4 22 5.5 1 9 (1, 4) (0.5, 2)"},
        {"log count(v in xs, v > 2), any(v in xs, v > 9), all(v in xs, v > 0), sum(v in xs, v, v < 9)",
         "3 false true 4"},
        {"log best(i in range(size(xs)), xs[i]), best(p in ps, length(p)), best(v in xs, -v, v > 1)",
         "1 (0, 4) 3"},
        {"log count(empty), any(v in empty, true), all(v in empty, false), avg(empty), best(v in empty, v)",
         "0 false true 0 0"},
        {"log best(i in range(3), if(i == 0, 0.0 / x, -i)), min(i in range(2), -0.0 * i), count(range(-3))",
         "1 0 0"},
        {"log sum(i in range(3), count(v in xs, v > i)), max(x in xs, x) + x", "10 9"},
        {"log best(i in range(2), 16777216 + i), best(i in range(2), -2147483648)", "1 0"},
        {"log sum(i in range(9), xs[i], i < size(xs))", "22"},
    });
}

TEST(Loops, CarryVarsAndLocalsFromRoundToRound) {
    expect_of_sets({
        {"for v in xs { x = x * 10 + v }; log x", "3919"},
        {"let a = 0; let b = 1; for i in range(10) { let c = a + b; a = b; b = c }; log a, b", "55 89"},
        {"let p = vec2(0, 0); for v in xs { if v > 2 { p.x += v } else { p.y += 1 } }; log p", "(21, 1)"},
        {"let t = 0; for i in range(3) { let u = 1; for j in range(i) { u *= 2; t += 1 }; t += u }; log t",
         "10"},
        {"let t = 7; let was = t; for i in range(0) { t = 1 }; for i in range(2) { t += 1 }; log t, was",
         "9 7"},
        {"let before = x; for v in xs { x += 1 }; log before, x", "0 4"},
        {"for v in xs { clear(xs); append(xs, v + 1) }; log xs[0]", "10"},
    });
}

TEST(Loops, ThatAskForTooMuchFaultWithoutRunning) {
    expect_of_sets({
        {"for i in range(n * n) { x += 1 }; log x",
         "0; solo#0 has faulted: this would take 16000000 rounds, and the limit is 10000000"},
        {"for i in range(n) { for j in range(n) { x += 1 } }; log x",
         "0; solo#0 has faulted: with the loops around it, this would take 16000000 rounds, and the limit is "
         "10000000"},
        {"log count(i in range(n), any(j in range(2500), true))", "4000"},
    });
}

/// `unit` has no population. Archers come before grunts.
struct Battlefield : Stage {
    explicit Battlefield(std::string_view code)
        : Stage{{"unit", R"(
enums: {side: [red, blue]}
params: {faction: side}
vars: {position: vec2, hp: 10}
events: {alarm: }
on: {alarm: {do: "log self, 'wakes'"}}
)"},
                {"ranged", "use: unit"},
                {"archer", "use: ranged\nvars: {arrows: 3}"},
                {"grunt", "use: unit"},
                {"sheep", "vars: {position: vec2, hp: 1}"},
                {"chief", R"(
use: unit
members: unit
inputs: {other: agent<unit>}
host: {can_see: {query: [agent], returns: bool}}
functions: {hostile: {params: {u: agent<unit>}, value: u.faction != faction}})" +
                              as_update(code)}} {
        (*this)["archer"];
        for (const float x : {4.0F, 2.0F})
            units.push_back(spawn("grunt", {{"position", Vec2{x, 0}}, {"faction", Symbol("blue")}}));
        units.push_back(spawn("archer", {{"position", Vec2{-2, 0}}, {"faction", Symbol("blue")}, {"hp", 5}}));
        units.push_back(spawn("archer", {{"position", Vec2{1, 0}}}));
        units.push_back(spawn("grunt", {{"position", Vec2{50, 0}}, {"faction", Symbol("blue")}}));
        sheep = spawn("sheep");
        *(*this)["chief"].bind("can_see", [this](Agent, Agent other) {
            asked.push_back(other);
            return other != units[2];
        });
        chief = spawn("chief", {{"other", units[2]}});
    }

    std::vector<Agent> units;
    std::vector<Agent> asked;
    Agent sheep;
    Agent chief;
};

TEST(Kinds, SensingTakesEveryArchetypeInTheOrderOfPopulationAndRow) {
    EXPECT_EQ(Battlefield("for u in near(unit, 5) { log u }").tick(), "archer#0; archer#1; grunt#0; grunt#1");
    EXPECT_EQ(Battlefield("for u in agents(unit) { log u }").tick(),
              "archer#0; archer#1; grunt#0; grunt#1; grunt#2");
    EXPECT_EQ(
        Battlefield(
            "log count_near(unit, 5), count(near(ranged, 5)), count(agents(unit)), count(agents(chief))")
            .tick(),
        "4 2 5 0");
    EXPECT_EQ(
        Battlefield("log nearest(unit, 9), best(u in near(unit, 9), -length(u.position), hostile(u))").tick(),
        "archer#1 archer#0");
}

TEST(Kinds, NearestBreaksATieByPopulation) {
    Battlefield field("log nearest(unit, 9)");
    *field["archer"].despawn(field.units[3]);
    EXPECT_EQ(field.tick(), "archer#0");
}

TEST(Kinds, AHandleReadsAnyArchetype) {
    Battlefield field("log other.hp, is(other, unit), is(other, ranged), is(other, grunt)");
    EXPECT_EQ(field.tick(), "5 true true false");
    *field["chief"].set(field.chief, "other", field.sheep);
    EXPECT_EQ(field.tick(), "10 false false false");
}

TEST(Kinds, ABroadcastReachesEveryArchetype) {
    Battlefield field("if hp == 10 { send alarm to all ranged; send alarm to all unit; hp = 9 }");
    field.tick();
    EXPECT_EQ(field.tick(),
              "archer#0 wakes; archer#0 wakes; archer#1 wakes; archer#1 wakes; grunt#0 wakes; grunt#1 wakes; "
              "grunt#2 wakes; chief#0 wakes");
}

TEST(Kinds, ASquadMixesArchetypes) {
    Battlefield field(
        "log count(members, hp < 10), sum(m in members, m.hp), best(m in members, count(o in members, o.hp > "
        "m.hp))");
    for (const std::size_t unit : {0, 2, 3}) *field.world.join(field.units[unit], field.chief);
    EXPECT_FALSE(field.world.join(field.sheep, field.chief));
    EXPECT_EQ(field.tick(), "1 25 archer#0");
}

TEST(Kinds, TheShortFormReadsAMembersParamInTheCodeOfABase) {
    Stage stage{
        {"unit",
         "members: unit\nparams: {top: 100}\nupdate: if count(members) > 0 { log sum(members, top), top }"},
        {"boss", "use: unit\nparams: {top: 500}"}};
    *stage.world.join(stage.spawn("unit"), stage.spawn("boss"));
    EXPECT_EQ(stage.tick(), "100 500");
}

TEST(Kinds, AnArchetypeSendsItsOwnEventToThoseOfItsBaseThatKnowIt) {
    Stage stage{{"unit", "vars: {hp: 1}"},
                {"loud",
                 "use: unit\nevents: {alarm: {level: 1}}\nenter: send alarm(level = 2) to all unit\n"
                 "on: {alarm: {do: log event.level}}"}};
    stage.spawn("unit");
    stage.spawn("loud");
    EXPECT_EQ(stage.tick(), "2");
}

TEST(Questions, AskTheHostOnlyForThoseThatPassTheEarlierTests) {
    Battlefield field("log best(u in near(unit, 9), -length(u.position), hostile(u) and can_see(u))");
    EXPECT_EQ(field.tick(), "grunt#1");
    EXPECT_EQ(field.asked, (std::vector{field.units[2], field.units[0], field.units[1]}));

    Battlefield deciding("log any(u in near(unit, 9), can_see(u))");
    EXPECT_EQ(deciding.tick(), "true");
    EXPECT_EQ(deciding.asked, (std::vector{deciding.units[2], deciding.units[3]}));
}

TEST(Questions, ACrowdOnOneSpotIsAskedInBatches) {
    Stage stage{{"fish", R"(
inputs: {weight: 0}
vars: {position: vec2, total: 0, others: int}
update: total = sum(f in near(fish, 1), f.weight); others = count(f in agents(fish), f.weight < weight)
)"}};
    constexpr int count = 600;
    for (int i = 0; i < count; ++i) stage.spawn("fish", {{"weight", i}});
    EXPECT_EQ(stage.tick(), "");
    const std::span<float> totals = stage["fish"].column<float>("total")->span();
    const std::span<int> others = stage["fish"].column<int>("others")->span();
    for (int i = 0; i < count; ++i) {
        ASSERT_EQ(totals[i], count * (count - 1) / 2 - i);
        ASSERT_EQ(others[i], i);
    }
}

TEST(Kinds, ThatAreUnrelatedCannotBeAssigned) {
    const auto problem = [](const std::string& code) {
        const Stage stage{
            {"unit", "vars: {hp: 1}"},
            {"archer", "use: unit"},
            {"grunt", "use: unit"},
            {"chief", "vars: {u: agent<unit>, a: agent<archer>, g: agent<grunt>}" + as_update(code)}};
        const auto loaded = stage.load("chief");
        return loaded ? "" : loaded.error().message();
    };
    EXPECT_EQ(problem("u = a; g = u; u = if(true, a, g)"), "");
    EXPECT_THAT(problem("a = g"), HasSubstr("needs an agent<archer>, but this is an agent<grunt>"));
}

TEST(SetErrors, AreLocated) {
    const std::string data =
        "vars: {x: 0, position: vec2, xs: \"list<int, 4096>\", m: \"map<int, int, 2>\"}\nupdate: |\n  ";
    expect_in_file({
        {data + "x = count(v in @3, true)", "write range(...)"},
        {data + "x = @near(test, 1)", "a set is no value"},
        {data + "x = @count(near(test, 1), x > 0)", "takes a set with a name for its element"},
        {data + "x = @best(xs)", "takes a set with a name for its element"},
        {data + "x = @sum(m)", "say what to take from each key"},
        {data + "x = sum(v in xs, @v > 0)", "'sum' needs a number or a vector"},
        {data + "x = count(v in xs, @v)", "'count' needs a bool"},
        {data + "x = count(u in near(@tset, 1), true)",
         "the behaviour 'tset' was not found; did you mean 'test'?"},
        {data + "x = count(u in agents(wolf), u.@hungr > 0)", "did you mean 'hunger'?"},
        {data + "x = @cout(v in xs, v > 0)", "did you mean 'count'?"},
        {data + "x = abs(@v in xs)", "can only start a question"},
        {data + "for v in xs { @v = 1 }", "'v' is the loop's element"},
        {data + "for v in xs { x = 1 }; x = @v", "unknown name 'v'"},
        {data + "for @self in xs { x = 1 }", "'self' is a word of the language"},
        {data + "@while x < 3 { x += 1 }", "a loop is written 'for x in SET"},
        {data + "@for i in range(10000001) { x += 1 }", "this takes more than 10000000 rounds"},
        {data + "for a in xs { x += @sum(b in xs, a * b) }",
         "with the loops around it, this can take more than"},
    });
}

}  // namespace
}  // namespace formic::testing
