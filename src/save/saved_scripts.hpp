// What a population's scripts remember, across a save, a load or a reload.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/world/population_runner.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

std::vector<SavedScript> capture_scripts(const PopulationRunner& runner);
/// Gives each script the memory of the one with its name, or else none. Gives the names of what is lost.
std::vector<std::string> put_back_scripts(const PopulationRunner& runner, std::span<const SavedScript> saved);

}  // namespace formic::runtime
