// Each function throws a Difference at the first thing that does not match.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>

#include "property/engine.hpp"
#include "property/reference/universe.hpp"

namespace formic::property {

struct Difference : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Compares the variables, states, status and host calls of every agent that the reference follows.
void compare(const Engine& engine, const reference::Universe& universe, std::span<const CallLog> logs);
/// Compares what is reported about those agents.
void compare(Engine& engine, const reference::Reports& expected, const std::function<bool(Agent)>& follows);
/// For a reference that follows all agents.
void compare_totals(const Engine& engine, const reference::Universe& universe, std::uint64_t moves);

/// Compares two engines: their hashes, and their host calls and reports for all agents.
void compare(Engine& engine, Engine& first);

/// Once all agents are despawned, each task that was started must have had one end or one halt.
void check_tasks_are_closed(Engine& engine);

/// Checks that the agent's states are a configuration of the behaviour, and that `active_states` has its
/// leaves.
void check_configuration(const Population& population, Agent agent, const reference::Chart& chart);

/// Checks `count_in` against the states of the single agents. Gives the number of occupied leaves.
std::size_t check_counts(const Population& population, const reference::Chart& chart, std::size_t rows);

}  // namespace formic::property
