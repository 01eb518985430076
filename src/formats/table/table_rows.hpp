#pragma once

#include <cstddef>
#include <vector>

#include "base/diagnostics.hpp"
#include "formats/table/table_columns.hpp"

namespace formic::formats {

inline constexpr std::size_t longest_table = 250'000;

/// A cell that is blank, or that the table lacks, is an empty text.
struct TableRow {
    Text state;
    Text event;
    Text next;
    Text when;
    Text action;
};

/// Leaves out empty rows and comments, and reports any cell whose meaning would be lost.
std::vector<TableRow> read_table_rows(TableHeader header, Diagnostics& diagnostics);

}  // namespace formic::formats
