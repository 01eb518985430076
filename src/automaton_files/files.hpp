// Automata in files. docs/automata.md describes the formats.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <formic/automata.hpp>

#include "base/source.hpp"

namespace formic::automaton_files {

enum class Format : std::uint8_t { Dot, Kiss2, Csv };

using File = std::shared_ptr<const SourceFile>;

/// The format that a path's ending stands for.
std::optional<Format> format_named(const std::string& path);
/// By the ending, or else by the contents. None for what holds no automaton, such as a behaviour's table.
std::optional<Format> format_of(const File& file);

/// Not for two threads at once, since Graphviz's parser has global state.
Result<automata::Automaton> read(const File& file, Format format, const automata::Budget& budget = {});
/// Refuses what the format cannot hold. The automaton is one that the library accepts.
Result<std::string> write(const automata::Automaton& automaton, Format format);

}  // namespace formic::automaton_files
