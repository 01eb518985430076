// Looks at agents, for `print`, `expect` and the summary.
#pragma once

#include <optional>
#include <string>

#include "tools/scenario/chronicle.hpp"
#include "tools/scenario/report.hpp"
#include "tools/scenario/scenario.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {

enum class Detail : std::uint8_t { Vars, AllVariables };

AgentReport report_agent(World& world, const Namebook& names, Agent agent, std::string name, Detail detail);
/// A kind has one for each of its populations.
std::vector<GroupReport> report_groups(Stage& stage, const AgentRef& who);
Census take_census(const Population& population);

/// Says what was expected and what was found, if they differ.
std::optional<std::string> check(Stage& stage, const Chronicle& chronicle, const Expectation& expectation);

}  // namespace formic::scenario
