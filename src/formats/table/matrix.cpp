#include "formats/table/matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/csv.hpp"
#include "formats/table/matrix_cells.hpp"
#include "formats/table/table_columns.hpp"

namespace formic::formats {
namespace {

/// What the cells of a row or a column hold.
struct LineContents {
    std::size_t cells = 0;
    std::size_t states = 0;
    std::size_t figures = 0;
    std::size_t flags = 0;  ///< Such as `yes`.
    Names other_targets;    ///< Up to two.
};

enum class MatrixColumn : std::uint8_t { Event, Initial, Accepting, Output, Skipped };

/// `part` lies in the text of the cell.
Text part_of(const Text& cell, std::string_view part) {
    constexpr std::size_t longest_searched = 1000;
    if (part.empty() || cell.value.size() > longest_searched) return {std::string(part), cell.where};
    Location where = cell.at(static_cast<std::size_t>(part.data() - cell.value.data()));
    where.length = cell.where.offset + cell.where.length - where.offset;
    return {std::string(part), where};
}

/// As they are written, so `wide_open` is one.
std::vector<std::string> written_words_of(const std::string& name) {
    std::vector<std::string> words(1);
    for (const char c : name) {
        const bool in_word = is_letter_or_digit(c) || c == '_' || c == '-' || c == '\'';
        if (in_word) words.back() += c;
        if (!in_word && !words.back().empty()) words.emplace_back();
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

class MatrixReader {
public:
    MatrixReader(const MatrixGrid& grid, Diagnostics& diagnostics) : grid_(grid), diagnostics_(diagnostics) {}

    Matrix read() && {
        matrix_.initial = grid_.initial;
        add_states();
        add_columns();
        for (const MatrixGrid::Entry& entry : grid_.entries) {
            if (!places_[entry.state] || columns_[entry.event] == MatrixColumn::Skipped) continue;
            Matrix::State& state = matrix_.states[*places_[entry.state]];
            if (!passes(entry.cell)) continue;
            switch (columns_[entry.event]) {
            case MatrixColumn::Initial: state.marked.initial |= *yes_or_no(entry.cell.value); break;
            case MatrixColumn::Accepting: state.marked.accepting |= *yes_or_no(entry.cell.value); break;
            case MatrixColumn::Output: state.output = entry.cell; break;
            default: add_rows(state.marked.name.value, headings_[entry.event], entry.cell);
            }
        }
        return std::move(matrix_);
    }

private:
    bool passes(const Text& cell) {
        const std::optional<std::string> objection = objection_to_cell(cell.value);
        if (objection) diagnostics_.error(cell.where, *objection);
        return !objection;
    }

    [[nodiscard]] bool means_nothing(const Text& cell) const {
        return !grid_.names.contains(cell.value) &&
               (placeholder_in(cell) == Placeholder::Nothing || is_among(cell.value, " x X / . "));
    }

    [[nodiscard]] std::string target_in(const Text& cell) const {
        std::string_view text = cell.value;
        return std::string(take_branch(text, grid_.names, grid_.action_first).next);
    }

    void count(const Text& cell, LineContents& contents) const {
        ++contents.cells;
        contents.figures += is_figure(cell) ? 1 : 0;
        contents.flags += yes_or_no(cell.value) ? 1 : 0;
        if (names_a_state(cell.value, grid_.names, grid_.action_first)) {
            ++contents.states;
        } else if (const Text target{target_in(cell)}; contents.other_targets.size() < 2 &&
                                                       !means_nothing(cell) &&
                                                       placeholder_in(target) == Placeholder::None) {
            contents.other_targets.insert(target.value);
        }
    }

    // A state may be called `total` or `notes` too, and then a cell leads to it.
    void add_states() {
        std::vector<LineContents> rows(grid_.states.size());
        Names targets;
        for (const MatrixGrid::Entry& entry : grid_.entries) {
            count(entry.cell, rows[entry.state]);
            targets.insert(target_in(entry.cell));
        }
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const Text& label = grid_.states[i];
            const bool is_sums = is_total(label.value) && rows[i].figures == rows[i].cells;
            const bool is_comment = column_meant_by(label.value) == TableColumn::Comment &&
                                    (label.value.starts_with('#') || rows[i].states == 0);
            places_.emplace_back();
            if (!passes(label) || ((is_sums || is_comment) && !targets.contains(label.value))) continue;
            if (is_blank(label)) {
                if (rows[i].cells > 0) diagnostics_.error(label.where, "this must be the name of a state");
                continue;
            }
            places_.back() = matrix_.states.size();
            matrix_.states.push_back({read_marks(label), {"", label.where}});
            for (std::string& word : written_words_of(label.value)) words_of_states_.insert(std::move(word));
            has_numbered_states_ = has_numbered_states_ || is_figure(matrix_.states.back().marked.name);
        }
    }

    void add_columns() {
        std::vector<LineContents> columns(grid_.events.size());
        for (const MatrixGrid::Entry& entry : grid_.entries) {
            if (places_[entry.state]) count(entry.cell, columns[entry.event]);
        }
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const Text& heading = grid_.events[i];
            MatrixColumn column = passes(heading) ? meaning_of(heading, columns[i]) : MatrixColumn::Skipped;
            if (column == MatrixColumn::Event && !check_event(heading, columns[i]))
                column = MatrixColumn::Skipped;
            columns_.push_back(column);
            headings_.push_back(read_heading(heading));
            if (column == MatrixColumn::Event) matrix_.events.push_back(headings_.back().event);
            if (column == MatrixColumn::Accepting) matrix_.accepting_column = heading;
            if (column == MatrixColumn::Output) matrix_.output_column = heading;
        }
    }

    // Events are called `start`, `count` and `note` too, so the cells decide. Figures may be states or not.
    static MatrixColumn meaning_of(const Text& heading, const LineContents& contents) {
        const std::string word = joined_words_of(heading.value);
        const bool has_only_states = contents.cells > 0 && contents.states == contents.cells;
        const bool has_only_figures = contents.figures == contents.cells;
        if (heading.value.starts_with('#') && heading.value != "#") return MatrixColumn::Skipped;
        if (column_meant_by(heading.value) == TableColumn::Comment && !has_only_states)
            return MatrixColumn::Skipped;
        if (is_total(heading.value) && has_only_figures && (!has_only_states || contains(word, "total")))
            return MatrixColumn::Skipped;
        if (is_among(word, " output outputs stateoutput ") && (contents.states == 0 || has_only_figures))
            return MatrixColumn::Output;
        if (contents.flags < contents.cells) return MatrixColumn::Event;
        if (is_among(word, " start accept ") && (contents.cells == 0 || contents.states > 0))
            return MatrixColumn::Event;
        if (is_among(word, initial_headings)) return MatrixColumn::Initial;
        return is_among(word, accepting_headings) ? MatrixColumn::Accepting : MatrixColumn::Event;
    }

    // A column that names none of the states says something else about each, unless it leads to a final one.
    bool check_event(const Text& heading, const LineContents& contents) {
        if (is_not_applicable(heading.value) && contents.cells == 0) return false;
        if (contents.states > 0 || contents.other_targets.empty()) return true;
        const bool is_like_the_events_of_a_list =
            matrix_.events.empty() && contents.cells == matrix_.states.size();
        const bool is_effect = is_among(joined_words_of(heading.value),
                                        " entry onentry enter onenter entryaction exit onexit exitaction "
                                        "update do action actions parent ");
        if (contents.other_targets.size() == 1 && !is_like_the_events_of_a_list && !is_effect) return true;
        diagnostics_.error(
            heading.where,
            fmt::format("no cell of '{}' names a state of this matrix; if it is an event, add the "
                        "states that it leads to, and if it is a comment, put '#' before it",
                        heading.value));
        return false;
    }

    /// Gives the event, and the guard that may follow it.
    static TableRow read_heading(const Text& heading) {
        const std::string_view text = heading.value;
        const std::size_t open = text.ends_with(']') ? text.find(" [") : std::string_view::npos;
        if (open == std::string_view::npos) return {.event = heading};
        return {.event = part_of(heading, trim(text.substr(0, open))),
                .when = part_of(heading, trim(text.substr(open + 2, text.size() - open - 3)))};
    }

    void add_rows(const std::string& state, const TableRow& heading, const Text& cell) {
        if (means_nothing(cell)) return;
        for (std::string_view rest = cell.value; !rest.empty() && matrix_.rows.size() <= longest_table;) {
            const bool is_first = rest.size() == cell.value.size();
            const CellBranch branch = take_branch(rest, grid_.names, grid_.action_first);
            TableRow row{{state, cell.where},
                         heading.event,
                         part_of(cell, branch.next),
                         part_of(cell, branch.when),
                         part_of(cell, branch.action)};
            if (row.when.value.empty()) {
                row.when = heading.when;
            } else if (!heading.when.value.empty()) {
                row.when.value = fmt::format("({}) and ({})", heading.when.value, row.when.value);
            }
            if (!is_plainly_a_target(row.next, is_first)) {
                diagnostics_.error(
                    row.next.where,
                    fmt::format("'{}' is not among the states of this matrix; add it if it is one, or "
                                "else write '[guard] target / action' or nothing",
                                row.next.value));
                return;
            }
            matrix_.rows.push_back(std::move(row));
            if (matrix_.rows.size() > longest_table)
                diagnostics_.error(cell.where,
                                   fmt::format("a matrix can have at most {} transitions", longest_table));
        }
    }

    // A final state needs no row. But then its name must not read as a remark, or as the rest of an action.
    [[nodiscard]] bool is_plainly_a_target(const Text& next, bool is_first) const {
        const std::string name = read_marks(next).name.value;
        if (grid_.names.contains(name) || placeholder_in(next) != Placeholder::None || name == "back")
            return true;
        const bool is_set =
            (name.starts_with('{') && name.ends_with('}')) || (name.starts_with('[') && name.ends_with(']'));
        if (is_set || (contains(name, ",") && names_a_state(name, grid_.names, false))) return true;
        const std::vector<std::string> words = written_words_of(name);
        return is_first && !words.empty() && name.find_first_of("()[]{}<>=?:;,\r\n") == std::string::npos &&
               (has_numbered_states_ || !is_figure(next)) && !words_of_states_.contains(name) &&
               !is_among(joined_words_of(name),
                         " error err reject rejected invalid illegal tbd todo yes no ") &&
               std::ranges::none_of(words,
                                    [&](const std::string& word) { return grid_.names.contains(word); });
    }

    const MatrixGrid& grid_;
    Diagnostics& diagnostics_;
    Matrix matrix_;
    std::vector<std::optional<std::size_t>> places_;  ///< Of the grid's states among the matrix's.
    std::vector<MatrixColumn> columns_;
    std::vector<TableRow> headings_;
    Names words_of_states_;
    bool has_numbered_states_ = false;
};

}  // namespace

std::optional<Matrix> read_matrix(const MatrixGrid& grid, Diagnostics& diagnostics) {
    if (grid.problem) {
        diagnostics.error(grid.problem->where, grid.problem->value);
        return std::nullopt;
    }
    const std::size_t errors = diagnostics.count();
    Matrix matrix = MatrixReader(grid, diagnostics).read();
    if (diagnostics.count() > errors) return std::nullopt;
    return matrix;
}

}  // namespace formic::formats
