#pragma once

#include <formic/result.hpp>

#include "commands.hpp"
#include "formats/draft.hpp"

namespace formic::cli {

/// Checks a behaviour, and writes it as YAML.
Status convert(const ConvertCommand& command, formats::Draft draft);

}  // namespace formic::cli
