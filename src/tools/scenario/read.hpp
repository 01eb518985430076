#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <formic/result.hpp>

#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// Tells a scenario from a behaviour, or any other document, by its keys.
Result<bool> is_scenario(const std::shared_ptr<const SourceFile>& file);

/// Reads a scenario and its behaviours. The error lists every problem in them.
/// `crowd_size` replaces the largest `count`.
Result<Scenario> read_scenario(const std::shared_ptr<const SourceFile>& file,
                               std::optional<std::size_t> crowd_size = {});

/// A scenario with `count` agents of the behaviour in a file, and no steps.
Result<Scenario> scenario_for_behavior(const SourceFile& file, std::size_t count);

}  // namespace formic::scenario
