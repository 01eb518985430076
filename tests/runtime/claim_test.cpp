// Resources and claims, as docs/claims.md describes them. A tick is 0.25 s.
#include <gmock/gmock.h>

#include <array>

#include "runtime/journal.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

/// Wolves that each claim the first hero, in the state `hunt`.
struct Pack {
    explicit Pack(std::size_t count, int capacity = 1, const std::string& settings = "",
                  const std::string& child = "{wait: 0.5s}") {
        const std::string hero_text = "behavior: hero\nresources: {attackers: " + std::to_string(capacity) +
                                      "}\nvars: {left: int}\nupdate: left = free(attackers)";
        const std::string wolf_text = R"yaml(
behavior: wolf
inputs: {prey: agent<hero>, rank: 0}
vars: {biting: false, failures: 0, few: "list<int, 1>"}
events: {stun: , wake: , quit: , break: }
on:
  quit: away
  break: {do: "few[0] = 1"}
states:
  hunt:
    tree: {claim: [do: biting = true, )yaml" +
                                      child + "], of: prey.attackers, finally: biting = false" + settings +
                                      R"yaml(}
    on:
      failed: {do: failures += 1}
      stun: {push: stunned}
  stunned: {on: {wake: {pop: true}}}
  away:
)yaml";
        const std::array<SourceText, 1> others{{{"hero.yaml", hero_text}}};
        heroes = &*world.add(program(hero_text));
        wolves = &*world.add(*load_text({"wolf.yaml", wolf_text}, others));
        hero = *heroes->spawn();
        while (agents.size() < count) agents.push_back(*wolves->spawn({{"prey", hero}}));
    }

    /// Who is biting after each tick, such as `0,01,`. The stunned are left out.
    std::string ticks(int count) {
        std::string biters;
        for (int i = 0; i < count; ++i) {
            static_cast<void>(world.tick(0.25));
            for (std::size_t wolf = 0; wolf < agents.size(); ++wolf) {
                if (wolves->status(agents[wolf]) == AgentStatus::Running &&
                    states_of(*wolves, agents[wolf]) == "hunt" &&
                    *wolves->get(agents[wolf], "biting") == Value(true))
                    biters += std::to_string(wolf);
            }
            biters += ',';
        }
        return biters;
    }
    void send(std::size_t wolf, std::string_view event) {
        *wolves->send(agents[wolf], *wolves->event(event));
    }
    [[nodiscard]] Value failures(std::size_t wolf) const { return *wolves->get(agents[wolf], "failures"); }

    World world;
    Population* heroes;
    Population* wolves;
    Agent hero;
    std::vector<Agent> agents;
};

const std::string for_ever = "{wait: 1000s}";

TEST(Claims, AreGrantedAtTheCommitAndTakeTurns) {
    EXPECT_EQ(Pack(3).ticks(11), ",0,0,,1,1,,2,2,,0,");
    EXPECT_EQ(Pack(3, 2).ticks(9), ",01,01,,2,02,0,1,12,");
    EXPECT_EQ(Pack(2, 0).ticks(4), ",,,,");
}

TEST(Claims, GoByPriorityAndTakeNothingFromAHolder) {
    Pack pack(3, 1, ", priority: rank");
    *pack.wolves->set(pack.agents[1], "rank", 2.0F);
    *pack.wolves->set(pack.agents[0], "rank", std::numeric_limits<float>::quiet_NaN());
    EXPECT_EQ(pack.ticks(2), ",1,");
    *pack.wolves->set(pack.agents[2], "rank", 9.0F);
    EXPECT_EQ(pack.ticks(4), "1,,2,2,");
}

TEST(Claims, CountWhatIsFree) {
    Pack pack(2, 3, "", for_ever);
    pack.ticks(1);
    EXPECT_EQ(*pack.heroes->get(pack.hero, "left"), Value(3));
    pack.ticks(1);
    EXPECT_EQ(*pack.heroes->get(pack.hero, "left"), Value(1));
    *pack.wolves->despawn(pack.agents[0]);
    pack.ticks(1);
    EXPECT_EQ(*pack.heroes->get(pack.hero, "left"), Value(2));
}

