#include "property/reference/chart.hpp"

#include <stdexcept>
#include <utility>

#include "expr/parser.hpp"

namespace formic::reference {
namespace {

expr::Block parse(const model::Statements& pieces) {
    Diagnostics diagnostics;
    expr::Block block;
    for (const Text& piece : pieces) {
        for (expr::Statement& statement : expr::parse_statements(piece, diagnostics)) {
            block.push_back(std::move(statement));
        }
    }
    return block;
}

std::optional<expr::Expression> parse(const std::optional<Text>& text) {
    Diagnostics diagnostics;
    return text ? expr::parse_expression(*text, diagnostics) : std::nullopt;
}

}  // namespace

Chart::Chart(const model::Behavior& behavior) : model(behavior) {
    for (const model::Variable& variable : model.variables) {
        variable_index.emplace(variable.name.value, variable_index.size());
    }
    number_states(behavior.root, root);
    fill_state(behavior.root, root);
}

void Chart::number_states(const model::State& written, StateIndex parent) {
    const StateIndex index = states.size();
    const std::string prefix = parent == root ? "" : states[parent].path + ".";
    states.push_back({.name = written.name.value, .path = prefix + written.name.value, .parent = parent});
    if (index != root) states[parent].children.push_back(index);
    for (const model::State& child : written.children) number_states(child, index);
}

void Chart::fill_state(const model::State& written, StateIndex index) {
    State& state = states[index];
    state.enter = parse(written.enter);
    state.update = parse(written.update);
    state.exit = parse(written.exit);
    for (const model::Transition& transition : written.transitions) {
        state.transitions.push_back({index, parse(transition.when), parse(transition.after),
                                     parse(transition.actions), find_states(transition.to, index)});
    }
    if (state.children.empty()) return;
    const StateIndex first = state.children.front();
    state.initial = written.initial.empty() ? std::vector{first} : find_states(written.initial, first);
    for (std::size_t i = 0; i < state.children.size(); ++i)
        fill_state(written.children[i], state.children[i]);
}

bool Chart::is_descendant(StateIndex state, StateIndex ancestor) const {
    if (state == root) return false;
    return states[state].parent == ancestor || is_descendant(states[state].parent, ancestor);
}

StateIndex Chart::find_state(const std::string& name, StateIndex from) const {
    for (const StateIndex sibling : states[states[from].parent].children) {
        if (states[sibling].name == name) return sibling;
    }
    for (StateIndex index = 0; index < states.size(); ++index) {
        if (states[index].name == name || states[index].path == name) return index;
    }
    throw std::logic_error("the reference finds no state " + name);
}

std::vector<StateIndex> Chart::find_states(const std::vector<Text>& names, StateIndex from) const {
    std::vector<StateIndex> found;
    found.reserve(names.size());
    for (const Text& name : names) found.push_back(find_state(name.value, from));
    return found;
}

const model::HostFunction* Chart::find_host_function(const std::string& name) const {
    for (const model::HostFunction& function : model.host) {
        if (function.name.value == name) return &function;
    }
    return nullptr;
}

}  // namespace formic::reference
