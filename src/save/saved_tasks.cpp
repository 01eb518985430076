#include "save/saved_tasks.hpp"

#include <fmt/core.h>

#include "runtime/agents/column_cursor.hpp"
#include "runtime/interpret/game_call.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::runtime {

namespace {

using detail::TaskResult;

TaskRecord& record_of(const PopulationRunner& runner, const SavedTask& task) {
    return TaskRecord::at(runner.table().block_of(task.agent.row).tasks, task.record);
}

// The next commit reports it.
void fault(const PopulationRunner& runner, Agent agent, Diagnostic why) {
    const AgentTable& table = runner.table();
    if ((table.holds(agent.row) & hold::faulted) != 0) return;
    table.set_hold(agent.row, hold::faulted, true);
    const Location& where = table.program().where;
    Block& block = table.block_of(agent.row);
    block.faults.push_back({agent, root_state, FaultKind::Told, &where});
    block.told_faults.push_back(why.file.empty() ? where.diagnose(std::move(why.text)) : std::move(why));
}

void report_restart(const SavedTask& task, std::string why, Matching& matching) {
    matching.count({.part = Change::Part::Task,
                    .fate = Change::Fate::Reset,
                    .name = task.function,
                    .detail = "starts again: " + std::move(why),
                    .agents = 1});
}

/// Whether a node of the agent runs the task, and is to assign its value.
bool is_assigned(const AgentTable& table, const SavedTask& task) {
    struct NodeFinder : MemoryVisitor {
        void task(const NodeMemory& node, WordPool::Id record, const AgentView& view) {
            if (record == wanted) assigns = !view.program().tree_nodes[node.source].assignment.empty();
        }
        WordPool::Id wanted = 0;
        bool assigns = false;
    };
    if (!table.storage().roster().holds(task.agent)) return false;
    NodeFinder finder;
    finder.wanted = task.record;
    visit_memory(table, task.agent.row, finder);
    return finder.assigns;
}

}  // namespace

void revive_task(const PopulationRunner& runner, SavedTask& task, Matching& matching) {
    const Binding* const binding = runner.host().given(task.function);
    if (binding == nullptr || !binding->function.task_bytes || !is_living(task.agent.generation) ||
        !runner.table().storage().roster().holds(task.agent))
        return;
    const std::uint32_t bytes = *binding->function.task_bytes;
    if (bytes != task.data.size() && task.result == TaskResult::None) {
        task.result = TaskResult::Restart;
        report_restart(task, "its data has another size", matching);
    }
    task.data.resize(bytes);
    Block& block = runner.table().block_of(task.agent.row);
    task.record = block.add_task(TaskRecord::words_for(bytes));
    TaskRecord::finish(block.tasks, task.record, task.result, task.value);
    task.data.copy(reinterpret_cast<char*>(block.tasks[task.record] + TaskRecord::header_words), bytes);
}

void move_task(const AgentTable& earlier, const PopulationRunner& runner, SavedTask& task) {
    if (task.record == 0) return;
    const Word* const from = earlier.block_of(task.agent.row).tasks[task.record];
    const std::uint32_t words = TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size()));
    WordPool& pool = runner.table().block_of(task.agent.row).tasks;
    task.record = pool.add(words);
    std::copy_n(from, words, pool[task.record]);
    TaskRecord::at(pool, task.record).value = 0;
}

std::optional<Diagnostic> call_task(const PopulationRunner& runner, SavedTask& task,
                                    detail::TaskPhase phase) {
    if (task.record == 0) return std::nullopt;
    WordPool& pool = runner.table().block_of(task.agent.row).tasks;
    TaskRecord& record = TaskRecord::at(pool, task.record);
    if (record.result != TaskResult::None) return std::nullopt;
    const bool on_copy = phase == detail::TaskPhase::Save;
    std::vector<std::uint64_t> copy(on_copy ? task.data.size() / sizeof(std::uint64_t) + 1 : 0);  // Aligned.
    if (on_copy) task.data.copy(reinterpret_cast<char*>(copy.data()), task.data.size());
    std::optional<Value> value;
    detail::TaskCall call{
        .run = {task.agent, task.record, record.serial},
        .data = on_copy ? static_cast<void*>(copy.data()) : pool[task.record] + TaskRecord::header_words,
        .completions = &runner.shared().completions,
        .value = &value};
    const detail::HostFunction& function = runner.host().given(task.function)->function;
    std::vector<detail::Failure> failures;
    call_game(function, {.agents = {&task.agent, 1}, .tasks = &call, .phase = phase, .failures = &failures});
    if (on_copy) task.data.assign(static_cast<const char*>(call.data), task.data.size());
    if (call.took_token) record.has_token = true;
    if (phase == detail::TaskPhase::Load) TaskRecord::finish(pool, task.record, call.result, value);
    return failures.empty() ? std::nullopt : std::optional(std::move(failures[0].diagnostic));
}

