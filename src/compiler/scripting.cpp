#include "compiler/scripting.hpp"

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

// A script can read any data of the behaviours that its own names.
void add_remotes_for_scripts(Unit& unit) {
    const auto add = [&](const std::optional<Text>& name) {
        const model::Behavior* const other = name ? unit.declarations.behavior(name->value) : nullptr;
        if (other == nullptr) return;
        for (const model::Variable& variable : other->variables) {
            if (variable.role != Role::Global) unit.declarations.remote(name->value, variable, *name, 0);
        }
    };
    const model::Behavior& own = unit.behavior;
    add(own.leader);
    add(own.members);
    for (const model::Variable& variable : own.variables) add(variable.type.behavior);
    for (const model::Event& event : own.events) {
        for (const model::Variable& field : event.fields) add(field.type.behavior);
    }
    for (const model::HostFunction& function : own.host) {
        if (function.result) add(function.result->behavior);
    }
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
    scripting.first_emit = scripting.despawn + 1;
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
    if (!unit_.program.script) return std::nullopt;
    auto& scripts = unit_.program.script->scripts;
    const auto script =
        static_cast<std::uint32_t>(std::ranges::find(scripts, text.function->script) - scripts.begin());
    if (script == scripts.size()) scripts.push_back(text.function->script);
    std::vector<runtime::Hook>& hooks = unit_.program.script->hooks;
    hooks.push_back({script, text.function->index, site_.state,
                     result ? std::optional(result->base) : std::nullopt, text.where});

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
    provide_random_stream(unit.program);
    add_remotes_for_scripts(unit);
    add_effects_for_scripts(unit, scripting);
    choose_stacks(unit);
}

}  // namespace formic::compiler