TEST(Claims, AreGivenBackHoweverTheHolderStops) {
    for (const std::string_view how : {"quit", "stun", "break"}) {
        Pack pack(2, 1, "", for_ever);
        EXPECT_EQ(pack.ticks(3), ",0,0,");
        pack.send(0, how);
        EXPECT_EQ(pack.ticks(3), ",1,1,") << how;
    }
    Pack pack(2, 1, "", for_ever);
    pack.ticks(3);
    *pack.wolves->despawn(pack.agents[0]);
    EXPECT_EQ(pack.ticks(1), "1,");
}

TEST(Claims, LoseNoTokenToAStunBetweenAskingAndGetting) {
    Pack pack(3);
    pack.ticks(1);
    pack.send(0, "stun");
    EXPECT_EQ(pack.ticks(5), ",1,1,,2,");
    pack.send(0, "wake");
    EXPECT_EQ(pack.ticks(4), "2,,0,0,");
}

TEST(Claims, FailWhenTheOwnerIsGone) {
    Pack pack(2, 1, "", for_ever);
    pack.ticks(2);
    *pack.heroes->despawn(pack.hero);
    *pack.heroes->spawn();  // In the same row.
    EXPECT_EQ(pack.ticks(1), ",");
    EXPECT_EQ(pack.failures(0), Value(1.0F));
    EXPECT_EQ(pack.failures(1), Value(1.0F));
}

TEST(Claims, FailWhenTheirPatienceEnds) {
    Pack pack(2, 1, ", patience: 0.5s", for_ever);
    pack.ticks(2);
    EXPECT_EQ(pack.failures(1), Value(0.0F));
    pack.ticks(1);
    EXPECT_EQ(pack.failures(1), Value(1.0F));
    EXPECT_EQ(pack.failures(0), Value(0.0F));
    EXPECT_EQ(Pack(2, 1, ", patience: 0s", for_ever).ticks(3), ",0,0,");
}

TEST(Claims, StayWithAPausedHolderAndPassOverAPausedWaiter) {
    Pack pack(3);
    pack.ticks(2);
    *pack.wolves->set_paused(pack.agents[0], true);
    *pack.wolves->set_paused(pack.agents[1], true);
    EXPECT_EQ(pack.ticks(3), ",,,");
    *pack.wolves->set_paused(pack.agents[0], false);
    EXPECT_EQ(pack.ticks(3), "0,,2,");
}

const std::string own = "resources: {hands: 1, feet: 1}\n";

TEST(Claims, KeepTheirChildSuspendedUntilGrantedAgain) {
    Journal journal(
        own +
        with_tree("{claim: [do: note('a'), {parallel: [task: job('j'), wait: 1s], needs: any}], of: hands}"));
    EXPECT_EQ(journal.ticks(3), ",a start:j,j,");
    EXPECT_EQ(journal.hear("stun"), "suspend:j");
    *journal.population.set_param("hands", 0);
    EXPECT_EQ(journal.hear("wake"), "");
    EXPECT_EQ(journal.ticks(8), ",,,,,,,,");
    *journal.population.set_param("hands", 1);
    EXPECT_EQ(journal.tick(0), "resume:j j");
    EXPECT_EQ(journal.ticks(3), "j,j,j halt:j done,");
}

TEST(Claims, AreRevokedWhenTheCapacityFalls) {
    Journal journal(own + "vars: {left: int}\nupdate: left = free(feet)\n" +
                    with_tree("{claim: {claim: {task: job('j')}, of: feet}, of: hands}"));
    EXPECT_EQ(journal.ticks(3), ",,start:j,");
    EXPECT_EQ(journal.get("left"), Value(0));
    *journal.population.set_param("hands", 0);
    EXPECT_EQ(journal.ticks(2), "suspend:j,,");
    EXPECT_EQ(journal.get("left"), Value(1));
    *journal.population.set_param("hands", 1);
    EXPECT_EQ(journal.ticks(2), ",resume:j j,");
}

TEST(Claims, WithNoPatienceGetAChanceWhenTheyWaitAgain) {
    Journal journal(own + with_tree("{claim: {task: job('j')}, of: hands, patience: 0s}"));
    EXPECT_EQ(journal.ticks(2), ",start:j,");
    EXPECT_EQ(journal.hear("stun", "wake"), "suspend:j");
    EXPECT_EQ(journal.tick(), "resume:j j");
    *journal.population.set_param("hands", 0);
    EXPECT_EQ(journal.ticks(2), "suspend:j,halt:j failed,");
}

