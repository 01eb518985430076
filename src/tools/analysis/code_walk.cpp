#include "tools/analysis/code_walk.hpp"

#include <array>
#include <variant>

namespace formic::analysis {
namespace {

using CodeVisitor = std::function<void(const runtime::Code&)>;

void visit_transition(const runtime::Transition& transition, const CodeVisitor& visit) {
    visit(transition.actions);
    for (const auto* computed : {&transition.guard, &transition.choice}) {
        if (*computed) visit((*computed)->prelude);
    }
    for (const auto* timer : {&transition.timer, &transition.cooldown}) {
        if (*timer) visit((*timer)->seconds.prelude);
    }
}

void visit_tree(const runtime::ProgramData& program, runtime::TreeIndex tree, const CodeVisitor& visit) {
    for (const runtime::TreeNode* node : nodes_of(program, tree)) {
        visit(node->code);
        visit(node->assignment);
        visit(node->finally);
        if (node->claim) visit(node->claim->priority);
        if (node->value) visit(node->value->prelude);
        if (node->timer) visit(node->timer->seconds.prelude);
    }
}

/// Adds one step, without those inside it.
class FootprintWriter {
public:
    FootprintWriter(const runtime::ProgramData& program, Footprint& footprint)
        : program_(program), footprint_(footprint) {}

    void operator()(const runtime::Assign& step) const {
        for (const runtime::Store& store : step.stores) {
            const runtime::Node& place = program_.nodes[store.place];
            if (place.op == runtime::Op::Local) {
                footprint_.assigned_locals.insert(place.index);
            } else if (place.op == runtime::Op::Variable &&
                       program_.variables[place.index].role != Role::Hidden) {
                footprint_.assigned.insert(place.index);
            }
        }
    }

    void operator()(const runtime::Branch& /*step*/) const {}

    void operator()(const runtime::CallHost& step) const {
        using Callee = runtime::CallHost::Callee;
        switch (step.callee) {
        case Callee::Host: {
            const runtime::HostDeclaration& function = program_.host[step.function];
            footprint_.calls_host = footprint_.calls_host || function.task || !function.result;
            if (function.result_shape) footprint_.assigned_local_collections.insert(step.result);
            return add_result(step.result, function.result);
        }
        case Callee::Nearest: return add_result(step.result, Type::Agent);
        case Callee::CountNear: return add_result(step.result, Type::Int);
        case Callee::Calculation:
            footprint_.calculations.insert(step.function);
            return add_locals(step.result, program_.calculations[step.function]->outputs());
        case Callee::Hook:
            footprint_.add_hook(program_);
            if (program_.script) add_result(step.result, program_.script->hooks[step.function].result);
        }
    }

    void operator()(const runtime::Post& step) const { footprint_.effects.insert(step.effect); }

    void operator()(const runtime::Access& step) const {
        using Kind = runtime::CollectionPlace::Kind;
        add_place(step.place);
        if (step.source) add_place(*step.source);
        add_result(step.result, step.result_type());
        if (!step.changes()) return;
        (step.place.kind == Kind::Local ? footprint_.assigned_local_collections : footprint_.assigned)
            .insert(step.place.index);
    }

    void operator()(const runtime::Loop& step) const {
        if (step.set.place) add_place(*step.set.place);
        add_result(step.element, step.set.element);
        add_result(step.result, result_type(step));
    }

private:
    void add_locals(std::uint32_t first, std::size_t count) const {
        for (std::uint32_t word = 0; word < count; ++word) footprint_.assigned_locals.insert(first + word);
    }

    void add_result(std::uint32_t first, std::optional<Type> type) const {
        if (type) add_locals(first, words_in(*type));
    }

    void add_place(const runtime::CollectionPlace& place) const {
        if (place.kind == runtime::CollectionPlace::Kind::Variable)
            footprint_.collections.insert(place.index);
    }

    const runtime::ProgramData& program_;
    Footprint& footprint_;
};

}  // namespace

void Footprint::add(const runtime::ProgramData& program, const runtime::Code& code) {
    for_each_step(
        code, [&](const runtime::Step& step) { std::visit(FootprintWriter(program, *this), step.action); });
}

void Footprint::add(const runtime::ProgramData& program, const runtime::Transition& transition) {
    visit_transition(transition, [&](const runtime::Code& code) { add(program, code); });
}

void Footprint::add_hook(const runtime::ProgramData& program) {
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        if (program.variables[index].is_column()) assigned.insert(index);
    }
    effects.insert(program.script->despawn);
}

void Footprint::add_tree(const runtime::ProgramData& program, runtime::TreeIndex tree) {
    visit_tree(program, tree, [&](const runtime::Code& code) { add(program, code); });
}

void for_each_step(const runtime::Code& code, const std::function<void(const runtime::Step&)>& visit) {
    for (const runtime::Step& step : code) {
        visit(step);
        if (const auto* branch = std::get_if<runtime::Branch>(&step.action)) {
            for_each_step(branch->then, visit);
            for_each_step(branch->otherwise, visit);
        } else if (const auto* loop = std::get_if<runtime::Loop>(&step.action)) {
            for_each_step(loop->body, visit);
        }
    }
}

void for_each_code(const runtime::ProgramData& program, runtime::StateIndex outer, const CodeVisitor& visit) {
    for (runtime::StateIndex index = outer; index < program.states[outer].end; ++index) {
        const runtime::State& state = program.states[index];
        for (const runtime::Code* code : {&state.initial_actions, &state.enter, &state.update, &state.exit,
                                          &state.suspend, &state.resume})
            visit(*code);
        for (const std::uint32_t transition : state.transitions)
            visit_transition(program.transitions[transition], visit);
        if (state.tree) visit_tree(program, *state.tree, visit);
    }
}

void for_each_code(const runtime::ProgramData& program, const CodeVisitor& visit) {
    for (const runtime::Initializer& initializer : program.initializers) visit(initializer.code);
    for_each_code(program, runtime::root_state, visit);
}

std::optional<Type> result_type(const runtime::Loop& loop) {
    using runtime::Reduction;
    constexpr std::array floats{Type::Float, Type::Vec2, Type::Vec3};
    if (loop.reduction == Reduction::None) return std::nullopt;
    if (loop.reduction == Reduction::Any) return Type::Bool;
    if (gives_element(loop.reduction)) return loop.set.element;
    return takes_floats(loop.reduction) ? floats.at(loop.values.size() - 2) : Type::Int;
}

Footprint footprint(const runtime::ProgramData& program, runtime::StateIndex outer) {
    Footprint all;
    for_each_code(program, outer, [&](const runtime::Code& code) { all.add(program, code); });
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
