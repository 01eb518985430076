// Adding to the states of a used file.
#include <string>

#include "formats/family.hpp"

namespace formic::testing {
namespace {

const Family fighters{{"enemy.yaml", R"(
events: {see: , lose: , hit: }
states:
  active:
    states:
      idle: {on: {see: combat}}
      combat:
        enter: log 'enemy'
        exit: log 'enemy'
        on: {hit: shoot}
        states:
          shoot: {on: {lose: idle}}
  dead:)"},
                      {"archer.yaml", R"(
use: enemy
extend:
  active.combat: {enter: log 'archer', exit: log 'archer', states: {cover: }})"},
                      {"peek.yaml", "enter: log 'peek'\nstates: {low: , high: }"},
                      {"peeker.yaml", "use: archer\nextend: {cover: {use: peek}}"}};

TEST(Extend, JoinsThroughSeveralLevels) {
    Member member(R"(
use: archer
extend:
  combat: {enter: log 'user', exit: log 'user', initial: cover}
  cover: {on: {lose: shoot}})",
                  fighters);
    EXPECT_EQ(member.hear("see"), "enemy archer user");
    EXPECT_EQ(member.states(), "active.combat.cover");
    EXPECT_EQ(member.hear("lose"), "");
    // The base's own transition still leaves its state.
    EXPECT_EQ(member.hear("hit"), "user archer enemy enemy archer user");
}

TEST(Extend, ItsTransitionsComeFirst) {
    Member member("use: archer\nextend: {combat: {on: {hit: {to: cover, internal: true}}}}", fighters);
    member.hear("see");
    EXPECT_EQ(member.hear("hit"), "");
    EXPECT_EQ(member.states(), "active.combat.cover");
}

TEST(Extend, WorksInsideAndIntoFilesThatStatesUse) {
    Member member(R"(
events: {swap: }
states:
  left: {use: archer, on: {swap: right}}
  right: {use: archer}
extend:
  right.active.combat: {enter: log 'right'})",
                  fighters);
    EXPECT_EQ(member.hear("see"), "enemy archer");
    member.hear("swap");
    EXPECT_EQ(member.hear("see"), "enemy archer right");
}

TEST(Extend, AnEntryCanUseAFileWhichCountsOnce) {
    Member member(R"(
use: peeker
initial: cover
extend:
  cover: {use: peek}
  cover.low: {enter: log 'low'})",
                  fighters);
    EXPECT_EQ(member.tick(), "enemy archer peek low");
}

TEST(Extend, ADiamondAppliesEachEntryOnce) {
    EXPECT_EQ(Member("use: [archer, peeker]\ninitial: cover", fighters).tick(), "enemy archer peek");
}

TEST(Extend, AnAddedStateDoesNotTakeOverTheNamesOfTheBase) {
    for (const char* added : {"{idle: }", "{hide: {states: {idle: }}}"}) {
        Member member(std::string("use: enemy\nextend: {combat: {on: {hit: idle}, states: ") + added + "}}",
                      fighters);
        member.hear("see");
        member.hear("lose");
        EXPECT_EQ(member.states(), "active.idle") << added;
    }
    Member member("use: enemy\nextend: {shoot: {on: {hit: idle}}, combat: {states: {idle: }}}", fighters);
    member.hear("see");
    member.hear("hit");
    EXPECT_EQ(member.states(), "active.combat.idle");
}

TEST(Extend, AMistakeGivesOneError) {
    expect_one_error_each(
        fighters,
        {{"use: enemy\nextend: {combta: {states: {x: }}}\non: {hit: x}", "user.yaml:2:10",
          "did you mean 'combat'?"},
         {"use: enemy\nextend: {active.combta: }", "user.yaml:2:10", "did you mean 'active.combat'?"},
         {"use: enemy\nextend: {active.shoot: }", "user.yaml:2:10", "did you mean"},
         {"use: enemy\nextend: {.combat: }", "user.yaml:2:10", "no state '.combat'"},
         {"states: {a: }\nextend: {b: }", "user.yaml:2:10", "there is no 'use'"},
         {"use: enemy\nstates: {own: }\nextend: {own: }", "user.yaml:3:10", "a state of this file"},
         {"states: {a: {use: peek}, b: {use: peek}}\nextend: {low: }", "user.yaml:2:10",
          "'a.low' or 'b.low'"},
         {"use: enemy\nextend: {combat: , active.combat: }", "user.yaml:2:20", "extended twice"},
         {"use: enemy\nextend: {combat: {states: {shoot: }}}", "user.yaml:2:28", "put it under 'extend'"},
         {"use: enemy\nextend: {combat: {with: {n: 1}}}", "user.yaml:2:26", "has no 'use'"},
         {"use: enemy\nextend: {combat: {enter: x = 1}}", "user.yaml:2:26", "'x'"},
         {"use: gone\nextend: {combat: }", "user.yaml:1:6", "no file 'gone'"}});
}

}  // namespace
}  // namespace formic::testing
