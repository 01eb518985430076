#include <algorithm>
#include <map>

#include "automata/cubes.hpp"
#include "automata/refusal.hpp"
#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/assembly.hpp"

namespace formic::automaton_files {
namespace {

bool is_any_state(std::string_view name) {
    return is_among(name, " * - ANY ");
}

class Kiss2Reader {
public:
    explicit Kiss2Reader(Assembly& assembly) : assembly_(assembly), text_(assembly.file()->text()) {}

    void read() {
        for (std::size_t start = 0, end = 0; start < text_.size(); start = end + 1) {
            end = std::min(text_.find_first_of("\r\n", start), text_.size());
            Words words = words_of(text_.substr(start, end - start));
            if (words.empty()) continue;
            if (words.front().starts_with('.')) {
                read_directive(words);
            } else {
                check_row(words);
                rows_.push_back(std::move(words));
            }
        }
        check_count(".p", rows_.size(), "rows");
        for (const std::size_t column : {1, 2}) {
            for (const Words& row : rows_) {
                if (!is_any_state(row[column])) assembly_.state(std::string(row[column]));
            }
        }
        check_count(".s", assembly_.state_names().size(), "states");
        read_reset_state();
        for (const Words& row : rows_) add_arcs(row);
    }

private:
    using Words = std::vector<std::string_view>;

    static Words words_of(std::string_view line) {
        Words words;
        while (!(line = trim(line)).empty() && !line.starts_with('#')) {
            words.push_back(line.substr(0, line.find_first_of(" \t")));
            line.remove_prefix(words.back().size());
        }
        return words;
    }

    [[nodiscard]] std::size_t place(std::string_view word) const {
        return static_cast<std::size_t>(word.data() - text_.data());
    }

    void read_directive(const Words& words) {
        const std::string name = formats::fold_case(std::string(words.front()));
        if (is_among(name, " .e .end .end_kiss ")) {
            ended_ = true;
            return;
        }
        // These name or encode things, and change nothing that the machine does.
        if (is_among(name, " .model .start_kiss .ilb .ob .inputs .outputs .code .latch_order .clock .type "))
            return;
        if (!is_among(name, " .i .o .p .s .r "))
            assembly_.fail(place(words[0]), "KISS2 has no directive '{}'", words[0]);
        if (words.size() != 2) assembly_.fail(place(words[0]), "'{}' takes one value", name);
        if (!values_.emplace(name, words[1]).second)
            assembly_.fail(place(words[0]), "this is the second '{}'", name);
        if (name == ".o") output_bits_ = assembly_.whole_number(words[1], place(words[1]), 1'000'000);
        if (name != ".i") return;
        input_bits_ = assembly_.whole_number(words[1], place(words[1]), automata::most_input_bits);
        if (input_bits_ == 0) assembly_.fail(place(words[1]), "a machine needs at least one input bit");
        assembly_.set_input_bits(input_bits_);
    }

    void check_row(const Words& row) const {
        const std::size_t start = place(row.front());
        if (ended_) assembly_.fail(start, "this row comes after the end of the machine");
        if (!values_.contains(".i") || !values_.contains(".o"))
            assembly_.fail(
                start, "'.i' and '.o' must give the numbers of input and output bits before the first row");
        if (row.size() != (output_bits_ == 0 ? 3 : 4))
            assembly_.fail(start,
                           "a row is an input, a state, the next state and an output, but this has {} fields",
                           row.size());
        check_bits(row.front(), input_bits_, "input");
        if (output_bits_ > 0) check_bits(row.back(), output_bits_, "output");
    }

    void check_bits(std::string_view word, std::size_t bits, const char* what) const {
        if (!automata::is_cube(word))
            assembly_.fail(place(word) + word.find_first_not_of("01-"), "an {} bit must be 0, 1 or -", what);
        if (word.size() != bits)
            assembly_.fail(place(word), "this {} has {} bits, but '.{}' says {}", what, word.size(), what[0],
                           bits);
    }

