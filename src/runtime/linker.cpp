#include <algorithm>

#include "runtime/emitter.hpp"
#include "runtime/linked.hpp"

namespace formic::runtime {
namespace {

// Past this many, the parts of an `and` are computed together: they may share much of their work.
constexpr std::size_t most_separate_tests = 8;

ScratchSlots plan_scratch(const ProgramData& program, const ColumnSlots& columns) {
    std::size_t arguments = 1;
    for (const HostDeclaration& function : program.host)
        arguments = std::max(arguments, function.arguments.size());
    const Slot first_argument = columns.count + program.local_words;
    return {.locals = columns.count,
            .arguments = first_argument,
            .uniforms = first_argument + static_cast<Slot>(arguments)};
}

class Linker {
public:
    explicit Linker(const LinkTarget& target) : target_(target) {}

    LinkedCode link(const Code& code) {
        LinkedCode linked;
        for (const Step& step : code) {
            std::visit([&](const auto& action) { linked.push_back({link(action)}); }, step.action);
        }
        return linked;
    }

    LinkedTransition link(const Transition& transition) {
        LinkedTransition linked{.source = &transition, .actions = link(transition.actions)};
        if (transition.guard)
            linked.guard = {link(transition.guard->prelude), tests(transition.guard->value)};
        if (transition.timer) {
            const Slot clock = target_.columns.clocks + transition.timer->deadline;
            linked.timer = {clock,
                            duration(transition.timer->seconds),
                            {routine([&](Emitter& e) { e.test_deadline(clock); })}};
        }
        return linked;
    }

private:
    Routine link(const Assign& assign) {
        return routine([&](Emitter& emitter) { emitter.assign(assign.stores); });
    }

    LinkedBranch link(const Branch& branch) {
        return {tests(branch.condition), link(branch.then), link(branch.otherwise)};
    }

    LinkedCall link(const CallHost& call) {
        return {call.function, packed(target_.program.host[call.function].arguments, call.arguments),
                target_.scratch.locals + call.result};
    }

    template <class Emit>
    Routine routine(const Emit& emit) {
        Emitter listed(target_, Emitter::Mode::Listed);
        Emitter swept(target_, Emitter::Mode::Swept);
        emit(listed);
        emit(swept);
        const auto sweep_from = static_cast<std::uint32_t>(256 * swept.cost() / (listed.cost() + 1));
        return {listed.take_instructions(), swept.take_instructions(), sweep_from};
    }

    Tests tests(NodeId condition) {
        Tests linked;
        for (std::vector<NodeId> parts{condition}; !parts.empty();) {
            const NodeId part = parts.back();
            const Node& node = target_.program.nodes[part];
            parts.pop_back();
            if (node.op == Op::And && !target_.uniforms.covers(part) &&
                linked.size() + parts.size() < most_separate_tests) {
                parts.insert(parts.end(), {node.operands[1], node.operands[0]});
            } else {
                linked.push_back(routine([&](Emitter& emitter) { emitter.test(part); }));
            }
        }
        return linked;
    }

    Packed packed(std::vector<Type> types, std::span<const NodeId> words) {
        Emitter emitter(target_, Emitter::Mode::Listed);
        emitter.pack(types, words);
        return {std::move(types), emitter.take_instructions()};
    }

    Duration duration(const Computed& seconds) {
        Duration linked{link(seconds.prelude)};
        if (target_.uniforms.covers(seconds.value)) {
            linked.shared = target_.uniforms.add_duration(seconds.value);
        } else {
            linked.seconds = packed({Type::Float}, {&seconds.value, 1});
        }
        return linked;
    }

    const LinkTarget& target_;
};

}  // namespace

LinkedProgram::LinkedProgram(const ProgramData& program, const Storage& storage, const KernelSet& kernels)
    : scratch(plan_scratch(program, storage.slots())), uniforms(program, storage, kernels, scratch.uniforms) {
    scratch.temporaries = scratch.end = static_cast<Slot>(uniforms.table().size());
    const LinkTarget target{program, storage.slots(), kernels, uniforms, scratch};
    Linker linker(target);

    for (const Transition& transition : program.transitions) transitions.push_back(linker.link(transition));
    for (const State& state : program.states) {
        LinkedState linked{.parent = state.parent,
                           .end = state.end,
                           .leaf = state.initial.empty(),
                           .enter = linker.link(state.enter),
                           .update = linker.link(state.update),
                           .exit = linker.link(state.exit)};
        if (state.entered) linked.entered = storage.slots().clocks + *state.entered;
        for (const std::uint32_t index : state.transitions) {
            linked.conditions.push_back(&transitions[index]);
            if (transitions[index].timer) linked.timers.push_back(&*transitions[index].timer);
        }
        states.push_back(std::move(linked));
    }
    watches_states =
        !program.host.empty() || std::any_of(program.nodes.begin(), program.nodes.end(),
                                             [](const Node& node) { return node.op == Op::InState; });
}

}  // namespace formic::runtime
