#pragma once

#include <span>
#include <vector>

#include "runtime/agents/globals.hpp"
#include "save/memory_reader.hpp"
#include "save/saved_variables.hpp"

namespace formic::runtime {

/// The handle that a row of a saved group has in a table that holds nothing else.
constexpr Agent handle_within_group(std::uint32_t population, std::uint32_t row) {
    return {row, (population + 1) << population_shift | 1U};
}

/// Reads one population of a saved group into a table of its own, so that damage shows before the world is
/// touched. The variables are then copied from there.
class GroupTrial {
public:
    explicit GroupTrial(PopulationRunner& runner);

    /// `world` has its populations where the runner's world has them, and its tasks have
    /// `handle_within_group`. It reports only what concerns variables.
    Status read(const SavedWorld& world, Matching& matching);
    /// Gives the runner's table the rows and the columns that the agents need.
    Status make_room();
    /// `agents` are new in the runner's table, one for each row. Gives what is left to be evaluated for them.
    Uninitialized copy_variables(std::span<const Agent> agents, bool copies_random_numbers);

private:
    [[nodiscard]] bool is_overridden(std::uint32_t variable) const;
    void copy_variable(std::uint32_t variable, std::uint32_t row, Agent agent);

    PopulationRunner& runner_;
    EventTypes event_types_;
    AgentTable table_;
    Globals globals_;
    Uninitialized uninitialized_;
};

}  // namespace formic::runtime
