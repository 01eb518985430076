// A row for each arc, or a matrix. The table is found as a behaviour's is, and has something that one cannot.
#include "tools/automaton_files/csv_table.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>
#include <variant>

#include "automata/cubes.hpp"
#include "base/text.hpp"
#include "formats/table/table_layout.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

Heading heading_of(const Text& text, formats::TableColumn column) {
    if (column <= formats::TableColumn::Next) return static_cast<Heading>(column);
    if (column == formats::TableColumn::Comment) return Heading::Comment;
    std::string word = formats::fold_case(text.value);
    std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    if (is_among(word, " output outputs out ")) return Heading::Output;
    if (word == "stateoutput") return Heading::StateOutput;
    if (is_among(word, formats::accepting_headings)) return Heading::Accepting;
    if (is_among(word, formats::initial_headings)) return Heading::Initial;
    return word == "inputbits" ? Heading::InputBits : Heading::Unknown;
}

bool gives_the_kind(Heading heading) {
    return heading >= Heading::Output && heading <= Heading::Accepting;
}

const Text& cell(const CsvRow& row, Heading heading) {
    return row[static_cast<std::size_t>(heading)];
}

formats::MarkedName marked_name_in(const Text& text) {
    if (text.value.starts_with('\'')) return {{name_in(text), text.where}};
    return formats::read_marks(text);
}

bool marks_an_accepting_state(const formats::TableHeader& header) {
    const auto column = static_cast<std::size_t>(
        std::ranges::find(header.columns, formats::TableColumn::State) - header.columns.begin());
    formats::CsvReader reader = header.rows;
    while (const std::optional<std::vector<Text>> cells = reader.next_row()) {
        if (column < cells->size() && !cells->front().value.starts_with('#') &&
            marked_name_in((*cells)[column]).accepting)
            return true;
    }
    return false;
}

/// Goes through the rows of a list without keeping them, since there may be millions.
class CsvListReader {
public:
    /// Sets the assembly's kind.
    CsvListReader(Assembly& assembly, formats::TableHeader header)
        : assembly_(assembly), header_(std::move(header)) {
        read_header();
    }

    template <class Visit>
    void for_each_row(const Visit& visit) {
        scan([&](const CsvRow& row, formats::Aside aside) {
            const Text& state = cell(row, Heading::State);
            if (aside == formats::Aside::None || is_named_elsewhere(state.value)) {
                visit(row);
            } else if (aside == formats::Aside::OtherHeader) {
                assembly_.fail(state.where.offset, "{}", formats::other_header_complaint);
            }
        });
    }

private:
    bool is_named_elsewhere(const std::string& state) {
        if (named_.empty()) {
            scan([&](const CsvRow& row, formats::Aside aside) {
                if (aside == formats::Aside::None)
                    named_.insert({cell(row, Heading::State).value, cell(row, Heading::Next).value});
            });
            named_.insert("");
        }
        return !state.empty() && named_.contains(state);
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
        if (kind != nullptr) return;
        if (!marks_an_accepting_state(header_))
            assembly_.fail(header_.headings.front().where.offset,
                           "an automaton needs a column 'output', 'state output' or 'accepting'");
        assembly_.set_kind(Kind::Dfa);
    }

