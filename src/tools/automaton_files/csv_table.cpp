// A row for each arc. The header is found as that of a behaviour's table is, and has a column that one
// cannot.
#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "automata/cubes.hpp"
#include "automata/refusal.hpp"
#include "base/text.hpp"
#include "formats/table/table_columns.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/assembly.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

enum class Heading : std::uint8_t {
    State,
    Input,
    Next,
    Output,
    StateOutput,
    Accepting,
    Initial,
    InputBits,
    Comment,
    Unknown
};

// A spreadsheet takes a cell that starts with one of these for a formula, or the reader for more than a name.
constexpr std::string_view special_starts = "=+-@#*'";

Heading heading_of(const Text& text, formats::TableColumn column) {
    if (column <= formats::TableColumn::Next) return static_cast<Heading>(column);
    if (column == formats::TableColumn::Comment) return Heading::Comment;
    std::string word = formats::fold_case(text.value);
    std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    if (is_among(word, " output outputs out ")) return Heading::Output;
    if (word == "stateoutput") return Heading::StateOutput;
    if (is_among(word, " accepting accept accepted final isaccepting isfinal acceptingstate finalstate "))
        return Heading::Accepting;
    if (is_among(word, " initial start isinitial isstart initialstate startstate ")) return Heading::Initial;
    return word == "inputbits" ? Heading::InputBits : Heading::Unknown;
}

bool gives_the_kind(Heading heading) {
    return heading >= Heading::Output && heading <= Heading::Accepting;
}

class CsvTableReader {
public:
    CsvTableReader(Assembly& assembly, formats::TableHeader header)
        : assembly_(assembly), header_(std::move(header)) {}

    void read() {
        read_header();
        // States are numbered as their rows come, and not as they are first aimed at.
        for_each_row([&](const Row& row) { read_state(row); });
        states_with_rows_ = assembly_.state_names().size();
        if (const auto first = said_.find({0, Heading::Initial});
            first != said_.end() && !assembly_.has_initial())
            assembly_.fail(first->second.second.offset, "no state is initial; write yes for one");
        for_each_row([&](const Row& row) { read_arc(row); });
    }

private:
    using Row = std::array<Text, static_cast<std::size_t>(Heading::Comment)>;

    static const Text& cell(const Row& row, Heading heading) {
        return row[static_cast<std::size_t>(heading)];
    }

    static std::string name_in(const Text& text) {
        const std::string& value = text.value;
        const bool is_escaped =
            value.size() > 1 && value[0] == '\'' && special_starts.find(value[1]) != std::string_view::npos;
        return value.substr(is_escaped ? 1 : 0);
    }

    void read_header() {
        const Text* kind = nullptr;
        for (std::size_t i = 0; i < header_.headings.size(); ++i) {
            const Text& text = header_.headings[i];
            const Heading heading = heading_of(text, header_.columns[i]);
            if (heading == Heading::Unknown && header_.columns[i] != formats::TableColumn::Other)
                assembly_.fail(text.where.offset,
                               "an automaton has no column '{}'; put '#' before it if it is a comment",
                               text.value);
            if (heading < Heading::Comment && std::ranges::count(headings_, heading) > 0)
                assembly_.fail(text.where.offset, "an earlier column means the same as '{}'", text.value);
            headings_.push_back(heading);
            if (!gives_the_kind(heading)) continue;
            if (kind != nullptr)
                assembly_.fail(text.where.offset, "'{}' and '{}' belong to different kinds of automaton",
                               kind->value, text.value);
            kind = &text;
            assembly_.set_kind(heading == Heading::Output        ? Kind::Mealy
                               : heading == Heading::StateOutput ? Kind::Moore
                                                                 : Kind::Dfa);
        }
        if (kind == nullptr)
            assembly_.fail(header_.headings.front().where.offset,
                           "an automaton needs a column 'output', 'state output' or 'accepting'");
    }

    template <class Visit>
    void for_each_row(const Visit& visit) {
        formats::CsvReader reader = header_.rows;
        while (const std::optional<std::vector<Text>> cells = reader.next_row()) {
            check_value(cells->front(), 0);
            if (is_comment(*cells) || repeats_header(*cells)) continue;
            Row row;
            row.fill({"", cells->front().where});
            for (std::size_t i = 0; i < cells->size(); ++i) {
                const Text& text = (*cells)[i];
                if (i >= headings_.size() && !text.value.empty())
                    assembly_.fail(
                        text.where.offset,
                        "this cell has no heading; put quotes around a name with a separator in it");
                check_value(text, i);
                if (i < headings_.size() && headings_[i] < Heading::Comment)
                    row[static_cast<std::size_t>(headings_[i])] = text;
            }
            if (std::ranges::all_of(row, [](const Text& text) { return text.value.empty(); })) continue;
            check_length(*cells);
            visit(row);
        }
        if (reader.problem()) assembly_.fail(reader.problem()->where.offset, "{}", reader.problem()->value);
    }

