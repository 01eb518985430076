#include "compiler/compile.hpp"

#include <utility>

#include "compiler/statements.hpp"
#include "compiler/transitions.hpp"
#include "compiler/unit.hpp"

namespace formic::compiler {
namespace {

void compile_state(StateIndex index, Unit& unit) {
    const model::State& source = unit.states.source(index);
    runtime::State& state = unit.program.states[index];
    state.initial = initial_states(index, unit);
    state.enter = compile_statements(source.enter, index, unit);
    state.update = compile_statements(source.update, index, unit);
    state.exit = compile_statements(source.exit, index, unit);
    for (const model::Transition& transition : source.transitions) {
        state.transitions.push_back(static_cast<std::uint32_t>(unit.program.transitions.size()));
        unit.program.transitions.push_back(compile_transition(transition, index, unit));
    }

    // Siblings are never active together, so each takes its clocks from the same point on.
    const runtime::ClockIndex clocks_taken = unit.clocks_taken;
    for (StateIndex child = index + 1; child < state.end; child = unit.program.states[child].end) {
        unit.clocks_taken = clocks_taken;
        compile_state(child, unit);
    }
}

}  // namespace

std::optional<Program> compile(const model::Behavior& behavior, const FindBehavior& find,
                               Diagnostics& diagnostics) {
    // A reader that found no name has said so.
    if (behavior.name.value.empty() && !diagnostics.failed()) {
        diagnostics.error(behavior.name.where, "a behaviour needs a name");
    }
    Unit unit(behavior, find, diagnostics);
    if (unit.states.complete()) compile_state(runtime::root_state, unit);
    if (diagnostics.failed()) return std::nullopt;
    unit.program.name = behavior.name.value;
    unit.program.where = behavior.name.where;
    unit.program.nodes = std::move(unit.nodes).release();
    return runtime::ProgramData::wrap(std::move(unit.program));
}

}  // namespace formic::compiler
