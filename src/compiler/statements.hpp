#pragma once

#include <string_view>

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Parses, checks and compiles code that belongs to `state`. The result means nothing after an error.
runtime::Code compile_statements(const model::Statements& statements, StateIndex state, Unit& unit);

/// The same for an expression that stands alone. `subject` names what it is for, in messages.
runtime::Computed compile_value(const Text& text, Type type, std::string_view subject, StateIndex state,
                                Unit& unit);

}  // namespace formic::compiler
