// The sections of a behaviour that declare enums, data and host functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"
#include "model/type_name.hpp"

namespace formic::formats {

/// As a file has it.
std::string spell(const model::TypeName& type);
/// The key under which a behaviour declares data of this role.
std::string_view section_of(Role role);
inline std::string_view section_of(const model::Variable& variable) {
    return variable.is_resource ? "resources" : section_of(variable.role);
}
inline std::string_view section_of(const model::Function& function) {
    return function.curve ? "curves" : "functions";
}
/// The key that holds the types of the arguments.
std::string_view key_of(model::HostFunction::Kind kind);

/// Whether it is a type, or may be meant for one: `flaot`, `vec4`, `agent<wolf`, `string`.
bool looks_like_type(const std::string& text);

/// What an entry of `resources` is in the model.
model::Variable resource_of(Text name, std::int32_t capacity);

// These give nothing if an error leaves the types in doubt. `enums` are those of the same file.
std::optional<model::TypeName> read_type(const Node& node, Diagnostics& diagnostics,
                                         model::Capacity capacity = model::Capacity::Needed);
std::optional<model::Enum> read_enum(const Entry& entry, Diagnostics& diagnostics);
std::optional<model::Variable> read_variable(const Entry& entry, Role role,
                                             std::span<const model::Enum> enums, Diagnostics& diagnostics);
/// Of an event.
std::optional<model::Variable> read_field(const Entry& entry, std::span<const model::Enum> enums,
                                          Diagnostics& diagnostics);
std::optional<model::Variable> read_subtree_param(const Entry& entry, std::span<const model::Enum> enums,
                                                  Diagnostics& diagnostics);
std::optional<model::Variable> read_resource(const Entry& entry, Diagnostics& diagnostics);
std::optional<model::HostFunction> read_host_function(const Entry& entry, Diagnostics& diagnostics);

/// Whether an entry under an event is its `renamed_from`, and not a field of that name with a type or a
/// value.
bool has_earlier_names(const Entry& entry);

}  // namespace formic::formats