    // A wrong count is the only sign of a file that was cut short, or of a misspelt state.
    void check_count(const std::string& directive, std::size_t count, const char* what) const {
        const auto value = values_.find(directive);
        if (value == values_.end()) return;
        if (assembly_.whole_number(value->second, place(value->second), most_arcs) != count)
            assembly_.fail(place(value->second), "'{}' says {} {}, but the file has {}", directive,
                           value->second, what, count);
    }

    void read_reset_state() {
        const auto value = values_.find(".r");
        if (value == values_.end()) return;
        const std::string name(value->second);
        const Index state = assembly_.state_names().find(name);
        if (state == none)
            assembly_.fail(place(value->second), "no row has the state '{}'{}", name,
                           did_you_mean(name, assembly_.state_names().all()));
        assembly_.make_initial(state, place(value->second));
    }

    void add_arcs(const Words& row) {
        const automata::Names& states = assembly_.state_names();
        const Index first = is_any_state(row[1]) ? 0 : states.find(std::string(row[1]));
        const Index end = is_any_state(row[1]) ? states.size() : first + 1;
        const Index to = states.find(std::string(row[2]));
        for (Index from = first; from < end; ++from)
            assembly_.add_arc(from, std::string(row[0]), to, std::string(output_bits_ > 0 ? row[3] : ""),
                              place(row[0]));
    }

    Assembly& assembly_;
    std::string_view text_;
    std::map<std::string, std::string_view> values_;
    std::vector<Words> rows_;
    std::size_t input_bits_ = 0;
    std::size_t output_bits_ = 0;
    bool ended_ = false;
};

// A `-` among letters is only a character, and must not turn into an open bit.
std::size_t kiss2_width(const std::vector<std::string>& names, bool cubes, const char* what) {
    for (const std::string& name : names) {
        if (name.size() != names.front().size() ||
            name.find_first_not_of(cubes ? "01-" : "01") != std::string::npos)
            automata::refuse(
                "KISS2 needs {}s that are bits, all equally many, and '{}' is not; use DOT or CSV", what,
                name);
    }
    return names.empty() ? 0 : names.front().size();
}

}  // namespace

void read_kiss2(Assembly& assembly) {
    Kiss2Reader(assembly).read();
}

std::string write_kiss2(const Automaton& automaton) {
    if (automaton.kind != Kind::Mealy) automata::refuse("KISS2 holds only Mealy machines; use DOT or CSV");
    const bool cubes = automaton.input_bits > 0;
    const std::size_t input_bits =
        std::max<std::size_t>(kiss2_width(automaton.inputs, cubes, "input"), automaton.input_bits);
    const std::size_t output_bits = kiss2_width(automaton.outputs, cubes, "output");
    if (input_bits == 0) automata::refuse("KISS2 needs at least one input bit; use DOT or CSV");
    std::string rows;
    std::vector<bool> mentioned(automaton.states.size());
    for (const Arc& arc : automaton.arcs) {
        rows +=
            fmt::format("{} {} {} {}\n", automaton.inputs[arc.input], automaton.states[arc.from].name,
                        arc.to == none ? "*" : automaton.states[arc.to].name, automaton.outputs[arc.output]);
        mentioned[arc.from] = true;
        if (arc.to != none) mentioned[arc.to] = true;
    }
    std::string initial;
    for (Index index = 0; index < automaton.states.size(); ++index) {
        const std::string& name = automaton.states[index].name;
        if (is_any_state(name) || name.starts_with('#') || name.find_first_of(" \t\r\n") != std::string::npos)
            automata::refuse("KISS2 cannot hold a state called '{}'; use DOT or CSV", name);
        if (automaton.states[index].initial) initial = name;
        if (!mentioned[index])
            rows += fmt::format("{} {} * {}\n", std::string(input_bits, '-'), name,
                                std::string(output_bits, '-'));
    }
    return fmt::format(".i {}\n.o {}\n.p {}\n.s {}\n.r {}\n{}.e\n", input_bits, output_bits,
                       std::ranges::count(rows, '\n'), automaton.states.size(), initial, rows);
}

}  // namespace formic::automaton_files
