// Agents in copies of one machine take their transitions together, unless tracing is on.
#include <array>
#include <string>

#include <gtest/gtest.h>

#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

const std::string copied_machine = R"({states: {
    out: {exit: n += 1, transitions: [{when: roll < 0.1, do: n *= 2, to: rest}], states: {
      walk: {enter: n += 3, transitions: [{after: 'random(0, 0.1)', when: roll > 0.3, to: run}]},
      run: {exit: n -= time_in_state, transitions: [{when: roll > 0.8, to: walk}, {on: call, to: walk}]}}},
    rest: {enter: n = n % 7, transitions: [{after: 50ms, to: out}]}}})";

/// The last of three copies has `from` replaced by `to`.
std::string three_copies(const std::string& from, const std::string& to) {
    std::string last = copied_machine;
    last.replace(last.find(from), from.size(), to);
    return "vars: {n: 0, roll: 0}\nevents: {call: }\nupdate: roll = random()\nstates:\n"
           "  lobby: {transitions: [{after: 0s, random: {a: 1, b: 1, c: 1}}]}\n  a: " +
           copied_machine + "\n  b: " + copied_machine + "\n  c: " + last + "\n";
}

TEST(CopiedMachines, RunTheSameTogetherAsOneByOne) {
    for (const auto& [from, to] : std::initializer_list<std::pair<std::string, std::string>>{
             {"", ""},
             {"n += 3", "n += 4"},
             {"n *= 2", "n *= 3"},
             {"exit: n += 1", "exit: n += 2"},
             {"50ms", "80ms"},
             {"roll > 0.3", "roll > 0.6"},
             {"0.8, to: walk", "0.8, to: run"},
             {"exit: n += 1,", "exit: n += 1, initial: run,"},
             {"exit: n += 1,", "exit: n += 1, history: shallow,"},
             {"to: out}", "to: c.out.run}"},
             {"n % 7", "n % 7; raise call"}}) {
        const Program behavior = program(three_copies(from, to));
        std::array<World, 2> worlds;
        worlds[1].set_tracing(true);
        for (World& world : worlds) {
            Population& crowd = *world.add(behavior);
            ASSERT_TRUE(crowd.create(600));
            for (int tick = 0; tick < 40; ++tick) {
                if (tick % 9 == 8) *crowd.broadcast(*crowd.event("call"));
                *world.tick(1.0 / 60);
            }
        }
        EXPECT_EQ(worlds[0].hash(), worlds[1].hash()) << to;
        EXPECT_EQ(worlds[0].transitions(), worlds[1].transitions()) << to;
        for (const char* path : {"a", "a.out", "a.rest", "b.out.walk", "c.out", "c.out.run", "c.rest"}) {
            const auto count_in = [&](World& world) {
                return world.populations()[0]->count_in(*world.populations()[0]->state(path));
            };
            EXPECT_EQ(count_in(worlds[0]), count_in(worlds[1])) << to << " " << path;
            EXPECT_GT(count_in(worlds[0]), 0U) << to << " " << path;
        }
    }
}

}  // namespace
}  // namespace formic::testing