    void check_value(const Text& text, std::size_t column) const {
        if (column >= headings_.size() || headings_[column] >= Heading::Comment) return;
        if (const auto objection = formats::objection_to_cell(text.value))
            assembly_.fail(text.where.offset, "{}", *objection);
    }

    // `#` is a common letter too.
    [[nodiscard]] bool is_comment(const std::vector<Text>& cells) const {
        const bool is_letter = headings_.front() == Heading::Input && cells.front().value == "#" &&
                               cells.size() > 1 && !cells[1].value.empty();
        return cells.front().value.starts_with('#') && !is_letter;
    }

    [[nodiscard]] bool repeats_header(const std::vector<Text>& cells) const {
        return std::equal(cells.begin(), cells.end(), header_.headings.begin(), header_.headings.end(),
                          [](const Text& x, const Text& y) { return x.value == y.value; });
    }

    // An empty output is an output too, so a row that was cut short must not pass for one.
    void check_length(const std::vector<Text>& cells) const {
        for (std::size_t i = cells.size(); i < headings_.size(); ++i) {
            if (headings_[i] <= Heading::Output)
                assembly_.fail(cells.back().where.offset, "this row ends before the column '{}'",
                               header_.headings[i].value);
        }
    }

    [[nodiscard]] bool is_yes(const Text& text) const {
        const std::string word = formats::fold_case(text.value);
        const bool yes = is_among(word, " yes y true 1 x ");
        if (!yes && !is_among(word, " no n false 0 "))
            assembly_.fail(text.where.offset, "expected yes or no, not '{}'", text.value);
        return yes;
    }

    // What belongs to a state may be said in any of its rows, but only in one way.
    std::size_t said_once(Index state, Heading heading, std::size_t value, const Text& text) {
        const auto& [first_value, first] =
            said_.try_emplace({state, heading}, value, text.where).first->second;
        if (first_value != value)
            assembly_.fail(text.where.offset, "this contradicts line {}", first.diagnose("").line);
        return value;
    }

    // `a` and `A` may well be two states, but `idle` and `Idle` hardly are.
    Index state_called(const Text& text) {
        const std::size_t known = assembly_.state_names().size();
        const Index state = assembly_.state(name_in(text));
        if (state < known || text.value.size() == 1) return state;
        const Index twin = by_likeness_.emplace(formats::likeness_of(text.value), state).first->second;
        if (twin != state)
            assembly_.doubt(text.where.offset, "'{}' and '{}' are read as two states", text.value,
                            assembly_.state_names()[twin]);
        return state;
    }

    void read_state(const Row& row) {
        const Text& name = cell(row, Heading::State);
        if (name.value.empty() || name.value == "*")
            assembly_.fail(name.where.offset, "this row must name its state");
        if (name.value.starts_with('*') || name.value.starts_with("->") || name.value.starts_with("→"))
            assembly_.doubt(
                name.where.offset,
                "the mark in '{}' is read as part of the name; use the columns 'initial' and 'accepting'",
                name.value);
        const Index state = state_called(name);
        if (const Text& text = cell(row, Heading::Initial); !text.value.empty()) {
            if (said_once(state, Heading::Initial, is_yes(text) ? 1 : 0, text) == 1)
                assembly_.make_initial(state, text.where.offset);
        }
        if (const Text& text = cell(row, Heading::Accepting); !text.value.empty())
            assembly_[state].accepting =
                said_once(state, Heading::Accepting, is_yes(text) ? 1 : 0, text) == 1;
        if (const Text& text = cell(row, Heading::StateOutput); !text.value.empty())
            assembly_[state].output = static_cast<Index>(
                said_once(state, Heading::StateOutput, assembly_.output(name_in(text)), text));
        if (const Text& text = cell(row, Heading::InputBits); !text.value.empty()) {
            const std::size_t bits =
                assembly_.whole_number(text.value, text.where.offset, automata::most_input_bits);
            assembly_.set_input_bits(said_once(none, Heading::InputBits, bits, text));
        }
    }

    Index state_in(const Text& text) {
        const Index state = state_called(text);
        if (state >= states_with_rows_ && assembly_.kind() != Kind::Mealy)
            assembly_.doubt(text.where.offset, "the state '{}' has no row of its own", text.value);
        if (assembly_.kind() == Kind::Moore && assembly_[state].output == none)
            assembly_[state].output = assembly_.output("");
        return state;
    }

