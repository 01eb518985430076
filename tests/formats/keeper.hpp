// The sample that has every key, and a run that reaches all of it.
#pragma once

#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <formic/formic.hpp>

namespace formic::testing {

inline std::string sample(const std::string& name) {
    return FORMIC_SOURCE_DIR "/tests/formats/samples/" + name;
}

inline std::string read_sample(const std::string& name) {
    std::ifstream file(sample(name));
    return {std::istreambuf_iterator<char>(file), {}};
}

/// A task that lasts until it is halted.
struct EndlessWalk {
    void start(Task<> /*run*/, Vec2 /*goal*/) { ++*starts; }

    int* starts;
};

/// The world's hash after each tick.
inline std::vector<std::uint64_t> story_of_keepers(const Program& program) {
    int walks = 0;
    World world;
    Population& keepers = *world.add(program);
    *keepers.bind("can_see", [](Agent self, Agent) { return self.row == 2; });
    *keepers.bind("shout", [](Agent, Symbol, float) {});
    *keepers.bind_task("walk_to", EndlessWalk{&walks});
    std::vector<Agent> agents;
    for (const int dist : {10, 50, 90, 15, 70}) agents.push_back(*keepers.spawn({{"dist", dist}}));
    std::vector<std::uint64_t> hashes;
    std::set<std::string> leaves;
    for (int tick = 0; tick < 60; ++tick) {
        *world.set_global("alarm", tick == 12);
        for (const Agent agent : agents) {
            if (tick == 6 || tick == 7) *keepers.send(agent, *keepers.event("hit"), {{"damage", 5}});
            if (tick == 15 || tick == 35) *keepers.send(agent, *keepers.event("order"));
            if (tick == 16 || tick == 36) *keepers.send(agent, *keepers.event("rally"));
        }
        *world.tick(0.1);
        hashes.push_back(world.hash());
        for (const Agent agent : agents) {
            for (const StateId leaf : keepers.active_states(agent)) leaves.insert(keepers.path(leaf));
        }
    }
    for (const char* leaf : {"chase", "watch.rest", "stunned", "drill.legs.halt", "drill.arms.aim",
                             "errand.walk", "patrol.look.left"})
        EXPECT_TRUE(leaves.contains(leaf)) << leaf;
    EXPECT_GT(walks, 0);
    return hashes;
}

}  // namespace formic::testing
