#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Once all code is compiled, adds what the functions of scripts may turn out to need.
void provide_for_scripts(Unit& unit, runtime::Scripting& scripting);

}  // namespace formic::compiler
