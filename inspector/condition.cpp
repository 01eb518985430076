#include "inspector/condition.hpp"

#include <map>

#include "compiler/compile.hpp"
#include "inspector/skeletons.hpp"

namespace formic::inspector {
namespace {

const char* unavailable_in(const runtime::ProgramData& test, const runtime::Storage& storage) {
    using runtime::Op;
    for (const runtime::Node& node : test.nodes) {
        if (node.op == Op::Random) return "random numbers";
        if (node.op == Op::Dt) return "'dt'";
        if (node.op == Op::SecondsSince) return "'time_in_state'";
        if ((node.op == Op::Leader || node.op == Op::SlotFromOne) && !storage.has(storage.slots().leader))
            return "a squad, as this behaviour is in none";
    }
    const auto is_sensed = [](const runtime::AskedKind& kind) { return kind.position.has_value(); };
    return std::ranges::any_of(test.kinds_asked, is_sensed) ? "sensing" : nullptr;
}

/// Gives each param that is read from other agents a column, which changes no result.
Status make_readable(const runtime::Remote& remote, runtime::AgentTable& owner) {
    const auto index = owner.variables().find(remote.variable);
    if (!index) return index.error();
    const runtime::Variable& variable = owner.program().variables[*index];
    const bool is_alike = variable.collection && remote.collection
                              ? variable.collection->shape.has_layout_of(remote.collection->shape)
                              : variable.type() == remote.initial.type();
    if (!is_alike)
        return Error(fmt::format("'{}' has another type in '{}' than in '{}'", remote.variable,
                                 owner.program().name, remote.behavior));
    if (remote.of_resource != runtime::Remote::OfResource::None && !variable.holders)
        return Error(fmt::format("'{}' is no resource in '{}'", remote.variable, owner.program().name));
    return owner.variables().make_per_agent(*index);
}

/// It must have been made readable.
std::uint32_t variable_read(const runtime::Remote& remote, const runtime::AgentTable& owner) {
    const std::uint32_t index = *owner.variables().find(remote.variable);
    const bool counts_holders = remote.of_resource == runtime::Remote::OfResource::Holders;
    return counts_holders ? owner.program().variables[index].holders.value_or(index) : index;
}

}  // namespace

Result<std::unique_ptr<BreakCondition>> BreakCondition::compile(runtime::Simulation& simulation,
                                                                const runtime::AgentTable& table,
                                                                const std::string& text) {
    std::map<std::string_view, model::Behavior> skeletons = skeletons_of(simulation);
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
    for (const runtime::Remote& remote : test->remotes) {
        for (runtime::AgentTable* const owner : simulation.agents().tables()) {
            if (!owner->program().is_a(remote.behavior)) continue;
            if (const Status made = make_readable(remote, *owner); !made) return made.error();
        }
    }
    return std::make_unique<BreakCondition>(simulation, table, std::move(*test));
}

BreakCondition::BreakCondition(runtime::Simulation& simulation, const runtime::AgentTable& table,
                               runtime::ProgramData program)
    : simulation_(simulation),
      table_(table),
      program_(std::move(program)),
      remotes_(program_.remotes.size()),
      kinds_(program_.kinds_asked.size()) {
    for (std::size_t index = 0; index < kinds_.size(); ++index) {
        for (const runtime::AgentTable* const each : simulation.agents().tables()) {
            if (each->program().is_a(program_.kinds_asked[index].behavior)) kinds_[index].add(*each, nullptr);
        }
    }
    link();
}

void BreakCondition::link() {
    evaluator_.reset();
    linked_ =
        std::make_unique<runtime::LinkedProgram>(program_, table_.storage(), simulation_.kernels(), false);
    linked_columns_ = table_.variables().overridable_count();
    evaluator_ = std::make_unique<runtime::Evaluator>(runtime::Environment{
        program_, *linked_, simulation_.kernels(), table_, context_, simulation_.squads().pool(),
        simulation_.completions(), no_observers_, heap_, remotes_, kinds_});
    if (!evaluator_->try_reserve(runtime::most_block_rows)) runtime::out_of_memory();
}

// Columns move as a population grows.
void BreakCondition::find_remotes() {
    for (std::size_t index = 0; const runtime::Remote& remote : program_.remotes) {
        runtime::RemoteColumns& columns = remotes_[index++];
        columns.initial = remote.initial;
        columns.by_population.resize(simulation_.agents().tables().size());
        for (const runtime::AgentTable* const owner : simulation_.agents().tables()) {
            if (!owner->program().is_a(remote.behavior)) continue;
            columns.by_population[owner->index()] = {
                .roster = &owner->storage().roster(),
                .published = owner->storage().at(variable_read(remote, *owner), 0)};
        }
    }
}

// An index outside a list faults the agent, as in its own code. Here it only makes the condition false.
void BreakCondition::undo_faults(runtime::Block& block, std::size_t first) {
    for (const runtime::FaultRecord& fault : block.faults.span().subspan(first)) {
        table_.set_hold(fault.agent.row, runtime::hold::faulted, false);
        std::erase(passed_, fault.agent.row - block.first_row);
        if (fault.kind == runtime::FaultKind::Told) block.told_faults.pop_back();
    }
    block.faults.resize(first);
}

runtime::Rows BreakCondition::select(runtime::Block& block, runtime::Rows rows) {
    if (linked_columns_ != table_.variables().overridable_count()) link();
    linked_->uniforms.refresh(table_.variables().shared(), 0);
    context_ = simulation_.context();
    context_.ticking = true;  // Others are then read from `published`, which here is the column itself.
    find_remotes();
    const std::size_t earlier_faults = block.faults.size();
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
    undo_faults(block, earlier_faults);
    return passed_;
}

}  // namespace formic::inspector
