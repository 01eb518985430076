#include <algorithm>
#include <string>
#include <unordered_map>

#include "program/takeovers.hpp"
#include "runtime/link/instruction_emitter.hpp"
#include "runtime/link/linked.hpp"

namespace formic::runtime {
namespace {

using Trigger = Transition::Trigger;

// Past this many, the parts of an `and` are computed together: they may share much of their work.
constexpr std::size_t most_separate_tests = 8;

ScratchSlots plan_scratch(const ProgramData& program, const ColumnSlots& columns, bool narrated) {
    std::size_t arguments = 4;  // A vec3 from each element, and whether it counts.
    for (const HostDeclaration& function : program.host)
        arguments = std::max(arguments, function.arguments.size());
    for (const auto& calculation : program.calculations)
        arguments = std::max(arguments, calculation->inputs());
    for (const Effect& effect : program.effects) arguments = std::max(arguments, effect.types().size());
    const Slot first_argument = columns.count +
                                std::max(program.local_words, narrated ? program.narrated_local_words : 0) +
                                (RowPlans::suit(program) ? 1 : 0);
    return {.locals = columns.count,
            .arguments = first_argument,
            .uniforms = first_argument + static_cast<Slot>(arguments)};
}

class Linker {
public:
    Linker(const LinkTarget& target, std::pmr::memory_resource& memory, bool narrated)
        : target_(target), program_(target.program), memory_(memory), narrated_(narrated) {
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            if (!program_.states[state].interruptible) uninterruptible_.push_back(state);
        }
        for (std::uint32_t count = 0; const Transition& transition : program_.transitions)
            first_routes_.push_back(std::exchange(count, count + transition.routes.size()));
    }

    /// Also fills in `state_group`, whose tests and code are the same for all its states.
    LinkedState link_state(StateIndex index, std::uint8_t depth, LinkedStateGroup& state_group) {
        const State& state = program_.states[index];
        LinkedState linked{.parent = state.parent,
                           .end = state.end,
                           .region = static_cast<std::uint16_t>(state.region),
                           .leaf = program_.is_leaf(index),
                           .parallel = state.parallel,
                           .ends_region = program_.is_leaf(index) || state.parallel,
                           .plain = !state.stack && !state.memory && !state.previous &&
                                    !program_.states[state.parent].previous && state.ending == Ending::None &&
                                    !state.keeps_events() && !state.tree,
                           .depth = depth,
                           .state_group = state.state_group,
                           .enter = link(state.enter),
                           .exit = link(state.exit),
                           .initial = keep_all(state.initial),
                           .initial_actions = link(state.initial_actions),
                           .suspend = link(state.suspend),
                           .resume = link(state.resume)};
        if (state.entered) linked.entered = target_.columns.clocks + *state.entered;
        if (state.tree) linked.tree = keep(link(program_.tree_nodes[*state.tree], false));
        if (!state.deferred.empty())
            linked.deferral =
                keep(LinkedRoute{.transition = keep(LinkedTransition{.state = index}), .defers = true});
        const std::vector<const Routine*> first_tests = link_transitions(state, linked);
        linked.awaits_ending = state.endings.has_value();
        const StateGroup& source = program_.state_groups[state.state_group];
        if (source.example != index) return linked;
        state_group = {index,
                       source.end,
                       linked.region,
                       depth,
                       source.shared,
                       linked.ends_region,
                       !linked.handlers_of(immediate_key).empty(),
                       keep_all(first_tests),
                       link(state.update),
                       linked.tree};
        if (const State& parent = program_.states[state.parent];
            index != root_state && parent.region == state.region)
            state_group.parent_in_region = parent.state_group;
        return linked;
    }

    LinkedCode link_initializer(const Initializer& initializer) { return link(initializer.code); }

private:
    template <class T>
    T* keep(const T& value) {
        static_assert(std::is_trivially_destructible_v<T>);
        return new (memory_.allocate(sizeof(T), alignof(T))) T(value);
    }

    template <class T>
    std::span<const T> keep_all(const std::vector<T>& values) {
        if (values.empty()) return {};
        T* const kept = std::pmr::polymorphic_allocator<T>(&memory_).allocate(values.size());
        std::uninitialized_copy(values.begin(), values.end(), kept);
        return {kept, values.size()};
    }

