#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/result.hpp>

namespace formic::scenario {

/// The scenarios among the files and in the folders, each once. A file that cannot be parsed counts as one,
/// so that a typing mistake never hides a test. Finding none is an error.
Result<std::vector<std::string>> find_scenarios(std::span<const std::string> paths);

}  // namespace formic::scenario
