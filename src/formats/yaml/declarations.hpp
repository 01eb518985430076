// The sections of a behaviour that declare data and host functions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// As a file has it.
std::string spell(const model::TypeName& type);
/// The key under which a behaviour declares data of this role.
std::string_view section_of(Role role);
/// The key that holds the types of the arguments.
std::string_view key_of(model::HostFunction::Kind kind);

/// Whether it is a type, or may be meant for one: `flaot`, `vec4`, `agent<wolf`, `string`.
bool looks_like_type(const std::string& text);

/// These give nothing if an error leaves the types in doubt.
std::optional<model::Variable> read_variable(const Entry& entry, Role role, Diagnostics& diagnostics);
/// A param of a subtree, which cannot have `renamed_from`.
std::optional<model::Variable> read_field(const Entry& entry, Role role, Diagnostics& diagnostics);
std::optional<model::HostFunction> read_host_function(const Entry& entry, Diagnostics& diagnostics);

/// Whether an entry under an event is its `renamed_from`, and not a field of that name with a type or a
/// value.
bool has_earlier_names(const Entry& entry);

}  // namespace formic::formats
