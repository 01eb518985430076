// `always` and `until`.
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr std::string_view champion = R"(behavior: champion
enums: {mood: [calm, angry]}
resources: {attackers: 2}
params: {armour: {type: int, default: 3}, path: {type: "list<int, 4>", default: [5, 6]}}
globals: {night: false, stock: {type: "map<symbol, int, 4>", default: {wood: 3}}}
vars: {hp: 10, temper: mood, born: {type: moment, initial: now}}
update: hp -= 1
states: {well: {transitions: [{when: hp < 7, to: hurt}]}, hurt: }
)";

constexpr std::string_view foe = R"(behavior: foe
vars: {prey: agent<champion>, swinging: false, luck: 0.5}
update: luck = random()
states:
  fight:
    tree:
      claim: [do: swinging = true, wait: 1s]
      of: prey.attackers
      finally: swinging = false
    on: {done: rest}
  rest:
)";

class ConditionScenario : public Sandbox {
protected:
    /// `rest` starts on line 7.
    Outcome run(const std::string& rest, const std::string& command = "run s.yaml") {
        write("champion.yaml", champion);
        write("foe.yaml", foe);
        write("grunt.yaml", "behavior: grunt\nuse: foe\n");
        write("brute.yaml", "behavior: brute\nuse: foe\nextend: {rest: {states: {snore: }}}\n");
        write("s.yaml", R"(dt: 1/4
agents:
- {name: hero, behavior: champion.yaml}
- {name: mob, behavior: grunt.yaml, count: 3, set: {prey: hero}}
- {name: boss, behavior: brute.yaml, set: {prey: hero}}

)" + rest);
        return formic(command);
    }

