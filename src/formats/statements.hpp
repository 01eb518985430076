#pragma once

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

/// One piece of code, or a list of them. Reports what YAML has made of code that it took for something else.
model::Statements read_statements(const Node& node, Diagnostics& diagnostics);

/// Whether `>` has joined a line of code to the comment above it. Reports that.
bool check_folded_comment(const Node& code, Diagnostics& diagnostics);

}  // namespace formic::formats
