// Reading behaviours from files and from memory.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

namespace formic {

/// Reads, checks and compiles a behaviour file. The error lists every problem in it.
/// `agent<wolf>` finds its fields in the file called `wolf` beside this one.
Result<Program> load(std::string_view path);

/// Loads behaviours that may refer to each other, whatever their files are called. Gives them in order.
Result<std::vector<Program>> load_all(std::span<const std::string> paths);
inline Result<std::vector<Program>> load_all(std::initializer_list<std::string> paths) {
    return load_all(std::span(paths.begin(), paths.size()));
}

/// The text of a file that the game has read itself. The ending of `name` tells the format.
struct SourceText {
    std::string_view name;
    std::string_view text;
};

/// As `load`, but touches no file: whatever `source` refers to must be among `others`.
Result<Program> load_text(SourceText source, std::span<const SourceText> others = {});
inline Result<Program> load_text(SourceText source, std::initializer_list<SourceText> others) {
    return load_text(source, std::span(others.begin(), others.size()));
}

}  // namespace formic
