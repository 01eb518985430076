#include "save/saved_tasks.hpp"

#include "runtime/interpret/game_call.hpp"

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
    record_of(runner, task).result = task.result;
    task.data.copy(reinterpret_cast<char*>(block.tasks[task.record] + TaskRecord::header_words), bytes);
}

std::optional<Diagnostic> call_task(const PopulationRunner& runner, SavedTask& task,
                                    detail::TaskPhase phase) {
    if (task.record == 0) return std::nullopt;
    const WordPool& pool = runner.table().block_of(task.agent.row).tasks;
    TaskRecord& record = TaskRecord::at(pool, task.record);
    if (record.result != TaskResult::None) return std::nullopt;
    const bool on_copy = phase == detail::TaskPhase::Save;
    std::vector<std::uint64_t> copy(on_copy ? task.data.size() / sizeof(std::uint64_t) + 1 : 0);  // Aligned.
    if (on_copy) task.data.copy(reinterpret_cast<char*>(copy.data()), task.data.size());
    detail::TaskCall call{
        .run = {task.agent, task.record, record.serial},
        .data = on_copy ? static_cast<void*>(copy.data()) : pool[task.record] + TaskRecord::header_words,
        .completions = &runner.shared().completions};
    const detail::HostFunction& function = runner.host().given(task.function)->function;
    std::vector<detail::Failure> failures;
    call_game(function, {.agents = {&task.agent, 1}, .tasks = &call, .phase = phase, .failures = &failures});
    if (on_copy) task.data.assign(static_cast<const char*>(call.data), task.data.size());
    if (phase == detail::TaskPhase::Load) record.result = call.result;
    if (call.took_token) record.has_token = true;
    return failures.empty() ? std::nullopt : std::optional(std::move(failures[0].diagnostic));
}

void load_task(const PopulationRunner& runner, SavedTask& task, Matching& matching) {
    if (task.record == 0 || task.result != TaskResult::None) return;
    std::optional<Diagnostic> failure = call_task(runner, task, detail::TaskPhase::Load);
    TaskRecord& record = record_of(runner, task);
    if (failure) {
        record.result = TaskResult::Restart;  // No `halt` may get data that `load` has not seen to.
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
