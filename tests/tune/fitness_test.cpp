// The `tune` section of a scenario.
#include "tune/tuning.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class TuneSection : public Tuning {
protected:
    void write_camp(const std::string& section) const {
        write("elf.yaml", R"(params: {wit: {default: 2, min: 0, max: 9}, luck: 5}
globals: {prize: 100}
vars: {hp: 10, arrows: {type: int, default: 1}, position: vec2, friend: agent<elf>, fitness: 7}
members: elf
)");
        write("s.yaml", "tune: " + section + R"(
globals: {prize: 50}
agents:
  - {name: 王, behavior: elf.yaml, set: {hp: 40, luck: 6, position: [3, 4]}}
  - {name: band, behavior: elf.yaml, count: 4, squad: 王, set: {friend: 王}}
  - {name: far away, behavior: elf.yaml, count: 2}
  - {name: lost, behavior: elf.yaml, set: {hp: 1}}
steps:
  - set: {band.0.hp: 0, band.1.arrows: 4}
  - tick: 1
  - despawn: [band.3, lost]
  - pause: band.2
  - expect: {王: {hp: -1}}
)");
    }
};

TEST_F(TuneSection, TheFitnessReadsTheFinishedWorld) {
    const std::vector<std::pair<std::string, double>> cases{
        {"王.hp + 王.luck + 王.wit + prize", 98},
        {"count(band) + 10 * count(elf) + 100 * count('far away')", 263},
        {"sum(band, hp) - 5 * count(band, hp <= 0)", 15},
        {"sum(band, arrows) / 4", 1.5},
        {"avg(band, hp, hp > 0) + min(band, hp) + max(elf, hp) + min(1, 2)", 51},
        {"sum(band, friend.hp + distance(position, 王.position))", 135},
        {"count(elf, hp > avg(elf, hp))", 1},
        {"sum(elf, position).y + best(elf, hp).luck", 10},
        {"if(alive(lost) or any(band, hp > 10) or not all(band, hp >= 0), 1, lost.hp)", 10},
        {"sum(band, fitness)  # A comment\\n", 21},
    };
    for (const auto& [fitness, wanted] : cases) {
        write_camp("{generations: 0, seeds: 1, unseen_seeds: 1, fitness: \"" + fitness + "\"}");
        const Outcome outcome = formic("tune s.yaml --json");
        EXPECT_EQ(outcome.status, 0) << fitness << '\n' << outcome.err;
        EXPECT_EQ(last_json(outcome)["start"]["training"], wanted) << fitness;
    }
}

TEST_F(TuneSection, AFitnessAsksListsAndKindsButNoListIsTuned) {
    write("unit.yaml", R"(enums: {mood: [calm, angry]}
params: {wit: {default: 2, min: 0, max: 9}, gifts: {type: "list<float, 4>", default: [1, 2]}}
globals: {prizes: {type: "list<int, 2>", default: [5, 6]}, weather: mood}
vars: {loot: {type: "list<float, 4>", initial: gifts}, temper: mood, hp: {type: float, initial: wit}}
)");
    write("orc.yaml", "use: unit");
    write("imp.yaml", "use: unit");
    const auto tune = [&](const std::string& section) {
        write("s.yaml", "tune: {seeds: 1, unseen_seeds: 1, " + section + R"(}
agents:
  - {name: boss, behavior: orc.yaml, set: {gifts: [10, 20, 30], temper: angry}}
  - {name: imps, behavior: imp.yaml, count: 2}
)");
        return formic("tune s.yaml --json");
    };
    for (const auto& [fitness, wanted] : std::vector<std::pair<std::string, double>>{
             {"size(boss.loot) + sum(boss.loot) + max(prizes)", 69},
             {"sum(hp in boss.loot, hp, hp > 10) + count(p in prizes, p > 5)", 51},
             {"sum(imps, sum(loot)) + avg(i in imps, i.loot[1])", 8},
             {"count(unit) + 10 * count('all unit', temper == weather)", 23}}) {
        const Outcome outcome = tune("generations: 0, fitness: \"" + fitness + '"');
        ASSERT_EQ(outcome.status, 0) << fitness << '\n' << outcome.err;
        EXPECT_EQ(last_json(outcome)["start"]["training"], wanted) << fitness;
    }
    EXPECT_THAT(errors(tune("fitness: boss.hp, values: [imp.gifts]")),
                ElementsAre(HasSubstr("'gifts' is a list, which cannot be tuned")));

    ASSERT_EQ(tune("generations: 3, fitness: 'sum(imps, hp)', values: imp.wit").status, 0);
    write("imp.yaml", "use: unit\ntuned: imp.tuned.yaml");
    write("t.yaml", "agents: {behavior: imp.yaml}\nsteps: [expect: {imp: {loot: [1, 2], hp: {min: 5}}}]");
    EXPECT_EQ(formic("test t.yaml").status, 0);
}

