// Taking a fuzzer's bytes apart.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <formic/load.hpp>

namespace formic::fuzz {

void insist(bool holds, std::string_view promise);

/// Whether it has a value. An error must say something.
template <class Outcome>
bool accepted(const Outcome& outcome) {
    if (!outcome) insist(!outcome.error().message().empty(), "a refusal has a message");
    return static_cast<bool>(outcome);
}

/// Removes the first byte, and gives a number below `count`.
std::size_t pick(std::string_view& input, std::size_t count);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// The first is called `name`. A line such as `=== wolf.yaml` starts another.
std::vector<SourceText> files_in(std::string_view input, std::string_view name);

/// Writes a file to a folder of this process, and gives its path.
std::string scratch_file(std::string_view name, std::string_view contents);

}  // namespace formic::fuzz
