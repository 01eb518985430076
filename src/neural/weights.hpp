// The `.weights` file: a network as text, exact to the bit.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "neural/network.hpp"

namespace formic::neural {

/// Stops at the first error.
std::optional<Network> read_weights(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);
/// The same text inside another file.
std::optional<Network> read_weights(const Text& text, Diagnostics& diagnostics);

std::string write_weights(const Network& network);

}  // namespace formic::neural
