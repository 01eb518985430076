#include "formats/table/table_rows.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "expr/parser.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {
namespace {

using Row = TableRow;

/// In the order of `TableColumn`.
constexpr std::array cells_of_row{&Row::state, &Row::event, &Row::next, &Row::when, &Row::action};

bool is_blank(const Text& cell) {
    return cell.value.empty() || cell.value == "-" || cell.value == "–" || cell.value == "—";
}

bool looks_like_code(const Text& cell) {
    Diagnostics as_statements;
    expr::parse_statements(cell, as_statements);
    if (!as_statements.failed())
        return !cell.value.starts_with('#') && cell.value.find(" (") == std::string::npos;
    Diagnostics as_condition;
    expr::parse_expression(cell, as_condition);
    return !as_condition.failed() && cell.value.find_first_of("=<>") != std::string::npos;
}

class RowReader {
public:
    RowReader(TableHeader header, Diagnostics& diagnostics)
        : header_(std::move(header)), diagnostics_(diagnostics) {}

    std::vector<Row> read() {
        std::vector<Row> rows;
        while (std::optional<std::vector<Text>> cells = header_.rows.next_row()) {
            if (!check_values(*cells) || says_nothing(*cells) || !check_width(*cells)) continue;
            if (rows.size() == longest_table) {
                diagnostics_.error(cells->front().where,
                                   fmt::format("a table can have at most {} rows", longest_table));
                return {};
            }
            rows.push_back(sort_cells(*cells));
        }
        if (const auto& problem = header_.rows.problem()) diagnostics_.error(problem->where, problem->value);
        if (rows.empty() && !diagnostics_.failed())
            diagnostics_.error(header_.headings.front().where, "the table has no rows below this header");
        return rows;
    }

private:
    [[nodiscard]] bool is_read(std::size_t column) const {
        return column < header_.columns.size() && header_.columns[column] < TableColumn::Comment;
    }

    bool check_values(const std::vector<Text>& cells) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (auto objection = is_read(i) ? objection_to_cell(cells[i].value) : std::nullopt) {
                diagnostics_.error(cells[i].where, std::move(*objection));
                return false;
            }
            if (cells.front().value.starts_with('#') && is_read(0)) break;  // The rest is a comment.
        }
        return true;
    }

    // An empty row, a comment, or the header once more.
    [[nodiscard]] bool says_nothing(const std::vector<Text>& cells) const {
        bool empty = true;
        bool repeats_header = cells.size() >= header_.columns.size();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (!is_read(i)) continue;
            empty = empty && is_blank(cells[i]);
            repeats_header = repeats_header && cells[i].value == header_.headings[i].value;
        }
        const bool is_comment =
            cells.front().value.starts_with('#') && (is_read(0) || header_.headings[0].value.empty());
        return empty || repeats_header || is_comment;
    }

    // A separator too many or too few moves cells into the wrong columns.
    bool check_width(const std::vector<Text>& cells) {
        const std::size_t width = header_.columns.size();
        const auto extra =
            std::find_if_not(cells.begin() + static_cast<std::ptrdiff_t>(std::min(width, cells.size())),
                             cells.end(), is_blank);
        if (extra != cells.end() && header_.columns.back() != TableColumn::Comment) {
            diagnostics_.error(extra->where,
                               "this cell is beyond the last heading; add the heading 'comment', or quote a "
                               "cell that has the separator in it");
            return false;
        }
        for (std::size_t i = cells.size(); i < width && cells.size() > 1; ++i) {
            if (header_.columns[i] > TableColumn::Next) continue;
            diagnostics_.error(cells.back().where, fmt::format("this row ends before the column '{}'",
                                                               header_.headings[i].value));
            return false;
        }
        return true;
    }

    Row sort_cells(std::vector<Text>& cells) {
        const Text nothing{"", cells.front().where};
        Row row{nothing, nothing, nothing, nothing, nothing};
        for (std::size_t i = 0; i < std::min(cells.size(), header_.columns.size()); ++i) {
            if (is_blank(cells[i])) cells[i].value.clear();
            if (header_.columns[i] <= TableColumn::Next) cells[i].value = compose_accents(cells[i].value);
            if (is_read(i)) {
                row.*cells_of_row[static_cast<std::size_t>(header_.columns[i])] = std::move(cells[i]);
            } else if (!cells[i].value.empty()) {
                check_ignorable(cells[i], i);
            }
        }
        return row;
    }

    void check_ignorable(const Text& cell, std::size_t index) {
        TableColumn& column = header_.columns[index];
        if (column == TableColumn::Comment || (column == TableColumn::Other && !looks_like_code(cell)))
            return;
        const Text& heading = header_.headings[index];
        diagnostics_.error(
            heading.where,
            fmt::format(
                "the column '{}' would have no effect, as a table has only state, event, next, when and do; "
                "rename it, or put '#' before its heading if it is a comment",
                heading.value));
        column = TableColumn::Comment;
    }

    TableHeader header_;
    Diagnostics& diagnostics_;
};

}  // namespace

std::vector<TableRow> read_table_rows(TableHeader header, Diagnostics& diagnostics) {
    return RowReader(std::move(header), diagnostics).read();
}

}  // namespace formic::formats
