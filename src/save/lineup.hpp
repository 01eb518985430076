// Which of a world's populations and behaviours take the agents of a save or a reload.
#pragma once

#include <span>
#include <vector>

#include <formic/saving.hpp>

#include "runtime/world/simulation.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

struct Lineup {
    struct Entry {
        const PopulationRunner* earlier;  ///< Null for a place that is new, and stays vacant.
        Program program;
        bool is_reported = true;
        bool is_kept = false;  ///< A reload leaves the earlier population in its place.
    };

    std::vector<Entry> entries;   ///< Those of the save come first, in its order.
    std::vector<Change> dropped;  ///< The populations that have no behaviour.
};

/// It empties the populations of `saved` that are dropped.
Result<Lineup> line_up_save(const Simulation& simulation, SavedWorld& saved, const LoadOptions& options);
Result<Lineup> line_up_reload(const Simulation& simulation, std::span<const Program> programs);

}  // namespace formic::runtime