Status call_tasks(Simulation& simulation, SavedWorld& saved, detail::TaskPhase phase) {
    const Simulation::Busy busy(simulation);
    Status first;
    for (SavedPopulation& population : saved.populations) {
        for (SavedTask& task : population.tasks) {
            const std::optional<Diagnostic> failure =
                call_task(*simulation.runners()[population_of(task.agent)], task, phase);
            if (failure && first)
                first = Error(fmt::format("the task '{}' of {}#{} cannot be saved: {}", task.function,
                                          population.description.name, task.agent.row, failure->text));
        }
    }
    return first;
}

void load_task(const PopulationRunner& runner, SavedTask& task, Matching& matching) {
    if (task.record == 0 || task.result != TaskResult::None) return;
    std::optional<Diagnostic> failure = call_task(runner, task, detail::TaskPhase::Load);
    TaskRecord& record = record_of(runner, task);
    if (failure) {
        // No `halt` may get data that `load` has not seen to.
        TaskRecord::restart(runner.table().block_of(task.agent.row).tasks, task.record);
        return fault(runner, task.agent, std::move(*failure));
    }
    if (record.result == TaskResult::Restart) report_restart(task, "the game cannot go on with it", matching);
    if (record.result != TaskResult::None || record.has_token) return;
    const detail::HostFunction& function = runner.host().given(task.function)->function;
    // A save of version 1 does not tell, but only a token can end a run that has no `update`.
    const bool had_token = task.token == SavedTask::Token::Unknown ? !function.task_updates
                                                                   : task.token == SavedTask::Token::Taken;
    if (!had_token) return;
    // Only through `load` has the game heard of this run.
    if (function.task_loads) halt_task(runner, task);
    record.result = TaskResult::Restart;
    report_restart(task, "its token has lapsed", matching);
}

void patch_task_value(const PopulationRunner& runner, const SavedTask& task, Matching& matching) {
    if (task.record == 0 || task.result != TaskResult::Success || !matching.is_patch() ||
        !is_assigned(runner.table(), task))
        return;
    const HostDeclaration& declared =
        *std::ranges::find(runner.program().host, task.function, &HostDeclaration::name);
    if (as_returned(task.value, declared)) return;
    WordPool& pool = runner.table().block_of(task.agent.row).tasks;
    const std::optional<float> real = task.value ? task.value->as<float>() : std::nullopt;
    if (!real || declared.result != Type::Int) {
        TaskRecord::restart(pool, task.record);
        return report_restart(task, "it has succeeded, but not with what it now returns", matching);
    }
    TaskRecord::finish(pool, task.record, TaskResult::Success, convert_number(*real, Type::Int));
    matching.count({.part = Change::Part::Task,
                    .fate = Change::Fate::Kept,
                    .name = task.function,
                    .detail = "its value is now an int",
                    .agents = 1});
}

void halt_task(const PopulationRunner& runner, SavedTask task) {
    Block& block = runner.table().block_of(task.agent.row);
    const HostCall call(runner.shared().context, block.requests,
                        runner.host().given(task.function)->threading == Threading::ThreadSafe);
    if (auto failure = call_task(runner, task, detail::TaskPhase::Halt))
        fault(runner, task.agent, std::move(*failure));
    if (TaskRecord& record = record_of(runner, task); record.result == TaskResult::None)
        record.result = TaskResult::Restart;
}

void free_task(const PopulationRunner& runner, const SavedTask& task) {
    TaskRecord::end(runner.table().block_of(task.agent.row).tasks, task.record,
                    TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size())));
}

}  // namespace formic::runtime
