#include "tools/graph/diagram.hpp"

#include <array>

#include <fmt/format.h>

namespace formic::graph {

namespace {

std::string on_one_line(std::string_view code) {
    std::string line;
    for (const char c : code.substr(0, code.find_last_not_of(" \n") + 1))
        line += c == '\n' ? "; " : std::string(1, c);
    return line;
}

std::string with_notes(std::string_view text, const std::vector<std::string>& notes) {
    return notes.empty() ? std::string(text) : fmt::format("{} ({})", text, fmt::join(notes, ", "));
}

std::string caption_of(const ReflectedNode& node) {
    std::vector<std::string> notes;
    const auto note = [&](std::string_view key, std::string_view code) {
        if (!code.empty()) notes.push_back(fmt::format("{} {}", key, on_one_line(code)));
    };
    if (!node.setting.empty()) note(node.setting, node.code);
    if (node.needs && *node.needs < node.children.size()) note("needs", std::to_string(*node.needs));
    if (node.first_decides) note("needs", "first");
    if (node.fall_through) notes.emplace_back("fall_through");
    if (node.memory) notes.emplace_back("memory");
    note("priority", node.priority);
    note("patience", node.patience);
    note("when", node.when);
    note("do", node.actions);
    note("finally", node.finally);
    const std::string code = node.setting.empty() ? on_one_line(node.code) : "";
    return with_notes(code.empty() ? std::string(node.kind) : fmt::format("{} {}", node.kind, code), notes);
}

}  // namespace

std::string ArrowEnd::id() const {
    constexpr std::array prefixes{"s", "any", "pop", "back"};
    return fmt::format("{}{}", prefixes[static_cast<std::size_t>(kind)], state + 1);
}

std::string_view ArrowEnd::caption() const {
    constexpr std::array captions{"", "any state", "pop", "back"};
    return captions[static_cast<std::size_t>(kind)];
}

Diagram::Diagram(const Program& program) : program_(program.reflection()), markers_(program_.states.size()) {
    for (const ReflectedTransition& transition : program_.transitions) add(transition);
    for (StateIndex index = root_state; index < program_.states.size(); ++index) {
        if (!state(index).restores) continue;
        for (const StateIndex target : state(index).initial)
            arrows_.push_back({{index}, {target}, "at first", Arrow::Kind::FallsBack});
    }
}

void Diagram::add(const ReflectedTransition& transition) {
    using enum ReflectedRoute::Kind;
    const StateIndex source = transition.source;
    const std::string force = transition.force ? " (force)" : "";
    if (transition.routes.empty()) {
        const ArrowEnd place = is_box(source) ? mark({source, ArrowEnd::Kind::Any}) : ArrowEnd{source};
        const std::string continues = transition.continues ? " (continue)" : "";
        arrows_.push_back(
            {place, place, fmt::format("{}{}{}", transition.cause, force, continues), Arrow::Kind::Stays});
    }
    for (const ReflectedRoute& route : transition.routes) {
        std::string label(transition.cause);
        if (!route.weight.empty()) label += fmt::format(" [{}]", route.weight);
        if (route.kind == Push) label += " (push)";
        label += force;
        if (route.kind == Pop) add(source, mark({route.domain, ArrowEnd::Kind::Pop}), label);
        if (route.kind == Back) add(source, mark({route.domain, ArrowEnd::Kind::Back}), label);
        for (const StateIndex target : route.targets) add(source, {target}, label);
    }
}

void Diagram::add(StateIndex source, ArrowEnd to, const std::string& label) {
    const bool leads_inside = is_box(source) && contains(source, to.state);
    arrows_.push_back({leads_inside ? mark({source, ArrowEnd::Kind::Any}) : ArrowEnd{source}, to, label});
}

ArrowEnd Diagram::mark(ArrowEnd place) {
    markers_[place.state].insert(place.kind);
    return place;
}

bool Diagram::contains(StateIndex outer, StateIndex inner) const {
    while (inner > outer) inner = *state(inner).parent;
    return inner == outer;
}

std::vector<ArrowEnd> Diagram::markers(StateIndex box) const {
    std::vector<ArrowEnd> places;
    for (const ArrowEnd::Kind kind : markers_[box]) places.push_back({box, kind});
    return places;
}

std::vector<DrawnNode> Diagram::tree(StateIndex index) const {
    std::vector<DrawnNode> branches;
    if (const std::optional<std::uint32_t> root = state(index).tree) add(*root, branches);
    return branches;
}

void Diagram::add(std::uint32_t index, std::vector<DrawnNode>& branches) const {
    const ReflectedNode& node = program_.nodes[index];
    DrawnNode branch{fmt::format("t{}", index), caption_of(node), {}, node.machine};
    for (const std::uint32_t child : node.children) {
        const std::string place = std::to_string(branch.children.size() + 1);
        branch.children.push_back({fmt::format("t{}", child), node.children.size() > 1 ? place : ""});
    }
    branches.push_back(std::move(branch));
    for (const std::uint32_t child : node.children) add(child, branches);
}

bool Diagram::is_box(StateIndex index) const {
    return index == root_state || !state(index).children.empty() || state(index).tree;
}

std::string Diagram::title(StateIndex index) const {
    const ReflectedState& drawn = state(index);
    std::vector<std::string> notes;
    const auto note = [&](bool applies, std::string_view text) {
        if (applies) notes.emplace_back(text);
    };
    note(drawn.parallel, "parallel");
    note(drawn.history == HistoryDepth::Shallow || drawn.restores == HistoryDepth::Shallow, "H");
    note(drawn.history == HistoryDepth::Deep || drawn.restores == HistoryDepth::Deep, "H*");
    note(drawn.failure, "failure");
    note(!drawn.interruptible, "uninterruptible");
    note(!drawn.defer.empty(), fmt::format("defer {}", fmt::join(drawn.defer, " ")));
    return with_notes(index == root_state ? program_.name : drawn.name, notes);
}

}  // namespace formic::graph
