// A command replaces its own earlier output, and destroys nothing else.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

class Overwriting : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("a.yaml", "vars: {n: 0}\nevents: {go: }\nstates: {p: {on: {go: q}}, q: {enter: n = 1}}");
        write("b.yaml", "vars: {n: 0}\nevents: {go: }\nstates: {p: {on: {go: q}}, q: {enter: n = 2}}");
        write("s.yaml", "agents: [behavior: a.yaml]\nsteps: [save: slot.snap]");
    }

    void expect_left_alone(const std::string& command, const std::string& file) const {
        const std::string before = shell("cat " + file).out;
        const Outcome outcome = formic(command);
        EXPECT_EQ(outcome.status, 2) << command;
        EXPECT_THAT(outcome.err, HasSubstr("delete it, or give the output another name")) << command;
        EXPECT_EQ(shell("cat " + file).out, before) << command;
    }
};

TEST_F(Overwriting, AnOutputIsReplacedUntilSomeoneWritesInIt) {
    for (const auto& [start, file] : std::vector<std::pair<std::string, std::string>>{
             {"convert a.yaml ", "converted.yaml"},
             {"automaton minimize a.yaml -o ", "small.yaml"},
             {"automaton minimize a.yaml -o ", "small.dot"},
             {"automaton minimize a.yaml -o ", "small.csv"},
             {"automaton equivalent a.yaml b.yaml --scenario ", "difference.yaml"}}) {
        for (int run = 0; run < 2; ++run) EXPECT_LT(formic(start + file).status, 2) << file;
        write(file, shell("cat " + file).out + "# Checked by the designer.\n");
        expect_left_alone(start + file, file);
    }
}

TEST_F(Overwriting, ABehaviourOrAScenarioIsLeftAlone) {
    for (const std::string file : {"b.yaml", "s.yaml"}) {
        expect_left_alone("convert a.yaml " + file, file);
        expect_left_alone("automaton minimize a.yaml -o " + file, file);
    }
    expect_left_alone("automaton equivalent a.yaml b.yaml --scenario s.yaml", "s.yaml");
}

TEST_F(Overwriting, ConvertKeepsACopyOfOtherText) {
    write("notes.yaml", "buy milk");
    EXPECT_THAT(formic("convert a.yaml notes.yaml").err, HasSubstr("notes.yaml.1.bak"));
    EXPECT_EQ(shell("cat notes.yaml.1.bak").out, "buy milk");
}

TEST_F(Overwriting, WeightsReplaceOnlyWeights) {
    write("body.weights", "70 kg");
    expect_left_alone("convert policy.onnx body.weights", "body.weights");
}

TEST_F(Overwriting, SavesAndRecordingsDoNotReplaceEachOther) {
    for (int run = 0; run < 2; ++run) EXPECT_EQ(formic("run s.yaml --record run.rec").status, 0);
    expect_left_alone("run a.yaml --record slot.snap", "slot.snap");
    EXPECT_EQ(shell("cp run.rec slot.snap").status, 0);
    expect_left_alone("run s.yaml", "slot.snap");
}

TEST_F(Overwriting, TheDraftOfAKilledWriterGoesWithTheNextWrite) {
    EXPECT_NE(
        shell("ulimit -c 0; ulimit -f 1; '" FORMIC_COMMAND "' convert examples/boss/boss.yaml boss.yaml")
            .status,
        0);
    EXPECT_NE(shell("ls -A | grep tmp").out, "");
    EXPECT_EQ(formic("run s.yaml").status, 0);
    EXPECT_EQ(shell("ls -A | grep tmp").out, "");
}

TEST_F(Overwriting, TheDraftOfALivingWriterStays) {
    write(".formic-0.tmp", "half a save");
    EXPECT_EQ(shell("flock .formic-0.tmp '" FORMIC_COMMAND "' run s.yaml").status, 0);
    EXPECT_EQ(shell("cat .formic-*.tmp").out, "half a save");
}

}  // namespace
}  // namespace formic::testing
