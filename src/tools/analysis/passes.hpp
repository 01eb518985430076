// The checks, in the order in which they run. Each adds to the subject's notes.
#pragma once

#include <span>

#include "tools/analysis/subject.hpp"

namespace formic::analysis {

/// Never, shadowed and swallowed. These two set `live`.
void check_conditions(Subject& subject);
void check_handlers(Subject& subject);
/// Unreachable, dead end and empty pop. It sets `reachable`.
void check_paths(Subject& subject);
/// Flicker and loop.
void check_cycles(Subject& subject);
/// Unhandled and unused. `all` has the subject's program too.
void check_usage(Subject& subject, std::span<const ProgramData* const> all);
void check_mergeable(Subject& subject);
void check_fuzzy_rules(Subject& subject);
/// Zero dt.
void check_spawning(Subject& subject);
/// Rounded.
void check_large_numbers(Subject& subject);
/// Drift.
void check_clocks(Subject& subject);

}  // namespace formic::analysis
