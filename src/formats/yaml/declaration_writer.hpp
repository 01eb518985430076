#pragma once

#include "formats/yaml_emitter.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// A key with one text or a list of them. With none, it is left out.
void write_texts(std::string_view key, const std::vector<Text>& texts, YamlEmitter::Layout layout,
                 YamlEmitter& out);

/// Writes the sections for enums, data, functions and events into the behaviour's open map.
/// `may_have_enums` says that it declares some, or uses a file.
void write_declarations(const model::Behavior& behavior, bool may_have_enums, YamlEmitter& out);
/// A section for each role among them, and one for resources. The vars of subtrees are left to those.
void write_variables(const std::vector<model::Variable>& variables, bool may_have_enums, YamlEmitter& out);

}  // namespace formic::formats
