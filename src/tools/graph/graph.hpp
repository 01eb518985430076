// A behaviour's states, transitions and trees, or a fuzzy system, as text for a drawing tool.
#pragma once

#include <string>

#include <formic/program.hpp>

#include "fuzzy/system.hpp"

namespace formic::graph {

std::string to_dot(const Program& program);
std::string to_mermaid(const Program& program);

/// Each variable's terms, and each output's control surface. Empty if the system does not compile.
std::string fuzzy_svg(const fuzzy::System& system);

}  // namespace formic::graph
