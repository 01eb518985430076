#include <unistd.h>

#include "tune/tuning.hpp"

namespace formic::testing {
namespace {

class TuneInParallel : public Tuning {
protected:
    /// What it printed, and then the files that it wrote.
    [[nodiscard]] std::string results_of(const Outcome& outcome) const {
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out + shell("cat out/* && rm -r out").out;
    }

#ifdef FORMIC_MPIRUN
    /// The ranks talk on loopback alone. OpenMPI refuses root, so they get another user, and a copy of the
    /// command that this user can reach.
    [[nodiscard]] Outcome mpirun(const std::string& arguments) const {
        const std::string user = geteuid() == 0 ? "chown -R nobody . && setpriv --reuid nobody --regid "
                                                  "\"$(id -g nobody)\" --clear-groups "
                                                : "";
        return shell("cp '" FORMIC_COMMAND "' . && " + user +
                     "env HOME=\"$PWD\" TMPDIR=\"$PWD\" '" FORMIC_MPIRUN
                     "' --oversubscribe --mca pml ob1 "
                     "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo " +
                     arguments);
    }
#endif

    const std::string ants =
        "tune examples/tuned_ant/training.yaml -o out --json --generations 3 --population 7 "
        "--seeds 1 --unseen-seeds 2 --method ";
};

TEST_F(TuneInParallel, TwoThreadsFindTheSameWinnerAsOne) {
    for (const std::string method : {"cmaes", "genetic"}) {
        const std::string alone = results_of(formic(ants + method + " --threads 1"));
        EXPECT_THAT(alone, ::testing::HasSubstr("agility: "));
        EXPECT_EQ(results_of(formic(ants + method + " --threads 2")), alone);
    }
}

TEST_F(TuneInParallel, ThreeRanksFindTheSameWinnerAsOneThread) {
#ifdef FORMIC_MPIRUN
    for (const std::string method : {"cmaes", "genetic"}) {
        const std::string alone = results_of(formic(ants + method + " --threads 1"));
        EXPECT_EQ(results_of(mpirun("-n 3 ./formic " + ants + method)), alone);
    }
#else
    GTEST_SKIP() << "built without MPI";
#endif
}

TEST_F(TuneInParallel, RanksWithOtherFilesAreRefusedOnce) {
#ifdef FORMIC_MPIRUN
    write("other/s.yaml", range);
    write("other/archer.yaml", archer + "update: miss = 0");
    const Outcome outcome = mpirun("-n 2 ./formic tune s.yaml : -n 1 ./formic tune other/s.yaml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(errors(outcome),
                ::testing::ElementsAre("error: rank 2 has other versions of the scenario's files"));
#else
    GTEST_SKIP() << "built without MPI";
#endif
}

}  // namespace
}  // namespace formic::testing
