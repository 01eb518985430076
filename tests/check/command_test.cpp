#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using CheckCommand = Sandbox;
using ::testing::HasSubstr;

TEST_F(CheckCommand, FindsTheExamplesClean) {
    for (const std::string paths :
         {"examples", "examples/skirmish/*.yaml", "examples/skirmish/skirmish.yaml",
          "examples/skirmish/moves.yaml", "examples/skirmish/soldier.yaml", "examples/skirmish/captain.yaml",
          "examples/worksite/foreman.yaml", "examples/dining/interact.yaml", "examples/ambush/ambush.yaml",
          "examples/tuned_ant/*.yaml", "examples/dungeon/ten_minutes.yaml",
          "examples/village/ten_minutes.yaml"}) {
        const Outcome outcome = formic("check " + paths);
        EXPECT_EQ(outcome.status, 0) << paths << '\n' << outcome.out << outcome.err;
        EXPECT_THAT(outcome.out, ::testing::MatchesRegex("checked [1-9][0-9]* behaviours?: no findings\n"));
    }
}

TEST_F(CheckCommand, ACommentSilencesOneKindOnItsLineOrTheNext) {
    const auto check = [&](const std::string& name, const std::string& text) {
        write(name, text);
        return formic("check " + name);
    };
    const std::string start = "states:\r\n  a: {final: true}\r\n";
    EXPECT_EQ(check("a.yaml", start + "  b:\r\n").status, 1);
    EXPECT_EQ(check("a.yaml", start + "  b: # formic: allow unreachable\r\n").status, 0);
    EXPECT_EQ(
        check("a.yaml", start + "  # Formic: allow dead_end, Unreachable (for later)\r\n  b:\r\n").status, 0);
    EXPECT_EQ(check("a.yaml", start + "  b: # formic: allow dead-end\r\n").status, 1);
    EXPECT_EQ(check("a.yaml", start + "  # formic: allow unreachable\r\n\r\n  b:\r\n").status, 1);
    EXPECT_EQ(check("a.yaml", start + "  b: # formic: allow unreachable\r\n  c:\r\n").status, 1);

    const std::string chart =
        "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>\n<final id='a'/>\n";
    EXPECT_EQ(check("a.scxml", chart + "<state id='b'/></scxml>").status, 1);
    EXPECT_EQ(check("a.scxml", chart + "<!--formic: allow unreachable-->\n<state id='b'/></scxml>").status,
              0);
    const std::string script = "return {states = {{name = 'a', final = true},\n{name = 'b'}}}";
    EXPECT_EQ(check("a.lua", script).status, 1);
    EXPECT_EQ(check("a.lua", script + " -- formic: allow unreachable").status, 0);
    EXPECT_EQ(check("a.csv", "state,event,next\nshut,push,open\n").status, 1);
    EXPECT_EQ(check("a.csv", "state,event,next\n# formic: allow dead-end\nshut,push,open\n").status, 0);

    const Outcome misspelt = check("a.yaml", start + "  # formic: allow unreachabel\r\n");
    EXPECT_EQ(misspelt.status, 2);
    EXPECT_THAT(misspelt.err, HasSubstr("a.yaml:3:19: error: no finding is called 'unreachabel'; "
                                        "did you mean 'unreachable'?"));
    EXPECT_THAT(check("a.yaml", start + "# formic: allow").err,
                HasSubstr("expected a kind of finding; the kinds are"));
}

TEST_F(CheckCommand, OnlyAFileThatIsBroughtInNeedNotLoadAlone) {
    write("pack/wolf.yaml", "update: x += 1");
    for (const char* naming : {"members: wolf", "leader: wolf", "vars: {prey: agent<wolf>}"}) {
        write("pack/other.yaml", naming);
        for (const std::string paths : {"pack", "pack/other.yaml pack/wolf.yaml"}) {
            const Outcome outcome = formic("check " + paths);
            EXPECT_EQ(outcome.status, 2) << naming;
            EXPECT_THAT(outcome.err, HasSubstr("wolf.yaml:1:9: error: unknown name 'x'"));
        }
    }
    write("pack/other.yaml", "vars: {x: 0}\nstates: {a: {use: wolf}}");
    EXPECT_THAT(formic("check pack").out, HasSubstr("checked 1 behaviour"));
}

TEST_F(CheckCommand, AUsedFileIsAtFaultOnlyIfItIsInEveryUse) {
    write("near.yaml",
          "params: {range: 1}\ninputs: {dist: {default: 0, min: 0}}\nevents: {go: }\non: {go: far}\n"
          "states:\n  far: {transitions: [{when: dist < range, to: close}]}\n  close:\n");
    const std::string user =
        "events: {swap: }\nstates:\n  a: {use: near, with: {range: 0}, on: {swap: b, go: b}}\n"
        "  b: {use: near, on: {swap: a}, with: {range: ";
    write("user.yaml", user + "2}}\n");
    EXPECT_EQ(formic("check user.yaml").out, "checked 1 behaviour: no findings\n");
    write("user.yaml", user + "-1}}\n");
    const Outcome outcome = formic("check user.yaml");
    EXPECT_THAT(outcome.out,
                HasSubstr("near.yaml:6:23: warning: in 'user', 'when dist < range' in 'a.far' can never"));
    EXPECT_THAT(outcome.out, HasSubstr("2 findings"));
}

TEST_F(CheckCommand, FoldersSkipOtherFilesButNotBrokenBehaviours) {
    write("game/ai/door.csv", "state,event,next\nshut,push,open\nopen,pull,shut\n");
    write("game/prices.csv", "item,price\naxe,3\n");
    write("game/.old/broken.yaml", "states: [");
    const Outcome fine = formic("check game game/ai/door.csv");
    EXPECT_EQ(fine.out, "checked 1 behaviour: no findings\n");
    EXPECT_EQ(fine.err, "game/prices.csv: skipped, as it is no behaviour\n");
    write("game/broken.yaml", "use: broken\n");
    const Outcome broken = formic("check game");
    EXPECT_EQ(broken.status, 2);
    EXPECT_THAT(broken.err, HasSubstr("game/broken.yaml:1:6: error:"));
    EXPECT_EQ(formic("check game/prices.csv").status, 2);
    EXPECT_EQ(formic("check missing.yaml").status, 2);
    EXPECT_THAT(shell("mkdir empty && '" FORMIC_COMMAND "' check empty").err,
                HasSubstr("found no behaviour"));
}

TEST_F(CheckCommand, AScriptMayReachAnyStateAndWriteAnyData) {
    write("a.lua", R"(return {vars = {n = {default = 0, min = 0}, spare = 0}, states = {
  {name = "a", update = function(self) end, transitions = {{when = "n < 0", to = "b"}, {when = "n < n", to = "b"}}},
  {name = "b"}, {name = "c"}}})");
    const Outcome outcome = formic("check a.lua");
    EXPECT_THAT(outcome.out, HasSubstr("'when n < n' in 'a' can never hold"));
    EXPECT_THAT(outcome.out, HasSubstr(": 1 finding"));
}

TEST_F(CheckCommand, RunningOutOfEffortIsNotFine) {
    write("a.yaml", "inputs: {x: {default: 0, min: 0, max: 1}}\ntransitions: [{when: x * 3 > 4, do: []}]\n");
    const Outcome outcome = formic("check a.yaml --effort 1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("a.yaml:2:15: unknown: "));
    EXPECT_THAT(formic("check a.yaml").out, HasSubstr("can never hold, with x from 0 to 1 [never]"));
}

}  // namespace
}  // namespace formic::testing
