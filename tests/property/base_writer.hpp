// The files that both generated behaviours use.
#pragma once

#include <vector>

#include "property/behavior_writer.hpp"
#include "property/code_writer.hpp"

namespace formic::property {

/// Adds `bug.yaml` and `winged.yaml` to `files`, and gives the functions of the first.
std::vector<Callable> write_bases(Dice& dice, const Traits& base, Files& files);

}  // namespace formic::property
