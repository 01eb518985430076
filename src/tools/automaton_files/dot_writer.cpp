// In the form that AALpy and LearnLib write.
#include "automata/refusal.hpp"
#include "tools/automaton_files/assembly.hpp"
#include "tools/automaton_files/dot.hpp"

namespace formic::automaton_files {
namespace {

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
    if (automaton.kind != Kind::Mealy) return label;
    // `'/'` would be a quoted letter.
    return label + '/' + encode_entities(automaton.outputs[arc.output], input.ends_with('\'') ? "/'" : "/");
}

}  // namespace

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
