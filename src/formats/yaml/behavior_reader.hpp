// From a YAML or JSON document to a behaviour. Only shape is checked here; names and code are the compiler's.
#pragma once

#include "formats/document.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// Fills in a draft that has its `file`.
void read_behavior(const Node& document, Draft& draft);

}  // namespace formic::formats
