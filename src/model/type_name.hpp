#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::model {

/// Reads `vec2` or `agent<guard>`. Gives nothing for any other text.
std::optional<TypeName> parse_type_name(const Text& text);
/// The same, but reports any other text.
std::optional<TypeName> expect_type_name(const Text& text, Diagnostics& diagnostics);

}  // namespace formic::model
