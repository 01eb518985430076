// A matrix of states by events, as the rows that a list of its transitions would have.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostics.hpp"
#include "formats/table/matrix_grid.hpp"
#include "formats/table/table_cells.hpp"

namespace formic::formats {

struct Matrix {
    struct State {
        MarkedName marked;
        Text output;
    };

    std::vector<State> states;  ///< One may come several times.
    std::vector<Text> events;   ///< Also those with no transition.
    /// Each `state` has the place of its cell. A `next` may be a placeholder, or a set of states.
    std::vector<TableRow> rows;
    std::optional<Text> initial;  ///< As a row above the header has it.

    // The headings of columns that only an automaton can have.
    std::optional<Text> accepting_column;
    std::optional<Text> output_column;
};

/// Leaves out comments and totals, and reports what could be misread.
std::optional<Matrix> read_matrix(const MatrixGrid& grid, Diagnostics& diagnostics);

}  // namespace formic::formats
