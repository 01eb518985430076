#include <fmt/core.h>

#include "graph/diagram.hpp"
#include "graph/graph.hpp"

namespace formic::graph {
namespace {

// Graphviz expands backslash codes and HTML entities even in a plain string.
std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        switch (c) {
        case '"': result += "\\\""; break;
        case '\\': result += "\\\\"; break;
        case '&': result += "&amp;"; break;
        default: result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    return result + '"';
}

// Node sN is state N or, for a box, its initial marker: an edge to a cluster must aim at a node in it.
class DotWriter {
public:
    explicit DotWriter(const Program& program) : diagram_(program) {}

    std::string write() {
        const std::string name = quoted(diagram_.program().name);
        line(0, fmt::format("digraph {} {{", name));
        line(1, fmt::format("graph [label={}, labelloc=t, compound=true, nodesep=0.6, fontname=Helvetica];",
                            name));
        line(1, "node [shape=box, style=rounded, fontname=Helvetica];");
        line(1, "edge [fontname=Helvetica, fontsize=10];");
        contents(runtime::root_state, 1);
        for (const Arrow& arrow : diagram_.arrows()) edge(arrow);
        line(0, "}");
        return std::move(text_);
    }

private:
    void line(std::size_t depth, std::string_view text) { text_.append(4 * depth, ' ').append(text) += '\n'; }

    void contents(StateIndex box, std::size_t depth) {
        if (diagram_.has_any_marker(box)) {
            line(depth, fmt::format(R"(any{} [label="any state", style="rounded,dashed"];)", box));
        }
        if (diagram_.state(box).initial.empty()) return;
        line(depth, fmt::format("s{} [shape=point, style=filled, width=0.15];", box));
        for (const StateIndex child : diagram_.children(box)) state(child, depth);
        const StateIndex initial = diagram_.state(box).initial.back();
        line(depth, fmt::format("s{} -> s{}{};", box, initial,
                                diagram_.is_box(initial) ? fmt::format(" [lhead=cluster{}]", initial) : ""));
    }

    void state(StateIndex index, std::size_t depth) {
        const std::string name = quoted(diagram_.state(index).name);
        if (!diagram_.is_box(index)) return line(depth, fmt::format("s{} [label={}];", index, name));
        line(depth, fmt::format("subgraph cluster{} {{", index));
        line(depth + 1, fmt::format("graph [label={}, labeljust=l, style=rounded, margin=16];", name));
        contents(index, depth + 1);
        line(depth, "}");
    }

    void edge(const Arrow& arrow) {
        const std::string tail = fmt::format("{}{}", arrow.from_any ? "any" : "s", arrow.from);
        const std::string head = arrow.stays ? tail : fmt::format("s{}", arrow.to);
        // The spaces keep the label clear of the lines on either side.
        std::string attributes = "label=" + quoted(fmt::format(" {} ", arrow.label));
        if (arrow.stays) attributes += ", style=dashed";
        const bool leaves_box = diagram_.is_box(arrow.from) && !arrow.from_any;
        const bool enters_box =
            diagram_.is_box(arrow.to) && !diagram_.program().contains(arrow.to, arrow.from);
        if (leaves_box) attributes += fmt::format(", ltail=cluster{}", arrow.from);
        if (enters_box) attributes += fmt::format(", lhead=cluster{}", arrow.to);
        if (leaves_box || enters_box) attributes += ", minlen=2";  // Leaves the label room outside the box.
        line(1, fmt::format("{} -> {} [{}];", tail, head, attributes));
    }

    Diagram diagram_;
    std::string text_;
};

}  // namespace

std::string to_dot(const Program& program) {
    return DotWriter(program).write();
}

}  // namespace formic::graph
