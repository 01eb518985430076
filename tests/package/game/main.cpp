// Succeeds if a guard that sees an enemy starts to fight.
#include <cstdio>

#include <formic/formic.hpp>

int main() {
    auto guard = formic::load("guard.yaml");
    if (!guard) {
        std::puts(guard.error().message().c_str());
        return 1;
    }
    formic::World world({.seed = 1, .threads = 1});
    formic::Population& guards = *world.add(*guard);
    formic::Agent agent = *guards.spawn();
    formic::Column<float> dist = *guards.column<float>("dist");
    formic::StateId combat = *guards.state("combat");
    dist[agent] = 12;
    world.tick(1.0 / 60);
    bool fighting = guards.is_in(agent, combat);
    return fighting ? 0 : 1;
}
