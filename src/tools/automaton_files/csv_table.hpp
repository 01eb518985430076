// The rows of an automaton's table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/table/matrix.hpp"
#include "tools/automaton_files/assembly.hpp"

namespace formic::automaton_files {

enum class Heading : std::uint8_t {
    State,
    Input,
    Next,
    Output,
    StateOutput,
    Accepting,
    Initial,
    InputBits,
    Comment,
    Unknown
};

/// By `Heading`.
using CsvRow = std::array<Text, static_cast<std::size_t>(Heading::Comment)>;

/// Without the `'` that the writer puts before a name that would be taken for something else.
std::string name_in(const Text& cell);

/// None if the matrix is a behaviour's.
std::optional<Kind> kind_of(const formats::Matrix& matrix);
/// A row for each state, and then one for each cell. Refuses what the assembly's kind cannot have.
std::vector<CsvRow> rows_of(const formats::Matrix& matrix, const Assembly& assembly);

}  // namespace formic::automaton_files
