#include "formats/table/table_layout.hpp"

#include <algorithm>
#include <utility>

#include "formats/table/matrix_grid.hpp"

namespace formic::formats {

std::optional<TableLayout> find_table(const std::shared_ptr<const SourceFile>& file,
                                      Diagnostics& diagnostics) {
    Diagnostics as_list;
    std::optional<TableHeader> header = find_table_header(file, as_list);
    // `state, on, off, next` heads a matrix, if its cells say so.
    if (!header || std::ranges::count(header->columns, TableColumn::Other) > 0) {
        const std::optional<MatrixGrid> grid = find_matrix(file);
        if (grid && (!header || (grid->header.offset >= header->headings.front().where.offset &&
                                 grid->header.offset < header->rows.offset())))
            return read_matrix(*grid, diagnostics);
    }
    if (header) return std::move(*header);
    diagnostics.add(as_list.to_error());
    return std::nullopt;
}

}  // namespace formic::formats
