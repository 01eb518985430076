// Looking for files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/result.hpp>

namespace formic::scenario {

/// Adds the files at any depth of the folder, except hidden ones. It may add some and then fail.
Status list_files(const std::string& folder, std::vector<std::string>& files);
/// The behaviour file that has this path and an ending.
std::optional<std::string> complete_path(const std::string& path);
/// Whether the ending is that of a format other than YAML.
bool names_another_format(const std::string& path);
bool same_file(const std::string& a, const std::string& b);
/// Why an output may not go to this path, if there is a reason. `ending` is the usual one for its kind:
/// `.snap`, `.rec`, `.html` or `.svg`.
std::optional<std::string> objection_to_writing(const std::string& path, std::span<const std::string> inputs,
                                                std::string_view ending);
/// Whether writing there would replace something.
bool has_content(const std::string& path);
/// `kind` is such as "no save".
std::string objection_to_replacing(std::string_view kind);
/// Whether it is just what the YAML writer gives, so that no comment or layout of a person's is in it.
bool holds_written_behavior(const std::string& path);

/// The files, and the scenarios in the folders, each once. A file that cannot be parsed counts as a scenario,
/// so that a typing mistake never hides a test. Finding none is an error.
Result<std::vector<std::string>> find_scenarios(std::span<const std::string> paths);

}  // namespace formic::scenario
