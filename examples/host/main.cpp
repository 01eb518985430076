// A minimal game: the player walks past two lookouts. Run it in this folder.
#include <cmath>
#include <cstdio>
#include <string>

#include <formic/formic.hpp>

int main() {
    const auto lookout = formic::load("lookout.yaml");
    if (!lookout) {
        std::fprintf(stderr, "%s\n", lookout.error().message().c_str());
        return 1;
    }

    // From here on, `*` unwraps each result. On an error it prints the message and aborts.
    formic::World world({.seed = 1});
    formic::Population& lookouts = *world.add(*lookout);
    formic::Vec2 player{0, 0};

    // A query answers a question. It is asked only for the agents that need to know.
    *lookouts.bind("can_see_player", [&](formic::Agent /*self*/, formic::Vec2 from) {
        return std::hypot(player.x - from.x, player.y - from.y) < 5;
    });
    // An action does something in the game.
    *lookouts.bind("play_sound", [&](formic::Agent self, formic::Symbol sound) {
        const std::string name(world.text(sound));
        std::printf("%.1f s: lookout %u sounds the %s\n", world.time(), self.row, name.c_str());
    });

    *lookouts.spawn({{"position", formic::Vec2{10, 3}}});
    *lookouts.spawn({{"position", formic::Vec2{30, 20}}});

    constexpr float dt = 1.0F / 60;
    for (int frame = 0; frame < 600; ++frame) {
        player.x += 4 * dt;
        *world.tick(dt);
    }

    const formic::StateId alarmed = *lookouts.state("alarmed");
    std::printf("%zu of %zu lookouts saw the player\n", lookouts.count_in(alarmed), lookouts.size());
}
