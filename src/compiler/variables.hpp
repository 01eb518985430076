// The declaration of one value: its type and its default.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

/// Reports a list or a map that cannot be.
void check_type(const model::TypeName& type, const Location& where, Diagnostics& diagnostics);
/// The same, and whatever else in the declaration does not suit its type.
void check_variable(const model::Variable& variable, Diagnostics& diagnostics);

runtime::Variable compile_variable(const model::Variable& variable);

/// Says that the text is not of the enum, and what may have been meant.
std::string not_a_value(std::string_view text, const Enumeration& enumeration);

}  // namespace formic::compiler
