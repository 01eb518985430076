#include "formats/table/matrix_grid.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/table/matrix_cells.hpp"
#include "formats/table/table_cells.hpp"
#include "formats/table/table_columns.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {
namespace {

/// Each costs a pass over the table.
constexpr int most_headers_tried = 8;

/// The cells of a row that are not empty, by their column.
using SheetRow = std::map<std::size_t, Text>;

struct Sheet {
    std::vector<SheetRow> rows;   ///< Without empty ones and comments.
    std::optional<Text> problem;  ///< The last.
};

// `#` by itself heads a column of numbers, or is a letter.
bool starts_comment(const std::string& cell) {
    return cell.starts_with('#') && cell != "#" && !objection_to_cell(cell);
}

Sheet read_sheet(const std::shared_ptr<const SourceFile>& file, char separator) {
    Sheet sheet;
    CsvReader reader(file, separator);
    std::size_t filled = 0;
    for (std::size_t count = 0; filled <= longest_table; ++count) {
        std::optional<std::vector<Text>> cells = reader.next_row();
        if (!cells) {
            if (reader.problem()) sheet.problem = reader.problem();
            if (!reader.problem() || count > most_rows_above_header) return sheet;
            reader.skip_line();  // A title need not be good CSV.
            continue;
        }
        if (std::ranges::all_of(*cells, is_blank) || cells->front().value.starts_with("```")) continue;
        SheetRow row;
        for (std::size_t i = 0; i < cells->size(); ++i) {
            Text& cell = (*cells)[i];
            if (!cell.value.empty()) row.emplace(i, Text{compose_accents(cell.value), std::move(cell.where)});
        }
        filled += row.size();
        if (!starts_comment(row.begin()->second.value)) sheet.rows.push_back(std::move(row));
    }
    sheet.problem = {fmt::format("a matrix can have at most {} filled cells", longest_table),
                     {file, static_cast<std::uint32_t>(std::min(reader.offset(), file->text().size()))}};
    return sheet;
}

/// What the corner says is down the side.
enum class Side : std::uint8_t { Unknown, States, Events };

// For `state`, `Event \ State`, `state ↓ / input →` and the like.
Side side_named(const std::string& corner) {
    std::vector<Side> sides;
    bool points_across = false;
    for (const std::string& word : words_of(corner)) {
        if (is_among(word, " state states from source currentstate presentstate fromstate δ ")) {
            sides.push_back(Side::States);
        } else if (is_among(word,
                            " event events input inputs trigger triggers symbol symbols signal signals ")) {
            sides.push_back(Side::Events);
        } else if (!is_among(word, " current present next to name id x × by vs ↓ → ")) {
            return Side::Unknown;
        }
        points_across = points_across || (word == "→" && sides.size() == 1);
    }
    if (sides.empty()) return Side::Unknown;
    return points_across ? sides.back() : sides.front();
}

bool has_cells_after(const SheetRow& row, std::size_t column) {
    return row.rbegin()->first > column;
}

std::string label_of(const SheetRow& row, std::size_t column) {
    const auto cell = row.find(column);
    return cell == row.end() ? "" : cell->second.value;
}

bool could_be_header(const SheetRow& row, std::size_t corner) {
    const std::string label = label_of(row, corner);
    return has_cells_after(row, corner) && (label.empty() || side_named(label) != Side::Unknown);
}

// `input`, `trigger` and `source` are the names of events and states too.
bool is_plainly_a_corner(const std::string& label) {
    const std::string word = joined_words_of(label);
    return side_named(label) != Side::Unknown && (contains(word, "state") || contains(word, "event"));
}

/// Whether the row is a header, so that the one above it may be a title.
bool is_another_header(const SheetRow& row, const SheetRow& above, std::size_t corner) {
    const std::string label = label_of(row, corner);
    return could_be_header(row, corner) &&
           (label.empty() || is_plainly_a_corner(label) || has_cells_after(row, above.rbegin()->first));
}

/// The column of a corner that is blank or names a side. Before it there may be a column of row numbers.
std::optional<std::size_t> corner_of(const SheetRow& row) {
    auto cell = row.begin();
    if (is_among(fold_case(cell->second.value), " # id no no. nr nr. № ") && row.size() > 1) {
        const auto& [column, text] = *std::next(cell);
        if (side_named(text.value) != Side::Unknown) return column;
    }
    const auto& [column, text] = *cell;
    if (column == 0) return side_named(text.value) != Side::Unknown ? std::optional(column) : std::nullopt;
    return is_plainly_a_corner(text.value) ? column : column - 1;
}

/// Takes the rows below a header as they are written, as if the states were down the side.
class GridBuilder {
public:
    GridBuilder(const SheetRow& header, std::size_t corner) : header_(header), corner_(corner) {
        grid_.header = header.begin()->second.where;
        for (auto cell = header.upper_bound(corner); cell != header.end(); ++cell) {
            events_.emplace(cell->first, grid_.events.size());
            grid_.events.push_back(cell->second);
        }
        ends_with_comment_ = column_meant_by(header.rbegin()->second.value) == TableColumn::Comment;
    }

