#pragma once

#include "runtime/program_data.hpp"

namespace formic::compiler {

/// Gives each state of a finished program its `runtime::Duty`.
void assign_duties(runtime::ProgramData& program);

}  // namespace formic::compiler
