#pragma once

#include <formic/reflection.hpp>

#include "program/program_data.hpp"

namespace formic::runtime {

/// The result views the text of `program`. It leaves out whatever the compiler has added.
Reflection reflect(const ProgramData& program);

}  // namespace formic::runtime
