#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Command = Sandbox;

TEST_F(Command, GivesVersionAndHelp) {
    EXPECT_THAT(formic("--version").out, ContainsRegex("^formic [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
    const Outcome help = formic("run --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("--agents N"));
}

TEST_F(Command, RefusesBadUsage) {
    write("empty/settings.json", "{}");
    const std::string run = "run examples/guard/guard.yaml ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "required"},
        {"run", "FILE"},
        {"tset examples", "did you mean 'test'?"},
        {run + "--agnets 3", "did you mean '--agents'?"},
        {run + "--agents -1", "--agents"},
        {run + "--agents 20000001", "from 0 to 20000000"},
        {run + "--ticks 1.5", "not '1.5'"},
        {run + "--ticks many", "not 'many'"},
        {run + "--seed 18446744073709551616", "--seed"},
        {run + "--threads 0", "from 1 to 256"},
        {"graph examples/guard/guard.yaml --format png", "mermaid"},
        {"disassemble", "FILE"},
        {"disassemble examples/guard/intruder.yaml", "this is a scenario"},
        {"convert", "FILE"},
        {"convert examples/guard/intruder.yaml", "this is a scenario"},
        {"convert examples/guard/guard.yaml a.yaml -o b.yaml", "--output"},
        {"convert examples/guard/guard.yaml chart.SCXML", "convert writes YAML"},
        {"convert examples/guard/guard.yaml missing/a.yaml", "missing/a.yaml: error: cannot write"},
        {"convert examples/guard/guard.yaml examples", "examples: error: cannot write"},
        {"run missing.yaml", "missing.yaml: error: cannot read"},
        {"test missing", "missing: error: cannot read"},
        {"test examples/guard/guard.yaml", "guard.yaml: error: this is no scenario"},
        {"test examples/guard examples/guard/guard.yaml", "guard.yaml: error: this is no scenario"},
        {"test empty", "found no scenario"},
        {"run examples/guard/intruder.yaml --agents 5", "no entry here has a 'count'"},
        {"run examples/host/lookout.yaml", "a scenario can stand in for it"},
    };
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = formic(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
    }
}

TEST_F(Command, FailsWhenItsOutputIsLost) {
    if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
    for (const std::string arguments : {"--version", "graph examples/ant/ant.yaml", "test examples --json"}) {
        const Outcome outcome = formic(arguments + " >/dev/full");
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr("cannot write the output"));
    }
}

TEST_F(Command, RunsABehavior) {
    const Outcome outcome = formic("run examples/guard/guard.yaml --agents 010 --ticks 30");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, StartsWith("Ran guard for 30 ticks (0.5 s).\nguard: 10 agents\n  idle  10\n"
                                        "transitions: 0\ntime per tick: "));
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Command, FlagsResizeAndExtendAScenario) {
    write("examples/guard/crowd.yaml", R"(
scenario: crowd
agents:
  - {behavior: guard.yaml, count: 2}
  - {behavior: ./guard.yaml, count: 3, set: {dist: 10}}
steps: [tick: 2]
)");
    EXPECT_THAT(
        formic("run examples/guard/crowd.yaml --agents 50 --ticks 4 --json").out,
        StartsWith(R"({"name": "crowd", "ticks": 6, "time": 0.1, "populations": {"guard": {"agents": 52, )"
                   R"("states": {"idle": 2, "combat.chase": 50}}}, "transitions": 50, )"));
}

TEST_F(Command, TracesTransitions) {
    EXPECT_THAT(formic("run examples/guard/intruder.yaml --trace").out,
                StartsWith("   0.0156s  g: idle -> combat.chase  (when dist < sight)\n"));
    EXPECT_EQ(lines_of(formic("run examples/guard/intruder.yaml --trace --json").out).at(0),
              R"({"agent": "g", "from": "idle", "to": "combat.chase", "time": 0.015625, )"
              R"("cause": "when dist < sight"})");
}

TEST_F(Command, OutputDependsOnTheSeedAndNotOnThreads) {
    const std::string run = "run examples/ant/colony.yaml --json";
    const std::string first = formic(run).out;
    EXPECT_THAT(first, ContainsRegex("\"hash\": \"[0-9a-f]{16}\"\\}\n$"));
    EXPECT_EQ(formic(run + " --threads 3 --seed 1").out, first);
    EXPECT_NE(formic(run + " --seed 2").out, first);
}

TEST_F(Command, TestRunsEveryScenarioAndGivesTheWorstStatus) {
    const std::string start = "scenario: s\nagents: [{name: g, behavior: ../../examples/guard/guard.yaml}]\n";
    write("suite/a/fails.yml", start + "steps: [expect: {g.speed: 1}]");
    write("suite/b/passes.YAML", start + "steps: [expect: {g.speed: 0}]");
    write("suite/.hidden/skipped.yaml", "[");
    write("suite/settings.json", "{}");
    Outcome outcome = formic("test suite suite/b");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out,
              "FAIL suite/a/fails.yml (1 expectation, 1 failure)\n"
              "PASS suite/b/passes.YAML (1 expectation, 0 failures)\n1 passed, 1 failed\n");
    EXPECT_THAT(lines_of(formic("test suite --json").out), Each(AllOf(StartsWith("{"), EndsWith("}"))));

    write("suite/a/broken.yaml", "scenario: 'unclosed\n");
    outcome = formic("test suite");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.out, EndsWith("1 passed, 2 failed\n"));
}

