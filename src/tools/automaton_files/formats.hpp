// The readers throw an `Error`, and the writers a `Refusal`.
#pragma once

#include <string>

#include "tools/automaton_files/assembly.hpp"

namespace formic::automaton_files {

/// In a DOT file. Each takes Graphviz half a kilobyte, and it crashes when memory runs out.
inline constexpr std::size_t most_drawn_things = 250'000;

void read_dot(Assembly& assembly);
std::string write_dot(const Automaton& automaton);

void read_kiss2(Assembly& assembly);
std::string write_kiss2(const Automaton& automaton);

bool has_automaton_header(const File& file);
void read_csv(Assembly& assembly);
std::string write_csv(const Automaton& automaton);

}  // namespace formic::automaton_files
