#pragma once

#include <memory>

#include "base/source.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// Reads a W3C state chart. Its code is translated into Formic's language.
void read_scxml(const std::shared_ptr<const SourceFile>& file, Draft& draft);

}  // namespace formic::formats
