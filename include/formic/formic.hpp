// The whole C++ API.
#pragma once

#include <formic/builder.hpp>
#include <formic/load.hpp>
#include <formic/replay.hpp>
#include <formic/watcher.hpp>
#include <formic/world.hpp>
