// An entry of a behaviour's `networks`.
#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

class YamlEmitter;

/// The result has either `file` or `network`. Its `results` are not yet checked against the network.
std::optional<model::Network> read_network_declaration(const Entry& entry, Diagnostics& diagnostics);

/// Writes the name and the value into an open map. With a `file` it writes that, and otherwise the network.
void write_network_declaration(const model::Network& declared, YamlEmitter& out);

}  // namespace formic::formats
