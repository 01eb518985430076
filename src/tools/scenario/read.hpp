#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <formic/result.hpp>

#include "formats/draft.hpp"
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

/// What cannot be read as a scenario goes to the behaviour loader, which knows more formats.
bool holds_scenario(const std::shared_ptr<const SourceFile>& file);

/// What `run` and `inspect` play: a scenario, or one that is made for a behaviour.
/// `agents` and `host` are the flags of those names.
Result<Scenario> plan_for(const std::shared_ptr<const SourceFile>& file, std::optional<std::uint64_t> agents,
                          const std::optional<std::string>& host);

/// Refuses a scenario. `purpose` is such as "graph draws a behaviour".
Result<formats::Draft> read_behavior(const std::string& path, const std::string& purpose);

}  // namespace formic::scenario
