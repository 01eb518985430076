#include "tools/tune/checkpoint.hpp"
#include "save/bytes.hpp"
#include "support/forgery.hpp"
#include "tune/tuning.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

using TuneCheckpoint = Tuning;

// Each sample is from the first release, after 5 generations.
TEST_F(TuneCheckpoint, ResumingEndsAsAnUnbrokenRunDoes) {
    for (const std::string method : {"cmaes", "genetic"}) {
        const std::string command = "tune s.yaml --json --method " + method;
        const auto whole = last_json(formic(command));
        const std::string end = contents("s.checkpoint s.fitness.svg archer.tuned.yaml");
        const auto resume = [&] {
            const Outcome rest = formic(command + " --resume");
            EXPECT_EQ(lines_of(rest.out).size(), 8U) << rest.err;
            EXPECT_EQ(last_json(rest), whole);
            EXPECT_EQ(contents("s.checkpoint s.fitness.svg archer.tuned.yaml"), end);
        };
        EXPECT_EQ(formic(command + " --generations 5").status, 0);
        resume();
        write("s.checkpoint", read_text_file(FORMIC_SOURCE_DIR "/tests/tune/v1_" + method + ".checkpoint"));
        resume();
    }
}

TEST_F(TuneCheckpoint, CtrlCLosesAtMostOneGeneration) {
    // The signal comes once generation 2 has been printed. `exec` keeps the process id that the shell has
    // printed.
    const Outcome stopped = shell("sh -c 'echo $$; exec env --default-signal=INT \"" FORMIC_COMMAND
                                  "\" tune s.yaml --json --generations 100000' | "
                                  "(read id; read a; read b; read c; kill -INT $id; echo $c; cat)");
    const int shown = last_json(stopped)["generation"];
    EXPECT_GE(shown, 2);
    EXPECT_FALSE(exists("archer.tuned.yaml"));
    EXPECT_THAT(formic("tune s.yaml").err, HasSubstr("resume it, or delete this file"));

    const std::string command = "tune s.yaml --json --generations " + std::to_string(shown + 3);
    const Outcome rest = formic(command + " --resume");
    EXPECT_LE(lines_of(rest.out).size(), 4U);
    EXPECT_EQ(last_json(rest), last_json(formic(command)));
}

TEST_F(TuneCheckpoint, ThatOfAnotherSearchIsRefused) {
    const auto refusal = [&](const std::string& flags) {
        const std::string before = contents("s.checkpoint");
        const Outcome outcome = formic("tune s.yaml " + flags);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(contents("s.checkpoint"), before);
        return outcome.err;
    };
    EXPECT_THAT(refusal("--resume"), HasSubstr("s.checkpoint: error: there is no such file"));
    ASSERT_EQ(formic("tune s.yaml --generations 2").status, 0);
    EXPECT_THAT(refusal("--resume --population 11"), HasSubstr("has 'population: 10', but this one has 11"));
    EXPECT_THAT(refusal("--resume --method genetic"), HasSubstr("'method: cmaes'"));
    EXPECT_THAT(refusal("--resume --seed 1"), HasSubstr("'seed: 0'"));
    EXPECT_THAT(refusal("--resume --generations 1"), HasSubstr("past the last one"));
    write("s.yaml", range + "dt: 1");
    EXPECT_THAT(refusal("--resume"), HasSubstr("another search"));
    write("s.yaml", range);
    write("archer.yaml", archer + "update: miss = 0");
    EXPECT_THAT(refusal("--resume"), HasSubstr("another search"));

    const std::string whole = contents("s.checkpoint");
    for (const auto& [bytes, text] : std::vector<std::pair<std::string, std::string>>{
             {whole.substr(0, 20), "damaged"},
             {whole.substr(0, whole.size() - 1), "damaged"},
             {std::string(whole).replace(8, 1, "\2"), "newer Formic"},
             {"my notes", "not a Formic checkpoint"}}) {
        write("s.checkpoint", bytes);
        EXPECT_THAT(refusal("--resume"), HasSubstr(text));
        EXPECT_THAT(refusal(""), HasSubstr(text));
    }
}

TEST_F(TuneCheckpoint, NumbersThatOverflowAreRefused) {
    for (const std::string method : {"cmaes", "genetic"}) {
        Forgery forgery(read_text_file(FORMIC_SOURCE_DIR "/tests/tune/v1_" + method + ".checkpoint"));
        tuning::Checkpoint checkpoint;
        ASSERT_TRUE(runtime::decode(forgery.bodies[0], checkpoint));
        for (std::size_t i = 0; i < checkpoint.memory.size(); ++i)
            checkpoint.memory[i] = i % 3 == 0 ? 1.7e308 : -1.7e308;
        forgery.bodies[0] = runtime::encode(checkpoint);
        write("s.checkpoint", forgery.file());

        const Outcome outcome = formic("tune s.yaml --resume --method " + method);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr("s.checkpoint: error: the checkpoint is damaged"));
        EXPECT_FALSE(exists("archer.tuned.yaml"));
    }
}

}  // namespace
}  // namespace formic::testing