    void expect_pass(const std::string& rest) {
        const Outcome outcome = run(rest);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
};

TEST_F(ConditionScenario, ConditionsSeeAgentsSetsStatesGlobalsAndTime) {
    expect_pass(R"(always:
- count(f in agents(foe), f.swinging) <= 2 - free(hero.attackers)
- count(agents(foe)) == 4 and count(mob) == 3 and count(grunt) == 3 and is(boss, foe)
- all(f in foe, f.prey == hero and (in(f, fight) or in(f, rest)))
- hero.hp == 10 - time * 4 and since(hero.born) == time and now > hero.born
- hero.armour == 3 and hero.path[1] == 6 and sum(hero.path) == 11 and hero.temper == 'calm'
- stock['wood'] == 3 and not night
- all(hero in mob, hero != boss)
steps:
- until: in(mob[1], rest)
- expect: {mob.2: {in: fight}}
- until: count(f in foe, in(f, rest.snore)) == 1
- expect: {boss: {in: snore}}
)");
}

TEST_F(ConditionScenario, UntilRunsJustTheTicksThatItNeeds) {
    expect_pass(R"(steps:
- until: hero.hp == 10
- expect: {hero.hp: 10}
- {within: 1s, until: hero.hp <= 6}
- expect: {hero.hp: 6}
- until: time >= 2s
- expect: {hero.hp: 2}
)");
}

TEST_F(ConditionScenario, UntilFailsAtItsLimitAndTheRunGoesOn) {
    const Outcome outcome = run(R"(steps:
- {until: hero.hp < 6, within: 1s}
- until: any(g in mob, g.luck > 2 and g.swinging) and false
- expect: {hero.hp: -234}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        errors(outcome),
        ElementsAre("s.yaml:8:11: error: at tick 4 (1s), this has not come true within 1s: hero.hp is 6",
                    HasSubstr("s.yaml:9:10: error: at tick 244 (61s), this has not come true within 60s: "
                              "any(g in mob, ...) is false, with g = mob.0 (g.luck is 0.")));
}

TEST_F(ConditionScenario, AFailureIsToldOnceAndNamesTheAgents) {
    const Outcome outcome = run(R"(always:
- count(f in agents(foe), f.swinging) <= 1
- all(c in champion, count(g in mob, g.prey == c and g.swinging) < 2)
- in(hero, well)
steps: {wait: 3s}
)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(
        errors(outcome),
        ElementsAre(
            "s.yaml:8:3: error: at tick 2 (0.5s), this does not hold: count(f in agents(foe), ...) is 2, "
            "for f = mob.0, mob.1",
            EndsWith("all(c in agents(champion), ...) is false, for c = hero (count(g in mob, ...) is 2, "
                     "for g = mob.0 (g.prey is hero; g.swinging is true), "
                     "mob.1 (g.prey is hero; g.swinging is true))"),
            AllOf(HasSubstr("s.yaml:10:3:"), EndsWith("this does not hold: in(hero, well) is false"))));
}

TEST_F(ConditionScenario, AStepHoldsFromThereOnAndSeesTheHostsChanges) {
    const Outcome outcome = run(R"(steps:
- tick: 2
- despawn: mob.0
- set: {night: true, hero.armour: 5, hero.attackers: 1}
- always: [hero.hp < 8, night, hero.armour == 5, hero.attackers == 1, count(mob) == 2, 'not alive(mob[0])']
- always: count(f in foe, f.swinging) <= 2 and alive(boss)
- tick: 2
- despawn: boss
- tick: 1
)");
    EXPECT_THAT(errors(outcome), ElementsAre(AllOf(HasSubstr("s.yaml:12:11: error: at tick 5"),
                                                   EndsWith("alive(boss) is false"))));
}

TEST_F(ConditionScenario, SpawnedAgentsAreSeenAsThePopulationGrows) {
    write("cell.yaml",
          "behavior: cell\nparams: {mass: 2}\nvars: {age: int}\nupdate: age += 1; spawn cell()\n");
    write("t.yaml", R"(agents: {behavior: cell.yaml}
always: sum(c in cell, c.mass) == 2 * count(cell) and 2 * count(c in cell, c.age == 0) == count(cell)
steps: [until: count(cell) > 20000, expect: {cell: {alive: 32768}}]
)");
    const Outcome outcome = formic("test t.yaml --threads 2");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(ConditionScenario, ABadIndexIsAFailureAtItsPlace) {
    const Outcome outcome = run("always: hero.hp > 8 or hero.path[hero.armour] > 0\nsteps: {tick: 4}\n");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(errors(outcome), ElementsAre(AllOf(HasSubstr("at tick 2 (0.5s), this cannot be worked out: "),
                                                   HasSubstr("hero.path"))));
}

TEST_F(ConditionScenario, AnInvariantThatNoTickFollowsIsCheckedAtTheEnd) {
    expect_pass("steps: [tick: 1, always: hero.hp > -99]\n");
    const Outcome outcome = run("steps: [tick: 1, always: hero.hp > 99]\n");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(errors(outcome), ElementsAre(HasSubstr("at tick 1 (0.25s), this does not hold")));
}

TEST_F(ConditionScenario, TheyChangeNoHashSaveOrRecording) {
    const std::string steps = "steps: [tick: 3, despawn: mob.0, save: a.snap, tick: 9]\n";
    const std::string always =
        "always: all(f in foe, f.luck < 1 or in(f, rest)) and hero.armour + "
        "size(hero.path) + free(hero.attackers) > 0\n";
    const Outcome plain = run(steps, "run s.yaml --record a.rec");
    ASSERT_EQ(shell("mv a.snap b.snap && mv a.rec b.rec").status, 0);
    const Outcome watched = run(always + steps, "run s.yaml --record a.rec");
    EXPECT_EQ(watched.status, 0) << watched.err;
    const auto hash_in = [](const Outcome& outcome) {
        return outcome.out.substr(outcome.out.find("hash"), 22);
    };
    EXPECT_EQ(hash_in(watched), hash_in(plain));
    EXPECT_EQ(shell("cmp a.snap b.snap && cmp a.rec b.rec").status, 0);
}

TEST_F(ConditionScenario, TheyGoOnThroughSavesLoadsAndReloads) {
    write("v2.yaml", R"(behavior: champion
resources: {attackers: 2}
params: {armour: {type: float, default: 3}}
vars: {health: {type: float, default: 10, renamed_from: hp}}
update: health -= 1
states: {fine: {renamed_from: well}}
)");
    const Outcome outcome = run(R"(always: ['hero.hp > 4 or not in(hero, well)', hero.armour == 3]
steps:
- tick: 2
- save: a.snap
- reload: v2.yaml
- tick: 3
- load: a.snap
- until: hero.health == 3
)");
    EXPECT_THAT(errors(outcome), ElementsAre(EndsWith("at tick 6 (1.5s), this does not hold: hero.hp is 4; "
                                                      "in(hero, well) is true")));
}

TEST_F(ConditionScenario, AReloadThatDropsWhatIsReadIsRefusedBeforeTheRun) {
    write("v2.yaml", "behavior: champion\nresources: {attackers: 2}\n");
    const Outcome outcome = run("always: hero.hp > 0\nsteps: [print: hero, reload: v2.yaml]\n");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(
        errors(outcome),
        ElementsAre(HasSubstr("s.yaml:7:14: error: 'champion' has no param, input or var 'hp'"),
                    HasSubstr("s.yaml:8:30: error: an 'always' cannot be checked after this reload")));
}

TEST_F(ConditionScenario, MistakesAreLocated) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"- until: hero.hp >", "expected"},
        {"- until: hero.hp", "a condition needs a bool, but this is"},
        {"- until: hreo.hp > 0", "did you mean 'hero'?"},
        {"- until: hero.hpp > 0", "did you mean 'hp'?"},
        {"- until: hp > 0", "say whose it is"},
        {"- until: hero.temper == 'clam'", "did you mean 'calm'?"},
        {"- until: hero.temper == calm", "written in quotes"},
        {"- until: in(hero, hrut)", "did you mean 'hurt'?"},
        {"- until: in(hurt)", "takes an agent and the name of a state"},
        {"- until: in(mob, rest)", "'in' needs an agent"},
        {"- until: in(mob[0], snore)", "'grunt' has no state 'snore'"},
        {"- until: count(agents(grnt)) > 0", "did you mean 'grunt'?"},
        {"- until: alive(mob[3])", "it has 3, numbered from 0"},
        {"- until: alive(mob[hero.armour])", "a plain number"},
        {"- until: free(hero.hp) > 0", "has no resource 'hp'"},
        {"- until: random() < 2", "cannot use 'random'"},
        {"- until: self == hero", "cannot use 'self'"},
        {"- until: count(near(foe, 3)) > 0", "ask agents(KIND)"},
        {"- until: is_afraid_of(hero)", "only built-in functions"},
        {"- until: [night]", "expected a condition"},
        {"- {until: night, within: -1s}", "a time of 0 to"},
        {"- {until: night, withn: 1s}", "only 'within' can stand beside 'until'"},
        {"- within: 1s", "'within' stands beside 'until'"},
        {"- always: []", "a condition, or a list of them"},
        {"- always: {night: true}", "expected a condition"},
    };
    std::string steps = "steps:\n";
    for (const auto& entry : cases) steps += entry.first + '\n';
    expect_refusals(run(steps), 8, cases);
}