TEST(Claims, SpendNoPatienceWhileTheClaimAroundThemWaits) {
    Journal journal(own + with_tree("{claim: {claim: succeed, of: feet, patience: 0.5s}, of: hands}"));
    *journal.population.set_param("feet", 0);
    journal.ticks(2);
    *journal.population.set_param("hands", 0);
    EXPECT_EQ(journal.ticks(6), ",,,,,,");
    *journal.population.set_param("hands", 1);
    EXPECT_EQ(journal.ticks(2), ",failed,");
}

TEST(Claims, ExitAMachineThatLosesItsResource) {
    Journal journal(own + with_tree("{claim: [do: note('a'), machine: m], of: hands}",
                                    "{m: {enter: note('in'), exit: note('out'), resume: note('no')}}"));
    EXPECT_EQ(journal.ticks(2), ",a in,");
    EXPECT_EQ(journal.hear("stun"), "out");
    EXPECT_EQ(journal.hear("wake"), "");
    EXPECT_EQ(journal.tick(), "in");
}

TEST(Claims, AreNotMistakenForTheNodesThatShareTheirCells) {
    Journal journal(
        own + "vars: {left: int}\nupdate: left = free(hands)\n" +
        with_tree("{sequence: [{repeat: {wait: 1s}, times: 3}, {claim: {wait: 1s}, of: hands}]}"));
    journal.ticks(4);
    EXPECT_EQ(journal.get("left"), Value(1));
}

TEST(Claims, OnWhatIsNoResourceAreLocatedErrors) {
    const auto error = [](const std::string& of) {
        return load_error(
            "behavior: t\nresources: {hands: 1}\nvars: {hp: 1, other: agent<t>, any: agent}\n"
            "tree: {claim: succeed, of: " +
            of + "}");
    };
    EXPECT_THAT(error("other.hand"),
                HasSubstr("4:34: error: 't' has no resource 'hand'; did you mean 'hands'?"));
    EXPECT_THAT(error("hp"), HasSubstr("'t' has no resource 'hp'"));
    EXPECT_THAT(error("any.hands"), HasSubstr("a plain agent has no resource 'hands'"));
    EXPECT_THAT(error("hp.hands"), HasSubstr("needs an agent"));
    EXPECT_THAT(error("2"), HasSubstr("'of' takes a resource"));
    EXPECT_THAT(load_error("tree: {claim: succeed}"), HasSubstr("'claim' needs 'of' beside it"));
    EXPECT_THAT(load_error("resources: {hands: 1}\nenter: hands = 2"), HasSubstr("is a resource"));
    EXPECT_THAT(load_error("resources: {hands: -1}"), HasSubstr("1:20"));
}

TEST(Claims, NameTheirOwnResourceInAUsedFile) {
    const std::string base =
        own + "vars: {left: int}\nupdate: left = free(hands)\ntree: {claim: {wait: 9s}, of: hands}";
    const std::array<SourceText, 1> others{{{"base.yaml", base}}};
    World world;
    Population& users = *world.add(*load_text({"user.yaml", "use: base\nresources: {hands: 3}"}, others));
    const Agent user = *users.spawn();
    *world.tick(0.25);
    *world.tick(0.25);
    EXPECT_EQ(*users.get(user, "left"), Value(2));
    EXPECT_THAT(refusal(load_text({"user.yaml", "use: base\nwith: {hands: 3}"}, others)),
                HasSubstr("2:8: error: 'base' has no param 'hands'; it is one of its resources"));
}

TEST(Claims, AreRefusedByAWorldWhoseOwnerHasNoSuchResource) {
    const std::array<SourceText, 1> others{{{"bed.yaml", "resources: {sleepers: 1}"}}};
    World world;
    *world.add(program("behavior: bed\nparams: {sleepers: {type: int, default: 1}}"));
    const Program guest =
        *load_text({"guest.yaml", "vars: {b: agent<bed>}\ntree: {claim: succeed, of: b.sleepers}"}, others);
    EXPECT_THAT(refusal(world.add(guest)), HasSubstr("has no resource called 'sleepers'"));
}

}  // namespace
}  // namespace formic::testing