    template <class Visit>
    void scan(const Visit& visit) const {
        formats::CsvReader reader = header_.rows;
        while (const std::optional<std::vector<Text>> cells = reader.next_row()) {
            check_value(cells->front(), 0);
            if (is_comment(*cells)) continue;
            CsvRow row;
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
            if (std::ranges::all_of(row, formats::is_blank)) continue;
            const bool is_escaped = cell(row, Heading::State).value.starts_with('\'');
            const formats::Aside aside =
                is_escaped ? formats::Aside::None : formats::aside_in(*cells, header_);
            if (aside == formats::Aside::None) check_length(*cells);
            visit(row, aside);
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

    // An empty output is an output too, so a row that was cut short must not pass for one.
    void check_length(const std::vector<Text>& cells) const {
        for (std::size_t i = cells.size(); i < headings_.size(); ++i) {
            if (headings_[i] <= Heading::Output)
                assembly_.fail(cells.back().where.offset, "this row ends before the column '{}'",
                               header_.headings[i].value);
        }
    }

    Assembly& assembly_;
    formats::TableHeader header_;
    std::vector<Heading> headings_;
    formats::Names named_;  ///< Gathered once it is needed.
};

class CsvRowReader {
public:
    explicit CsvRowReader(Assembly& assembly) : assembly_(assembly) {}

    /// `initial` is what a row above the header says.
    template <class ForEachRow>
    void read(const ForEachRow& for_each_row, const std::optional<Text>& initial) {
        // States are numbered as their rows come, and not as they are first aimed at.
        for_each_row([&](const CsvRow& row) { read_state(row); });
        states_with_rows_ = assembly_.state_names().size();
        if (initial) start_at(*initial);
        if (const auto first = said_.find({0, Heading::Initial});
            first != said_.end() && !assembly_.has_initial())
            assembly_.fail(first->second.second.offset, "no state is initial; write yes for one");
        for_each_row([&](const CsvRow& row) { read_arc(row); });
    }

private:
    void start_at(const Text& name) {
        Index state = assembly_.state_names().find(name.value);
        const auto alike = by_likeness_.find(formats::likeness_of(name.value));
        if (state == none && alike != by_likeness_.end()) state = alike->second;
        if (state != none) assembly_.make_initial(state, name.where.offset);
    }

    static std::size_t place_of(const CsvRow& row, Heading heading) {
        return cell(row, cell(row, heading).value.empty() ? Heading::State : heading).where.offset;
    }

    /// In its column, or by a mark on the state's name.
    bool says_yes(Index state, Heading heading, bool is_marked, const CsvRow& row) {
        if (is_marked) said_once(state, heading, 1, cell(row, Heading::State));
        const Text& text = cell(row, heading);
        if (formats::is_blank(text)) return is_marked;
        const std::optional<bool> yes = formats::yes_or_no(text.value);
        if (!yes) assembly_.fail(text.where.offset, "expected yes or no, not '{}'", text.value);
        return said_once(state, heading, *yes ? 1 : 0, text) == 1;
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
        const Index state = assembly_.state(text.value);
        if (state < known || text.value.size() == 1) return state;
        const Index twin = by_likeness_.emplace(formats::likeness_of(text.value), state).first->second;
        if (twin != state)
            assembly_.doubt(text.where.offset, "'{}' and '{}' are read as two states", text.value,
                            assembly_.state_names()[twin]);
        return state;
    }

    void read_state(const CsvRow& row) {
        const Text& name = cell(row, Heading::State);
        if (formats::is_blank(name) || name.value == "*")
            assembly_.fail(name.where.offset, "this row must name its state");
        const formats::MarkedName marked = marked_name_in(name);
        if (marked.accepting && assembly_.kind() != Kind::Dfa)
            assembly_.fail(name.where.offset,
                           "a machine with outputs has no accepting states; write ' before a * that is part "
                           "of the name");
        const Index state = state_called(marked.name);
        if (says_yes(state, Heading::Initial, marked.initial, row))
            assembly_.make_initial(state, place_of(row, Heading::Initial));
        if (says_yes(state, Heading::Accepting, marked.accepting, row)) assembly_[state].accepting = true;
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
        const Index state = state_called(marked_name_in(text).name);
        if (state >= states_with_rows_ && assembly_.kind() != Kind::Mealy)
            assembly_.doubt(text.where.offset, "the state '{}' has no row of its own", text.value);
        if (assembly_.kind() == Kind::Moore && assembly_[state].output == none)
            assembly_[state].output = assembly_.output("");
        return state;
    }

    // An NFA's table has sets, such as `{p, q}` and `∅`. But a state with a row may be called that too.
    std::vector<Index> targets_in(const Text& next, Index from) {
        if (formats::is_blank(next) || next.value == "*") return {};
        if (assembly_.state_names().find(marked_name_in(next).name.value) < states_with_rows_)
            return {state_in(next)};
        const formats::Placeholder placeholder = formats::placeholder_in(next);
        if (placeholder == formats::Placeholder::Nothing) return {};
        if (placeholder == formats::Placeholder::Stay) return {from};
        if (assembly_.kind() != Kind::Dfa) return {state_in(next)};
        std::string_view members = next.value;
        if ((members.starts_with('{') && members.ends_with('}')) ||
            (members.starts_with('[') && members.ends_with(']')))
            members = trim(members.substr(1, members.size() - 2));
        if (members.empty()) return {};
        std::vector<Index> targets;
        for (const std::string_view member : split_outside_brackets(members, ","))
            targets.push_back(state_in({std::string(member), next.where}));
        return targets;
    }

    void read_arc(const CsvRow& row) {
        const Index from = state_in(cell(row, Heading::State));
        const Text& input = cell(row, Heading::Input);
        const Text& next = cell(row, Heading::Next);
        const Text& output = cell(row, Heading::Output);
        const bool has_input = !input.value.empty() && !formats::is_not_applicable(input.value);
        if (!has_input && formats::is_blank(next) && formats::is_blank(output)) return;
        // A dash is a letter or a cube too, so only a row of them declares a state and no more.
        if (assembly_.kind() != Kind::Mealy && formats::is_dashes(input.value) && formats::is_blank(next))
            return;
        if (!has_input)
            assembly_.fail(input.where.offset, "this row has no input{}",
                           assembly_.kind() == Kind::Dfa ? "; write ε for none" : "");
        if (next.value.empty())
            assembly_.fail(next.where.offset, "this row has no next state; write - to leave it unspecified");
        if (split_outside_brackets(input.value, ",").size() > 1)
            assembly_.doubt(input.where.offset, "'{}' is read as one input; several need a row each",
                            input.value);
        std::vector<Index> targets = targets_in(next, from);
        if (targets.empty() && assembly_.kind() == Kind::Mealy) targets.push_back(none);
        if (targets.empty()) assembly_.add_input(name_in(input));
        for (const Index to : targets)
            assembly_.add_arc(from, name_in(input), to, name_in(output),
                              cell(row, Heading::State).where.offset);
    }

    Assembly& assembly_;
    Index states_with_rows_ = 0;
    std::map<std::pair<Index, Heading>, std::pair<std::size_t, Location>> said_;
    std::unordered_map<std::string, Index> by_likeness_;
};

}  // namespace

bool is_automaton_table(const File& file) {
    Diagnostics ignored;
    const std::optional<formats::TableLayout> layout = formats::find_table(file, ignored);
    if (!layout) return false;
    if (const auto* const matrix = std::get_if<formats::Matrix>(&*layout))
        return kind_of(*matrix).has_value();
    const auto& header = std::get<formats::TableHeader>(*layout);
    for (std::size_t i = 0; i < header.headings.size(); ++i) {
        if (gives_the_kind(heading_of(header.headings[i], header.columns[i]))) return true;
    }
    return marks_an_accepting_state(header);
}

Doubts ignored_columns(const File& table) {
    Diagnostics unused;
    const std::optional<formats::TableLayout> layout = formats::find_table(table, unused);
    const auto* const header = layout ? std::get_if<formats::TableHeader>(&*layout) : nullptr;
    for (std::size_t i = 0; header != nullptr && i < header->headings.size(); ++i) {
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
    std::optional<formats::TableLayout> layout = formats::find_table(assembly.file(), diagnostics);
    if (!layout) throw diagnostics.to_error();
    if (auto* const header = std::get_if<formats::TableHeader>(&*layout)) {
        const std::optional<Text> initial = header->initial;
        CsvListReader list(assembly, std::move(*header));
        CsvRowReader(assembly).read([&](const auto& visit) { list.for_each_row(visit); }, initial);
        return;
    }
    const auto& matrix = std::get<formats::Matrix>(*layout);
    const std::optional<Kind> kind = kind_of(matrix);
    if (!kind) assembly.fail(0, "an automaton needs outputs or accepting states");
    assembly.set_kind(*kind);
    for (const Text& input : matrix.events) assembly.add_input(name_in(input));
    const std::vector<CsvRow> rows = rows_of(matrix, assembly);
    CsvRowReader(assembly).read([&](const auto& visit) { std::ranges::for_each(rows, visit); },
                                matrix.initial);
}

}  // namespace formic::automaton_files