    MatrixGrid build(std::span<const SheetRow> rows) && {
        for (const SheetRow& row : rows) {
            const std::string label = label_of(row, corner_);
            const bool has_the_corner = likeness_of(label) == likeness_of(label_of(header_, corner_));
            if (!has_cells_after(row, corner_) && (label.empty() || side_named(label) != Side::Unknown))
                continue;
            if ((has_the_corner || could_be_header(row, corner_)) && repeats_header(row)) continue;
            const Location& start = row.begin()->second.where;
            if (label.empty() || is_not_applicable(label)) {
                const auto is_sum = [](const auto& cell) {
                    return is_figure(cell.second) || is_total(cell.second.value);
                };
                const bool is_footer = &row == &rows.back() && std::ranges::all_of(row, is_sum);
                if (!is_footer)
                    note("this row has no name; repeat the one above, or put '#' before a comment", start);
            } else if (has_the_corner) {
                note(fmt::format("this header differs from that on line {}; join the two tables",
                                 grid_.header.diagnose("").line),
                     start);
            } else {
                add(row);
            }
        }
        return std::move(grid_);
    }

private:
    void note(std::string problem, const Location& where) {
        if (!grid_.problem) grid_.problem = {std::move(problem), where};
    }

    [[nodiscard]] bool repeats_header(const SheetRow& row) const {
        return std::equal(row.upper_bound(corner_), row.end(), header_.upper_bound(corner_), header_.end(),
                          [](const auto& a, const auto& b) {
                              return a.first == b.first &&
                                     likeness_of(a.second.value) == likeness_of(b.second.value);
                          });
    }

    void add(const SheetRow& row) {
        Text label = row.at(corner_);
        for (const auto& [column, cell] : row) {
            // Marks may have a column of their own.
            if (column < corner_ && is_among(cell.value, " -> → * ->* →* *-> *→ "))
                label.value.insert(0, cell.value);
            if (column <= corner_ || is_blank(cell)) continue;
            if (const auto event = events_.find(column); event != events_.end()) {
                grid_.entries.push_back({grid_.states.size(), event->second, cell});
            } else if (!ends_with_comment_ || has_cells_after(header_, column)) {
                note(
                    "this cell has no heading; add one, such as 'comment', or quote a cell that has the "
                    "separator in it",
                    cell.where);
            }
        }
        grid_.states.push_back(std::move(label));
    }

