// `run --record`, `run --watch` and `replay`.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string last_hash(const Outcome& outcome) {
    const std::size_t at = outcome.out.rfind("hash");
    return at != std::string::npos ? outcome.out.substr(at) : "no hash in " + outcome.out + outcome.err;
}

class Recording : public Sandbox {
protected:
    void record_lookouts() const {
        write("lookout.yaml", R"(params: {sight: 20}
inputs: {dist: 100}
vars: {n: 0}
host: {can_see: {query: [], returns: bool}}
states:
  calm:
    transitions:
      - {when: dist < sight and can_see(), do: n = 1, to: alert}
      - {when: dist < 0, to: gone}
      - {when: dist > 500, pop: true}
      - {when: dist == 77, do: despawn}
  alert:
  gone: {final: true}
)");
        write("s.yaml", R"(
host: {can_see: true}
agents: [{name: g, behavior: lookout.yaml}, {name: 'the "rest"', behavior: lookout.yaml, count: 5}]
steps:
  - set: {g.dist: 25}
  - tick: 2
  - set: {g.dist: 12}
  - tick: 1
  - host: {can_see: false}
  - set: {'the "rest".1.dist': -1, 'the "rest".2.dist': 600, 'the "rest".4.dist': 77}
  - pause: 'the "rest".0'
  - despawn: 'the "rest".3'
  - tick: 2
  - expect: {'the "rest".2': {status: faulted}}
)");
        const Outcome outcome = formic("run s.yaml --record a.rec");
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(Recording, ExamplesReplayToTheSameHash) {
    for (const std::string file : {"ambush/ambush", "boss/fight", "worksite/storm", "guard/guard"}) {
        const Outcome run = formic("run examples/" + file + ".yaml --json --record a.rec");
        EXPECT_EQ(last_hash(run), last_hash(formic("run examples/" + file + ".yaml --json"))) << file;
        const Outcome replay = formic("replay a.rec --json");
        EXPECT_EQ(replay.status, 0) << file << replay.out << replay.err;
        EXPECT_EQ(last_hash(replay), last_hash(run)) << file;
    }
}

TEST_F(Recording, ReplaysSeeksAndTracesWithoutTheSources) {
    record_lookouts();
    ASSERT_EQ(shell("rm s.yaml lookout.yaml").status, 0);
    EXPECT_THAT(formic("replay a.rec").out, StartsWith("Replayed a.rec: 5 ticks matched.\nAt tick 5 "));
    EXPECT_THAT(formic("replay a.rec --tick 3").out,
                StartsWith("At tick 3 (0.05 s):\nlookout: 6 agents\n  calm   5\n  alert  1\n"));
    EXPECT_THAT(formic("replay a.rec --trace").out, HasSubstr("g: calm -> alert"));
    EXPECT_THAT(formic("replay a.rec --trace --tick 4").out,
                AllOf(HasSubstr("the \"rest\".1: calm -> gone"), Not(HasSubstr("g: calm"))));
}

TEST_F(Recording, ExplainsAnAgentByAnyOfItsNames) {
    record_lookouts();
    const Outcome why = formic("replay a.rec --why g --tick 2");
    EXPECT_EQ(why.status, 0) << why.err;
    EXPECT_THAT(
        why.out,
        AllOf(StartsWith(
                  "Tested for g in tick 2:\n"
                  "  calm: when dist < sight and can_see(), to alert: condition false  (lookout.yaml:8)\n"),
              HasSubstr("    dist = 25\n    sight = 20\n"), HasSubstr("g at tick 2: calm\n"),
              HasSubstr("\n  n = 0\n")));
    EXPECT_EQ(formic("replay a.rec --why 'lookout#0' --tick 2").out, why.out);
    EXPECT_EQ(formic("replay a.rec --why 0 --tick 2").out, why.out);
    EXPECT_THAT(
        formic("replay a.rec --why g --tick 3 --json").out,
        StartsWith(
            R"j({"tested": "when dist < sight and can_see()", "by": "g", "tick": 3, "state": "calm", )j"
            R"("target": "to alert", "verdict": "fired", "values": [{"code": "dist", "value": 12})"));
    EXPECT_THAT(formic("replay a.rec --why 5 --tick 4").out,
                AllOf(HasSubstr("when dist == 77: fired"), HasSubstr("at tick 4: dead")));
}

TEST_F(Recording, SaysWhyNothingWasTested) {
    record_lookouts();
    int member = 0;
    for (const std::string reason : {"it is paused", "it has finished", "it has faulted", "it is dead"}) {
        const Outcome outcome =
            formic("replay a.rec --tick 5 --why 'the \"rest\"." + std::to_string(member++) + "'");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out, AllOf(StartsWith("Nothing was tested"), HasSubstr(reason)));
    }
    EXPECT_THAT(formic("replay a.rec --tick 5 --why 4 --json").out,
                StartsWith(R"({"untested": "it is dead")"));
}

TEST_F(Recording, NamesWhereAnEditFirstMatters) {
    record_lookouts();
    EXPECT_EQ(formic("replay --with lookout.yaml a.rec").status, 0);
    ASSERT_EQ(shell("sed 's/n = 1/n = 2/' lookout.yaml >new && mv new lookout.yaml").status, 0);
    const Outcome outcome = formic("replay a.rec --with lookout.yaml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("2 ticks matched"), HasSubstr("differs at tick 3, in g.n:")));
    EXPECT_THAT(
        formic("replay a.rec --with lookout.yaml --json").out,
        HasSubstr(R"("difference": {"tick": 3, "behavior": "lookout", "agent": "g", "variable": "n")"));
    const Outcome why = formic("replay a.rec --with lookout.yaml --why g --tick 3");
    EXPECT_EQ(why.status, 1);
    EXPECT_THAT(why.out, AllOf(HasSubstr("to alert: fired"), HasSubstr("differs at tick 3")));
}

TEST_F(Recording, FromTheFirstReleaseIsShownPastItsDifference) {
    const std::string replay = "replay '" FORMIC_SOURCE_DIR "/tests/saving/samples/version1/mine.rec'";
    const Outcome whole = formic(replay);
    EXPECT_EQ(whole.status, 1) << whole.err;
    EXPECT_THAT(whole.out,
                AllOf(HasSubstr("2 ticks matched"), HasSubstr("differs at tick 3, in mine#0.gold:"),
                      HasSubstr("earlier release"), HasSubstr("At tick 12 ")));
    const Outcome why = formic(replay + " --tick 4 --why 1");
    EXPECT_EQ(why.status, 1) << why.err;
    EXPECT_THAT(why.out,
                AllOf(HasSubstr("every 1s"), HasSubstr("gold = 1000"), HasSubstr("differs at tick 3")));
    for (const std::string tick : {"5", "8", "12"}) {
        const Outcome later = formic((replay + " --tick ").append(tick));
        EXPECT_EQ(later.status, 0) << later.out << later.err;
        EXPECT_THAT(later.out, StartsWith("At tick " + tick));
    }
}

// Its keyframes lack the script's local, which counts the ticks.
TEST_F(Recording, FromTheFirstReleaseSeeksPastAKeyframeThatLacksSomething) {
    const Outcome outcome =
        formic("replay '" FORMIC_SOURCE_DIR "/tests/saving/samples/version1/tally.rec' --tick 8 --why 0");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("total = 8"));
}

TEST_F(Recording, ReplaysUpToACut) {
    ASSERT_EQ(formic("run examples/guard/guard.yaml --ticks 500 --record a.rec").status, 0);
    ASSERT_EQ(shell("head -c $(($(wc -c <a.rec) / 2)) a.rec >cut.rec").status, 0);
    const Outcome outcome = formic("replay cut.rec");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("cut short"), Not(HasSubstr("500 ticks"))));
}

