// The rows of a behaviour's table, whichever layout it has.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "formats/table/table_cells.hpp"
#include "formats/table/table_layout.hpp"

namespace formic::formats {

/// Names are without their marks, and cells that say nothing are empty. The state `*` is any.
struct TableRows {
    std::vector<TableRow> rows;
    std::vector<Text> events;  ///< Those that are declared, with or without a row.
    std::optional<Text> initial;
};

/// Leaves out empty rows, comments, totals and repeated headers, and reports any cell whose meaning would be
/// lost.
TableRows read_rows(TableLayout layout, Diagnostics& diagnostics);

}  // namespace formic::formats
