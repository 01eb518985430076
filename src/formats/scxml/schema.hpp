#pragma once

#include "base/diagnostics.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {

/// Checks that each element is in its place and has the right attributes, and removes those of editors.
void check_schema(Element& root, Diagnostics& diagnostics);

/// Whether it is a <state>, <parallel>, <final> or <history>.
bool is_state(const Element& element);

}  // namespace formic::formats::scxml
