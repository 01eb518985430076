#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/world/simulation.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// A state that an agent must exit, or a task that it must halt, since a patch cannot keep it.
struct Departure {
    std::uint32_t row = 0;
    /// Sorts an agent's departures as leaving their states by a transition would.
    std::vector<std::uint32_t> order;
    const SavedTask* task = nullptr;  ///< Null for an exit.
    StateIndex state = no_state;      ///< The one whose `exit` runs.
    Flicks time_in_state = 0;
};

/// Runs the exits and halts, with the code of `runner`. What an exit raises comes to its agent as a message.
/// The world must be busy, and commit afterwards.
void depart(Simulation& simulation, PopulationRunner& runner, std::span<Departure> departures);

}  // namespace formic::runtime
