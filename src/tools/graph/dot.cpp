#include <fmt/core.h>

#include "tools/graph/diagram.hpp"
#include "tools/graph/graph.hpp"

namespace formic::graph {
namespace {

// Graphviz expands backslash codes and HTML entities even in a plain string.
std::string dot_string(std::string_view text) {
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

    std::string write(std::string_view name) {
        line(0, fmt::format("digraph {} {{", dot_string(name)));
        line(1, fmt::format("graph [label={}, labelloc=t, compound=true, nodesep=0.6, fontname=Helvetica];",
                            dot_string(diagram_.title(root_state))));
        line(1, "node [shape=box, style=rounded, fontname=Helvetica];");
        line(1, "edge [fontname=Helvetica, fontsize=10];");
        contents(root_state, 1);
        for (const Arrow& arrow : diagram_.arrows()) edge(arrow);
        line(0, "}");
        return std::move(text_);
    }

private:
    void line(std::size_t depth, std::string_view text) { text_.append(4 * depth, ' ').append(text) += '\n'; }

    void contents(StateIndex box, std::size_t depth) {
        for (const ArrowEnd& marker : diagram_.markers(box)) {
            line(depth,
                 fmt::format(R"({} [label="{}", style="rounded,dashed"];)", marker.id(), marker.caption()));
        }
        const std::vector<DrawnNode> tree = diagram_.tree(box);
        if (diagram_.state(box).children.empty() && tree.empty()) return;
        const std::vector<StateIndex>& initials = diagram_.state(box).initial;
        line(depth, fmt::format("{} [shape=point, style={}, width=0.15];", ArrowEnd{box}.id(),
                                initials.empty() && tree.empty() ? "invis" : "filled"));
        for (const StateIndex child : diagram_.state(box).children) state(child, depth);
        for (const StateIndex initial : initials) enter(ArrowEnd{box}.id(), initial, depth);
        for (const DrawnNode& branch : tree)
            line(depth, fmt::format("{} [label={}, style=solid];", branch.id, dot_string(branch.caption)));
        if (!tree.empty()) line(depth, fmt::format("{} -> {};", ArrowEnd{box}.id(), tree.front().id));
        for (const DrawnNode& branch : tree) {
            for (const auto& [child, label] : branch.children)
                line(depth,
                     fmt::format(R"({} -> {} [label=" {}", arrowhead=none];)", branch.id, child, label));
            if (branch.machine) enter(branch.id, *branch.machine, depth);
        }
    }

    void enter(std::string_view from, StateIndex to, std::size_t depth) {
        line(depth, fmt::format("{} -> {}{};", from, ArrowEnd{to}.id(),
                                diagram_.is_box(to) ? fmt::format(" [lhead=cluster{}]", to + 1) : ""));
    }

    void state(StateIndex index, std::size_t depth) {
        const ReflectedState& drawn = diagram_.state(index);
        const std::string title = dot_string(diagram_.title(index));
        if (!diagram_.is_box(index)) {
            return line(depth, fmt::format("{} [label={}{}{}];", ArrowEnd{index}.id(), title,
                                           drawn.final ? ", peripheries=2" : "",
                                           drawn.restores ? ", shape=ellipse" : ""));
        }
        const bool is_region = diagram_.state(*drawn.parent).parallel || diagram_.state(*drawn.parent).tree;
        line(depth, fmt::format("subgraph cluster{} {{", index + 1));
        line(depth + 1, fmt::format("graph [label={}, labeljust=l, style={}, margin=16];", title,
                                    is_region ? "dashed" : "rounded"));
        contents(index, depth + 1);
        line(depth, "}");
    }

    void edge(const Arrow& arrow) {
        const auto& [from, to, label, kind] = arrow;
        // The spaces keep the label clear of the lines on either side.
        std::string attributes = "label=" + dot_string(fmt::format(" {} ", label));
        if (kind != Arrow::Kind::Goes)
            attributes += kind == Arrow::Kind::Stays ? ", style=dashed" : ", style=dotted";
        const bool leaves_box = from.is_state() && diagram_.is_box(from.state);
        const bool enters_box =
            to.is_state() && diagram_.is_box(to.state) && !diagram_.contains(to.state, from.state);
        if (leaves_box) attributes += fmt::format(", ltail=cluster{}", from.state + 1);
        if (enters_box) attributes += fmt::format(", lhead=cluster{}", to.state + 1);
        if (leaves_box || enters_box) attributes += ", minlen=2";  // Leaves the label room outside the box.
        line(1, fmt::format("{} -> {} [{}];", from.id(), to.id(), attributes));
    }

    Diagram diagram_;
    std::string text_;
};

}  // namespace

std::string to_dot(const Program& program) {
    return DotWriter(program).write(program.name());
}

}  // namespace formic::graph