    // An NFA's table has sets, such as `{p, q}` and `∅`. But a state with a row may be called that too.
    std::vector<Index> targets_in(const Text& next) {
        if (is_among(next.value, " - * ")) return {};
        if (assembly_.kind() != Kind::Dfa || assembly_.state_names().find(name_in(next)) < states_with_rows_)
            return {state_in(next)};
        std::string_view members = next.value;
        if (members.starts_with('{') && members.ends_with('}'))
            members = trim(members.substr(1, members.size() - 2));
        if (members.empty() || is_among(members, " ∅ Ø ")) return {};
        std::vector<Index> targets;
        for (const std::string_view member : split_outside_brackets(members, ","))
            targets.push_back(state_in({std::string(member), next.where}));
        return targets;
    }

    void read_arc(const Row& row) {
        const Index from = state_in(cell(row, Heading::State));
        const Text& input = cell(row, Heading::Input);
        const Text& next = cell(row, Heading::Next);
        const Text& output = cell(row, Heading::Output);
        if (input.value.empty() && next.value.empty() && output.value.empty()) return;
        if (input.value.empty())
            assembly_.fail(input.where.offset, "this row has no input{}",
                           assembly_.kind() == Kind::Dfa ? "; write ε for none" : "");
        if (next.value.empty())
            assembly_.fail(next.where.offset, "this row has no next state; write - to leave it unspecified");
        if (split_outside_brackets(input.value, ",").size() > 1)
            assembly_.doubt(input.where.offset, "'{}' is read as one input; several need a row each",
                            input.value);
        std::vector<Index> targets = targets_in(next);
        if (targets.empty() && assembly_.kind() == Kind::Mealy) targets.push_back(none);
        if (targets.empty()) assembly_.add_input(name_in(input));
        for (const Index to : targets)
            assembly_.add_arc(from, name_in(input), to, name_in(output),
                              cell(row, Heading::State).where.offset);
    }

    Assembly& assembly_;
    formats::TableHeader header_;
    std::vector<Heading> headings_;
    Index states_with_rows_ = 0;
    std::map<std::pair<Index, Heading>, std::pair<std::size_t, Location>> said_;
    std::unordered_map<std::string, Index> by_likeness_;
};

std::string csv_cell(const std::string& name) {
    if (trim(name) != name) automata::refuse("a table would lose the space around '{}'; use DOT", name);
    std::string cell = name.find_first_of(special_starts) == 0 ? "'" : "";
    for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
    return name.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

bool has_automaton_header(const File& file) {
    Diagnostics ignored;
    const std::optional<formats::TableHeader> header = formats::find_table_header(file, ignored);
    for (std::size_t i = 0; header && i < header->headings.size(); ++i) {
        if (gives_the_kind(heading_of(header->headings[i], header->columns[i]))) return true;
    }
    return false;
}

Doubts ignored_columns(const File& table) {
    Diagnostics unused;
    const std::optional<formats::TableHeader> header = formats::find_table_header(table, unused);
    for (std::size_t i = 0; header && i < header->headings.size(); ++i) {
        const Text& text = header->headings[i];
        if (text.value.empty() || header->columns[i] != formats::TableColumn::Other ||
            heading_of(text, header->columns[i]) != Heading::Unknown)
            continue;
        return {text.where.diagnose(fmt::format(
            "the column '{}' is ignored, since it is not 'output', 'state output', 'accepting' or 'initial'",
            text.value))};
    }
    return {};
}

void read_csv(Assembly& assembly) {
    Diagnostics diagnostics;
    std::optional<formats::TableHeader> header = formats::find_table_header(assembly.file(), diagnostics);
    if (!header) throw diagnostics.to_error();
    CsvTableReader(assembly, std::move(*header)).read();
}

std::string write_csv(const Automaton& automaton) {
    const Kind kind = automaton.kind;
    const bool gives_bits = automaton.input_bits > 0 || evident_bits(automaton) > 0;
    std::vector<std::string> rows(automaton.states.size());
    const auto add_row = [&](Index from, const std::string& input, const std::string& next, Index output) {
        const State& state = automaton.states[from];
        if (kind == Kind::Moore) output = state.output;
        std::string effect = output == none ? "" : csv_cell(automaton.outputs[output]);
        if (kind == Kind::Dfa || kind == Kind::Nfa) effect = state.accepting ? "yes" : "no";
        rows[from] += fmt::format("{},{},{},{},{}{}\n", csv_cell(state.name), input, next, effect,
                                  state.initial ? "yes" : "",
                                  gives_bits ? fmt::format(",{}", automaton.input_bits) : "");
    };
    for (const Arc& arc : automaton.arcs) {
        add_row(arc.from, arc.input == none ? "ε" : csv_cell(automaton.inputs[arc.input]),
                arc.to == none ? "-" : csv_cell(automaton.states[arc.to].name), arc.output);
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
