// Writes a row for each arc, and keeps names from being read back as something else.
#include <string>
#include <string_view>
#include <vector>

#include "automata/refusal.hpp"
#include "base/text.hpp"
#include "formats/table/table_cells.hpp"
#include "formats/table/table_columns.hpp"
#include "tools/automaton_files/csv_table.hpp"

namespace formic::automaton_files {
namespace {

// A spreadsheet takes a cell that starts with one of these for a formula, or the reader for more than a name.
constexpr std::string_view special_starts = "=+-@#*'";

bool is_more_than_a_name(const std::string& name) {
    return !name.empty() && (name.find_first_of(special_starts) == 0 || formats::is_blank({name}) ||
                             formats::read_marks({name}).name.value != name);
}

/// The row of such a state may pass for totals or a header, unless an arc from another leads to it.
bool could_start_an_aside(const std::string& state) {
    return formats::is_total(state) || formats::column_meant_by(state) <= formats::TableColumn::Next;
}

std::string csv_cell(const std::string& name, bool escaped = false) {
    if (trim(name) != name) automata::refuse("a table would lose the space around '{}'; use DOT", name);
    std::string cell = escaped || is_more_than_a_name(name) ? "'" : "";
    for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
    return name.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::vector<std::string> cells_of_states(const Automaton& automaton) {
    std::vector<bool> is_suspect;
    is_suspect.reserve(automaton.states.size());
    for (const State& state : automaton.states) is_suspect.push_back(could_start_an_aside(state.name));
    std::vector<bool> is_escaped = is_suspect;
    for (const Arc& arc : automaton.arcs) {
        if (arc.to != none && !is_suspect[arc.from]) is_escaped[arc.to] = false;
    }
    std::vector<std::string> cells;
    cells.reserve(is_escaped.size());
    for (const State& state : automaton.states)
        cells.push_back(csv_cell(state.name, is_escaped[cells.size()]));
    return cells;
}

}  // namespace

std::string name_in(const Text& cell) {
    if (!cell.value.starts_with('\'')) return cell.value;
    const std::string rest = cell.value.substr(1);
    return is_more_than_a_name(rest) || could_start_an_aside(rest) ? rest : cell.value;
}

std::string write_csv(const Automaton& automaton) {
    const Kind kind = automaton.kind;
    const bool gives_bits = automaton.input_bits > 0 || evident_bits(automaton) > 0;
    const std::vector<std::string> states = cells_of_states(automaton);
    std::vector<std::string> rows(automaton.states.size());
    const auto add_row = [&](Index from, const std::string& input, const std::string& next, Index output) {
        const State& state = automaton.states[from];
        if (kind == Kind::Moore) output = state.output;
        std::string effect = output == none ? "" : csv_cell(automaton.outputs[output]);
        if (kind == Kind::Dfa || kind == Kind::Nfa) effect = state.accepting ? "yes" : "no";
        rows[from] +=
            fmt::format("{},{},{},{},{}{}\n", states[from], input, next, effect, state.initial ? "yes" : "",
                        gives_bits ? fmt::format(",{}", automaton.input_bits) : "");
    };
    for (const Arc& arc : automaton.arcs) {
        add_row(arc.from, arc.input == none ? "ε" : csv_cell(automaton.inputs[arc.input]),
                arc.to == none ? "-" : states[arc.to], arc.output);
    }
    std::string text = fmt::format("state,input,next,{},initial{}\n",
                                   kind == Kind::Mealy   ? "output"
                                   : kind == Kind::Moore ? "state output"
                                                         : "accepting",
                                   gives_bits ? ",input bits" : "");
    for (Index state = 0; state < rows.size(); ++state) {
        if (rows[state].empty()) add_row(state, "", "", none);
        text += rows[state];
    }
    return text;
}

}  // namespace formic::automaton_files
