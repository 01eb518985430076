#include "compiler/onlooker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"
#include "expr/spelling.hpp"

namespace formic::compiler {
namespace {

runtime::Code compile_look(const Onlooker& onlooker, bool narrated, Unit& unit) {
    StepEmitter emitter;
    Locals locals;
    ExpressionCompiler expressions(unit, {.state = runtime::root_state, .narrated = narrated}, emitter,
                                   locals);
    expressions.read_from(onlooker.text);
    std::uint32_t index = 0;
    for (const std::string& name : onlooker.names) {
        Operand value = expressions.variable(index++);
        if (value.stored)
            value.stored = std::make_shared<StoredValue>(StoredValue{value.stored->place, name, {}});
        locals.declare(name, value);
    }
    const Checked holds = expressions.evaluate_as(onlooker.condition, {Type::Bool}, "a condition");
    if (!holds) return {};
    emitter.store(index, 0, holds->words[0]);
    return emitter.finish(unit.nodes, unit.program);
}

}  // namespace

void compile_onlooker(const Onlooker& onlooker, Unit& unit) {
    runtime::State& root = unit.program.states[runtime::root_state];
    root.enter = compile_look(onlooker, false, unit);
    if (!unit.diagnostics.failed()) root.exit = compile_look(onlooker, true, unit);
}

Checked ExpressionCompiler::other_in_state(const Expression& call, const std::optional<std::string>& state) {
    if (call.operands.size() != 2 || !state)
        return fail(call.offset, "here 'in' takes an agent and the name of a state, as in in(g, calm.idle)");
    const Checked agent = evaluate(call.operands[0]);
    if (!agent) return std::nullopt;
    if (agent->type.base != Type::Agent) return mismatch(call.operands[0], "'in'", "an agent", agent->type);
    std::vector<runtime::Remote>& remotes = unit_.program.remotes;
    std::vector<std::uint32_t>& asked = unit_.onlooker->state_remotes;
    auto found = std::ranges::find_if(asked, [&](std::uint32_t index) {
        return remotes[index].behavior == agent->type.behavior && remotes[index].variable == *state;
    });
    if (found == asked.end()) {
        found = asked.insert(found, static_cast<std::uint32_t>(remotes.size()));
        remotes.push_back(
            {std::string(agent->type.behavior), *state, Value(false), locate(start_of(call.operands[1]))});
    }
    return Operand{{Type::Bool},
                   {emit_.compute({.op = Op::Remote, .index = *found}, {agent->words[0], agent->words[1]})}};
}

void ExpressionCompiler::show_round(const Expression& question, const Checked& value, bool opens) {
    if (unit_.onlooker == nullptr || !site_.narrated || !value) return;
    unit_.onlooker->rounds[static_cast<std::uint32_t>(unit_.program.effects.size())] = {question.name, opens};
    const Expression& first = question.operands[0];
    show(first.kind == Expression::Kind::Each ? first.name : "item", *value);
}

// The rounds of a question say what its other arguments were, and which element they are about.
void ExpressionCompiler::show_to_onlooker(const Expression& part, const Operand& value) {
    const auto local = part.kind == Expression::Kind::Name ? locals_.find(part.name) : std::nullopt;
    if (local && locals_.is_fixed(*local)) return;
    const bool has_rounds = part.kind == Expression::Kind::Call && part.operands.size() > 1 && asks_set(part);
    show(
        has_rounds ? fmt::format("{}({}, ...)", part.name, expr::spell(part.operands[0])) : expr::spell(part),
        value);
}

}  // namespace formic::compiler
