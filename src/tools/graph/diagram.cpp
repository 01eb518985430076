#include "tools/graph/diagram.hpp"

#include <array>

#include <fmt/core.h>

namespace formic::graph {

using runtime::Route;

namespace {

std::string caption_of(const runtime::TreeNode& node) {
    const TreeKindInfo& key = info_of(node.kind);
    if (node.kind == TreeKind::Parallel && node.needs < node.children.size())
        return fmt::format("parallel (needs {})", node.needs);
    std::string code;
    for (const char c : std::string_view(node.label).substr(0, node.label.find_last_not_of(" \n") + 1))
        code += c == '\n' ? "; " : std::string(1, c);
    if (code.empty()) return std::string(key.name);
    return key.setting.empty() ? fmt::format("{} {}", key.name, code)
                               : fmt::format("{} ({} {})", key.name, key.setting, code);
}

}  // namespace

std::string Place::id() const {
    constexpr std::array prefixes{"s", "any", "pop", "back"};
    return fmt::format("{}{}", prefixes[static_cast<std::size_t>(kind)], state);
}

std::string_view Place::caption() const {
    constexpr std::array captions{"", "any state", "pop", "back"};
    return captions[static_cast<std::size_t>(kind)];
}

Diagram::Diagram(const Program& program)
    : program_(runtime::ProgramData::of(program)), markers_(program_.states.size()) {
    for (const runtime::Transition& transition : program_.transitions) {
        if (transition.requested) continue;
        for (const Route& route : transition.routes) {
            if (route.kind == Route::Kind::Pop && &route != transition.routes.data()) break;
            // `best` has one more route, for a winner that is active already.
            if (route.kind != Route::Kind::Stay || transition.routes.size() == 1) add(transition, route);
        }
    }
    for (StateIndex index = runtime::root_state; index < state(runtime::root_state).end; ++index) {
        if (state(index).restores == History::None) continue;
        for (const StateIndex target : state(index).initial)
            arrows_.push_back({{index}, {target}, "at first", Arrow::Kind::FallsBack});
    }
}

void Diagram::add(const runtime::Transition& transition, const Route& route) {
    const StateIndex source = transition.source;
    std::string label = transition.cause;
    if (!route.label.empty()) label += fmt::format(" [{}]", route.label);
    if (route.kind == Route::Kind::Push) label += " (push)";
    if (transition.force) label += " (force)";
    if (route.kind == Route::Kind::Stay) {
        const Place place = is_box(source) ? mark({source, Place::Kind::Any}) : Place{source};
        arrows_.push_back({place, place, label, Arrow::Kind::Stays});
    } else if (route.kind == Route::Kind::Pop || route.kind == Route::Kind::Back) {
        const StateIndex box = route.domain != runtime::no_state ? route.domain : runtime::root_state;
        add(source, mark({box, route.kind == Route::Kind::Pop ? Place::Kind::Pop : Place::Kind::Back}),
            label);
    }
    for (const StateIndex target : route.targets) add(source, {target}, label);
}

void Diagram::add(StateIndex source, Place to, const std::string& label) {
    const bool leads_inside = is_box(source) && program_.contains(source, to.state);
    arrows_.push_back({leads_inside ? mark({source, Place::Kind::Any}) : Place{source}, to, label});
}

Place Diagram::mark(Place place) {
    markers_[place.state].insert(place.kind);
    return place;
}

std::vector<StateIndex> Diagram::children(StateIndex parent) const {
    std::vector<StateIndex> found;
    for (StateIndex child = parent + 1; child < state(parent).end; child = state(child).end) {
        found.push_back(child);
    }
    return found;
}

std::vector<Place> Diagram::markers(StateIndex box) const {
    std::vector<Place> places;
    for (const Place::Kind kind : markers_[box]) places.push_back({box, kind});
    return places;
}

std::vector<Branch> Diagram::tree(StateIndex index) const {
    std::vector<Branch> branches;
    if (const std::optional<TreeIndex> root = state(index).tree) add(*root, branches);
    return branches;
}

void Diagram::add(TreeIndex index, std::vector<Branch>& branches) const {
    const runtime::TreeNode& node = program_.tree_nodes[index];
    Branch branch{fmt::format("t{}", index), caption_of(node), {}, node.machine};
    for (const TreeIndex child : node.children) {
        const std::string place = std::to_string(branch.children.size() + 1);
        branch.children.push_back({fmt::format("t{}", child), node.children.size() > 1 ? place : ""});
    }
    branches.push_back(std::move(branch));
    for (const TreeIndex child : node.children) add(child, branches);
}

bool Diagram::is_box(StateIndex index) const {
    return index == runtime::root_state || !program_.is_leaf(index) || state(index).tree;
}

std::string Diagram::title(StateIndex index) const {
    const runtime::State& drawn = state(index);
    std::string notes;
    const auto note = [&](bool applies, std::string_view text) {
        if (applies) notes += fmt::format("{}{}", notes.empty() ? " (" : ", ", text);
    };
    note(drawn.parallel && !drawn.tree, "parallel");
    note(drawn.history == History::Shallow || drawn.restores == History::Shallow, "H");
    note(drawn.history == History::Deep || drawn.restores == History::Deep, "H*");
    note(drawn.ending == Ending::Failure, "failure");
    note(!drawn.interruptible, "uninterruptible");
    return (index == runtime::root_state ? program_.name : drawn.name) + notes + (notes.empty() ? "" : ")");
}

}  // namespace formic::graph
