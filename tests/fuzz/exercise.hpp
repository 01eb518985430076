#pragma once

#include <formic/program.hpp>

namespace formic::fuzz {

/// Runs a few agents, with stand-ins for the host. Then a save of them must load as the same world.
void exercise(const Program& program);

}  // namespace formic::fuzz
