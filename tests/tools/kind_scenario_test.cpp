// Scenarios and commands with behaviours that use a base.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class KindScenario : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("unit.yaml", R"(behavior: unit
host: {brave: {query: [], returns: bool}}
events: {hit: , cried: }
vars: {hp: 10, rival: agent<unit>, loot: "list<int, 4>"}
on: {hit: {when: not brave(), do: [hp -= 1, emit cried], to: hurt}}
states: {fine: , hurt: }
)");
        write("archer.yaml", "behavior: archer\nuse: unit\nvars: {arrows: 3, odd: 0}\n");
        write("knight.yaml", "behavior: knight\nuse: unit\nvars: {odd: false}\n");
        write("boss.yaml", "behavior: boss\nmembers: unit\n");
    }

    /// The steps start on line 8.
    Outcome run(const std::string& steps, const std::string& more_agents = "") {
        write("s.yaml", R"(host: {brave: false}
agents:
- {name: bows, behavior: archer.yaml, count: 2, set: {rival: sir}}
- {name: sir, behavior: knight.yaml}
- {name: king, behavior: boss.yaml}
)" + more_agents + "\nsteps:\n" +
                            steps);
        return formic("run s.yaml");
    }
};

TEST_F(KindScenario, AKindStandsForAllItsBehaviours) {
    const Outcome outcome = run(R"(
- set: {unit.hp: 5, all unit.loot: [1, 2]}
- join: {unit: king}
- expect: {unit: {alive: 3, in: fine, leader: king, slot: {max: 2}, loot.1: 2}, sir.slot: 2}
- host: {all unit.brave: true, sir.brave: false}
- send: {to: all unit, event: hit}
- tick: 1
- expect: {unit: {count_in: {hurt: 1}, sum_of: {hp: 14}, called: {brave: 3}, emitted: {event: cried, count: 1}}}
- print: unit
- pause: unit
- expect: {unit.status: paused, king.status: running}
- despawn: unit
- expect: {unit.alive: 0, bows.alive: 0}
)");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("archer at tick 1: 2 agents\n  fine  2\n"));
    EXPECT_THAT(outcome.out, HasSubstr("knight at tick 1: 1 agent\n  hurt  1\n"));
}

TEST_F(KindScenario, TheNameOfAPopulationMeansOnlyThatOne) {
    const Outcome outcome = run("- expect: {unit.alive: 4, all unit.alive: 7, all archer.alive: 2}\n",
                                "- {behavior: unit.yaml, count: 4}");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(KindScenario, AReloadCanChangeWhoIsOfAKind) {
    write("boss2.yaml", "behavior: boss\nuse: unit\n");
    const Outcome outcome =
        run("- expect: {unit.alive: 3}\n- reload: boss2.yaml\n- expect: {unit.alive: 4}\n");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(KindScenario, EachBehaviourMustHaveWhatIsNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"- set: {unit.arrows: 1}", "'knight' has no param, input or var 'arrows'"},
        {"- set: {unit.odd: 1}", "'archer' and 'knight' do not declare 'odd' alike"},
        {"- set: {sir.rival: king}", "expected an agent<unit>, but 'king' is an agent<boss>"},
        {"- join: {king: king}", "not 'boss'"},
        {"- print: all unti", "did you mean 'all unit'?"},
    };
    std::string steps;
    for (const auto& entry : cases) steps += entry.first + '\n';
    expect_refusals(run(steps), 8, cases);
}

TEST_F(KindScenario, AnAbstractBaseIsCheckedThroughItsUsersAndCanBeConverted) {
    write("base.yaml",
          "vars: {n: 0}\nfunctions: {power: {abstract: true, returns: float}}\nupdate: n = power()\n");
    write("user.yaml", "use: base\nfunctions: {power: {value: 2}}\n");
    const Outcome both = formic("check base.yaml user.yaml");
    EXPECT_EQ(both.status, 0) << both.err;
    EXPECT_THAT(both.out, HasSubstr("checked 1 behaviour: no findings"));
    EXPECT_THAT(formic("check base.yaml boss.yaml").err, HasSubstr("base.yaml: skipped, as it is abstract"));
    EXPECT_THAT(formic("convert base.yaml").out, HasSubstr("abstract: true"));
    EXPECT_THAT(errors(formic("run base.yaml")), ElementsAre(HasSubstr("abstract")));
    EXPECT_THAT(formic("convert user.yaml base.yaml").err, HasSubstr("the input uses this file"));
}

}  // namespace
}  // namespace formic::testing
