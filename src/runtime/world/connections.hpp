// What one behaviour of a world assumes about another: the variables that it reads, the values that it spawns
// with, and the messages that it sends.
#pragma once

#include "base/diagnostics.hpp"
#include "runtime/world/population_runner.hpp"

namespace formic::runtime {

/// Reports where `user` assumes something that is not so of `other`.
void check_references(const ProgramData& user, AgentTable& other, Diagnostics& diagnostics);
void connect(PopulationRunner& user, PopulationRunner& other);

}  // namespace formic::runtime
