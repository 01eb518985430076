#pragma once

#include <cstddef>
#include <string>

#include "property/dice.hpp"

namespace formic::property {

struct BehaviorShape {
    std::size_t states = 0;
    /// The share of the code that has the shapes for which the runtime has instructions of their own.
    double common_share = 0;
};

/// A random, well-typed behaviour file. `which` is its place in `behavior_names`.
std::string write_behavior(Dice& dice, std::size_t which, const BehaviorShape& shape);

}  // namespace formic::property
