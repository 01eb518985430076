#include <memory>
#include <span>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"

namespace formic::compiler {
namespace {

class RequestTable {
public:
    using Route = runtime::Route;

    explicit RequestTable(Unit& unit) : unit_(unit), program_(unit.program), states_(unit.program.states) {}

    std::optional<std::uint32_t> to(StateIndex target) {
        if (is_machine(target)) return std::nullopt;
        const std::uint32_t event = add_event("to", target);
        bool from_itself = states_[target].restores == History::None;
        for (StateIndex inner = target; inner != runtime::root_state; inner = states_[inner].parent) {
            const StateIndex domain = states_[inner].parent;
            if (is_machine(inner)) break;
            if (states_[domain].parallel && domain != runtime::root_state) continue;
            if (std::exchange(from_itself, false))
                add(target, event, {Route::Kind::To, domain, {target}, true});
            add(domain, event, {Route::Kind::To, domain, {target}});
        }
        return event;
    }

    std::optional<std::uint32_t> push(StateIndex target) {
        const StateIndex parent = states_[target].parent;
        if (!states_[parent].stack || states_[target].restores != History::None) return std::nullopt;
        const std::uint32_t event = add_event("push", target);
        add(parent, event,
            {Route::Kind::Push, parent, {target}, false, unit_.states.source(target).recursive});
        return event;
    }

    /// For the hooks in the region that `head` begins. The stacks of regions beside it are left alone.
    std::optional<std::uint32_t> pop(StateIndex head) {
        std::vector<StateIndex> owners;
        for (StateIndex outer = states_[head].parent; outer != runtime::no_state;
             outer = states_[outer].parent)
            owners.insert(owners.begin(), outer);
        for (StateIndex inner = head; inner < states_[head].end; ++inner) owners.push_back(inner);
        std::erase_if(owners, [&](StateIndex state) { return !states_[state].stack; });
        if (owners.empty()) return std::nullopt;
        const std::uint32_t event = add_event("pop in", head);
        for (const StateIndex owner : owners) {
            runtime::Transition& transition = add(owner, event, {Route::Kind::Pop, owner});
            // The outermost is left to fault if nothing is pushed. The others get a guard that tests that.
            if (owner != owners.front() || owner > head) transition.guard.emplace();
        }
        return event;
    }

private:
    [[nodiscard]] bool is_machine(StateIndex state) const {
        return states_[states_[state].parent].tree.has_value();
    }

    std::uint32_t add_event(std::string_view verb, StateIndex state) {
        const auto event = static_cast<std::uint32_t>(program_.events.size());
        program_.events.push_back({fmt::format("(request {} {})", verb, program_.path(state))});
        program_.event_indexes.emplace(program_.events.back().name, event);
        return event;
    }

    runtime::Transition& add(StateIndex source, std::uint32_t event, Route route) {
        states_[source].transitions.push_back(static_cast<std::uint32_t>(program_.transitions.size()));
        const Location& where = states_[route.targets.empty() ? source : route.targets[0]].where;
        return program_.transitions.emplace_back(
            runtime::Transition{.source = source,
                                .trigger = runtime::Transition::Trigger::Event,
                                .events = {event},
                                .requested = true,
                                .routes = {std::move(route)},
                                .cause = "on request",
                                .where = where});
    }

