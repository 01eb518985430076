// Saves and reloads of a behaviour that specialises a base.
#include <string>
#include <vector>

#include "formats/family.hpp"

namespace formic::testing {
namespace {

Family base_with(const std::string& combat) {
    return {{"enemy.yaml", R"(
vars: {hp: 100}
events: {hit: , see: }
on: {hit: {do: hp -= 40}}
trees: {attack: {abstract: true}}
states:
  idle: {on: {see: shoot}}
  )" + combat}};
}

const std::string usual_combat = "combat: {states: {shoot: {tree: {subtree: attack}}}}";

const std::string covering_archer = R"(
use: enemy
trees: {attack: {sequence: [{wait: 2s}, {do: log 'twang'}, {wait: 60s}]}}
on: {hit: {do: log 'ouch', continue: true}}
extend:
  combat:
    transitions: [{when: hp < 70 and in(shoot), to: cover, once: true}]
    states:
      cover: {transitions: [{after: 3s, to: shoot, do: log 'back'}]})";

std::string logs_of_ticks(Member& member, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += member.tick() + ",";
    return all;
}

TEST(Archetype, ASaveGoesOnInAnAddedStateAndAReplacedSubtree) {
    Member first(covering_archer, base_with(usual_combat));
    first.hear("see");
    EXPECT_EQ(first.hear("hit"), "ouch");
    ASSERT_EQ(first.states(), "combat.cover");
    for (const std::string coming : {",,back,,", "twang,,,,"}) {
        Member second(covering_archer, base_with(usual_combat));
        *second.world.load_bytes(*first.world.save_bytes());
        EXPECT_EQ(second.world.hash(), first.world.hash());
        EXPECT_EQ(logs_of_ticks(second, 4), coming);
        EXPECT_EQ(logs_of_ticks(first, 4), coming);
    }
}

TEST(Archetype, AStateKeepsItsAgentsWhenItMovesIntoTheBase) {
    Member member(covering_archer, base_with(usual_combat));
    member.hear("see");
    member.hear("hit");
    member.tick();
    const Family patched = base_with(
        "combat: {states: {shoot: {tree: {subtree: attack}}, "
        "cover: {transitions: [{after: 3s, to: shoot, do: log 'back'}]}}}");
    *member.world.reload(*load_member("use: enemy\ntrees: {attack: {wait: 9s}}", patched));
    EXPECT_EQ(member.states(), "combat.cover");
    EXPECT_EQ(logs_of_ticks(member, 2), ",back,");
    EXPECT_EQ(member.hear("hit"), "");
    EXPECT_EQ(member.get("hp"), Value(20.0F));
}

TEST(Archetype, AnEntryOfExtendCanGiveAnEarlierName) {
    Member member(covering_archer, base_with(usual_combat));
    member.hear("see");
    member.hear("hit");
    const Family patched = base_with("combat: {states: {shoot: , hide: }}");
    *member.world.reload(
        *load_member("use: enemy\ntrees: {attack: fail}\nextend: {hide: {renamed_from: cover}}", patched));
    EXPECT_EQ(member.states(), "combat.hide");
}

TEST(Archetype, AKeptEventIsNotHeardAgainAfterASaveOrAPatch) {
    const auto base = [](const std::string& flag) -> Family {
        return {{"enemy.yaml", "events: {hit: }\non: {hit: stagger}\nstates:\n  swing: {" + flag +
                                   "transitions: [{after: 2s, to: rest}]}\n  rest:\n  stagger:"}};
    };
    const std::string user = "use: enemy\nvars: {n: 0}\non: {hit: {do: n += 1, continue: true}}";
    Member first(user, base("interruptible: false, "));
    first.hear("hit");
    for (const char* flag : {"interruptible: false, ", ""}) {
        Member second(user, base(flag));
        *second.world.load_bytes(*first.world.save_bytes());
        second.tick();
        EXPECT_EQ(second.states(), "stagger") << flag;
        EXPECT_EQ(second.get("n"), Value(1.0F)) << flag;
    }
}

}  // namespace
}  // namespace formic::testing
