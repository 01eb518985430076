// Taking labels apart. A character that is written as an entity, such as `&#47;`, separates nothing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/automaton_files/dot_graph.hpp"

namespace formic::automaton_files {

/// The head of the arcs that have no next state.
inline constexpr std::string_view unspecified_node = "__unspecified";

/// With real line breaks, and without tags, backslash codes and the space around it. Entities stay.
std::string shown_text(const DotLabel& label);
/// Splits at the separators that are not in brackets, and trims. If a part would be empty, nothing is split.
std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators);

std::string decode_entities(std::string_view text);
/// For use between quotes. The `special` characters become entities too.
std::string encode_entities(std::string_view text, std::string_view special = {});

}  // namespace formic::automaton_files