    /// Gives the first test of each condition.
    std::vector<const Routine*> link_transitions(const State& state, LinkedState& linked) {
        std::vector<const Routine*> first_tests;
        std::vector<const LinkedTransition*> conditions;
        std::vector<Handler> handlers;
        std::vector<const LinkedTimer*> timers;
        for (const std::uint32_t index : state.transitions) {
            const Transition& source = program_.transitions[index];
            LinkedTransition& transition = *link(source);
            const auto handle = [&](std::uint32_t key) {
                const std::uint32_t passing = source.passes_on ? std::min(passers_[key]++, 31U) : 0;
                handlers.push_back({static_cast<EventKey>(key), source.force,
                                    static_cast<std::uint8_t>(passing), &transition});
            };
            for (const std::uint32_t event : source.events) handle(first_event_key + event);
            if (source.on_done) handle(EventTypes::done);
            if (source.on_failed) handle(EventTypes::failed);
            if (source.trigger == Trigger::Immediate) handle(immediate_key);
            if (source.trigger == Trigger::Immediate || source.trigger == Trigger::Event) continue;

            conditions.push_back(&transition);
            first_tests.push_back(transition.gates.empty() ? nullptr : transition.gates.front());
            if (!transition.gates.empty()) transition.gates = transition.gates.subspan(1);
            if (transition.timer != nullptr) timers.push_back(transition.timer);
        }
        // No transition of the state hides an event from its tree.
        std::ranges::stable_sort(handlers, {}, [](const Handler& handler) {
            return std::pair(handler.key, !handler.transition->source->listening);
        });
        linked.conditions = keep_all(conditions);
        linked.timers = keep_all(timers);
        linked.handlers = keep_all(handlers);
        return first_tests;
    }

    LinkedTransition* link(const Transition& source) {
        LinkedTransition* const linked = keep(LinkedTransition{
            .source = &source, .state = source.source, .trigger = source.trigger, .force = source.force});
        std::vector<LinkedRoute> routes;
        for (const Route& route : source.routes) {
            routes.push_back(
                {linked, keep_all(route.targets), route.kind, route.domain, route.keeps_stack,
                 route.recursive,
                 !source.force &&
                     has_uninterruptible(route.domain, source.requested ? no_state : source.source)});
        }
        for (std::uint32_t number = first_routes_[&source - program_.transitions.data()];
             LinkedRoute & route : routes)
            route.number = number++;
        linked->routes = keep_all(routes);

        std::vector<const Routine*> gates;
        if (source.listening) gates = tests(*source.listening);
        const auto add_timer = [&](const Timer& timer, Slot first_clock) {
            gates.push_back(routine(
                [&](InstructionEmitter& emitter) { emitter.test_deadline(first_clock + timer.deadline); }));
            return link(timer, first_clock);
        };
        if (source.timer) linked->timer = add_timer(*source.timer, target_.columns.clocks);
        if (source.routes[0].kind == Route::Kind::Push &&
            !program_.contains(source.routes[0].domain, source.source))
            gates.push_back(
                routine([&](InstructionEmitter& emitter) { emitter.test_active(source.routes[0].domain); }));
        if (source.cooldown) linked->cooldown = add_timer(*source.cooldown, target_.columns.cooldowns);
        if (source.guard) {
            const Computed& shown =
                narrated_ && source.narrated_guard ? *source.narrated_guard : *source.guard;
            const bool pure = source.guard->prelude.empty();
            const std::vector<const Routine*> guard = tests(pure ? source.guard->value : shown.value);
            (pure ? linked->narration : linked->prelude) = link(shown.prelude);
            if (linked->prelude.empty()) {
                gates.insert(gates.end(), guard.begin(), guard.end());
            } else {
                linked->guard = keep_all(guard);
            }
        }
        linked->gates = keep_all(gates);
        if (source.choice) linked->choice = link_integer(*source.choice);
        linked->actions = link(source.actions);
        return linked;
    }

    /// Whether there is one inside `outer` that `source` is not in.
    [[nodiscard]] bool has_uninterruptible(StateIndex outer, StateIndex source) const {
        auto next = std::upper_bound(uninterruptible_.begin(), uninterruptible_.end(), outer);
        while (next != uninterruptible_.end() && program_.contains(*next, source)) ++next;
        return next != uninterruptible_.end() && program_.contains(outer, *next);
    }

