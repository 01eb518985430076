#pragma once

#include <memory>

#include "base/calculation.hpp"
#include "base/diagnostics.hpp"
#include "fuzzy/system.hpp"

namespace formic::fuzzy {

/// Null after errors. The inputs are the system's, and then a previous value, NaN at first, for each output
/// with `lock_previous`. The outputs are the system's, and then the new previous values. An output with no
/// value is NaN.
std::shared_ptr<const Calculation> compile(const System& system, Diagnostics& diagnostics);
/// The same with more outputs after those: the degree of each term of each input, then of each output, and
/// then how far each rule of the enabled blocks fires.
std::shared_ptr<const Calculation> compile_with_degrees(const System& system, Diagnostics& diagnostics);

}  // namespace formic::fuzzy
