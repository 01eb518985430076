// What `formic tune` finds, prints and writes.
#include "tune/tuning.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class TuneCommand : public Tuning {
protected:
    /// Loads the written values, and expects the very fitness that the winner had.
    void expect_exact_values(const std::string& scenario, const std::string& behavior,
                             const std::string& flags) {
        const std::string command = "tune " + scenario + ".yaml --json --seeds 1 --unseen-seeds 1 ";
        const auto first = last_json(formic(command + flags));
        EXPECT_GT(first["winner"]["training"], first["start"]["training"]);
        const std::string file = std::filesystem::path(behavior).filename().string() + ".tuned.yaml";
        write(behavior + ".yaml", contents(behavior + ".yaml") + "tuned: " + file + '\n');
        EXPECT_EQ(last_json(formic(command + "--generations 0"))["start"], first["winner"]);
    }
};

TEST_F(TuneCommand, LiftsThePoorAntOnUnseenSeeds) {
    const Outcome outcome = formic("tune examples/tuned_ant/training.yaml --json --generations 6 --seeds 1");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const double start = last_json(outcome)["start"]["unseen"];
    EXPECT_GT(start, 0);
    EXPECT_GT(last_json(outcome)["winner"]["unseen"], 1.5 * start);
}

TEST_F(TuneCommand, EvolvesANetworkThatDeliversLeaves) {
    const std::string folder = "examples/evolved_ant/";
    const std::string committed = contents(folder + "naive_ant.tuned.*");
    EXPECT_EQ(shell("rm " + folder + "naive_ant.tuned.*").status, 0);
    EXPECT_EQ(formic("tune " + folder + "evolution.yaml").status, 0);
    const Outcome harvest = formic("test " + folder + "harvest.yaml");
    EXPECT_EQ(harvest.status, 0) << harvest.err;
    EXPECT_EQ(contents(folder + "naive_ant.tuned.*"), committed) << "a seed must give one winner everywhere";
}

TEST_F(TuneCommand, ParamsLoadToTheBit) {
    expect_exact_values("s", "archer", "");
    EXPECT_THAT(contents("archer.tuned.yaml"),
                ::testing::MatchesRegex(
                    "format: 1\ntuned_for: archer\nparams:\n  aim: [67][.][0-9]+\n  arrows: 4\n"));
}

TEST_F(TuneCommand, FuzzyTermsLoadToTheBit) {
    expect_exact_values("examples/runner/chase", "examples/runner/runner", "--generations 3 --population 8");
}

TEST_F(TuneCommand, WeightsLoadToTheBit) {
    expect_exact_values("examples/evolved_ant/evolution", "examples/evolved_ant/naive_ant",
                        "--generations 2 --population 8 --method cmaes");
}

TEST_F(TuneCommand, KeepsEarlierValuesThatAreNotTunedAgain) {
    write("archer.yaml", archer + "tuned: best.yaml");
    write("best.yaml", "params: {arrows: 3, reach: 9}");
    write("s.yaml", range + "  values: aim");
    EXPECT_THAT(formic("tune s.yaml").out, HasSubstr("Wrote best.yaml\n"));
    EXPECT_THAT(contents("best.yaml"), AllOf(HasSubstr("aim: "), HasSubstr("arrows: 3\n  reach: 9\n")));
}

TEST_F(TuneCommand, OverwritesNoOtherFile) {
    write("archer.tuned.yaml", "notes: mine");
    EXPECT_THAT(formic("tune s.yaml").err,
                HasSubstr("archer.tuned.yaml: error: the values of 'archer' would go"));
    EXPECT_EQ(contents("archer.tuned.yaml"), "notes: mine");

    write("archer.tuned.yaml", "params: {reach: 2}");
    write("archer.yaml", archer + "use: archer.tuned.yaml");
    EXPECT_THAT(formic("tune s.yaml").err, HasSubstr("the search reads this file"));

    const std::string weights = contents("examples/evolved_ant/naive_ant.tuned.steer.weights");
    write("ant.tuned.steer.weights", weights);
    write("ant.yaml", "networks: {steer: ant.tuned.steer.weights}");
    write("s.yaml", "agents: [behavior: ant.yaml]\ntune: {fitness: 1, values: steer}");
    EXPECT_THAT(formic("tune s.yaml").err, HasSubstr("ant.tuned.steer.weights: error: "));
    EXPECT_FALSE(exists("s.checkpoint"));
}

TEST_F(TuneCommand, AnEarlierResultIsCopiedBeforeItIsReplaced) {
    ASSERT_EQ(formic("tune s.yaml").status, 0);
    const std::string good = contents("archer.tuned.yaml s.checkpoint");
    EXPECT_EQ(formic("tune s.yaml").err, "") << "the same search loses nothing";
    EXPECT_THAT(formic("tune s.yaml --generations 1 --population 4").err,
                AllOf(HasSubstr("archer.1.tuned.yaml"), HasSubstr("s.1.checkpoint")));
    EXPECT_NE(contents("archer.tuned.yaml s.checkpoint"), good);
    EXPECT_EQ(formic("tune s.yaml --generations 2").status, 0);
    EXPECT_EQ(contents("archer.1.tuned.yaml s.1.checkpoint"), good);
    EXPECT_TRUE(exists("archer.2.tuned.yaml"));
}

