// The default of a declaration.
#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// The type that a default gives a declaration that names none.
std::optional<Type> type_of_default(const Node& value, Diagnostics& diagnostics);

/// For a variable that has its type. False after an error.
bool read_default(const Node& value, model::Variable& variable, Diagnostics& diagnostics);

/// Reports `[a，b]`, which YAML takes for one item.
bool check_wide_comma(const Node& item, Diagnostics& diagnostics);

}  // namespace formic::formats
