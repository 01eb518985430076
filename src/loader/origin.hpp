#pragma once

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "program/origin.hpp"

namespace formic::formats {

/// Compiles the program that had this origin, and touches no file. The origin need not be sound.
Result<Program> compile_origin(const runtime::Origin& origin);

}  // namespace formic::formats
