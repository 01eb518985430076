// The C++ API of formic::formic. automata.hpp, inspector.hpp, lua.hpp and tune.hpp add those of the other
// targets. Include only these five: the other headers, and all in `detail`, can change between releases.
#pragma once

#include <formic/builder.hpp>
#include <formic/load.hpp>
#include <formic/reflection.hpp>
#include <formic/replay.hpp>
#include <formic/vectors.hpp>
#include <formic/watcher.hpp>
#include <formic/world.hpp>
