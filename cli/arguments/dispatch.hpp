#pragma once

#include "commands.hpp"

namespace formic::cli {

/// Executes the command that the arguments ask for, or prints help or a usage error.
Exit dispatch(int argc, const char* const* argv);

}  // namespace formic::cli
