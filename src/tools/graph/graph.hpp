// A behaviour's states, transitions and trees, as text for a drawing tool.
#pragma once

#include <string>

#include <formic/program.hpp>

namespace formic::graph {

std::string to_dot(const Program& program);
std::string to_mermaid(const Program& program);

}  // namespace formic::graph
