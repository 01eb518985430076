#pragma once

#include <formic/program.hpp>

#include "model/behavior.hpp"

namespace formic {

struct LoadedBehavior {
    model::Behavior model;  ///< As the compiler got it.
    Program program;
};

}  // namespace formic
