// Automata in files. docs/automata.md describes the formats.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <formic/automata.hpp>

#include "base/source.hpp"

namespace formic::automaton_files {

enum class Format : std::uint8_t { Dot, Kiss2, Csv };

using File = std::shared_ptr<const SourceFile>;

/// The format that a path's ending stands for.
std::optional<Format> format_named(const std::string& path);
/// By the ending, or else by the contents. None for what holds no automaton, such as a behaviour's table.
std::optional<Format> format_of(const File& file);

/// Where a file may well mean something else than it is taken for.
using Doubts = std::vector<Diagnostic>;

/// Not for two threads at once, since Graphviz's parser has global state.
Result<automata::Automaton> read(const File& file, Format format, Doubts& doubts,
                                 const automata::Budget& budget = {});
/// For an automaton's table or a behaviour's, since a misspelt heading can turn the one into the other.
Doubts ignored_columns(const File& table);
/// Refuses what the format cannot hold. The automaton is one that the library accepts.
Result<std::string> write(const automata::Automaton& automaton, Format format);

}  // namespace formic::automaton_files
