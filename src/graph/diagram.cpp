#include "graph/diagram.hpp"

namespace formic::graph {

Diagram::Diagram(const Program& program)
    : program_(runtime::ProgramData::of(program)), any_markers_(program_.states.size()) {
    for (const runtime::Transition& transition : program_.transitions) {
        const StateIndex from = transition.source;
        for (const runtime::Route& route : transition.routes) {
            const bool stays = route.targets.empty();
            const StateIndex to = stays ? from : route.targets.front();
            const bool from_any = is_box(from) && program_.contains(from, to);
            if (from_any) any_markers_[from] = true;
            arrows_.push_back({from, to, transition.cause, stays, from_any});
        }
    }
}

std::vector<StateIndex> Diagram::children(StateIndex parent) const {
    std::vector<StateIndex> found;
    for (StateIndex child = parent + 1; child < state(parent).end; child = state(child).end) {
        found.push_back(child);
    }
    return found;
}

bool Diagram::is_box(StateIndex index) const {
    return index == runtime::root_state || !state(index).initial.empty();
}

}  // namespace formic::graph
