// What these give after an error is incomplete.
#pragma once

#include <memory>

#include "base/diagnostics.hpp"
#include "fuzzy/system.hpp"

namespace formic::formats {

fuzzy::System read_fll(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);
fuzzy::System read_fcl(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

}  // namespace formic::formats
