#pragma once

#include <formic/result.hpp>

#include "commands.hpp"

namespace formic::cli {

/// Checks a behaviour, and writes it as YAML.
Status convert(const ConvertCommand& command);

}  // namespace formic::cli
