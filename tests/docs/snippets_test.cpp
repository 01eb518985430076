// The short C++ examples of the manual do what their pages say.
#include <gmock/gmock.h>

#include <cstdio>

#include <formic/automata.hpp>
#include <formic/formic.hpp>

namespace {

TEST(Docs, TheReadmesGuardFights) {
    const auto game = [] {
#include "README.inc"
        return fighting ? 0 : 1;
    };
    EXPECT_EQ(game(), 0);
}

TEST(Docs, TheBuiltGuardChases) {
#include "behaviors.inc"
    formic::World world;
    formic::Population& guards = *world.add(*program);
    const formic::Agent agent = *guards.spawn({{"dist", 12}});
    *world.tick(0.25);
    EXPECT_TRUE(guards.is_in(agent, *guards.state("chase")));
    EXPECT_EQ(guards.get(agent, "speed")->as<float>(), 2);
}

TEST(Docs, TheStuckLampShowsAtTheSecondPress) {
#include "automata.inc"
    EXPECT_THAT(witness, ::testing::ElementsAre("press", "press"));
}

}  // namespace