TEST_F(TuneSection, ErrorsAreLocatedBeforeTheSearch) {
    const std::vector<std::array<std::string, 3>> cases{
        {"{fitness: '1 + sum(band, hpp)'}", "32", "unknown name 'hpp'; did you mean 'hp'?"},
        {"{fitness: 'sum(bend, hp)'}", "22", "did you mean 'band'?"},
        {"{fitness: 'count(band) + 王.hpp'}", "34", "'elf' has no param, input or var 'hpp'"},
        {"{fitness: 'count(band, hp)'}", "30", "needs a bool"},
        {"{fitness: 'any(band, hp > 1)'}", "18", "needs a float"},
        {"{fitness: 'sum(band, hp'}", "30", "expected ',' or ')'"},
        {"{fitness: '1 + band.hp'}", "22", "'band' is a group"},
        {"{fitness: 'hp'}", "18", "whose 'hp'?"},
        {"{fitness: 'count(band, in(x))'}", "30", "cannot ask for states"},
        {"{fitness: 'dt'}", "18", "means nothing"},
        {"{fitnes: 1}", "8", "did you mean 'fitness'?"},
        {"{seeds: 1}", "7", "needs 'fitness'"},
        {"3", "7", "needs 'fitness'"},
        {"{fitness: 1, values: [wits]}", "29", "did you mean 'wit'?"},
        {"{fitness: 1, values: luck}", "28", "needs a 'min'"},
        {"{fitness: 1, values: []}", "28", "the name of a param"},
        {"{fitness: 1, method: best}", "28", "cmaes or genetic"},
        {"{fitness: 1, population: 2}", "32", "from 4 to 10000"},
        {"{fitness: 1, mutation: 2}", "30", "from 0 to 1"},
    };
    for (const auto& [section, column, text] : cases) {
        write_camp(section);
        const Outcome outcome = formic("tune s.yaml");
        expect_refusals(outcome, 1, {{section, text}});
        EXPECT_THAT(outcome.err, ::testing::StartsWith("s.yaml:1:" + column)) << section;
    }
    EXPECT_FALSE(exists("s.checkpoint"));
}

TEST_F(TuneSection, RunAndTestIgnoreIt) {
    write("s.yaml", "agents: [{behavior: archer.yaml}]\ntune: {fitness: no such thing}");
    EXPECT_EQ(formic("run s.yaml").status, 0);
    EXPECT_EQ(formic("test s.yaml").status, 0);
}

TEST_F(TuneSection, AParamThatTheScenarioSetsIsNotTuned) {
    const std::string agents = "agents: [{name: a, behavior: archer.yaml, set: {aim: 3}}]\n";
    write("s.yaml", agents + "tune: {fitness: -a.miss, generations: 3}");
    const Outcome outcome = formic("tune s.yaml --json");
    EXPECT_EQ(outcome.err, "s.yaml:1:49: note: 'archer.aim' cannot be tuned, because the scenario sets it\n");
    EXPECT_EQ(last_json(outcome)["values"].dump(), R"({"archer.arrows":4})");

    write("s.yaml", agents + "tune: {fitness: -a.miss, values: [aim, arrows]}");
    expect_refusals(formic("tune s.yaml"), 1, {{"", "'archer.aim' cannot be tuned"}});
    write("s.yaml", agents + "steps: [set: {a.arrows: 2}]\ntune: {fitness: -a.miss}");
    expect_refusals(formic("tune s.yaml"), 1, {{"", "'archer.aim' cannot"}, {"", "'archer.arrows' cannot"}});
}

TEST_F(TuneSection, ANameThatTwoBehavioursHaveNeedsOneOfThem) {
    write("rival.yaml", archer);
    const std::string agents =
        "agents: [{name: a, behavior: archer.yaml}, {name: b, behavior: rival.yaml}]\n";
    write("s.yaml", agents + "tune: {fitness: -a.miss, values: aim}");
    expect_refusals(formic("tune s.yaml"), 2, {{"", "could be 'archer.aim' or 'rival.aim'"}});
    write("s.yaml",
          agents + "tune: {fitness: -a.miss - b.miss, values: [archer.aim, rival], generations: 1}");
    EXPECT_THAT(last_json(formic("tune s.yaml --json"))["files"].get<std::vector<std::string>>(),
                ElementsAre("archer.tuned.yaml", "rival.tuned.yaml"));
}

TEST_F(TuneSection, SavesStayInMemory) {
    write("s.yaml", R"(agents: [{name: a, behavior: archer.yaml}]
steps: [save: a.snap, set: {a.miss: 100}, load: ./a.snap]
tune: {fitness: -a.miss, generations: 10, population: 8, seeds: 1}
)");
    EXPECT_GT(last_json(formic("tune s.yaml --json --threads 2"))["winner"]["training"], -0.5);
    EXPECT_FALSE(exists("a.snap"));
}

TEST_F(TuneSection, AScenarioThatCannotRunIsRefused) {
    const std::string start = "tune: {fitness: 1}\nagents: [{behavior: archer.yaml}]\n";
    write("s.yaml", start + "steps: [load: missing.snap]");
    expect_refusals(formic("tune s.yaml"), 3, {{"", "cannot load"}});
    write("s.yaml", start + "steps: [reload: archer.yaml]");
    expect_refusals(formic("tune s.yaml"), 3, {{"", "cannot reload"}});
    write("s.yaml", "agents: [{behavior: archer.yaml}]");
    expect_refusals(formic("tune s.yaml"), 1, {{"", "add 'tune'"}});
    write("s.yaml", start);
    write("archer.yaml", archer + "host: {shoot: {action: []}}\nexit: shoot()");
    EXPECT_THAT(formic("tune s.yaml").err, HasSubstr("stand in for it"));
    EXPECT_THAT(formic("tune archer.yaml").err, HasSubstr("no scenario"));
}

}  // namespace
}  // namespace formic::testing
