// Looking for files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/result.hpp>

namespace formic::scenario {

/// The behaviour file that has this path and an ending.
std::optional<std::string> complete_path(const std::string& path);
/// Whether the ending is that of a format other than YAML.
bool names_another_format(const std::string& path);

/// The files, and the scenarios in the folders, each once. A file that cannot be parsed counts as a scenario,
/// so that a typing mistake never hides a test. Finding none is an error.
Result<std::vector<std::string>> find_scenarios(std::span<const std::string> paths);

}  // namespace formic::scenario
