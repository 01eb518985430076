#include "property/reference/chart.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "expr/parser.hpp"
#include "property/reference/events.hpp"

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

Arguments parse(const std::vector<model::Argument>& written) {
    Arguments arguments;
    for (const model::Argument& argument : written) {
        const Text& value = argument.value;
        const std::optional<model::Variable>& parameter = argument.parameter;
        Argument& made = arguments[argument.name.value] = {parameter->type.type, {}, parameter->initial};
        if (parameter->role == Role::Var) {
            // A subtree's var stands for a variable whose name no code could spell.
            made.value = {.kind = expr::Expression::Kind::Name, .name = value.value};
        } else if (!value.value.empty()) {
            made.value = parse(value);
        }
    }
    return arguments;
}

bool reads_event(const expr::Expression& expression) {
    return (expression.kind == expr::Expression::Kind::Name && expression.name == "event") ||
           std::ranges::any_of(expression.operands, reads_event);
}

}  // namespace

Chart::Chart(const model::Behavior& behavior) : model(behavior) {
    for (const model::Variable& variable : model.variables) {
        if (const auto initial = parse(variable.initial_code))
            initials.emplace(variable_index.size(), *initial);
        variable_index.emplace(variable.name.value, variable_index.size());
    }
    for (const model::Function& function : model.functions)
        functions[function.name.value] = {&function, parse(function.value), parse(function.actions)};
    if (model.position) position = variable_index.at(model.position->value);
    number_states(behavior.root, root);
    for (StateIndex index = 0; index < states.size(); ++index) fill_state(index);
}

void Chart::number_states(const model::State& written, StateIndex parent) {
    const StateIndex index = states.size();
    const std::string prefix = parent == root ? "" : states[parent].path + ".";
    states.push_back({.written = &written, .path = prefix + written.name.value, .parent = parent});
    if (index != root && written.restores == model::History::None) states[parent].children.push_back(index);
    for (const model::State& child : written.children) number_states(child, index);
}

void Chart::fill_state(StateIndex index) {
    State& state = states[index];
    const model::State& written = *state.written;
    state.enter = parse(written.enter);
    state.update = parse(written.update);
    state.exit = parse(written.exit);
    state.suspend = parse(written.suspend);
    state.resume = parse(written.resume);
    state.initial_actions = parse(written.initial_actions);
    state.initial = find_states(written.initial, state.children.empty() ? index : state.children.front());
    state.arguments = parse(written.arguments);
    // The loader lists a param that is not under `with` as `name: name`. That is data, and no argument.
    for (const model::Argument& argument : written.arguments) {
        if (argument.value.value == argument.name.value) state.arguments.erase(argument.name.value);
    }
    if (written.tree) state.tree = add_node(*written.tree, index, std::nullopt, std::nullopt);
    for (const model::Transition& transition : written.transitions) {
        state.transitions.push_back(read_transition(transition, index));
        if (transition.push) states[state.transitions.back().targets.front()].pushed = true;
        for (const Text& event : transition.on) {
            if (event.value.starts_with("member_") || event.value == "leader_died")
                squad_events.insert(event.value);
        }
    }
}

NodeIndex Chart::add_node(const model::TreeNode& written, StateIndex owner, std::optional<NodeIndex> subtree,
                          std::optional<NodeIndex> claim) {
    const NodeIndex index = nodes.size();
    nodes.push_back({.written = &written,
                     .owner = owner,
                     .subtree = subtree,
                     .claim = claim,
                     .weight = parse(written.weight),
                     .priority = parse(written.priority),
                     .patience = parse(written.patience),
                     .actions = parse(written.actions),
                     .finally = parse(written.finally),
                     .arguments = parse(written.arguments)});
    if (written.kind == TreeKind::Machine) {
        nodes[index].machine = find_state(written.value->value, owner);
    } else if (written.kind == TreeKind::Subtree) {
        subtree = index;
    } else if (written.kind == TreeKind::WaitFor) {
        add_listener(index);
    } else if (written.kind == TreeKind::Task) {
        Diagnostics diagnostics;
        expr::TaskStart task = expr::parse_task(written.value.value(), diagnostics).value();
        nodes[index].value = std::move(task.call);
        nodes[index].target = std::move(task.target);
    } else {
        nodes[index].value = parse(written.value);
    }
    if (written.kind == TreeKind::Claim) claim = index;
    for (const model::TreeNode& child : written.children) {
        const NodeIndex added = add_node(child, owner, subtree, claim);
        nodes[index].children.push_back(added);
    }
    return index;
}

// It listens as a transition with `force` and `continue` would, ahead of those of its state.
void Chart::add_listener(NodeIndex index) {
    const Node& node = nodes[index];
    listeners_.push_back({.on = {node.written->value.value()},
                          .when = node.written->when,
                          .actions = node.written->actions,
                          .force = true,
                          .passes_on = true});
    states[node.owner].transitions.emplace_back(read_transition(listeners_.back(), node.owner)).listener =
        index;
}

Transition Chart::read_transition(const model::Transition& written, StateIndex source) const {
    Transition transition{
        .written = &written,
        .source = source,
        .when = parse(written.when),
        .timer = parse(written.after ? written.after : written.every),
        .cooldown = parse(written.cooldown),
        .inertia = parse(written.inertia),
        .actions = parse(written.actions),
        .targets = find_states(written.push ? std::vector{*written.push} : written.to, source)};
    transition.timer_reads_event = transition.timer && reads_event(*transition.timer);
    for (const auto& [target, value] : written.random.empty() ? written.best : written.random) {
        transition.options.push_back({std::nullopt, parse(value).value()});
        if (target.value != "back") transition.options.back().target = find_state(target.value, source);
    }
    return transition;
}

bool Chart::is_descendant(StateIndex state, StateIndex ancestor) const {
    return state > ancestor && is_within(states[state].parent, ancestor);
}

bool Chart::is_within(StateIndex state, StateIndex outer) const {
    return state == outer || is_descendant(state, outer);
}

bool Chart::are_within(const States& inner, StateIndex outer) const {
    return std::all_of(inner.begin(), inner.end(), [&](StateIndex state) { return is_within(state, outer); });
}

bool Chart::is_machine(StateIndex state) const {
    return state != root && states[states[state].parent].tree;
}

StateIndex Chart::region_of(StateIndex state) const {
    const StateIndex parent = states[state].parent;
    return state == root || is_machine(state) || states[parent].written->parallel ? state : region_of(parent);
}

std::optional<std::string> Chart::handled_as(const std::string& event) const {
    if (squad_events.contains(event)) return event;
    const model::Event* declared = find_event(model, event);
    return declared != nullptr ? std::optional(declared->name.value) : std::nullopt;
}

StateIndex Chart::child_towards(StateIndex state, StateIndex ancestor) const {
    return states[state].parent == ancestor ? state : child_towards(states[state].parent, ancestor);
}

StateIndex Chart::find_state(const std::string& name, StateIndex from) const {
    for (const StateIndex sibling : states[states[from].parent].children) {
        if (states[sibling].written->name.value == name) return sibling;
    }
    for (StateIndex index = 0; index < states.size(); ++index) {
        if (states[index].written->name.value == name || states[index].path == name) return index;
    }
    throw std::logic_error("the reference finds no state " + name);
}

States Chart::find_states(const std::vector<Text>& names, StateIndex from) const {
    States found;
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
