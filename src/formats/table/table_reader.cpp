#include "formats/table/table_reader.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "expr/parser.hpp"
#include "formats/table/table_columns.hpp"
#include "formats/text_forms.hpp"
#include "program/program_data.hpp"

namespace formic::formats {
namespace {

constexpr std::size_t longest_table = 250'000;

/// A cell that is blank, or that the table lacks, is an empty text.
struct Row {
    Text state;
    Text event;
    Text next;
    Text when;
    Text action;
};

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

/// Leaves out empty rows and comments, and reports any cell whose meaning would be lost.
class TableRowReader {
public:
    TableRowReader(TableHeader header, Diagnostics& diagnostics)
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

constexpr std::string_view any = "*";

std::uint32_t line_of(const Text& cell) {
    return cell.where.diagnose("").line;
}

// A name such as `{p, q}` has its commas in brackets.
bool looks_like_a_list(std::string_view name) {
    const std::string_view bare = name.substr(0, name.find_first_of("([{"));
    constexpr std::array separators{",", ";", "|", "，", "、", "；"};
    return std::ranges::any_of(separators,
                               [&](const char* mark) { return bare.find(mark) != std::string_view::npos; });
}

/// The states or the events of a table, in the order of their first mention.
class Mentions {
public:
    /// Nothing declares a name, so one that is nearly another is taken for a slip.
    void add(const Text& name, Diagnostics& diagnostics) {
        if (!places_.emplace(name.value, names_.size()).second) return;
        const auto [twin, is_new] = folded_.emplace(likeness_of(name.value), names_.size());
        names_.push_back(name);
        if (name.value.find_first_of("\r\n") != std::string::npos) {
            diagnostics.error(name.where, "this name runs over several lines; write a row for each name");
        } else if (looks_like_a_list(name.value)) {
            diagnostics.error(name.where, "a cell holds one name, and no list; write a row for each name");
        } else if (!is_new && !diagnostics.full()) {
            const Text& first = names_[twin->second];
            diagnostics.error(
                name.where, fmt::format("'{}' is spelt '{}' on line {}; write both the same way", name.value,
                                        first.value, line_of(first)));
        }
    }