TEST_F(ConditionScenario, TuningTakesNoCandidateThatBreaksAnInvariant) {
    write("car.yaml",
          "behavior: car\nparams: {speed: {default: 1.0, min: 0, max: 10}}\nvars: {x: 0.0}\n"
          "update: x += speed * dt\n");
    write("t.yaml", R"(dt: 1/4
agents: {name: c, behavior: car.yaml}
always: c.x <= 4
steps: {until: time >= 1s}
tune: {fitness: c.x, generations: 6, seeds: 1, unseen_seeds: 1}
)");
    const Outcome tuned = formic("tune t.yaml --threads 1");
    ASSERT_EQ(tuned.status, 0) << tuned.err;
    ASSERT_EQ(shell("echo 'tuned: car.tuned.yaml' >> car.yaml").status, 0);
    write("u.yaml", "agents: {name: c, behavior: car.yaml}\nsteps: {expect: {c.speed: {min: 3, max: 4}}}\n");
    const Outcome outcome = formic("test u.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(ConditionScenario, TheVarsOfSubtreesAreSetAndExpectedByTheirDottedNames) {
    write("clerk.yaml", R"(behavior: clerk
trees:
  tally:
    vars: {n: int, seen: "list<int, 4>"}
    tree: {sequence: [do: 'n += 1; append(seen, n)', wait: 9s]}
states: {busy: {tree: {subtree: tally}}}
)");
    write("t.yaml", R"(agents: {name: c, behavior: clerk.yaml}
steps:
- tick: 1
- expect: {c: {busy.tally.n: 1, busy.tally.seen: [1]}}
- set: {c.busy.tally.n: 7, c: {busy.tally.seen.0: 8}}
- expect: {c.busy.tally.n: 7, c.busy.tally.seen.0: 8, c.busy.tally.seen.size: 1, c.sum_of: {busy.tally.n: 7}}
)");
    const Outcome outcome = formic("test t.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    write("t.yaml", "agents: {name: c, behavior: clerk.yaml}\nsteps: {set: {c.busy.taly.n: 1}}\n");
    EXPECT_THAT(errors(formic("test t.yaml")), ElementsAre(HasSubstr("did you mean 'busy.tally.n'?")));
}

TEST_F(ConditionScenario, ACapacityIsSetAndExpectedAsAParam) {
    expect_pass(R"(steps:
- set: {hero.attackers: 4}
- tick: 2
- expect: {hero.attackers: 4, all foe: {swinging: true}}
)");
}

}  // namespace
}  // namespace formic::testing