TEST_F(TuneCommand, ACopyOfValuesHasItsOwnWeights) {
    const std::string ant = "examples/evolved_ant/naive_ant";
    const std::string command = "tune examples/evolved_ant/evolution.yaml --json --seeds 1 --unseen-seeds 1 ";
    const std::string plain = contents(ant + ".yaml");
    const auto score_with = [&](const std::string& values) {
        write(ant + ".yaml", plain + "tuned: " + values + '\n');
        return last_json(formic(command + "--generations 0"))["start"];
    };
    const auto earlier = score_with("naive_ant.tuned.yaml");
    write(ant + ".yaml", plain);
    ASSERT_EQ(formic(command + "--generations 1 --population 4").status, 0);
    EXPECT_NE(score_with("naive_ant.tuned.yaml"), earlier);
    EXPECT_EQ(score_with("naive_ant.1.tuned.yaml"), earlier);

    write(ant + ".yaml", plain);
    EXPECT_EQ(shell("rm " + ant + ".tuned.yaml").status, 0);
    EXPECT_THAT(formic(command).err, HasSubstr("is no part of naive_ant.tuned.yaml"));
}

TEST_F(TuneCommand, ThePlotReplacesNoOtherPicture) {
    write("s.fitness.svg", "<svg >mine</svg>");
    EXPECT_THAT(formic("tune s.yaml").err, HasSubstr("is no fitness curve"));
    EXPECT_EQ(contents("s.fitness.svg"), "<svg >mine</svg>");
}

TEST_F(TuneCommand, ScoringTheStartKeepsAnEarlierWinner) {
    ASSERT_EQ(formic("tune s.yaml --generations 2").status, 0);
    const std::string earlier = contents("archer.tuned.yaml s.checkpoint");
    EXPECT_EQ(formic("tune s.yaml --generations 0").status, 0);
    EXPECT_EQ(contents("archer.tuned.yaml s.checkpoint"), earlier);
}

TEST_F(TuneCommand, PrintsATableOrJsonAndPlots) {
    write("s.yaml", range + "scenario: R&D <1>");
    EXPECT_THAT(
        formic("tune s.yaml -o out/first").out,
        AllOf(HasSubstr("\n        12 "), HasSubstr("\nwinner "), HasSubstr("archer.arrows: 1 -> 4\n"),
              HasSubstr("put 'tuned: out/first/archer.tuned.yaml' in archer.yaml")));
    EXPECT_EQ(shell("ls out/first").out, "archer.tuned.yaml\ns.checkpoint\ns.fitness.svg\n");
    EXPECT_THAT(contents("out/first/s.fitness.svg"),
                AllOf(HasSubstr("R&#38;D &#60;1&#62;"), HasSubstr("best so far"), Not(HasSubstr("nan"))));

    const std::vector<std::string> lines = lines_of(formic("tune s.yaml --json --generations 2").out);
    ASSERT_EQ(lines.size(), 4U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(nlohmann::json::parse(lines[i])["generation"], i);
}

TEST_F(TuneCommand, AFaultingCandidateRanksLast) {
    write("archer.yaml", archer + "states: {a: {transitions: [{when: aim > 5 or aim < 2, pop: true}]}}");
    write("s.yaml", range + "steps: [tick: 1]");
    const Outcome outcome = formic("tune s.yaml --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(last_json(outcome)["start"]["training"].is_null());
    EXPECT_NEAR(last_json(outcome)["values"]["archer.aim"], 4.75, 0.25);
    EXPECT_GT(nlohmann::json::parse(lines_of(outcome.out).at(1))["failed"], 0);
}

TEST_F(TuneCommand, FailsIfNoCandidateHasAFitness) {
    write("archer.yaml", archer + "states: {a: {transitions: [{when: aim >= 0, pop: true}]}}");
    write("s.yaml", range + "steps: [tick: 1]");
    const Outcome faulting = formic("tune s.yaml");
    EXPECT_EQ(faulting.status, 1);
    EXPECT_THAT(faulting.err, AllOf(HasSubstr("archer.yaml:7:"), HasSubstr("every candidate")));

    write("s.yaml", "agents: [behavior: archer.yaml]\ntune: {fitness: sqrt(-1), generations: 2}");
    EXPECT_EQ(formic("tune s.yaml").status, 1);
    EXPECT_FALSE(exists("archer.tuned.yaml"));
    EXPECT_THAT(contents("s.fitness.svg"), Not(HasSubstr("nan")));
}

TEST_F(TuneCommand, RefusesBadFlags) {
    for (const auto& [flags, text] : std::vector<std::pair<std::string, std::string>>{
             {"--unseen-seeds 0", "--unseen-seeds: expected a whole number from 1"},
             {"--spread x", "--spread: expected a number"},
             {"--method genetic --elites 10", "no room for children"},
             {"-o archer.yaml", "cannot make the folder"}}) {
        const Outcome outcome = formic("tune s.yaml " + flags);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(text));
    }
}

}  // namespace
}  // namespace formic::testing