    const LinkedTimer* link(const Timer& timer, Slot first_clock) {
        LinkedTimer linked{.deadline = first_clock + timer.deadline,
                           .seconds = {link(timer.seconds.prelude)}};
        if (target_.uniforms.covers(timer.seconds.value)) {
            linked.shared = target_.uniforms.add_duration(timer.seconds.value);
        } else {
            linked.seconds.value = packed({Type::Float}, {&timer.seconds.value, 1});
        }
        return keep(linked);
    }

    LinkedCode link(const Code& code) {
        std::vector<LinkedStep> linked;
        for (const Step& step : code)
            std::visit([&](const auto& action) { linked.emplace_back(link(action)); }, step.action);
        return keep_all(linked);
    }

    const Routine* link(const Assign& assign) {
        return routine([&](InstructionEmitter& emitter) { emitter.assign(assign.stores); });
    }

    const LinkedBranch* link(const Branch& branch) {
        return keep(
            LinkedBranch{keep_all(tests(branch.condition)), link(branch.then), link(branch.otherwise)});
    }

    [[nodiscard]] std::vector<Type> argument_types(const CallHost& call) const {
        if (call.callee == CallHost::Callee::Host) return program_.host[call.function].arguments;
        if (call.callee == CallHost::Callee::Calculation || call.callee == CallHost::Callee::Hook)
            return {call.arguments.size(), Type::Float};
        return sensing_types(call.function);
    }

    /// Each coordinate of the position, and then the radius.
    [[nodiscard]] std::vector<Type> sensing_types(std::uint32_t kind) const {
        const std::optional<Type> position = program_.kinds_asked[kind].position;
        return {position ? words_in(*position) + 1 : 0, Type::Float};
    }

    const LinkedCall* link(const CallHost& call) {
        LinkedCall linked{call.callee, call.function, packed(argument_types(call), call.arguments),
                          target_.scratch.locals + call.result};
        if (call.callee != CallHost::Callee::Host) return keep(linked);
        const HostDeclaration& declared = program_.host[call.function];
        if (declared.result_shape) linked.result = call.result;
        if (const SharedEnumeration& enumeration = declared.result_enumeration)
            linked.allowed =
                keep_all(std::vector<Symbol>(enumeration->values.begin(), enumeration->values.end()));
        return keep(linked);
    }

    /// The arguments, and then the agent that has the list or map if that is another.
    Packed packed_with_owner(std::vector<Type> types, std::vector<NodeId> words,
                             const CollectionPlace& place) {
        if (!place.owner.empty()) types.push_back(Type::Agent);
        words.insert(words.end(), place.owner.begin(), place.owner.end());
        return packed(types, words);
    }

    const LinkedAccess* link(const Access& access) {
        return keep(LinkedAccess{&access,
                                 packed_with_owner(access.argument_types(), access.arguments,
                                                   access.source.value_or(access.place)),
                                 target_.scratch.locals + access.result});
    }

    const LinkedLoop* link(const Loop& loop) {
        const Set& set = loop.set;
        const std::vector<Type> types = set.kind == Set::Kind::Near
                                            ? sensing_types(set.asked)
                                            : std::vector(set.arguments.size(), Type::Int);
        const Slot locals = target_.scratch.locals;
        LinkedLoop linked{&loop,
                          packed_with_owner(types, set.arguments, set.place.value_or(CollectionPlace())),
                          locals + loop.element,
                          link(loop.body),
                          packed(std::vector(loop.values.size(), Type::Int), loop.values),
                          locals + loop.result};
        if (!loop.body.empty() || loop.values.empty()) return keep(linked);
        InstructionEmitter emitter(target_, InstructionEmitter::Mode::Listed);
        linked.paired_values = keep_all(emitter.pair(loop));
        linked.paired = keep_all(emitter.instructions());
        linked.reads_generations = emitter.reads_generations();
        return keep(linked);
    }

    const LinkedValue* link_integer(const Computed& computed) {
        return keep(LinkedValue{link(computed.prelude), packed({Type::Int}, {&computed.value, 1})});
    }