    Unit& unit_;
    runtime::ProgramData& program_;
    std::vector<runtime::State>& states_;
};

/// Adds a hidden event for each transition that a script can ask for, and transitions that take it. The event
/// bubbles as any other, so the innermost active state around its target takes it, and nothing further out is
/// left.
void add_requests(Unit& unit, runtime::Scripting& scripting) {
    const runtime::ProgramData& program = unit.program;
    constexpr std::size_t events_a_state = 3;
    if (program.events.size() + events_a_state * program.states.size() > runtime::max_events) {
        return unit.diagnostics.error(
            unit.behavior.name.where,
            fmt::format("a behaviour with Lua functions can have at most {} states",
                        (runtime::max_events - program.events.size()) / events_a_state));
    }
    scripting.declared_events = static_cast<std::uint32_t>(program.events.size());
    scripting.requests.resize(program.states.size());
    RequestTable requests(unit);
    scripting.requests[runtime::root_state].pop = requests.pop(runtime::root_state);
    for (StateIndex state = runtime::root_state + 1; state < program.states_end(); ++state) {
        const StateIndex parent = program.states[state].parent;
        scripting.requests[state] = {
            requests.to(state), requests.push(state),
            program.states[parent].parallel ? requests.pop(state) : scripting.requests[parent].pop};
    }
}

void add_resources_for_scripts(const model::Behavior& owner, const Text& reader, Unit& unit) {
    using enum runtime::Remote::OfResource;
    for (const model::Variable& variable : owner.variables) {
        if (!variable.is_resource) continue;
        for (const auto part : {None, Holders})
            unit.declarations.remote(owner.name.value, variable, reader, 0, part);
    }
}

// A script can read any data of the kinds that its behaviour names, and test for those.
void add_kind_for_scripts(const std::optional<Text>& name, Unit& unit) {
    const model::Behavior* const other = name ? unit.declarations.behavior(name->value) : nullptr;
    if (!name || other == nullptr) return;
    unit.declarations.ask_kind(name->value, std::nullopt, name->where);
    for (const model::Variable& variable : other->variables) {
        if (variable.role != Role::Global) unit.declarations.remote(name->value, variable, *name, 0);
    }
    add_resources_for_scripts(*other, *name, unit);
}

void add_kinds_for_scripts(Unit& unit) {
    const auto add = [&](const model::TypeName& type) {
        add_kind_for_scripts(type.behavior, unit);
        for (const model::TypeName& part : type.parts) add_kind_for_scripts(part.behavior, unit);
    };
    const model::Behavior& own = unit.behavior;
    const std::size_t read_by_code = unit.program.remotes.size();
    add_resources_for_scripts(own, own.name, unit);
    add_kind_for_scripts(own.leader, unit);
    add_kind_for_scripts(own.members, unit);
    for (const model::Variable& variable : own.variables) add(variable.type);
    for (const model::Event& event : own.events) {
        for (const model::Variable& field : event.fields) add(field.type);
    }
    for (const model::HostFunction& function : own.host) {
        if (function.result) add(*function.result);
    }
    for (runtime::Remote& remote : std::span(unit.program.remotes).subspan(read_by_code))
        remote.is_for_scripts = true;
}

void add_effects_for_scripts(Unit& unit, runtime::Scripting& scripting) {
    using enum EffectKind;
    std::vector<runtime::Effect>& effects = unit.program.effects;
    const auto add = [&](runtime::Effect effect) {
        effect.state = runtime::root_state;
        effect.event.where = unit.behavior.name.where;
        effects.push_back(std::move(effect));
        return static_cast<std::uint32_t>(effects.size() - 1);
    };
    scripting.send = add({.kind = Send, .delayed = true, .scripted = true});
    scripting.log = add({.kind = Log, .scripted = true});
    scripting.despawn = add({.kind = Despawn});
    scripting.spawn = add({.kind = Spawn, .scripted = true});
    scripting.first_emit = scripting.spawn + 1;
    for (std::uint32_t event = 0; event < scripting.declared_events; ++event)
        add({.kind = Emit, .event = unit.program.events[event]});
}

NodeId has_pushed(StateIndex state, Unit& unit) {
    const NodeId top =
        unit.nodes.add({.op = Op::Cell, .index = unit.program.states[state].stack.value_or(0)});
    return unit.nodes.add({.op = Op::IntNotEqual, .operands = {top, unit.nodes.add({.op = Op::Constant})}});
}

// Any stack may be in use, so a `pop` takes the innermost one that is. The last route is the one to fault.
void choose_stacks(Unit& unit) {
    const auto number = [&](std::size_t index) {
        return unit.nodes.add({.op = Op::Constant, .index = static_cast<std::uint32_t>(index)});
    };
    for (runtime::Transition& transition : unit.program.transitions) {
        const std::vector<runtime::Route>& routes = transition.routes;
        if (routes[0].kind != runtime::Route::Kind::Pop) continue;
        if (transition.guard && transition.requested)
            transition.guard->value = has_pushed(transition.source, unit);
        if (routes.size() == 1) continue;
        NodeId choice = number(routes.size() - 1);
        for (std::size_t i = routes.size() - 1; i-- > 0;) {
            choice = unit.nodes.add(
                {.op = Op::Select, .operands = {has_pushed(routes[i].domain, unit), number(i), choice}});
        }
        transition.choice = {{}, choice};
    }
}

}  // namespace

Checked ExpressionCompiler::call_hook(const Text& text, const std::optional<StaticType>& result) {
    if (site_.is_initial) {
        unit_.diagnostics.error(text.where,
                                "'initial' cannot call a Lua function; assign the value in 'enter'");
        return std::nullopt;
    }
    if (!unit_.program.script) return std::nullopt;
    auto& scripts = unit_.program.script->scripts;
    const auto script =
        static_cast<std::uint32_t>(std::ranges::find(scripts, text.function->script) - scripts.begin());
    if (script == scripts.size()) scripts.push_back(text.function->script);
    std::vector<runtime::Hook>& hooks = unit_.program.script->hooks;
    hooks.push_back({script, text.function->index, site_.state,
                     result ? std::optional(result->base) : std::nullopt, text.where});
    if (result && result->enumeration != nullptr)
        hooks.back().enumeration = std::make_shared<const Enumeration>(*result->enumeration);

    emit_.flush();
    std::vector<Word> times;
    for (const char* name : {"dt", "time_in_state"})
        times.push_back(builtin_name(name).value_or(Operand{}).words[0]);
    const Words words =
        emit_.call({runtime::CallHost::Callee::Hook, static_cast<std::uint32_t>(hooks.size() - 1)}, times,
                   result ? result->words() : 0);
    return result ? Checked({*result, words}) : std::nullopt;
}

void provide_for_scripts(Unit& unit, runtime::Scripting& scripting) {
    add_requests(unit, scripting);
    if (unit.diagnostics.failed()) return;
    provide_random_stream(unit.program);
    add_kinds_for_scripts(unit);
    add_effects_for_scripts(unit, scripting);
    choose_stacks(unit);
}

}  // namespace formic::compiler
