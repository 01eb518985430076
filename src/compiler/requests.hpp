#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Adds a hidden event for each transition that a script can ask for, and transitions that take it. The event
/// bubbles as any other, so the innermost active state around its target takes it, and nothing further out is
/// left.
void add_requests(Unit& unit, runtime::Scripting& scripting);

}  // namespace formic::compiler
