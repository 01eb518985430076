#include <map>

#include "compiler/passes.hpp"

namespace formic::compiler {
namespace {

using namespace runtime;
using Trigger = Transition::Trigger;
/// Equal nodes have one id, so equal code is spelt with equal numbers.
using Spelling = std::vector<std::size_t>;

void spell(const CollectionPlace& place, Spelling& out) {
    out.insert(out.end(), {static_cast<std::size_t>(place.kind), place.index, place.shape.width()});
    out.insert(out.end(), place.owner.begin(), place.owner.end());
}

void spell(const Code& code, Spelling& out) {
    out.push_back(code.size());
    for (const Step& step : code) {
        out.push_back(step.action.index());
        if (const auto* assign = std::get_if<Assign>(&step.action)) {
            out.push_back(assign->stores.size());
            for (const Store& store : assign->stores) out.insert(out.end(), {store.place, store.value});
        } else if (const auto* branch = std::get_if<Branch>(&step.action)) {
            out.push_back(branch->condition);
            spell(branch->then, out);
            spell(branch->otherwise, out);
        } else if (const auto* call = std::get_if<CallHost>(&step.action)) {
            out.insert(out.end(), {static_cast<std::size_t>(call->callee), call->function, call->result});
            out.insert(out.end(), call->arguments.begin(), call->arguments.end());
        } else if (const auto* access = std::get_if<Access>(&step.action)) {
            out.insert(out.end(),
                       {static_cast<std::size_t>(access->operation), access->site, access->result});
            spell(access->place, out);
            if (access->source) spell(*access->source, out);
            out.insert(out.end(), access->arguments.begin(), access->arguments.end());
        } else if (const auto* loop = std::get_if<Loop>(&step.action)) {
            out.push_back(loop->site);  // Each has its own, since a fault names its state.
        } else {
            out.push_back(std::get<Post>(step.action).effect);
        }
    }
}

// The region comes first, so that the state groups of parallel states stay in written order.
Spelling state_group_of(StateIndex index, const ProgramData& program) {
    const State& state = program.states[index];
    Spelling out{state.region, program.is_leaf(index) ? 1U : 0U, state.parallel ? 1U : 0U,
                 state.tree ? index : no_state};
    spell(state.update, out);
    for (const std::uint32_t number : state.transitions) {
        const Transition& transition = program.transitions[number];
        if (transition.trigger == Trigger::Event) continue;
        if (transition.trigger == Trigger::Immediate) {
            out.push_back(0);
        } else if (transition.timer) {
            out.insert(out.end(), {1, transition.timer->deadline});
        } else if (transition.guard && transition.guard->prelude.empty() && !transition.cooldown &&
                   transition.routes[0].kind != Route::Kind::Push) {
            out.insert(out.end(), {2, transition.guard->value});
        } else {
            out.insert(out.end(), {3, number});
        }
    }
    return out;
}

void add_state_group(const std::vector<StateIndex>& states, ProgramData& program) {
    const auto state_group = static_cast<StateGroupIndex>(program.state_groups.size());
    program.state_groups.push_back({.example = states.front(), .shared = states.size() > 1});
    std::map<Spelling, std::vector<StateIndex>> children;
    for (const StateIndex state : states) {
        program.states[state].state_group = state_group;
        for (const StateIndex child : program.children(state))
            children[state_group_of(child, program)].push_back(child);
    }
    for (const auto& alike : children) add_state_group(alike.second, program);
    program.state_groups[state_group].end = static_cast<StateGroupIndex>(program.state_groups.size());
}

}  // namespace

void assign_state_groups(ProgramData& program) {
    program.state_groups.resize(root_state_group);
    add_state_group({root_state}, program);
}

}  // namespace formic::compiler
