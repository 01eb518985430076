// A behaviour's states, transitions and trees, its curves, or a fuzzy system, as text for a drawing tool.
#pragma once

#include <span>
#include <string>

#include <formic/program.hpp>

#include "fuzzy/system.hpp"
#include "model/behavior.hpp"

namespace formic::graph {

std::string to_dot(const Program& program);
std::string to_mermaid(const Program& program);

/// Each variable's terms, and each output's control surface. Empty if the system does not compile.
std::string fuzzy_svg(const fuzzy::System& system);

/// A plot of each function, which must be a curve. Its values are those that an agent works out.
Result<std::string> curves_svg(const std::string& title, std::span<const model::Function> curves);

}  // namespace formic::graph
