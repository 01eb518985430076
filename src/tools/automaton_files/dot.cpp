// DOT only draws. What a drawing means is read from the habits of AALpy, LearnLib and textbooks.
#include <algorithm>

#include "automata/cubes.hpp"
#include "automata/refusal.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/assembly.hpp"
#include "tools/automaton_files/dot.hpp"
#include "tools/automaton_files/dot_formulas.hpp"

namespace formic::automaton_files {
namespace {

constexpr std::size_t absent = std::string_view::npos;

// A slash by itself is a letter.
bool has_output(std::string_view label) {
    return label.size() > 1 && label.find('/') != absent;
}

bool is_invisible(const std::string& style) {
    return style.find("invis") != absent;
}

bool is_accepting(const DotNode& node) {
    return formats::fold_case(node.shape).starts_with("double") || node.peripheries == "2";
}

bool is_shapeless(const DotNode& node) {
    return is_among(node.shape, " none plaintext plain ");
}

bool says_start(const std::string& text) {
    return is_among(formats::fold_case(text), " start init initial entry reset ");
}

// What follows the name in `s0|out`, `{s0|out}` or `s0 / out`. A node with no label shows its name.
std::optional<std::string> moore_output(const DotNode& node) {
    const bool shows_name = node.label.text.empty() || node.label.text == "\\N";
    if (shows_name && is_accepting(node)) return std::nullopt;
    const std::string label = shown_text(shows_name ? DotLabel{node.name} : node.label);
    std::string_view text = label;
    if (!shows_name && decode_entities(text) == decode_entities(node.name)) return std::nullopt;
    const std::size_t bar = text.find('|');
    const std::size_t split = bar != absent ? bar : text.find('/');
    if (split == absent) return std::nullopt;
    if (bar != absent && text.starts_with('{') && text.ends_with('}')) text.remove_suffix(1);
    return decode_entities(trim(text.substr(split + 1)));
}

class DotReader {
public:
    explicit DotReader(Assembly& assembly) : assembly_(assembly), graph_(parse_dot(assembly)) {
        std::erase_if(graph_.edges, [](const DotEdge& edge) { return is_invisible(edge.style); });
        for (DotEdge& edge : graph_.edges) edge.label.text = shown_text(edge.label);
    }

    void read() {
        refuse_drawings_of_spot(assembly_, graph_);
        add_states();
        assembly_.set_kind(kind());
        if (!graph_.input_bits.empty()) {
            const std::size_t place =
                std::min(assembly_.file()->text().find("input_bits"), assembly_.file()->text().size());
            assembly_.set_input_bits(
                assembly_.whole_number(graph_.input_bits, place, automata::most_input_bits));
        }
        for (const DotNode* node : state_nodes_) describe(*node);
        for (const DotEdge& edge : graph_.edges) {
            if (states_[edge.tail] == none) {
                if (states_[edge.head] == none)
                    assembly_.fail(edge.place, "this must point at the initial state");
                assembly_.make_initial(states_[edge.head], edge.place);
            } else {
                add_arcs(edge);
            }
        }
        refuse_formulas(assembly_, graph_, inputs_);
        if (!assembly_.has_initial()) start_at_red();
        doubt_the_start();
        doubt_the_kind();
    }

private:
    struct Uses {
        bool is_head = false;
        bool is_tail = false;
        bool has_arcs = false;
    };

    // The tail of an arrow that comes from nowhere, or a caption.
    static bool is_no_state(const DotNode& node, const Uses& uses) {
        if (uses.is_head) return false;
        if (node.name.starts_with("__start") || node.shape == "point" || is_invisible(node.style) ||
            shown_text({node.name}).empty())
            return true;
        return !uses.has_arcs && (is_shapeless(node) || (uses.is_tail && says_start(node.name)));
    }

    void add_states() {
        std::vector<Uses> uses(graph_.nodes.size());
        for (const DotEdge& edge : graph_.edges) {
            uses[edge.head].is_head = uses[edge.tail].is_tail = true;
            const std::string& text = edge.label.text;
            if (!text.empty() && !(is_shapeless(graph_.nodes[edge.tail]) && says_start(text)))
                uses[edge.tail].has_arcs = true;
        }
        for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
            const DotNode& node = graph_.nodes[i];
            if (is_no_state(node, uses[i])) {
                states_.push_back(none);
            } else if (node.name == unspecified_node) {
                states_.push_back(none);
                if (uses[i].is_tail)
                    assembly_.fail(node.place, "'{}' is no state, and can have no arcs", node.name);
            } else {
                states_.push_back(assembly_.state(decode_entities(node.name)));
                if (states_.back() < state_nodes_.size())
                    assembly_.fail(node.place, "this is another spelling of an earlier state");
                state_nodes_.push_back(&node);
            }
        }
    }

