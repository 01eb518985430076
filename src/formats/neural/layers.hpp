// A network that is written out in a behaviour, as a chain of layers.
#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "neural/network.hpp"

namespace formic::formats {

/// `seed` may be null. Stops at the first layer that is wrong, since the shapes of the rest depend on it.
std::optional<neural::Network> read_layers(const Node& inputs, const Node& layers, const Node* seed,
                                           Diagnostics& diagnostics);

}  // namespace formic::formats
