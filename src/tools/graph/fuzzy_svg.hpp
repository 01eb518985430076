#pragma once

#include <string>

#include "fuzzy/system.hpp"

namespace formic::graph {

/// Each variable's terms, and each output's control surface. Empty if the system does not compile.
std::string fuzzy_svg(const fuzzy::System& system);

}  // namespace formic::graph
