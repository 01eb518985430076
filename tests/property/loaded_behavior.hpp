#pragma once

#include <vector>

#include <formic/program.hpp>

#include "model/behavior.hpp"

namespace formic {

struct LoadedBehavior {
    model::Behavior model;  ///< As the compiler got it.
    Program program;
    std::vector<model::Behavior> bases{};  ///< The kinds that its code may name, and that have no population.
};

}  // namespace formic