    const SheetRow& header_;
    std::size_t corner_;
    bool ends_with_comment_ = false;
    std::map<std::size_t, std::size_t> events_;  ///< By column.
    MatrixGrid grid_;
};

Names unmarked_names(const std::vector<Text>& labels) {
    Names names;
    for (const Text& label : labels) names.insert(read_marks(label).name.value);
    return names;
}

/// How well the cells fit the names of one side as states.
struct Fit {
    std::size_t hits = 0;
    std::size_t misses = 0;  ///< Not counting placeholders, comments and totals.
    std::size_t first_row_hit = SIZE_MAX;
    std::set<std::size_t> columns_hit;
};

Fit fit_of(const MatrixGrid& grid, const Names& states, bool action_first) {
    const auto asides_among = [](const std::vector<Text>& labels) {
        std::vector<bool> asides;
        asides.reserve(labels.size());
        for (const Text& label : labels)
            asides.push_back(is_total(label.value) || column_meant_by(label.value) == TableColumn::Comment);
        return asides;
    };
    const std::vector<bool> aside_rows = asides_among(grid.states);
    const std::vector<bool> aside_columns = asides_among(grid.events);
    Fit fit;
    for (const MatrixGrid::Entry& entry : grid.entries) {
        if (names_a_state(entry.cell.value, states, action_first)) {
            ++fit.hits;
            fit.first_row_hit = std::min(fit.first_row_hit, entry.state);
            fit.columns_hit.insert(entry.event);
        } else if (!aside_rows[entry.state] && !aside_columns[entry.event] &&
                   placeholder_in(entry.cell) == Placeholder::None) {
            ++fit.misses;
        }
    }
    return fit;
}

/// How many of the columns state, event and next it has.
std::size_t list_columns_in(const SheetRow& header) {
    std::set<TableColumn> columns;
    for (const auto& cell : header) columns.insert(column_meant_by(cell.second.value));
    return static_cast<std::size_t>(std::distance(columns.begin(), columns.upper_bound(TableColumn::Next)));
}

/// The corner is followed where the cells bear it out, since people write `state \ event` either way round.
bool has_states_across(Side side, const Fit& down, const Fit& across) {
    if (side == Side::States && down.hits > down.misses) return false;
    if (side == Side::Events && across.hits > across.misses) return true;
    return across.hits == down.hits ? side == Side::Events : across.hits > down.hits;
}

/// The matrix if the first of the rows is its header.
std::optional<MatrixGrid> matrix_under(std::span<const SheetRow> rows, std::size_t corner) {
    const SheetRow& header = rows.front();
    rows = rows.subspan(1);
    MatrixGrid grid = GridBuilder(header, corner).build(rows);
    Names down_names = unmarked_names(grid.states);
    Names across_names = unmarked_names(grid.events);
    Fit down = fit_of(grid, down_names, false);
    Fit across = fit_of(grid, across_names, false);
    if (down.hits + across.hits == 0) {
        grid.action_first = true;
        down = fit_of(grid, down_names, true);
        across = fit_of(grid, across_names, true);
    }
    const Side side = side_named(label_of(header, corner));
    const bool is_transposed = has_states_across(side, down, across);
    const Fit& fit = is_transposed ? across : down;
    const auto on_both_sides = static_cast<std::size_t>(std::ranges::count_if(
        across_names, [&](const std::string& name) { return down_names.contains(name); }));

    // With any other corner, this may as well be a row of some other table, or one with no header.
    if (!could_be_header(header, corner) && (fit.misses > 0 || on_both_sides > 0)) return std::nullopt;
    // A list with a misspelt heading is no matrix, but `on` and `next` are events too.
    const std::size_t list_columns = list_columns_in(header);
    if (list_columns > 1 && (fit.misses > 0 || fit.columns_hit.size() < list_columns)) return std::nullopt;
    // Below a title, the real header comes before any transition.
    const auto next_header = std::ranges::find_if(
        rows, [&](const SheetRow& row) { return is_another_header(row, header, corner); });
    if (2 * on_both_sides > across_names.size() && on_both_sides > 1 && fit.hits <= fit.misses) {
        grid.problem = {
            "this table has states on both sides; give it a column for each event, with the next states in "
            "the cells",
            grid.header};
    } else if (fit.first_row_hit >= static_cast<std::size_t>(next_header - rows.begin())) {
        return std::nullopt;
    } else if (side == Side::Unknown && down.hits == across.hits) {
        grid.problem = {
            "either side could be the states; write 'state' or 'event' in the corner, for what is below it",
            grid.header};
    }
    grid.names = std::move(is_transposed ? across_names : down_names);
    if (is_transposed) {
        std::swap(grid.states, grid.events);
        for (MatrixGrid::Entry& entry : grid.entries) std::swap(entry.state, entry.event);
    }
    return grid;
}

std::optional<MatrixGrid> matrix_in(const Sheet& sheet) {
    const std::span<const SheetRow> rows = sheet.rows;
    const std::size_t searched = std::min(rows.size(), most_rows_above_header + 1);
    std::size_t widest = 0;
    int tried = 0;
    for (std::size_t i = 0; i < searched && tried < most_headers_tried; ++i) {
        if (rows[i].size() > rows[widest].size()) widest = i;
        const std::optional<std::size_t> corner = corner_of(rows[i]);
        if (!corner || !has_cells_after(rows[i], *corner) || i + 1 == rows.size() ||
            is_another_header(rows[i + 1], rows[i], *corner))
            continue;
        ++tried;
        if (auto grid = matrix_under(rows.subspan(i), *corner)) return grid;
    }
    if (rows.empty() || rows[widest].size() < 2) return std::nullopt;
    return matrix_under(rows.subspan(widest), rows[widest].begin()->first);
}

void read_above_header(const SheetRow& row, MatrixGrid& grid) {
    std::vector<Text> cells;
    for (const auto& cell : row) cells.push_back(cell.second);
    if (auto initial = initial_state_in(cells)) {
        grid.initial = std::move(initial);
        return;
    }
    const bool is_of_a_state = grid.names.contains(cells.front().value);
    const auto is_a_target = [&](const Text& cell) {
        return (is_of_a_state || !is_figure(cell)) &&
               names_a_state(cell.value, grid.names, grid.action_first);
    };
    if (grid.problem || std::none_of(cells.begin() + 1, cells.end(), is_a_target)) return;
    grid.problem = {
        fmt::format(
            "this row names a state, but is above the header on line {}; put '#' before it if it is a title",
            grid.header.diagnose("").line),
        cells.front().where};
}

}  // namespace

std::optional<MatrixGrid> find_matrix(const std::shared_ptr<const SourceFile>& file) {
    for (const char separator : separators_to_try(file->text())) {
        const Sheet sheet = read_sheet(file, separator);
        std::optional<MatrixGrid> grid = matrix_in(sheet);
        if (!grid) continue;
        if (sheet.problem && sheet.problem->where.offset > grid->header.offset) grid->problem = sheet.problem;
        for (const SheetRow& row : sheet.rows) {
            if (row.begin()->second.where.offset >= grid->header.offset) break;
            read_above_header(row, *grid);
        }
        return grid;
    }
    return std::nullopt;
}

}  // namespace formic::formats
