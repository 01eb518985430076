// The parts of a DOT file that can mean something in an automaton, with their places.
#pragma once

#include <cstddef>
#include <string>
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
};

DotGraph parse_dot(const Assembly& assembly);

}  // namespace formic::automaton_files