    [[nodiscard]] bool has(const std::string& name) const { return places_.contains(name); }
    [[nodiscard]] std::size_t place_of(const std::string& name) const { return places_.at(name); }
    [[nodiscard]] const std::vector<Text>& names() const { return names_; }

private:
    std::vector<Text> names_;
    std::unordered_map<std::string, std::size_t> places_;
    std::unordered_map<std::string, std::size_t> folded_;
};

bool only_names_a_state(const Row& row) {
    return row.event.value.empty() && row.next.value.empty() && row.when.value.empty() &&
           row.action.value.empty();
}

// A row with only a state may as well be a title or a footer, unless another row has that state too.
void drop_incomplete(std::vector<Row>& rows, Diagnostics& diagnostics) {
    Names states;
    for (const Row& row : rows) {
        if (!only_names_a_state(row)) states.insert({row.state.value, row.next.value});
    }
    std::erase_if(rows, [&](const Row& row) {
        const std::size_t errors = diagnostics.count();
        if (row.state.value.empty()) {
            diagnostics.error(row.state.where,
                              "this row has no state; repeat the one above, or write * for any state");
        } else if (row.next.value == any) {
            diagnostics.error(row.next.where, "'next' must be one state; leave it empty to stay");
        } else if (only_names_a_state(row)) {
            if (!states.contains(row.state.value))
                diagnostics.error(
                    row.state.where,
                    "this row has no event and no next state; put '#' before it if it is a comment");
        } else if (row.event.value.empty() && row.when.value.empty()) {
            diagnostics.error(row.event.where, "this row has no event; write * for any event");
        }
        return diagnostics.count() > errors;
    });
}

// Reports a row that an earlier one leaves no chance. One that says the same again does no harm.
void drop_overruled(std::vector<Row>& rows, Diagnostics& diagnostics) {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const Row*> seen;
    std::vector<Row> kept;
    for (const Row& row : rows) {
        auto earlier = seen.find({row.state.value, row.event.value, ""});
        if (earlier == seen.end()) earlier = seen.find({row.state.value, row.event.value, row.when.value});
        if (earlier == seen.end()) {
            if (!only_names_a_state(row))
                seen.insert({{row.state.value, row.event.value, row.when.value}, &row});
            kept.push_back(row);
            continue;
        }
        const Row& first = *earlier->second;
        if ((first.next.value == row.next.value && first.action.value == row.action.value) ||
            diagnostics.full())
            continue;
        diagnostics.error(
            row.state.where,
            fmt::format("this row contradicts line {}, which already says what '{}' does on '{}'{}",
                        line_of(first.state), row.state.value,
                        (row.event.value.empty() ? row.when : row.event).value,
                        row.when.value == first.when.value ? "" : "; put the row with the condition first"));
    }
    rows = std::move(kept);
}

model::Transition transition_of(const Row& row) {
    model::Transition transition{.where = row.state.where};
    if (!row.event.value.empty()) transition.on = {row.event};
    if (!row.when.value.empty()) transition.when = row.when;
    if (!row.action.value.empty()) transition.actions = {row.action};
    if (!row.next.value.empty()) transition.to = {row.next};
    return transition;
}

// `hit` matches `hit.fire` too, and `*` everything. The row for the narrower name must be asked first.
std::ptrdiff_t narrowness(const Row& row) {
    const std::string& event = row.event.value;
    return std::count(event.begin(), event.end(), '.') - (event.ends_with(any) ? 1 : 0);
}

bool has_few_enough_states(const std::vector<Row>& rows, Diagnostics& diagnostics) {
    std::unordered_set<std::string_view> states{"", any, "back"};
    const std::size_t most = states.size() + runtime::max_states;
    for (const Row& row : rows) {
        states.insert({row.state.value, row.next.value});
        if (states.size() <= most) continue;
        diagnostics.error(row.state.where,
                          fmt::format("a behaviour can have at most {} states", runtime::max_states));
        return false;
    }
    return true;
}

void declare_states(const std::vector<Row>& rows, Mentions& states, Diagnostics& diagnostics) {
    for (const Row& row : rows) {
        if (row.state.value != any) states.add(row.state, diagnostics);
    }
    for (const Row& row : rows) {
        if (row.next.value.empty() || row.next.value == "back") continue;
        if (!states.has(row.next.value) && fold_case(row.next.value) == "back")
            diagnostics.error(row.next.where, "write 'back' in small letters, or give this state a row");
        states.add(row.next, diagnostics);
    }
}

void fill(model::Behavior& behavior, std::vector<Row> rows, Diagnostics& diagnostics) {
    Mentions states;
    declare_states(rows, states, diagnostics);
    for (const Text& name : states.names()) behavior.root.children.push_back({.name = name});
    Mentions events;
    for (const Row& row : rows) {
        Text event = row.event;
        if (event.value.ends_with(".*")) event.value.resize(event.value.size() - 2);
        if (!event.value.empty() && event.value != any) events.add(event, diagnostics);
    }
    for (const Text& name : events.names()) behavior.events.push_back({name});

    std::stable_sort(rows.begin(), rows.end(),
                     [](const Row& a, const Row& b) { return narrowness(a) > narrowness(b); });
    for (const Row& row : rows) {
        if (only_names_a_state(row)) continue;
        model::State& source =
            row.state.value == any ? behavior.root : behavior.root.children[states.place_of(row.state.value)];
        source.transitions.push_back(transition_of(row));
    }
}

}  // namespace

void read_table(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    std::optional<TableHeader> header = find_table_header(file, draft.diagnostics);
    if (!header) return;
    std::vector<Row> rows = TableRowReader(std::move(*header), draft.diagnostics).read();
    if (!has_few_enough_states(rows, draft.diagnostics)) return;
    drop_incomplete(rows, draft.diagnostics);
    drop_overruled(rows, draft.diagnostics);
    model::Behavior behavior;
    behavior.name = {std::filesystem::path(draft.file).stem().string(), {file}};
    behavior.root.name.where = {file};
    fill(behavior, std::move(rows), draft.diagnostics);
    draft.model = std::move(behavior);
}

}  // namespace formic::formats
