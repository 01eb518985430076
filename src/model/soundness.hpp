// What must hold of a declaration, whether a file or the builder gives it. Each check reports what does not.
#pragma once

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::model {

/// Its name and its values.
bool is_sound(const Enum& declared, Diagnostics& diagnostics);
/// Its `initial`, its `when_full`, and the default of a list or a map.
bool is_sound(const Variable& variable, bool has_default, Diagnostics& diagnostics);

}  // namespace formic::model
