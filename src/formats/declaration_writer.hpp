#pragma once

#include "formats/yaml_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// Writes the sections for data, host functions and events into the behaviour's open map.
void write_declarations(const model::Behavior& behavior, YamlEmitter& out);
/// A section for each role among them.
void write_variables(const std::vector<model::Variable>& variables, YamlEmitter& out);

}  // namespace formic::formats
