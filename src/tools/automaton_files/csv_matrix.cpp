// A matrix of states by inputs, as textbooks have it.
#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "formats/table/table_cells.hpp"
#include "tools/automaton_files/csv_table.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

CsvRow row_of_state(const Text& state) {
    CsvRow row;
    row.fill({"", state.where});
    row.front() = state;
    return row;
}

Text& cell_under(CsvRow& row, Heading heading) {
    return row[static_cast<std::size_t>(heading)];
}

// A row with only a name may as well be a footer, unless an arc has that state too.
void refuse_stray_rows(const formats::Matrix& matrix, const Assembly& assembly) {
    formats::Names used;
    for (const formats::TableRow& arc : matrix.rows) {
        used.insert({arc.state.value, formats::read_marks(arc.next).name.value});
        for (const std::string_view member : split_outside_brackets(trim(arc.next.value, "{}[]"), ","))
            used.insert(formats::read_marks({std::string(member)}).name.value);
    }
    for (const auto& [marked, output] : matrix.states) {
        if (!marked.initial && !marked.accepting && output.value.empty() && !used.contains(marked.name.value))
            assembly.fail(marked.name.where.offset,
                          "no arc has the state '{}'; put '#' before it if it is a comment",
                          marked.name.value);
    }
}

}  // namespace

std::optional<Kind> kind_of(const formats::Matrix& matrix) {
    if (matrix.output_column) return Kind::Moore;
    const auto is_accepting = [](const formats::Matrix::State& state) { return state.marked.accepting; };
    if (matrix.accepting_column || std::ranges::any_of(matrix.states, is_accepting)) return Kind::Dfa;
    formats::Names states;
    for (const formats::Matrix::State& state : matrix.states) states.insert(state.marked.name.value);
    std::optional<Kind> kind;
    for (const formats::TableRow& row : matrix.rows) {
        const bool has_action = !formats::is_blank(row.action) &&
                                formats::placeholder_in(row.action) == formats::Placeholder::None;
        if (!row.when.value.empty() || (has_action && formats::looks_like_code(row.action)))
            return std::nullopt;
        if (has_action) kind = Kind::Mealy;
        if (!kind && row.next.value.find_first_of("{[") == 0 && !states.contains(row.next.value))
            kind = Kind::Dfa;
    }
    return kind;
}

std::vector<CsvRow> rows_of(const formats::Matrix& matrix, const Assembly& assembly) {
    refuse_stray_rows(matrix, assembly);
    std::vector<CsvRow> rows;
    for (const auto& [marked, output] : matrix.states) {
        CsvRow& row = rows.emplace_back(row_of_state(marked.name));
        if (marked.accepting && assembly.kind() != Kind::Dfa)
            assembly.fail(marked.name.where.offset, "a machine with outputs has no accepting states");
        if (marked.initial) cell_under(row, Heading::Initial).value = "yes";
        if (marked.accepting) cell_under(row, Heading::Accepting).value = "yes";
        cell_under(row, Heading::StateOutput) = output;
    }
    for (const formats::TableRow& arc : matrix.rows) {
        if (!arc.when.value.empty()) assembly.fail(arc.when.where.offset, "an automaton has no guards");
        if (assembly.kind() != Kind::Mealy && !formats::is_blank(arc.action))
            assembly.fail(arc.action.where.offset, "only the arcs of a Mealy machine have outputs");
        CsvRow& row = rows.emplace_back(row_of_state(arc.state));
        cell_under(row, Heading::Input) = arc.event;
        cell_under(row, Heading::Next) = arc.next.value.empty() ? arc.state : arc.next;
        cell_under(row, Heading::Output) = arc.action;
    }
    return rows;
}

}  // namespace formic::automaton_files
