// Uses only what formic::runtime has.
#include <formic/world.hpp>

int main() {
    formic::World world({.threads = 2});
    return world.tick(0.5) && world.time() == 0.5 ? 0 : 1;
}
