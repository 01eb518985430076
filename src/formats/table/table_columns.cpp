#include "formats/table/table_columns.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/table/table_cells.hpp"
#include "formats/text_forms.hpp"

namespace formic::formats {
namespace {

constexpr std::array<std::string_view, 3> required_headings{"state", "event", "next"};

/// In the order of `TableColumn`. Each is between spaces, and has none of its own.
constexpr auto known_headings = std::to_array<std::string_view>({
    " state states from fromstate current currentstate presentstate source sourcestate ",
    " event events on trigger input ",
    " next nextstate to tostate newstate target targetstate destination ",
    " when guard guards condition conditions if ",
    " do action actions ",
    " comment comments note notes remark remarks description ",
});

/// A heading with one of these words is not to be taken for a comment.
constexpr std::string_view meaningful_words =
    " when guard guards condition conditions cond if unless do action actions effect effects output outputs "
    "emit send "
    "raise after every delay timeout timer duration cooldown once force immediate internal recursive push "
    "pop back "
    "random best weight weights chance probability prob score inertia priority initial start final parent "
    "enter "
    "entry exit update enabled disabled ";

std::vector<TableColumn> meanings_of(const std::vector<Text>& headings) {
    std::vector<TableColumn> columns;
    columns.reserve(headings.size());
    for (const Text& heading : headings)
        columns.push_back(heading.value.empty() ? TableColumn::Other : column_meant_by(heading.value));
    return columns;
}

std::vector<std::string_view> missing_from(const std::vector<TableColumn>& columns) {
    std::vector<std::string_view> missing;
    for (std::size_t i = 0; i < required_headings.size(); ++i) {
        if (std::find(columns.begin(), columns.end(), static_cast<TableColumn>(i)) == columns.end())
            missing.push_back(required_headings[i]);
    }
    return missing;
}

bool has_each_column_once(const TableHeader& header, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    std::array<const Text*, static_cast<std::size_t>(TableColumn::Comment)> seen{};
    for (std::size_t i = 0; i < header.columns.size(); ++i) {
        if (header.columns[i] >= TableColumn::Comment) continue;
        const Text*& first = seen[static_cast<std::size_t>(header.columns[i])];
        if (first != nullptr) {
            diagnostics.error(
                header.headings[i].where,
                fmt::format(
                    "the columns '{}' and '{}' mean the same; remove one, or put '#' before its heading",
                    first->value, header.headings[i].value));
        }
        first = &header.headings[i];
    }
    return diagnostics.count() == errors;
}

}  // namespace

TableColumn column_meant_by(const std::string& heading) {
    if (heading.starts_with('#')) return TableColumn::Comment;
    const std::vector<std::string> words = words_of(heading);
    std::string joined;
    for (const std::string& word : words) joined += word;
    for (std::size_t i = 0; i < known_headings.size(); ++i) {
        if (is_among(joined, known_headings[i])) return static_cast<TableColumn>(i);
    }
    const auto has_word_of = [&](std::string_view list) {
        return std::any_of(words.begin(), words.end(),
                           [&](const auto& word) { return is_among(word, list); });
    };
    if (has_word_of(known_headings.back())) return TableColumn::Comment;
    return has_word_of(meaningful_words) ? TableColumn::Unsupported : TableColumn::Other;
}

// Excel takes the separator from a first line such as `sep=;`.
std::string separators_to_try(std::string_view text) {
    if (text.starts_with('"')) text.remove_prefix(1);
    const bool given = text.size() > 4 && fold_case(std::string(text.substr(0, 4))) == "sep=";
    return (given ? std::string(1, text[4]) : "") + ",;\t|";
}

Aside aside_in(const std::vector<Text>& cells, const TableHeader& header) {
    std::vector<Text> telling;  // The first cell that is filled, and those of the state, event and next.
    std::vector<std::size_t> required;
    for (std::size_t i = 0; i < std::min(cells.size(), header.columns.size()); ++i) {
        if (header.columns[i] <= TableColumn::Next) required.push_back(i);
        if (!is_blank(cells[i]) && (telling.empty() || header.columns[i] <= TableColumn::Next))
            telling.push_back(cells[i]);
    }
    if (looks_like_totals(telling)) return Aside::Totals;
    const auto is_a_heading = [&](std::size_t i) {
        return column_meant_by(cells[i].value) < TableColumn::Comment;
    };
    if (required.size() < required_headings.size() || !std::ranges::all_of(required, is_a_heading))
        return Aside::None;
    const std::vector<TableColumn> columns = meanings_of(cells);
    if (!missing_from(columns).empty()) return Aside::None;
    for (std::size_t i = 0; i < std::min(columns.size(), header.columns.size()); ++i) {
        if (columns[i] < TableColumn::Comment && columns[i] != header.columns[i]) return Aside::OtherHeader;
    }
    return Aside::Header;
}

std::optional<TableHeader> find_table_header(const std::shared_ptr<const SourceFile>& file,
                                             Diagnostics& diagnostics) {
    constexpr std::string_view needed =
        "a transition table needs a header with the columns state, event and next, or states along one side, "
        "events along the other and next states in the cells";
    std::optional<TableHeader> found;
    std::optional<Text> problem;
    for (const char separator : separators_to_try(file->text())) {
        CsvReader reader(file, separator);
        std::optional<Text> initial;
        for (std::size_t count = 0;
             count <= most_rows_above_header && (!found || reader.offset() < found->rows.offset()); ++count) {
            std::optional<std::vector<Text>> row = reader.next_row();
            if (!row && !reader.problem()) break;
            if (!row) {
                reader.skip_line();  // A title need not be good CSV.
                continue;
            }
            std::vector<TableColumn> columns = meanings_of(*row);
            const std::vector<std::string_view> missing = missing_from(columns);
            if (missing.size() == 1 && !problem)
                problem = {fmt::format("there is no column '{}'; {}", missing.front(), needed),
                           row->front().where};
            if (missing.empty()) {
                found = {std::move(*row), std::move(columns), reader, initial};
            } else if (auto named = initial_state_in(*row)) {
                initial = std::move(named);
            }
        }
    }
    if (found) return has_each_column_once(*found, diagnostics) ? std::move(found) : std::nullopt;
    diagnostics.error(problem ? problem->where : Location{file},
                      problem ? problem->value : std::string(needed));
    return std::nullopt;
}

}  // namespace formic::formats
