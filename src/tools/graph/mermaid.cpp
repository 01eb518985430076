#include <fmt/core.h>

#include "base/text.hpp"
#include "tools/graph/diagram.hpp"
#include "tools/graph/graph.hpp"

namespace formic::graph {
namespace {

bool is_in_word(std::string_view text, std::size_t index) {
    return index < text.size() && is_letter_or_digit(text[index]);
}

// Labels are read as Markdown and HTML, so all but harmless characters become entity codes.
std::string escaped(std::string_view text) {
    constexpr std::string_view harmless = " .,()=+/!?'";
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const bool joins_words = c == '_' && i > 0 && is_in_word(text, i - 1) && is_in_word(text, i + 1);
        // "direction TB" is a command wherever it stands in a line.
        const bool ends_keyword = c == ' ' && result.ends_with("direction");
        const bool plain = is_in_word(text, i) || joins_words || harmless.find(c) != std::string_view::npos;
        result += plain && !ends_keyword ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
    }
    return result;
}

void write_tree(std::string& text, const std::vector<DrawnNode>& tree, const std::string& indent) {
    for (const DrawnNode& branch : tree)
        text += fmt::format("{}state \"{}\" as {}\n", indent, escaped(branch.caption), branch.id);
    if (!tree.empty()) text += fmt::format("{}[*] --> {}\n", indent, tree.front().id);
    for (const DrawnNode& branch : tree) {
        for (const auto& [child, label] : branch.children)
            text +=
                fmt::format("{}{} --> {}{}{}\n", indent, branch.id, child, label.empty() ? "" : " : ", label);
        if (branch.machine)
            text += fmt::format("{}{} --> {}\n", indent, branch.id, ArrowEnd{*branch.machine}.id());
    }
}

void write_contents(std::string& text, const Diagram& diagram, StateIndex box, const std::string& indent) {
    for (const StateIndex initial : diagram.state(box).initial)
        text += fmt::format("{}[*] --> {}\n", indent, ArrowEnd{initial}.id());
    for (const ArrowEnd& marker : diagram.markers(box))
        text += fmt::format("{}state \"{}\" as {}\n", indent, marker.caption(), marker.id());
    for (const StateIndex child : diagram.state(box).children) {
        text +=
            fmt::format("{}state \"{}\" as {}", indent, escaped(diagram.title(child)), ArrowEnd{child}.id());
        if (diagram.is_box(child)) {
            text += " {\n";
            write_contents(text, diagram, child, indent + "    ");
            text += indent + "}";
        }
        text += '\n';
        if (diagram.state(child).final) text += fmt::format("{}{} --> [*]\n", indent, ArrowEnd{child}.id());
    }
    write_tree(text, diagram.tree(box), indent);
}

}  // namespace

std::string to_mermaid(const Program& program) {
    const Diagram diagram(program);
    std::string text = "stateDiagram-v2\n";
    const ReflectedState& root = diagram.state(root_state);
    if (root.parallel || root.history || !root.defer.empty()) {
        // The top level has no title of its own.
        text += fmt::format("    state \"{}\" as {} {{\n", escaped(diagram.title(root_state)),
                            ArrowEnd{root_state}.id());
        write_contents(text, diagram, root_state, "        ");
        text += "    }\n";
    } else {
        write_contents(text, diagram, root_state, "    ");
    }
    // Arrows stand at the top level, because naming a state inside a box moves it there.
    for (const Arrow& arrow : diagram.arrows()) {
        text += fmt::format("    {} --> {} : {}{}\n", arrow.from.id(), arrow.to.id(), escaped(arrow.label),
                            arrow.kind == Arrow::Kind::Stays ? " (stays)" : "");
    }
    return text;
}

}  // namespace formic::graph
