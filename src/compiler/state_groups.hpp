#pragma once

#include "program/program_data.hpp"

namespace formic::compiler {

/// Gives each state of a finished program its `runtime::StateGroup`.
void assign_state_groups(runtime::ProgramData& program);

}  // namespace formic::compiler
