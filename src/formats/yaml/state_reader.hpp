#pragma once

#include <array>

#include "formats/yaml/keys.hpp"

namespace formic::formats {

/// The keys of a state, which are also those of a behaviour's root.
extern const std::array<Key<model::State>, 18> state_keys;

}  // namespace formic::formats
