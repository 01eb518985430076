// main.cpp
#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <string>

#include <formic/formic.hpp>

using formic::Agent;
using formic::Vec2;

namespace {

constexpr int frame_rate = 60;

struct Trip {
    Vec2 goal;
    float speed = 0;
};

// Each walk keeps its own Trip, which is saved with the world.
struct Walk {
    static void start(formic::Task<Trip> task, Vec2 goal, float speed) { task.data() = {goal, speed}; }
    void update(formic::Task<Trip> task) {
        const auto [goal, speed] = task.data();
        Vec2& here = position[task.agent()];
        here += normalize(goal - here) * std::min(speed * task.dt(), distance(here, goal));
        if (distance(here, goal) < 0.01F) task.succeed();
    }

    formic::Column<Vec2> position;
};

void bind_host_functions(formic::World& world, formic::Population& guards) {
    *guards.bind_task("walk_to", Walk{*guards.column<Vec2>("position")});
    *guards.bind("clear_view", [](Agent /*guard*/, Vec2 from, Vec2 to) {
        return (from.y < -2) == (to.y < -2);  // A hedge runs along y = -2.
    });
    *guards.bind("say", [&world](Agent guard, formic::Symbol line) {
        const std::string text(world.text(line));
        std::printf("%4.1f s  guard %u: %s\n", world.time(), guard.row, text.c_str());
    });
}

void play(formic::World& world, double seconds) {
    for (int frame = 0; frame < seconds * frame_rate; ++frame) {
        if (const formic::Status ticked = world.tick(1.0 / frame_rate); !ticked)
            std::puts(ticked.error().message().c_str());
        for (const formic::Emission& emission : world.emitted()) {
            if (emission.event == "caught") std::printf("%4.1f s  game over\n", world.time());
        }
    }
}

}  // namespace

int main() {
    // `*` gives the value of a result. On an error it prints the message and aborts.
    formic::World world({.seed = 1});
    formic::Population& guards = *world.add(*formic::load("guard.yaml"));
    formic::Population& radios = *world.add(*formic::load("radio.yaml"));
    bind_host_functions(world, guards);

    const Agent base = *radios.spawn();
    const formic::ListColumn<Vec2> routes = *guards.list_column<Vec2>("route");
    const auto post_guard = [&](Vec2 position, std::initializer_list<Vec2> route) {
        const Agent guard = *guards.spawn({{"position", position}});
        routes[guard].assign(route);
        *world.join(guard, base);
        return guard;
    };
    const Agent ann = post_guard({0, 0}, {{6, 0}, {0, 0}});
    post_guard({30, 0}, {{30, 6}, {34, 6}, {34, 0}, {30, 0}});

    // The player throws a stone from behind the hedge, waits, and steps through.
    *world.set_global("player", Vec2{-4, -3});
    play(world, 1);
    *guards.broadcast(*guards.event("noise"), {{"place", Vec2{3, 4}}, {"reach", 10}});
    play(world, 9);
    *world.set_global("player", Vec2{-1, -1});
    play(world, 0.5);
    *world.save("quick.snap");
    play(world, 2);

    std::puts("once more, from the save");
    *world.load("quick.snap");
    // This time the player stuns the guard, and hides again.
    *guards.send(ann, *guards.event("stun"));
    *world.set_global("player", Vec2{-4, -3});
    play(world, 12);
}
