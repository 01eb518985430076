#include "tools/analysis/code_walk.hpp"

namespace formic::analysis {

void Footprint::add(const runtime::ProgramData& program, const runtime::Code& code) {
    using Callee = runtime::CallHost::Callee;
    for (const runtime::Step& step : code) {
        if (const auto* assign = std::get_if<runtime::Assign>(&step.action)) {
            for (const runtime::Store& store : assign->stores) {
                const runtime::Node& place = program.nodes[store.place];
                if (place.op == runtime::Op::Variable && program.variables[place.index].role != Role::Hidden)
                    assigned.insert(place.index);
            }
        } else if (const auto* branch = std::get_if<runtime::Branch>(&step.action)) {
            add(program, branch->then);
            add(program, branch->otherwise);
        } else if (const auto* call = std::get_if<runtime::CallHost>(&step.action)) {
            if (call->callee == Callee::Calculation) calculations.insert(call->function);
            if (call->callee == Callee::Hook) add_hook(program);
            calls_host |= call->callee == Callee::Host && !program.host[call->function].result;
        } else if (const auto* post = std::get_if<runtime::Post>(&step.action)) {
            effects.insert(post->effect);
        } else if (const auto* gather = std::get_if<runtime::Loop>(&step.action)) {
            add(program, gather->body);
        }
    }
}

void Footprint::add(const runtime::ProgramData& program, const runtime::Transition& transition) {
    add(program, transition.actions);
    for (const auto* computed : {&transition.guard, &transition.choice}) {
        if (*computed) add(program, (*computed)->prelude);
    }
    for (const auto* timer : {&transition.timer, &transition.cooldown}) {
        if (*timer) add(program, (*timer)->seconds.prelude);
    }
}

void Footprint::add_hook(const runtime::ProgramData& program) {
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        if (program.variables[index].is_column()) assigned.insert(index);
    }
    effects.insert(program.script->despawn);
}

void Footprint::add_tree(const runtime::ProgramData& program, runtime::TreeIndex tree) {
    for (const runtime::TreeNode* node : nodes_of(program, tree)) {
        add(program, node->code);
        if (node->value) add(program, node->value->prelude);
        if (node->timer) add(program, node->timer->seconds.prelude);
    }
}

Footprint footprint(const runtime::ProgramData& program, runtime::StateIndex outer) {
    Footprint all;
    for (runtime::StateIndex index = outer; index < program.states[outer].end; ++index) {
        const runtime::State& state = program.states[index];
        for (const runtime::Code* code : {&state.initial_actions, &state.enter, &state.update, &state.exit,
                                          &state.suspend, &state.resume})
            all.add(program, *code);
        for (const std::uint32_t transition : state.transitions)
            all.add(program, program.transitions[transition]);
        if (state.tree) all.add_tree(program, *state.tree);
    }
    return all;
}

std::vector<const runtime::TreeNode*> nodes_of(const runtime::ProgramData& program, runtime::TreeIndex tree) {
    std::vector nodes{&program.tree_nodes[tree]};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const runtime::TreeIndex child : nodes[i]->children) nodes.push_back(&program.tree_nodes[child]);
    }
    return nodes;
}

}  // namespace formic::analysis
