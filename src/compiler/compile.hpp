#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

/// Gives the behaviour that `agent<name>` refers to, or null. Only its declarations are read.
using FindBehavior = std::function<const model::Behavior*(std::string_view name)>;

/// Checks all of the behaviour, even if `diagnostics` holds a reader's errors already, and gives a program
/// only if there is no error in the end.
std::optional<runtime::ProgramData> compile(const model::Behavior& behavior, const FindBehavior& find,
                                            Diagnostics& diagnostics);

}  // namespace formic::compiler
