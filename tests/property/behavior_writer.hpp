#pragma once

#include <map>
#include <span>
#include <string>

#include "property/code_writer.hpp"
#include "property/dice.hpp"
#include "property/traits.hpp"

namespace formic::property {

/// Texts by file name.
using Files = std::map<std::string, std::string>;

/// A random, well-typed behaviour, and the files that it uses. `other` is the one that it shares a world
/// with, and `inherited` are the functions of their base.
Files write_behavior(Dice& dice, const Traits& traits, const Traits& other,
                     std::span<const Callable> inherited);

}  // namespace formic::property
