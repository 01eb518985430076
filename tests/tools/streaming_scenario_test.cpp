// The steps `stream_out` and `stream_in`.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view mole = R"(behavior: mole
host:
  dig_to: {task: [agent]}
  squeak: {action: []}
  mate: {query: [], returns: agent}
inputs: {position: vec2, friend: agent<mole>}
vars: {age: int, partner: agent}
events: {go: }
update: age += 1; squeak(); partner = mate()
on: {go: digging}
states:
  idle:
  digging: {tree: {task: dig_to(friend)}, on: {done: there, failed: lost}}
  there:
  lost:
)";

class StreamingScenario : public Sandbox {
protected:
    /// The steps start on line 8.
    Outcome run(const std::string& steps, const std::string& flags = "") {
        write("mole.yaml", mole);
        write("s.yaml", R"(dt: 1/4
host: {dig_to: {speed: 4}, squeak: , mate: none, king.mate: moles.1, moles.0.mate: king}
agents:
- {name: king, behavior: mole.yaml, set: {position: [9, 0], friend: moles.0}}
- {name: moles, behavior: mole.yaml, count: 2, set: {friend: king}}
- {name: guest, behavior: mole.yaml, set: {position: [0, 9], friend: moles.1}}
steps:
)" + steps);
        return formic("run s.yaml " + flags);
    }

    void expect_pass(const std::string& steps, const std::string& flags = "") {
        const Outcome outcome = run(steps, flags);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(StreamingScenario, AgentsComeBackWithTheirNamesAndStandIns) {
    expect_pass(R"(
- always: all(m in moles, m.age <= king.age) and count(mole) == 1 + count(moles) + int(alive(guest))
- tick: 2
- stream_out: {cellar: [moles, guest, moles.0]}
- tick: 3
- expect: {moles: {alive: 0}, guest: {alive: false}}
- stream_in: cellar
- tick: 1
- expect: {moles: {alive: 2, age: 3, friend: king, called: {squeak: 6}}, guest.friend: moles.1}
- expect: {king.partner: moles.1, moles.0.partner: king, moles.1.partner: none}
- stream_out: {cellar: moles.1}
- stream_in: cellar
- {until: 'moles[1].age == 5', within: 0.5s}
)");
    EXPECT_THAT(run("- stream_out: {a: moles}\n- stream_in: a\n- tick: 1\n- print: king\n").out,
                HasSubstr("partner = moles.1"));
}

TEST_F(StreamingScenario, AChaseGoesOnInsideTheGroupAndAcrossItsBorderAndIsReplayed) {
    expect_pass(R"(
- send: {to: [moles.0, guest], event: go}
- until: moles[0].position.x == 2
- stream_out: {cellar: [moles, guest]}
- stream_out: {hall: king}
- wait: 1s
- stream_in: hall
- stream_in: cellar
- tick: 1
- expect: {moles.0.position: [3, 0], guest.position: [0, 6]}
- {until: 'in(moles[0], there) and in(guest, there)', within: 2s}
)",
                "--record a.rec");
    const Outcome replayed = formic("replay a.rec");
    EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
}

TEST_F(StreamingScenario, ALoadGoesBackToWhoWasOutAtTheSave) {
    expect_pass(R"(
- tick: 1
- save: all.snap
- stream_out: {cellar: moles}
- save: some.snap
- reload: mole.yaml
- stream_in: cellar
- tick: 1
- load: all.snap
- expect: {moles: {alive: 2, age: 1, called: {squeak: 4}}}
- load: some.snap
- expect: {moles: {alive: 0}}
- stream_in: cellar
- expect: {moles: {alive: 2, age: 1}}
)");
}

TEST_F(StreamingScenario, AGroupCannotGoOutOrComeInTwice) {
    const Outcome outcome = run(R"(- stream_out: {cellar: moles}
- stream_out: {cellar: king}
- stream_in: cellar
- stream_in: cellar
- expect: {mole: {alive: 4}}
)");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(errors(outcome),
                ElementsAre("s.yaml:9:16: error: cannot stream 'cellar' out: it is out already",
                            "s.yaml:11:14: error: cannot stream 'cellar' in: it is not out"));
}

TEST_F(StreamingScenario, MistakesAreLocated) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"- stream_out: moles", "a label with its agents"},
        {"- stream_out: {cellar: mols}", "unknown agent 'mols'"},
        {"- stream_out: {attic: []}", "the name of an agent or a group"},
        {"- stream_in: celar", "did you mean 'cellar'?"},
        {"- stream_in: {cellar: moles}", "the label"},
    };
    std::string steps;
    for (const auto& entry : cases) steps += entry.first + '\n';
    expect_refusals(run(steps), 8, cases);
}

}  // namespace
}  // namespace formic::testing
