// Compares a list or a map with what is expected of it.
#pragma once

#include <optional>
#include <string>

#include "tools/scenario/scenario.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {

/// Such as `3`, or `at least 3`.
std::string describe(Stage& stage, const Wanted& wanted);

/// Says what was expected of the agent, or with `none` of the global, and what was found, if they differ.
std::optional<std::string> check_items(Stage& stage, const Expectation& expectation,
                                       const WantedItems& wanted, Agent agent);

}  // namespace formic::scenario