    LinkedTreeNode link(const TreeNode& node, bool is_claimed) {
        LinkedTreeNode linked{.source = &node,
                              .kind = node.kind,
                              .can_run = node.cell.has_value(),
                              .has_own_cell = node.own_cells > 0,
                              .has_finally = !node.finally.empty(),
                              .cell = target_.columns.cells + node.cell.value_or(0)};
        std::vector<LinkedTreeNode> children;
        children.reserve(node.children.size());
        for (const TreeIndex child : node.children)
            children.push_back(link(program_.tree_nodes[child], is_claimed || node.claim));
        linked.children = keep_all(children);
        linked.has_claimed_machine = (is_claimed && node.kind == TreeKind::Machine) ||
                                     std::ranges::any_of(children, &LinkedTreeNode::has_claimed_machine);
        linked.finally = link(node.finally);
        if (node.claim) linked.priority = link(node.claim->priority);
        linked.code = link(node.code);
        linked.overtakes = keep_all(takeovers_[&node - program_.tree_nodes.data()]);
        const TreeKindInfo::Meaning meaning = info_of(node.kind).value;
        if (meaning == TreeKindInfo::Meaning::Call) {
            linked.call = std::get<const LinkedCall*>(linked.code.back());
            linked.code = linked.code.first(linked.code.size() - 1);
            linked.assignment = link(node.assignment);
        }
        if (node.value && meaning == TreeKindInfo::Meaning::Condition) {
            linked.code = link(node.value->prelude);
            linked.tests = keep_all(tests(node.value->value));
        } else if (node.value) {
            linked.value = link_integer(*node.value);
        }
        if (node.timer)
            linked.timer =
                link(*node.timer, meaning == TreeKindInfo::Meaning::Cooldown ? target_.columns.cooldowns
                                                                             : target_.columns.clocks);
        return linked;
    }

    const LinkedPost* link(const Post& post) {
        const Effect& effect = program_.effects[post.effect];
        auto words = static_cast<std::uint32_t>(post.arguments.size());
        for (const Effect::GivenCollection& given : effect.collections)
            words += given.shape.width() / sizeof(Word);
        return keep(LinkedPost{post.effect, packed(effect.types(), post.arguments), words, post.collections});
    }

    // States often have code in common. Sharing it keeps more of a large behaviour in the cache.
    template <class Emit>
    const Routine* routine(const Emit& emit) {
        InstructionEmitter listed(target_, InstructionEmitter::Mode::Listed);
        emit(listed);
        const Instructions bytes = listed.instructions();
        static_assert(std::has_unique_object_representations_v<Instruction>);
        const Routine*& known =
            routines_[std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size_bytes())];
        if (known != nullptr) return known;
        InstructionEmitter swept(target_, InstructionEmitter::Mode::Swept);
        emit(swept);
        const auto sweep_from = static_cast<std::uint32_t>(256 * swept.cost() / (listed.cost() + 1));
        const bool tests_deadline = !bytes.empty() && bytes[0].kernel == target_.kernels.listed.test_deadline;
        return known = keep(Routine{keep_all(listed.instructions()), keep_all(swept.instructions()),
                                    sweep_from, tests_deadline});
    }

    std::vector<const Routine*> tests(NodeId condition) {
        std::vector<const Routine*> linked;
        for (std::vector<NodeId> parts{condition}; !parts.empty();) {
            const NodeId part = parts.back();
            const Node& node = program_.nodes[part];
            parts.pop_back();
            if (node.op == Op::And && !target_.uniforms.covers(part) &&
                linked.size() + parts.size() < most_separate_tests) {
                parts.insert(parts.end(), {node.operands[1], node.operands[0]});
            } else {
                linked.push_back(routine([&](InstructionEmitter& emitter) { emitter.test(part); }));
            }
        }
        return linked;
    }

    Packed packed(const std::vector<Type>& types, std::span<const NodeId> words) {
        InstructionEmitter emitter(target_, InstructionEmitter::Mode::Listed);
        emitter.pack(types, words);
        return {keep_all(types), keep_all(emitter.instructions())};
    }

    const LinkTarget& target_;
    const ProgramData& program_;
    std::pmr::memory_resource& memory_;
    bool narrated_;
    std::unordered_map<std::string, const Routine*> routines_;  // By the bytes of their listed form.
    std::vector<StateIndex> uninterruptible_;
    std::unordered_map<std::uint32_t, std::uint32_t> passers_;  ///< By key, those that pass it on so far.
    std::vector<std::uint32_t> first_routes_;                   ///< By transition.
    std::vector<std::vector<const TreeNode*>> takeovers_ = find_takeovers(program_);
};

