#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "compiler/find_behavior.hpp"
#include "compiler/large_numbers.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

struct Onlooker;

/// Checks all of the behaviour, even if `diagnostics` holds a reader's errors already, and gives a program
/// only if there is no error in the end.
std::optional<runtime::ProgramData> compile(const model::Behavior& behavior, const FindBehavior& find,
                                            Diagnostics& diagnostics, LargeNumbers* large_numbers = nullptr,
                                            Onlooker* onlooker = nullptr);

}  // namespace formic::compiler
