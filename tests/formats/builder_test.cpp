#include <array>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "formats/keeper.hpp"
#include "support/behaviors.hpp"

namespace formic {
namespace {

using ::testing::HasSubstr;

void add_patrol(Builder& keeper) {
    using namespace tree;
    keeper.members("keeper").leader("keeper").position("post").task("walk_to", {"vec2"});
    keeper.subtree("pause", wait("0.1s"));
    keeper.subtree("dash", timeout({run("speed = pace"), task("walk_to(goal)")}, "0.3s"),
                   {{"goal", {.type = "vec2"}}, {"pace", {.default_value = 4}}});
    StateBuilder patrol = keeper.state("patrol").tree(parallel(
        {reactive_sequence({check("armed"), succeed({subtree("dash", {{"goal", "post"}})}), machine("look")}),
         round_robin({repeat({subtree("stroll", {}, "errand")}, "2"), retry({fail({})}, "9")}),
         reactive_selector({invert({succeed({})}), cooldown({run("rounds += count_near(keeper, 1)")}, "0.5s"),
                            random({{subtree("pause"), "3"}, {fail({wait("0.2s")}), "1"}})}),
         best({{sequence({run("rounds += 100"), wait("0.6s")}), "dist"},
               {selector({fail({}), wait("0.7s")}), "sight"}},
              "1")},
        3));
    StateBuilder look = patrol.state("look");
    look.state("left").after("0.2s").to("right");
    look.state("right").final();
}

// The twin of samples/format_1.yaml.
Builder keeper() {
    Builder keeper("keeper");
    keeper.param("sight", {.default_value = 20, .min = 5, .max = 60}).param("patience", 0.5);
    keeper.input("dist", 100).input("armed", true);
    keeper.var("speed", 0.5).var("rounds", {.type = "int", .default_value = 3}).var("post", Vec2{1, 2});
    keeper.var("heading", Vec3{}).var("partner", {.type = "agent<keeper>"}).var("mood", {.symbol = "calm"});
    keeper.global("alarm", false);
    keeper.query("can_see", {"agent"}, "bool").action("shout", {"symbol", "float"});
    keeper.event("hit", {{"damage", {.type = "float"}}, {"weight", {.type = "int", .default_value = 2}}});
    keeper.event("order").event("rally").stack_limit(8);
    StateBuilder root = keeper.root().enter("rounds += 1").initial("watch");
    root.when("alarm and not in(chase)").to("chase").cooldown("0.1s");
    root.on("hit").when("event.damage > event.weight").push("stunned").recursive().force();
    root.on("order").to("drill");
    StateBuilder chase = keeper.state("chase").enter("mood = 'angry'").enter("shout(mood, 1.5)");
    chase.update("let gain = 8 * dt").update("speed = min(speed + gain, 4)").exit("mood = 'calm'");
    StateBuilder watch = keeper.state("watch");
    watch.when("armed and (dist < sight or can_see(partner))").to("chase");
    watch.state("stand").after("patience").run("rounds += 1").to("rest");
    watch.state("rest");
    watch.suspend("speed = 0").resume("speed = 0.25");
    keeper.state("stunned").recursive().uninterruptible().after("0.2s").pop();

    StateBuilder drill = keeper.state("drill").parallel();
    drill.on("done").to("errand");
    drill.on("failed").back();
    StateBuilder legs = drill.state("legs").history(HistoryDepth::Shallow);
    legs.initial("march").run_initial("rounds += 10");
    legs.on("rally").or_on("hit").to("as_before").internal().once();
    legs.state("as_before").restores(HistoryDepth::Deep);
    legs.state("halt").final();
    legs.state("march").every("0.2s").random("march", "1").random("halt", "3");
    StateBuilder arms = drill.state("arms");
    arms.state("draw").immediate("armed").to("aim").to("march");
    arms.state("aim").after("0.3s").best("fire", "sight").best("fumble", "dist").inertia("1");
    arms.state("fire").final();
    arms.state("fumble").final_failure();
    keeper.state("errand").use("errand").with("pace", "speed + 1").after("0.3s").to("patrol");
    add_patrol(keeper);
    return keeper;
}

TEST(Builder, RunsLikeItsYamlTwin) {
    const std::string errand = testing::read_sample("errand.yaml");
    EXPECT_EQ(testing::story_of_keepers(*keeper().build({}, std::array{SourceText{"errand.yaml", errand}})),
              testing::story_of_keepers(*load(testing::sample("format_1.yaml"))));
}

TEST(Builder, HandlesOutliveGrowthAndMoves) {
    Builder first("ring");
    StateBuilder start = first.state("start");
    TransitionBuilder leave = start.after("1s");
    for (int i = 0; i < 1000; ++i) {
        first.state("s" + std::to_string(i));
        start.when("false").to("start");
    }
    const Builder moved = std::move(first);
    leave.when("true").to("s999");

    World world;
    Population& ring = *world.add(*moved.build());
    const Agent agent = *ring.spawn();
    *world.tick(1);
    EXPECT_TRUE(ring.is_in(agent, *ring.state("s999")));
}

TEST(Builder, ErrorsCarryTheLineOfTheirCall) {
    Builder guard("guard");
    guard.var("speed", 0).root().update("speed = length(aim); shout(1)");
    const std::uint32_t line = __LINE__;
    guard.state("idle").enter("sped = 1");
    guard.root().when("true").to("idel");
    guard.var("aim", {.type = "vce2"});
    guard.var("count", {.type = "int", .default_value = 1.5});
    guard.var("mood", Symbol("calm"));
    guard.var("mode", {.default_value = 1, .symbol = "calm"});
    guard.var("foe", Agent{1, 1});
    guard.action("shout", {"flaot"});
    guard.root().when("true").when("false").to("idle");
    guard.root().when("true").cooldown("1s").cooldown("2s");
    guard.event("hit", {{"damage", {.type = "flaot"}}});
    guard.root().with("pace", "1");
    guard.state("a").tree(tree::sequence({}));
    guard.state("b").tree(tree::parallel({tree::wait("1s")}, 2));
    guard.state("c").tree(tree::repeat({tree::wait("1s")}, "sped"));
    guard.state("d").tree(tree::subtree("gone"));
    guard.state("e").tree(tree::fail({})).tree(tree::succeed({}));
    const std::array messages{"'speed'",       "'idle'",
                              "'vec2'",        "default is float",
                              ".symbol",       "not both",
                              "only be none",  "'float'",
                              "already",       "a cooldown already",
                              "'float'",       "no 'use'",
                              "needs a child", "number of children, 1",
                              "'speed'",       "no subtree",
                              "a tree already"};

    const auto result = guard.build();
    ASSERT_FALSE(result);
    const auto diagnostics = result.error().diagnostics();
    ASSERT_EQ(diagnostics.size(), messages.size()) << result.error().message();
    for (std::size_t i = 0; i < messages.size(); ++i) {
        EXPECT_EQ(diagnostics[i].file, __FILE__);
        EXPECT_EQ(diagnostics[i].line, line + 1 + i);
        EXPECT_THAT(diagnostics[i].text, HasSubstr(messages[i]));
    }
}

TEST(Builder, RefersToBuildersAndFiles) {
    Builder sheep("sheep");
    sheep.var("foe", {.type = "agent<wolf>"}).var("fear", 0).root().update("fear = foe.hunger");
    Builder wolf("wolf");
    wolf.var("prey", {.type = "agent<sheep>"}).var("hunger", 3).root().update("hunger = prey.fear");

    EXPECT_THAT(sheep.build().error().message(), HasSubstr("'wolf'"));
    EXPECT_TRUE(sheep.build({&wolf}));
    EXPECT_TRUE(wolf.build({&sheep}));
    EXPECT_TRUE(sheep.build({}, std::array{SourceText{"wolf.yaml", "vars: {hunger: 3}"}}));
}

TEST(Builder, RefusesAStackOfNoDepth) {
    EXPECT_THAT(Builder("flat").stack_limit(0).build().error().message(), HasSubstr("from 1 to 1000000"));
}

TEST(Builder, RefusesEndlessTrees) {
    tree::Node deep = tree::wait("1s");
    tree::Node wide = deep;
    for (int i = 0; i < 100'000; ++i) deep = tree::invert({deep});
    for (int i = 0; i < 60; ++i) wide = tree::sequence({wide, wide});
    for (const auto& [root, message] : {std::pair{deep, "100 deep"}, std::pair{wide, "100000 nodes"}}) {
        Builder endless("endless");
        endless.root().tree(root);
        EXPECT_THAT(endless.build().error().message(), HasSubstr(message));
    }
}

TEST(Builder, RefusesEndlessNesting) {
    Builder deep("deep");
    StateBuilder state = deep.root();
    for (int i = 0; i < 100'000; ++i) state = state.state("inner");
    EXPECT_THAT(deep.build().error().message(), HasSubstr("nest more than"));
}

TEST(Builder, MakesANodeByItsKey) {
    const auto with = [](const tree::Node& root) {
        Builder guard("guard");
        guard.state("a").tree(root);
        return guard.build();
    };
    const Program program = *with(tree::node("timeout", {tree::node("wait", {}, "9s")}, "2s"));
    const auto& nodes = program.reflection().nodes;
    ASSERT_EQ(nodes.size(), 2U);
    EXPECT_EQ(nodes[1].kind, "timeout");
    EXPECT_EQ(nodes[0].kind, "wait");
    EXPECT_EQ(with(tree::node("wiat", {}, "1s")).error().diagnostics().front().text,
              "there is no node 'wiat'; did you mean 'wait'?");
}

}  // namespace
}  // namespace formic
