// The parts of a DOT file that can mean something in an automaton, with their places.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/automaton_files/assembly.hpp"

namespace formic::automaton_files {

struct DotLabel {
    std::string text;  ///< As it is written.
    bool is_html = false;
};

struct DotNode {
    std::string name;
    std::size_t place = 0;
    DotLabel label{};
    std::string shape{};
    std::string style{};
    std::string color{};
    std::string peripheries{};
};

struct DotEdge {
    Index tail = 0;
    Index head = 0;
    std::size_t place = 0;
    DotLabel label{};
    std::string style{};
};

/// Both lists are in the order of the file. Edges point as they are drawn.
struct DotGraph {
    std::vector<DotNode> nodes;
    std::vector<DotEdge> edges;
    std::string input_bits;
    DotLabel label;
    std::size_t label_place = 0;
};

DotGraph parse_dot(const Assembly& assembly);

/// The head of the arcs that have no next state.
inline constexpr std::string_view unspecified_node = "__unspecified";

// A character that is written as an entity, such as `&#47;`, separates nothing.

/// With real line breaks, and without tags, backslash codes and the space around it. Entities stay.
std::string shown_text(const DotLabel& label);
/// Splits at the separators that are not in brackets, and trims. If a part would be empty, nothing is split.
std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators);

std::string decode_entities(std::string_view text);
/// For use between quotes. The `special` characters become entities too.
std::string encode_entities(std::string_view text, std::string_view special = {});

}  // namespace formic::automaton_files
