// The whole C++ API.
#pragma once

#include <formic/load.hpp>
#include <formic/world.hpp>