TEST_F(Command, TestReportsAScenarioThatIsHeadedLikeABehavior) {
    write("examples/guard/slip.yaml", "behavior: guard.yaml\nsteps: [tick: 1]");
    const Outcome outcome = formic("test examples/guard");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("slip.yaml:1:1: error: unknown key 'behavior'"));
}

TEST_F(Command, ReadsFromAPipe) {
    write("s.yaml", "agents: [{behavior: " FORMIC_SOURCE_DIR "/examples/guard/guard.yaml}]");
    const std::string guard = "examples/guard/guard.yaml";
    const std::vector<std::pair<std::string, std::string>> cases{{"run", guard},         {"graph", guard},
                                                                 {"disassemble", guard}, {"convert", guard},
                                                                 {"run", "s.yaml"},      {"test", "s.yaml"}};
    for (const auto& [command, file] : cases) {
        const Outcome outcome = shell("cat " + file + " | '" FORMIC_COMMAND "' " + command + " /dev/stdin");
        EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr(command == "test" ? "PASS" : "idle"));
    }
}

TEST_F(Command, ScatteredGlobalsDrawTheirOwnNumbers) {
    write("b.yaml", "globals: {x: 0, y: 0}\nvars: {same: true}\nenter: same = x == y");
    write("s.yaml",
          "globals: {x: {random: [0, 1]}, y: {random: [0, 1]}}\n"
          "agents: [{behavior: b.yaml}]\nsteps: [expect: {b.same: false}]");
    EXPECT_EQ(formic("test s.yaml").status, 0);
}

TEST_F(Command, ConvertedBehavioursPassTheSameScenarios) {
    for (const std::string file :
         {"boss/boss", "dining/diner", "parade/scout", "parade/spectator", "skirmish/moves",
          "skirmish/soldier", "worksite/foreman", "worksite/worker"}) {
        const std::string path = "examples/" + file + ".yaml";
        const std::string test = "test --json examples/" + file.substr(0, file.find('/'));
        const std::string before = formic(test).out;
        ASSERT_EQ(formic("convert " + path + " >new.yaml && mv new.yaml " + path).status, 0) << file;
        EXPECT_EQ(formic(test).out, before) << file;
    }
}

TEST_F(Command, ConvertWritesToAFileFromWhichUsedFilesAreStillFound) {
    write("gate.csv", "state,event,next\nshut,coin,open\nopen,push,shut\n");
    const std::string yaml = formic("convert gate.csv").out;
    EXPECT_THAT(yaml, HasSubstr("coin"));
    write("old.yaml", "old");
    EXPECT_EQ(shell("chmod 600 old.yaml && ln -s old.yaml link.yaml").status, 0);
    EXPECT_EQ(formic("convert gate.csv link.yaml && cat old.yaml").out, yaml);
    EXPECT_THAT(shell("ls -l old.yaml").out, StartsWith("-rw-------"));
    EXPECT_EQ(formic("convert -o new.yaml gate.csv && cat new.yaml").out, yaml);

    EXPECT_EQ(formic("convert examples/dining/diner.yaml diner.yaml").status, 0);
    EXPECT_EQ(formic("run diner.yaml").status, 0);
}

TEST_F(Command, ConvertNeverDamagesAFile) {
    write("good.yaml", "# precious\nstates: {a: }");
    write("bad.yaml", "states: {a: {transitions: [{when: nonsense, to: a}]}}");
    EXPECT_EQ(shell("ln -s good.yaml alias.yaml").status, 0);
    EXPECT_THAT(formic("convert bad.yaml good.yaml").err, HasSubstr("nonsense"));
    EXPECT_THAT(formic("convert good.yaml ./good.yaml").err, HasSubstr("this is the input"));
    EXPECT_THAT(formic("convert good.yaml -o alias.yaml").err, HasSubstr("this is the input"));
    EXPECT_THAT(formic("convert examples/dining/diner.yaml examples/dining/interact.yaml").err,
                HasSubstr("uses this file"));
    EXPECT_THAT(formic("convert examples/skirmish/soldier.yaml examples/skirmish/moves.yaml").err,
                HasSubstr("uses this file"));
    const std::string made = formic("convert good.yaml made.yaml && cat made.yaml").out;
    const Outcome full =
        shell("trap '' XFSZ; ulimit -f 1; '" FORMIC_COMMAND "' convert examples/boss/boss.yaml made.yaml");
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.err, HasSubstr("cannot write the file"));
    EXPECT_EQ(shell("cat made.yaml").out, made);
    EXPECT_EQ(shell("cat good.yaml").out, "# precious\nstates: {a: }");
    EXPECT_EQ(shell("ls -A | grep tmp").out, "");
}

}  // namespace
}  // namespace formic::testing
