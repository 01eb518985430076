#include "save/saved_tasks.hpp"

namespace formic::runtime {

void revive_task(const PopulationRunner& runner, SavedTask& task) {
    const Binding* const binding = runner.host().given(task.function);
    if (binding == nullptr || binding->function.task_bytes != task.data.size() ||
        !is_living(task.agent.generation) || !runner.table().storage().roster().holds(task.agent))
        return;
    Block& block = runner.table().block_of(task.agent.row);
    task.record = block.add_task(TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size())));
    TaskRecord::at(block.tasks, task.record).result = task.result;
    task.data.copy(reinterpret_cast<char*>(block.tasks[task.record] + TaskRecord::header_words),
                   task.data.size());
}

void call_task(const PopulationRunner& runner, SavedTask& task, detail::TaskPhase phase) {
    if (task.record == 0) return;
    const WordPool& pool = runner.table().block_of(task.agent.row).tasks;
    TaskRecord& record = TaskRecord::at(pool, task.record);
    if (record.result != detail::TaskResult::None) return;
    const bool on_copy = phase == detail::TaskPhase::Save;
    std::vector<std::uint64_t> copy(on_copy ? task.data.size() / sizeof(std::uint64_t) + 1 : 0);  // Aligned.
    if (on_copy) task.data.copy(reinterpret_cast<char*>(copy.data()), task.data.size());
    detail::TaskCall call{
        .run = {task.agent, task.record, record.serial},
        .data = on_copy ? static_cast<void*>(copy.data()) : pool[task.record] + TaskRecord::header_words,
        .completions = &runner.shared().completions};
    const detail::HostFunction& function = runner.host().given(task.function)->function;
    function.call(function.closure.get(), {.agents = {&task.agent, 1}, .tasks = &call, .phase = phase});
    if (on_copy) task.data.assign(static_cast<const char*>(call.data), task.data.size());
    if (phase == detail::TaskPhase::Load) record.result = call.result;
}

void halt_task(const PopulationRunner& runner, SavedTask task) {
    Block& block = runner.table().block_of(task.agent.row);
    const HostCall call(runner.shared().context, block.requests,
                        runner.host().given(task.function)->threading == Threading::ThreadSafe);
    call_task(runner, task, detail::TaskPhase::Halt);
    TaskRecord::end(block.tasks, task.record,
                    TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size())));
}

}  // namespace formic::runtime
