#pragma once

#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

namespace formic::scenario {

/// The behaviours in these files, in order, and then all the others that they can spawn.
Result<std::vector<Program>> load_cast(std::vector<std::string> paths);

}  // namespace formic::scenario
