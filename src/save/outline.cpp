#include "save/outline.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace formic::runtime {
namespace {

// Far above what the compiler allows, and low enough for the call stack.
constexpr std::size_t deepest_saved_state = 255;
constexpr std::size_t deepest_saved_node = 1024;

Flicks length_of(const Timer& timer, const ProgramData& program) {
    const Node& node = program.nodes[timer.seconds.value];
    return node.op == Op::Constant ? to_flicks(std::bit_cast<float>(node.index)) : Outline::computed;
}

void add_node(TreeIndex index, const ProgramData& program, Outline::State& state) {
    const TreeNode& node = program.tree_nodes[index];
    const std::size_t place = state.tree.size();
    Outline::Node outlined{.kind = node.kind, .machine = node.machine, .source = &node};
    if (node.timer) outlined.length = length_of(*node.timer, program);
    if (node.kind == TreeKind::Task)
        outlined.task = program.host[std::get<CallHost>(node.code.back().action).function].name;
    if (node.timer && node.kind == TreeKind::Cooldown)
        state.cooldowns.push_back({Outline::Timer::Kind::TreeCooldown,
                                   "cooldown " + node.label,
                                   {},
                                   {},
                                   outlined.length,
                                   node.timer->deadline});
    state.tree.push_back(std::move(outlined));
    for (const TreeIndex child : node.children) add_node(child, program, state);
    state.tree[place].size = static_cast<std::uint32_t>(state.tree.size() - place);
}

std::vector<StateIndex> targets_of(const Transition& transition) {
    std::vector<StateIndex> targets;
    for (const Route& route : transition.routes) {
        targets.insert(targets.end(), route.targets.begin(), route.targets.end());
        if (route.kind == Route::Kind::Pop || route.kind == Route::Kind::Back) targets.push_back(no_state);
    }
    return targets;
}

Outline::State outline_of(const State& state, const ProgramData& program) {
    using Kind = Outline::Timer::Kind;
    Outline::State outlined{state.name,
                            state.parent,
                            state.parallel,
                            state.interruptible,
                            state.entered.has_value(),
                            state.previous.has_value(),
                            state.stack.has_value(),
                            state.memory.has_value()};
    for (const std::uint32_t index : state.transitions) {
        const Transition& transition = program.transitions[index];
        const auto timer_of = [&](Kind kind, const Timer& timer) {
            return Outline::Timer{kind,
                                  transition.cause,
                                  targets_of(transition),
                                  transition.actions_text,
                                  length_of(timer, program),
                                  timer.deadline};
        };
        if (transition.timer)
            outlined.timers.push_back(
                timer_of(transition.trigger == Transition::Trigger::After ? Kind::After : Kind::Every,
                         *transition.timer));
        if (transition.cooldown) outlined.cooldowns.push_back(timer_of(Kind::Cooldown, *transition.cooldown));
    }
    if (state.tree) add_node(*state.tree, program, outlined);
    return outlined;
}

bool is_sound_length(const auto& timed) {
    return timed.length >= Outline::computed && timed.length <= longest_time;
}

bool is_sound_forest(std::span<const Outline::Node> nodes, std::size_t states, std::size_t depth) {
    for (; !nodes.empty(); nodes = nodes.subspan(nodes[0].size)) {
        const Outline::Node& node = nodes[0];
        if (depth > deepest_saved_node || node.size == 0 || node.size > nodes.size() ||
            node.machine >= states || !is_sound_length(node) ||
            !is_sound_forest(nodes.subspan(1, node.size - 1), states, depth + 1))
            return false;
    }
    return true;
}

}  // namespace

Outline Outline::of(const ProgramData& program) {
    Outline outline{program.name};
    for (const runtime::Variable& variable : program.variables)
        outline.variables.push_back({variable.name, variable.role, variable.initial});
    for (const runtime::State& state : program.states) outline.states.push_back(outline_of(state, program));
    return outline;
}

bool Outline::is_sound() const {
    if (states.size() <= root_state || states.size() > max_states + 2) return false;
    std::vector<std::size_t> depths(states.size());
    for (std::size_t index = root_state; index < states.size(); ++index) {
        const State& state = states[index];
        if (state.parent >= index || (state.parent == no_state) != (index == root_state)) return false;
        depths[index] = depths[state.parent] + 1;
        const auto are_sound = [](const std::vector<Timer>& timers) {
            return std::all_of(timers.begin(), timers.end(), is_sound_length<Timer>);
        };
        if (depths[index] > deepest_saved_state || !are_sound(state.timers) || !are_sound(state.cooldowns) ||
            !is_sound_forest(state.tree, states.size(), 0))
            return false;
    }
    return true;
}

std::vector<StateIndex> Outline::with_lasting_memory() const {
    std::vector<StateIndex> found;
    for (std::size_t index = root_state; index < states.size(); ++index) {
        if (states[index].has_history || !states[index].cooldowns.empty())
            found.push_back(static_cast<StateIndex>(index));
    }
    return found;
}

std::string Outline::path(StateIndex state) const {
    if (state <= root_state) return {};
    const State& inner = states[state];
    return inner.parent == root_state ? inner.name : path(inner.parent) + "." + inner.name;
}

}  // namespace formic::runtime