SweptColumns find_swept_columns(std::span<const LinkedStateGroup> state_groups, const ColumnSlots& slots) {
    SweptColumns found{.tested = {slots.state_groups}, .changed = {slots.regions}};
    std::vector<bool> known(slots.count);
    known[slots.state_groups] = known[slots.regions] = true;
    const auto add = [&](const Routine& routine, std::vector<Slot>& columns) {
        for (const Instruction& instruction : routine.swept) {
            for (const Operand operand : {instruction.to, instruction.a, instruction.b, instruction.c}) {
                if (operand.chunk_mask == 0 || operand.slot >= slots.count || known[operand.slot]) continue;
                known[operand.slot] = true;
                columns.push_back(operand.slot);
            }
        }
    };
    for (const LinkedStateGroup& state_group : state_groups) {
        for (const Routine* test : state_group.first_tests) {
            if (test != nullptr) add(*test, found.tested);
        }
    }
    for (const LinkedStateGroup& state_group : state_groups) {
        for (const LinkedStep& step : state_group.update) {
            if (const auto* const* routine = std::get_if<const Routine*>(&step))
                add(**routine, found.changed);
        }
    }
    return found;
}

}  // namespace

std::span<const Handler> LinkedState::handlers_of(EventKey key) const {
    const auto first =
        std::partition_point(handlers.begin(), handlers.end(), [&](const Handler& h) { return h.key < key; });
    return {first, std::find_if(first, handlers.end(), [&](const Handler& h) { return h.key != key; })};
}

LinkedProgram::LinkedProgram(const ProgramData& program, const Storage& storage, const KernelSet& kernels,
                             bool narrated, bool shares_dt)
    : memory(std::pmr::new_delete_resource()),
      scratch(plan_scratch(program, storage.slots(), narrated)),
      uniforms(program, storage, kernels, scratch.uniforms, shares_dt),
      states(1),
      state_groups(program.state_groups.size()) {
    scratch.temporaries = scratch.end = static_cast<Slot>(uniforms.table().size());
    const LinkTarget target{program, storage.slots(), kernels, uniforms, scratch};
    Linker linker(target, memory, narrated);
    for (StateIndex index = root_state; index < program.states_end(); ++index) {
        LinkedStateGroup& state_group = state_groups[program.states[index].state_group];
        const auto depth = static_cast<std::uint8_t>(states[program.states[index].parent].depth + 1);
        const LinkedState& state = states.emplace_back(linker.link_state(index, depth, state_group));
        const bool ends = program.states[index].ending != Ending::None;
        has_immediates = has_immediates || state_group.has_immediates;
        can_finish = can_finish || (ends && state.parent == root_state);
        reacts = reacts || ends || !state.handlers.empty();
        defers = defers || state.deferral != nullptr;
        has_claimed_machines =
            has_claimed_machines || (state.tree != nullptr && state.tree->has_claimed_machine);
        awaits_endings = awaits_endings || state.awaits_ending;
        for (const LinkedTransition* condition : state.conditions) {
            if (condition->trigger == Trigger::Every && !condition->has_target())
                staying_beats.push_back(condition);
        }
        for (const Handler& handler : state.handlers)
            has_forced_handlers = has_forced_handlers || handler.force;
    }
    for (const Initializer& initializer : program.initializers)
        initializers.push_back(linker.link_initializer(initializer));
    swept_columns = find_swept_columns(state_groups, storage.slots());
    if (RowPlans::suit(program) && !has_immediates &&
        !plans.emplace(target, state_groups, scratch.arguments - 1).are_useful())
        plans.reset();
    const auto has_node = [&](auto is_wanted) {
        return std::any_of(program.nodes.begin(), program.nodes.end(), is_wanted);
    };
    watches_states = !program.host.empty() || program.script || program.workspace.regions > 1 ||
                     has_node([](const Node& node) { return node.op == Op::InState; });
    reacts =
        reacts || !program.events.empty() || has_node([](const Node& node) { return reads_event(node.op); });
}

}  // namespace formic::runtime
