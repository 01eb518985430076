#include <array>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "support/behaviors.hpp"

namespace formic {
namespace {

using ::testing::HasSubstr;

// The twin of samples/format_1.yaml.
Builder keeper() {
    Builder keeper("keeper");
    keeper.param("sight", {.initial = 20, .min = 5, .max = 60}).param("patience", 0.5);
    keeper.input("dist", 100).input("armed", true);
    keeper.var("speed", 0.5).var("rounds", {.type = "int", .initial = 3}).var("post", Vec2{1, 2});
    keeper.var("heading", Vec3{}).var("partner", {.type = "agent<keeper>"}).var("mood", {.symbol = "calm"});
    keeper.global("alarm", false);
    keeper.query("can_see", {"agent"}, "bool").action("shout", {"symbol", "float"});
    keeper.root().enter("rounds += 1").initial("watch").when("alarm and not in(chase)").to("chase");
    StateBuilder chase = keeper.state("chase").enter("mood = 'angry'").enter("shout(mood, 1.5)");
    chase.update("let gain = 8 * dt").update("speed = min(speed + gain, 4)").exit("mood = 'calm'");
    StateBuilder watch = keeper.state("watch");
    watch.when("armed and (dist < sight or can_see(partner))").to("chase");
    watch.state("stand").after("patience").run("rounds += 1").to("rest");
    watch.state("rest");
    return keeper;
}

std::vector<std::uint64_t> hashes_of_a_run(const Program& program) {
    World world;
    Population& keepers = *world.add(program);
    *keepers.bind("can_see", [](Agent self, Agent) { return self.row == 2; });
    *keepers.bind("shout", [](Agent, Symbol, float) {});
    for (const int dist : {10, 50, 90}) *keepers.spawn({{"dist", dist}});
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 20; ++tick) {
        *world.set_global("alarm", tick > 10);
        *world.tick(0.1);
        hashes.push_back(world.hash());
    }
    EXPECT_EQ(world.transitions(), 4U);
    return hashes;
}

TEST(Builder, RunsLikeItsYamlTwin) {
    EXPECT_EQ(hashes_of_a_run(*keeper().build()),
              hashes_of_a_run(*load(FORMIC_SOURCE_DIR "/tests/formats/samples/format_1.yaml")));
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
    guard.var("count", {.type = "int", .initial = 1.5});
    guard.var("mood", Symbol("calm"));
    guard.var("mode", {.initial = 1, .symbol = "calm"});
    guard.var("foe", Agent{1, 1});
    guard.action("shout", {"flaot"});
    guard.root().when("true").when("false").to("idle");
    const std::array messages{"'speed'",  "'idle'",       "'vec2'",  "default is float", ".symbol",
                              "not both", "only be none", "'float'", "already"};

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

TEST(Builder, RefusesEndlessNesting) {
    Builder deep("deep");
    StateBuilder state = deep.root();
    for (int i = 0; i < 100'000; ++i) state = state.state("inner");
    EXPECT_THAT(deep.build().error().message(), HasSubstr("nest more than"));
}

}  // namespace
}  // namespace formic