TEST_F(Recording, RefusesBadInput) {
    record_lookouts();
    write("part.txt", "states: {a: }");
    write("rules.fll", "Engine: precious");
    write("saver.yaml", "agents: [{behavior: whole}]\nsteps: [{save: rules.fll}]");
    write("whole", "states: {p: {use: part.txt}}");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"replay missing.rec", "missing.rec: error: "},
        {"replay s.yaml", "s.yaml: error: "},
        {"replay a.rec --tick 6", "goes from 0 to 5"},
        {"replay a.rec --why g", "--tick"},
        {"replay a.rec --tick 1 --why 'lokout#2'", "did you mean 'lookout#2'?"},
        {"replay a.rec --tick 1 --why 'the rest.2'", "did you mean 'the \"rest\".2'?"},
        {"replay a.rec --tick 1 --why 'the \"rest\"'", "is a group"},
        {"replay a.rec --tick 1 --why 6", "the last is 'lookout#5'"},
        {"replay a.rec --with missing.yaml", "missing.yaml: error: "},
        {"replay a.rec --with examples/guard/guard.yaml", "'guard'"},
        {"run s.yaml --record ./s.yaml", "the run uses this file"},
        {"run whole --record part.txt", "the run uses this file"},
        {"run examples/ambush/ambush.yaml --record examples/ambush/ambush.snap", "the run uses this file"},
        {"run s.yaml --record rules.fll", "is no save or recording"},
        {"run saver.yaml", "is no save or recording"},
        {"run s.yaml --record a.json", "such as .rec"},
        {"run s.yaml --record no/a.rec", "no/a.rec: error: "},
    };
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = formic(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
    }
}

TEST_F(Recording, AWatchedRunEndsAfterItsTicksWithTheUsualHash) {
    const std::string run = "run examples/guard/guard.yaml --ticks 3";
    EXPECT_EQ(last_hash(formic(run + " --watch")), last_hash(formic(run)));
}

TEST_F(Recording, AWatchedRunTakesEditsUntilItIsInterrupted) {
    write("b.yaml", "states: {p: {use: part.yaml}}");
    write("part.yaml", "update: log 'one'");
    write("edit.sh", R"sh(
await() {
    for _ in $(seq 1200); do grep -q "$1" seen && return; sleep 0.05; done
    kill $run; echo "never saw $1" >&2; exit 9
}
: >seen
"$1" run b.yaml --watch --record a.rec >>seen 2>&1 &
run=$!
await 'logs: one'
echo 'update: oops = 1' >part.yaml
await 'part.yaml:1:9: error'
echo "update: log 'two'" >part.yaml
await 'logs: two'
kill -INT $run
wait $run
status=$?
cat seen
exit $status
)sh");
    const Outcome outcome = shell("sh edit.sh '" FORMIC_COMMAND "'");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("reloaded at tick"), HasSubstr("Ran b for")));
    const Outcome replay = formic("replay a.rec");
    EXPECT_THAT(replay.out, Not(HasSubstr("cut short")));
    EXPECT_EQ(last_hash(replay), last_hash(outcome));
}

}  // namespace
}  // namespace formic::testing
