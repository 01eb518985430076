// Finds bugs in behaviours without running them.
#pragma once

#include <span>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "tools/analysis/budget.hpp"
#include "tools/analysis/finding.hpp"

namespace formic::analysis {

/// Checks the programs together. The findings come by program and then by place, without those that a comment
/// silences. It fails only if such a comment is wrong. Threads can call it at once.
Result<std::vector<Finding>> check(std::span<const Program> programs, SolverBudget budget = {});

}  // namespace formic::analysis
