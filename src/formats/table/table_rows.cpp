#include "formats/table/table_rows.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/draft.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {
namespace {

/// In the order of `TableColumn`.
constexpr std::array cells_of_row{&TableRow::state, &TableRow::event, &TableRow::next, &TableRow::when,
                                  &TableRow::action};

constexpr std::string_view only_for_automata =
    "only an automaton has accepting states, outputs or sets of states; 'formic automaton' reads its table";

class TableRowReader {
public:
    TableRowReader(TableHeader header, Diagnostics& diagnostics)
        : header_(std::move(header)), diagnostics_(diagnostics) {}

    std::vector<TableRow> read() {
        std::vector<TableRow> rows;
        std::vector<Aside> asides;
        while (std::optional<std::vector<Text>> cells = header_.rows.next_row()) {
            if (!check_values(*cells) || says_nothing(*cells)) continue;
            const Aside aside = aside_in(*cells, header_);
            if (aside == Aside::None && !check_width(*cells)) continue;
            if (rows.size() == longest_table) {
                diagnostics_.error(cells->front().where,
                                   fmt::format("a table can have at most {} rows", longest_table));
                return {};
            }
            rows.push_back(sort_cells(*cells, aside));
            asides.push_back(aside);
        }
        rows = without_asides(std::move(rows), asides);
        if (const auto& problem = header_.rows.problem()) diagnostics_.error(problem->where, problem->value);
        if (rows.empty() && !diagnostics_.failed())
            diagnostics_.error(header_.headings.front().where, "the table has no rows below this header");
        return rows;
    }

private:
    [[nodiscard]] bool is_read(std::size_t column) const {
        return column < header_.columns.size() && header_.columns[column] < TableColumn::Comment;
    }

    std::vector<TableRow> without_asides(std::vector<TableRow> rows, const std::vector<Aside>& asides) {
        Names states;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (asides[i] == Aside::None) states.insert({rows[i].state.value, rows[i].next.value});
        }
        states.erase("");
        std::vector<TableRow> kept;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (asides[i] == Aside::None || states.contains(rows[i].state.value)) {
                kept.push_back(std::move(rows[i]));
            } else if (asides[i] == Aside::OtherHeader) {
                diagnostics_.error(rows[i].state.where, std::string(other_header_complaint));
            }
        }
        return kept;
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

    TableRow sort_cells(std::vector<Text>& cells, Aside aside) {
        const Text nothing{"", cells.front().where};
        TableRow row{nothing, nothing, nothing, nothing, nothing};
        for (std::size_t i = 0; i < std::min(cells.size(), header_.columns.size()); ++i) {
            if (is_blank(cells[i])) cells[i].value.clear();
            if (header_.columns[i] <= TableColumn::Next) cells[i].value = compose_accents(cells[i].value);
            if (is_read(i)) {
                row.*cells_of_row[static_cast<std::size_t>(header_.columns[i])] = std::move(cells[i]);
            } else if (!cells[i].value.empty() && aside == Aside::None) {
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

void set_initial(TableRows& table, const Text& name, Diagnostics& diagnostics) {
    if (table.initial && table.initial->value != name.value) {
        diagnostics.error(name.where, fmt::format("'{}' is marked as initial, and so is '{}'", name.value,
                                                  table.initial->value));
    } else {
        table.initial = name;
    }
}

void take_marks(TableRows& table, MarkedName marked, Text& state, Diagnostics& diagnostics) {
    if (marked.initial) set_initial(table, marked.name, diagnostics);
    if (marked.accepting) diagnostics.error(state.where, std::string(only_for_automata));
    state = std::move(marked.name);
}

TableRows rows_of_list(TableHeader header, Diagnostics& diagnostics) {
    TableRows table{TableRowReader(std::move(header), diagnostics).read()};
    for (TableRow& row : table.rows) take_marks(table, read_marks(row.state), row.state, diagnostics);
    return table;
}

TableRows rows_of_matrix(Matrix matrix, Diagnostics& diagnostics) {
    TableRows table{.events = std::move(matrix.events)};
    if (const auto& column = matrix.accepting_column ? matrix.accepting_column : matrix.output_column) {
        diagnostics.error(column->where, std::string(only_for_automata));
        return {};
    }
    Names states;
    for (const Matrix::State& state : matrix.states) {
        const Text nothing{"", state.marked.name.where};
        TableRow& row = table.rows.emplace_back(TableRow{nothing, nothing, nothing, nothing, nothing});
        take_marks(table, state.marked, row.state, diagnostics);
        states.insert(row.state.value);
    }
    for (TableRow& row : matrix.rows) {
        if (row.next.value.find_first_of("{[") == 0 && !states.contains(row.next.value)) {
            diagnostics.error(row.next.where, std::string(only_for_automata));
        } else {
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

// Words such as `none` and `any` are names only where the table treats them as states.
void resolve_words(std::vector<TableRow>& rows) {
    Names sources;
    Names targets;
    for (TableRow& row : rows) {
        row.next = read_marks(std::move(row.next)).name;
        sources.insert(row.state.value);
        targets.insert(row.next.value);
    }
    for (TableRow& row : rows) {
        if (!sources.contains(row.next.value) && placeholder_in(row.next) != Placeholder::None)
            row.next.value.clear();
        if (!targets.contains(row.state.value) &&
            is_among(joined_words_of(row.state.value), " any anystate allstates "))
            row.state.value = "*";
        for (Text* const code : {&row.when, &row.action}) {
            if (is_blank(*code) || is_among(code->value, " none None NONE null NULL NA "))
                code->value.clear();
        }
    }
}

}  // namespace

TableRows read_rows(TableLayout layout, Diagnostics& diagnostics) {
    const std::optional<Text> said_above =
        std::visit([](const auto& table) { return table.initial; }, layout);
    Matrix* const matrix = std::get_if<Matrix>(&layout);
    TableRows table = matrix != nullptr ? rows_of_matrix(std::move(*matrix), diagnostics)
                                        : rows_of_list(std::get<TableHeader>(std::move(layout)), diagnostics);
    resolve_words(table.rows);
    if (!said_above) return table;
    const std::string likeness = likeness_of(said_above->value);
    const auto row = std::ranges::find(table.rows, likeness,
                                       [](const TableRow& each) { return likeness_of(each.state.value); });
    if (row != table.rows.end()) set_initial(table, {row->state.value, said_above->where}, diagnostics);
    return table;
}

}  // namespace formic::formats
