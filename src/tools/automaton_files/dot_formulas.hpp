// Spot, MONA and other tools for logic label arcs with Boolean formulas, which are no letters.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "tools/automaton_files/assembly.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {

/// Refuses a graph whose caption gives an acceptance condition for infinite words, or that has all of Spot's
/// habits.
void refuse_drawings_of_spot(const Assembly& assembly, const DotGraph& graph);

/// The inputs of the arcs with their entities, and where each comes first.
using WrittenInputs = std::map<std::string, std::size_t>;

void refuse_formulas(const Assembly& assembly, const DotGraph& graph, const WrittenInputs& inputs);

/// Whether the letter could be refused as a formula. One with a numeric entity in it never is.
bool resembles_a_formula(const std::string& letter);

}  // namespace formic::automaton_files
