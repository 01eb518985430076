#include "compiler/compile.hpp"

#include <utility>

#include "compiler/identity.hpp"
#include "compiler/passes.hpp"
#include "compiler/unit.hpp"

namespace formic::compiler {
namespace {

void compile_code(StateIndex index, Unit& unit) {
    const model::State& source = unit.states.source(index);
    runtime::State& state = unit.program.states[index];
    const Site in_transition{index, &unit.events.all()};
    state.enter = compile_statements(source.enter, in_transition, unit);
    state.update = compile_statements(source.update, {index}, unit);
    state.exit = compile_statements(source.exit, in_transition, unit);
    state.suspend = compile_statements(source.suspend, in_transition, unit);
    state.resume = compile_statements(source.resume, in_transition, unit);
    state.initial_actions = compile_statements(source.initial_actions, in_transition, unit);
    compile_deferrals(source.defer, index, unit);
    for (std::size_t i = 0; i < source.transitions.size(); ++i)
        compile_transition(source.transitions[i], unit.program.transitions[state.transitions[i]], unit);
}

void compile_state(StateIndex index, Unit& unit) {
    runtime::ProgramData& program = unit.program;
    runtime::State& state = program.states[index];
    unit.state_clocks = 0;
    check_ids(unit.states.source(index), unit.diagnostics);
    compile_code(index, unit);
    if (state.stack) state.stack = unit.taken.cells++;
    state.first_tree_cell = unit.taken.cells;
    if (const auto& tree = unit.states.source(index).tree) state.tree = compile_tree(*tree, index, unit);
    state.inside = unit.taken;
    if (state.previous) state.previous = unit.taken.cells++;  // Inside, so that a `pop` restores it.

    // Children that take turns each start from the same columns; parallel ones follow each other.
    const runtime::Workspace start = unit.taken;
    runtime::Workspace end = start;
    for (StateIndex child = index + 1; child < state.end; child = program.states[child].end) {
        unit.taken = state.parallel ? end : start;
        const bool heads_region = state.parallel && program.states[child].restores == History::None;
        program.states[child].region = heads_region ? unit.taken.regions++ : state.region;
        compile_state(child, unit);
        unit.take_too(end);
        end = unit.taken;
    }
    state.inside_end = unit.taken = end;
    if (state.memory)
        state.memory = std::exchange(program.memories, program.memories + 1 + end.regions - start.regions);
}

// The fields and the trees have been described as they were compiled.
void complete_memory(runtime::ProgramData& program) {
    runtime::MemoryDescription& memory = program.memory;
    memory.name = program.name;
    for (const runtime::Variable& variable : program.variables) {
        memory.variables.push_back({.name = variable.name, .role = variable.role, .given = variable.given});
        if (variable.collection) {
            memory.variables.back().shape = variable.collection->shape;
        } else {
            memory.variables.back().initial = variable.initial;
        }
    }
    for (std::size_t index = 0; index < program.states.size(); ++index) {
        const runtime::State& state = program.states[index];
        runtime::StateMemory& described = memory.states[index];
        described.name = state.name;
        described.parent = state.parent;
        described.has_regions = state.parallel;
        described.interruptible = state.interruptible;
        described.has_previous = state.previous.has_value();
        described.has_stack = state.stack.has_value();
        described.has_history = state.memory.has_value();
        described.is_final = state.ending != Ending::None;
    }
    memory.index_fields();
}

}  // namespace

std::optional<runtime::ProgramData> compile(const model::Behavior& behavior, const FindBehavior& find,
                                            Diagnostics& diagnostics, LargeNumbers* large_numbers,
                                            Onlooker* onlooker) {
    // A reader that found no name has said so.
    if (behavior.name.value.empty() && !diagnostics.failed()) {
        diagnostics.error(behavior.name.where, "a behaviour needs a name");
    }
    Unit unit(behavior, find, diagnostics);
    unit.large_numbers = large_numbers;
    unit.onlooker = onlooker;
    if (!unit.states.complete()) return std::nullopt;
    check_squad(unit);
    if (behavior.scripted) unit.program.script.emplace();
    add_routes(unit);
    compile_initializers(unit);
    compile_state(runtime::root_state, unit);
    if (onlooker != nullptr) compile_onlooker(*onlooker, unit);
    if (!diagnostics.failed()) check_uncalled_functions(unit, find);
    if (unit.program.script && !diagnostics.failed()) provide_for_scripts(unit, *unit.program.script);
    if (!diagnostics.failed()) check_cancels(unit);
    if (diagnostics.failed()) return std::nullopt;
    unit.program.workspace = unit.program.states[runtime::root_state].inside_end;
    assign_state_groups(unit.program);
    unit.program.stack_limit = behavior.stack_limit.value_or(unit.program.stack_limit);
    unit.program.exact_mail = behavior.exact_mail;
    unit.program.name = behavior.name.value;
    for (const Text& earlier : behavior.renamed_from) unit.program.renamed_from.push_back(earlier.value);
    for (const Text& kind : behavior.kinds) unit.program.kinds.push_back(kind.value);
    unit.program.memory.fingerprint = fingerprint_of(behavior);
    unit.program.where = behavior.name.where;
    unit.program.nodes = std::move(unit.nodes).release();
    complete_memory(unit.program);
    return std::move(unit.program);
}

}  // namespace formic::compiler