    [[nodiscard]] Kind kind() const {
        std::size_t arcs = 0;
        std::size_t with_slash = 0;
        std::size_t with_break = 0;
        for (const DotEdge& edge : graph_.edges) {
            if (states_[edge.tail] == none) continue;
            ++arcs;
            const std::string& text = edge.label.text;
            const std::vector<std::string_view> parts = split_outside_brackets(text, ",\n");
            with_slash += std::ranges::any_of(parts, has_output) ? 1 : 0;
            with_break += edge.label.is_html && text.find('\n') != absent ? 1 : 0;
        }
        const auto count = [&](const auto& holds) {
            return static_cast<std::size_t>(std::ranges::count_if(state_nodes_, holds));
        };
        const std::size_t with_output =
            count([](const DotNode* node) { return moore_output(*node).has_value(); });
        const std::size_t accepting = count([](const DotNode* node) { return is_accepting(*node); });
        if (with_output == state_nodes_.size() && (with_slash < arcs || arcs == 0)) return Kind::Moore;
        if (with_slash > 0 || !graph_.input_bits.empty() || (with_break > 0 && accepting == 0))
            return Kind::Mealy;
        return with_output > 0 && accepting == 0 ? Kind::Moore : Kind::Dfa;
    }

    void describe(const DotNode& node) {
        State& state = assembly_[assembly_.state(decode_entities(node.name))];
        state.accepting = assembly_.kind() == Kind::Dfa && is_accepting(node);
        if (assembly_.kind() != Kind::Moore) return;
        const std::optional<std::string> output = moore_output(node);
        if (!output)
            assembly_.fail(node.place,
                           "other states have an output, and '{0}' has none; label it \"{0}|output\"",
                           state.name);
        state.output = assembly_.output(*output);
    }

    // Where all states are red, that is only their colour.
    void start_at_red() {
        const auto is_red = [](const DotNode* node) { return formats::fold_case(node->color) == "red"; };
        if (std::ranges::all_of(state_nodes_, is_red)) return;
        bool found = false;
        for (Index state = 0; state < state_nodes_.size(); ++state) {
            if (!is_red(state_nodes_[state])) continue;
            if (std::exchange(found, true))
                assembly_.fail(state_nodes_[state]->place,
                               "several states are red; mark the initial one with '__start0 -> STATE'");
            assembly_.make_initial(state, state_nodes_[state]->place);
        }
    }

    // A drawing often names its accepting states first, only to give them their shape.
    void doubt_the_start() {
        if (assembly_.has_initial() || graph_.edges.empty() || states_[graph_.edges.front().tail] == 0)
            return;
        assembly_.doubt(
            state_nodes_.front()->place,
            "no state is marked as initial, so it is the first, '{}'; to choose, add '__start0 -> STATE'",
            assembly_[0].name);
    }

    void doubt_the_kind() {
        if (state_nodes_.empty()) return;
        const auto accepting =
            std::ranges::find_if(state_nodes_, [](const DotNode* node) { return is_accepting(*node); });
        if (assembly_.kind() == Kind::Dfa && accepting == state_nodes_.end())
            assembly_.doubt(
                state_nodes_.front()->place,
                "nothing accepts or has an output, so this rejects every word; use shape=doublecircle, "
                "or label arcs \"input/output\" or states \"name|output\"");
        if (assembly_.kind() != Kind::Dfa && accepting != state_nodes_.end())
            assembly_.doubt((*accepting)->place,
                            "the {} have outputs, so the double outline of '{}' is ignored; "
                            "write &#47; or &#124; for a / or | that starts no output",
                            assembly_.kind() == Kind::Mealy ? "arcs" : "states", (*accepting)->name);
        if (assembly_.kind() == Kind::Mealy && std::ranges::all_of(state_nodes_, [](const DotNode* node) {
                return moore_output(*node).has_value();
            }))
            assembly_.doubt(state_nodes_.front()->place,
                            "the arcs have outputs, so those of the states are ignored");
    }

    void doubt_one_arc(const DotEdge& edge, std::string_view arc) {
        if (arc.find('/') == arc.rfind('/')) return;
        for (const char* separator : {",", ";", "|", " "}) {
            const std::vector<std::string_view> parts = split_outside_brackets(arc, separator);
            if (std::ranges::count_if(parts, has_output) > 1)
                assembly_.doubt(edge.place,
                                "all after the first / is one output; write several arcs as \"a/x, b/y\"");
        }
    }

    void add_arcs(const DotEdge& edge) {
        const std::string_view text = edge.label.text;
        if (text.empty())
            assembly_.fail(
                edge.place,
                "this arc has no label{}; an arrow to the initial state comes from a node with shape=point",
                assembly_.kind() == Kind::Dfa ? " (ε reads no letter)" : "");
        if (assembly_.kind() != Kind::Mealy) {
            if (states_[edge.head] == none)
                assembly_.fail(edge.place, "only a Mealy machine can leave the next state open");
            if (assembly_.kind() == Kind::Moore && has_output(text))
                assembly_.doubt(edge.place, "the states have outputs, so the / here is part of the input");
            add_for_each_input(edge, text, "");
            return;
        }
        if (const std::size_t line_end = text.find('\n'); edge.label.is_html && line_end < text.find('/')) {
            add_for_each_input(edge, text.substr(0, line_end), text.substr(line_end + 1));
            return;
        }
        for (const std::string_view line : arcs_in(text, "\n")) {
            for (const std::string_view arc : arcs_in(line, ",")) {
                const std::size_t slash = arc.find('/');
                if (slash == absent)
                    assembly_.fail(edge.place,
                                   "other arcs have an output, and this has none; label it \"input/output\"");
                doubt_one_arc(edge, arc);
                add_for_each_input(edge, arc.substr(0, slash), arc.substr(slash + 1));
            }
        }
    }

