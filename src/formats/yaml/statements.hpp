#pragma once

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// One piece of code, or a list of them. Reports what YAML has made of code that it took for something else.
model::Statements read_statements(const Node& node, Diagnostics& diagnostics);

std::optional<Text> read_expression(const Node& node, Diagnostics& diagnostics);

}  // namespace formic::formats
