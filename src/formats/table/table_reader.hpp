// From a transition table, as a spreadsheet saves it, to a behaviour.
#pragma once

#include <memory>

#include "base/source.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// Fills in a draft that has its `file`.
void read_table(const std::shared_ptr<const SourceFile>& file, Draft& draft);

}  // namespace formic::formats