    // An output may have the separator in it too, so a label is several arcs only if each part looks like
    // one.
    static std::vector<std::string_view> arcs_in(std::string_view text, std::string_view separator) {
        std::vector<std::string_view> parts = split_outside_brackets(text, separator);
        return std::ranges::all_of(parts, has_output) ? parts : std::vector{text};
    }

    void add_for_each_input(const DotEdge& edge, std::string_view inputs, std::string_view output) {
        for (const std::string_view input :
             split_outside_brackets(trim(inputs), edge.label.is_html ? ",\n|" : ",\n")) {
            if (input.empty())
                assembly_.fail(
                    edge.place,
                    "this arc has no input before its output; write &#47; for a / that is a letter");
            inputs_.emplace(input, edge.place);
            assembly_.add_arc(states_[edge.tail], decode_entities(input), states_[edge.head],
                              decode_entities(trim(output)), edge.place);
        }
    }

    Assembly& assembly_;
    DotGraph graph_;
    std::vector<Index> states_;  ///< By node.
    std::vector<const DotNode*> state_nodes_;
    WrittenInputs inputs_;
};

// Graphviz keeps names that start with `%` for itself, and the reader some that start with `__`.
std::string node_id(const std::string& name) {
    return '"' + encode_entities(name, name.starts_with("__") ? "_" : "%") + '"';
}

std::string node_attributes(const Automaton& automaton, const State& state) {
    if (automaton.kind != Kind::Moore)
        return fmt::format("label=\"{}\", shape={}", encode_entities(state.name),
                           state.accepting ? "doublecircle" : "circle");
    constexpr std::string_view record_marks = "|{}<>";
    return fmt::format("label=\"{}|{}\", shape=record, style=rounded",
                       encode_entities(state.name, record_marks),
                       encode_entities(automaton.outputs[state.output], record_marks));
}

std::string arc_label(const Automaton& automaton, const Arc& arc) {
    if (arc.input == none) return "ε";
    const std::string& input = automaton.inputs[arc.input];
    std::string label = encode_entities(
        input, split_outside_brackets(input, ",").size() > 1 || input.ends_with(',') ? ",/" : "/");
    if (resembles_a_formula(input) && !contains(label, "&#")) {
        const auto second = std::find_if(label.begin() + 1, label.end(), starts_character);
        label.replace(label.begin(), second,
                      fmt::format("&#{};", static_cast<std::uint32_t>(decode_utf8(input).front())));
    }
    if (automaton.kind != Kind::Mealy) return label;
    // `'/'` would be a quoted letter.
    return label + '/' + encode_entities(automaton.outputs[arc.output], input.ends_with('\'') ? "/'" : "/");
}

}  // namespace

void read_dot(Assembly& assembly) {
    DotReader(assembly).read();
}

// In the form that AALpy and LearnLib write.
std::string write_dot(const Automaton& automaton) {
    std::string text = "digraph automaton {\n";
    if (automaton.input_bits > 0 || evident_bits(automaton) > 0)
        text += fmt::format("    input_bits={};\n", automaton.input_bits);
    std::string starts;
    std::size_t start_count = 0;
    for (const State& state : automaton.states) {
        text += fmt::format("    {} [{}];\n", node_id(state.name), node_attributes(automaton, state));
        if (state.initial)
            starts += fmt::format("    __start{0} [label=\"\", shape=none];\n    __start{0} -> {1};\n",
                                  start_count++, node_id(state.name));
    }
    bool has_open_arc = false;
    for (const Arc& arc : automaton.arcs) {
        has_open_arc = has_open_arc || arc.to == none;
        text += fmt::format(
            "    {} -> {} [label=\"{}\"];\n", node_id(automaton.states[arc.from].name),
            arc.to == none ? std::string(unspecified_node) : node_id(automaton.states[arc.to].name),
            arc_label(automaton, arc));
    }
    const std::size_t beside = 2 * start_count + 2;  // The graph itself, and the node for open arcs.
    if (automaton.states.size() + automaton.arcs.size() + beside > most_drawn_things)
        automata::refuse("DOT can have at most {} nodes and edges; write a CSV table", most_drawn_things);
    if (has_open_arc) text += fmt::format("    {} [label=\"?\", shape=none];\n", unspecified_node);
    return text + starts + "}\n";
}

}  // namespace formic::automaton_files
