// The section `curves`, read and written.
#pragma once

#include <optional>

#include "formats/document.hpp"
#include "formats/draft.hpp"
#include "formats/yaml_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

std::optional<model::Function> read_curve(const Entry& named, Diagnostics& diagnostics);
/// Adds them to the behaviour's functions.
void read_curves(const Node& value, model::Behavior& behavior, Draft& draft);

/// The value of one entry.
void write_curve(const model::Curve& curve, YamlEmitter& out);

}  // namespace formic::formats
