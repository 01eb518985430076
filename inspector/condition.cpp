#include "inspector/condition.hpp"

#include <map>

#include "compiler/compile.hpp"

namespace formic::inspector {
namespace {

model::State bare_state(const runtime::ProgramData& program, runtime::StateIndex index) {
    const runtime::State& state = program.states[index];
    model::State bare{.name = {state.name}, .parallel = state.parallel, .restores = state.restores};
    for (runtime::StateIndex child = index + 1; child < state.end; child = program.states[child].end)
        bare.children.push_back(bare_state(program, child));
    return bare;
}

// The behaviour's names without its code. They compile to the same columns for variables and regions.
model::Behavior skeleton_of(const runtime::Simulation& simulation, const runtime::AgentTable& table) {
    const runtime::ProgramData& program = table.program();
    model::Behavior bare{.name = {program.name}, .root = bare_state(program, runtime::root_state)};
    for (const runtime::Variable& variable : program.variables) {
        if (variable.role == Role::Hidden) break;
        model::TypeName type{variable.type()};
        if (simulation.agents().find(variable.behavior) != nullptr) type.behavior = Text{variable.behavior};
        bare.variables.push_back({{variable.name}, variable.role, type, Value(variable.type(), {})});
        if (variable.type() != Type::Symbol) bare.variables.back().initial = variable.initial;
    }
    if (program.position) bare.position = Text{program.variables[*program.position].name};
    if (simulation.agents().find(program.members) != nullptr) bare.members = Text{program.members};
    for (const runtime::AgentTable* const other : simulation.agents().tables()) {
        if (other->program().members == program.name) bare.leader = Text{other->program().name};
    }
    return bare;
}

const char* unavailable_in(const runtime::ProgramData& test, const runtime::Storage& storage) {
    using runtime::Op;
    for (const runtime::Node& node : test.nodes) {
        if (node.op == Op::Random) return "random numbers";
        if (node.op == Op::Dt) return "'dt'";
        if (node.op == Op::SecondsSince) return "'time_in_state'";
        if ((node.op == Op::Leader || node.op == Op::SlotFromOne) && !storage.has(storage.slots().leader))
            return "a squad, as this behaviour is in none";
    }
    return test.kinds_asked.empty() ? nullptr : "sensing";
}

}  // namespace

Result<std::unique_ptr<BreakCondition>> BreakCondition::compile(runtime::Simulation& simulation,
                                                                const runtime::AgentTable& table,
                                                                const std::string& text) {
    std::map<std::string_view, model::Behavior> skeletons;
    for (const runtime::AgentTable* const each : simulation.agents().tables())
        skeletons.emplace(each->program().name, skeleton_of(simulation, *each));
    const Location where{std::make_shared<SourceFile>("condition", text), 0,
                         static_cast<std::uint32_t>(text.size())};
    model::Behavior& own = skeletons.at(table.program().name);
    own.root.transitions.push_back({.where = where, .when = Text{text, where}});

    Diagnostics diagnostics;
    const auto find = [&](std::string_view name) {
        return skeletons.contains(name) ? &skeletons.at(name) : nullptr;
    };
    std::optional<runtime::ProgramData> test = compiler::compile(own, find, diagnostics);
    if (!test) return diagnostics.to_error();
    if (const char* const what = unavailable_in(*test, table.storage()))
        return Error(fmt::format("a breakpoint's condition cannot use {}", what));
    return std::make_unique<BreakCondition>(simulation, table, std::move(*test));
}

BreakCondition::BreakCondition(runtime::Simulation& simulation, const runtime::AgentTable& table,
                               runtime::ProgramData program)
    : simulation_(simulation),
      table_(table),
      program_(std::move(program)),
      remotes_(program_.remotes.size()) {
    context_.ticking = true;  // Others are then read from `published`, which here is the column itself.
    context_.rosters = simulation.context().rosters;
    link();
}

void BreakCondition::link() {
    evaluator_.reset();
    linked_ =
        std::make_unique<runtime::LinkedProgram>(program_, table_.storage(), simulation_.kernels(), false);
    linked_columns_ = table_.variables().overridable_count();
    evaluator_ = std::make_unique<runtime::Evaluator>(runtime::Environment{
        program_, *linked_, simulation_.kernels(), table_, context_, simulation_.squads().pool(),
        simulation_.completions(), no_observers_, heap_, remotes_});
    if (!evaluator_->try_reserve(runtime::block_rows)) runtime::out_of_memory();
}

void BreakCondition::find_remotes() {
    for (std::size_t index = 0; const runtime::Remote& remote : program_.remotes) {
        const runtime::AgentTable& owner = *simulation_.agents().find(remote.behavior);
        const std::uint32_t variable = *owner.variables().find(remote.variable);
        const runtime::Storage& storage = owner.storage();
        // A param that has no column is read as if from a dead agent.
        runtime::RemoteColumns& columns = remotes_[index++];
        columns = {std::vector<runtime::RemoteColumn>(owner.index() + 1),
                   owner.variables().shared()[variable]};
        if (storage.has(variable))
            columns.by_population.back() = {.roster = &storage.roster(),
                                            .published = storage.at(variable, 0)};
    }
}

runtime::Rows BreakCondition::select(runtime::Block& block, runtime::Rows rows) {
    if (linked_columns_ != table_.variables().overridable_count()) link();
    linked_->uniforms.refresh(table_.variables().shared(), 0);
    find_remotes();
    evaluator_->open(block);
    const runtime::Arena::Scope scope(evaluator_->arena());
    const runtime::LinkedTransition& transition = *linked_->states[runtime::root_state].conditions[0];
    runtime::Selection passed(rows);
    if (const runtime::Routine* const first = linked_->state_groups[runtime::root_state_group].first_tests[0])
        evaluator_->narrow({&first, 1}, passed);
    evaluator_->narrow(transition.gates, passed);
    if (passed.count > 0) evaluator_->run(transition.prelude, passed);
    evaluator_->narrow(transition.guard, passed);
    passed_.assign(passed.list, passed.list + passed.count);
    return passed_;
}

}  // namespace formic::inspector
