#pragma once

#include <map>
#include <string>

#include "property/dice.hpp"
#include "property/traits.hpp"

namespace formic::property {

/// Texts by file name.
using Files = std::map<std::string, std::string>;

/// A random, well-typed behaviour, and the files that it uses. `other` is the one that it shares a world
/// with.
Files write_behavior(Dice& dice, const Traits& traits, const Traits& other);

}  // namespace formic::property
