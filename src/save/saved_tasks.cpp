#include "save/saved_tasks.hpp"

#include "runtime/world/simulation.hpp"

namespace formic::runtime {

void revive_task(const Crowd& crowd, SavedTask& task) {
    const Binding* const binding = crowd.front().binding(task.function);
    if (binding == nullptr || binding->function.task_bytes != task.data.size() ||
        !is_living(task.agent.generation) || !crowd.storage().roster().holds(task.agent))
        return;
    Block& block = crowd.block_of(task.agent.row);
    task.record = block.add_task(TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size())));
    TaskRecord::at(block.tasks, task.record).result = task.result;
    task.data.copy(reinterpret_cast<char*>(block.tasks[task.record] + TaskRecord::header_words),
                   task.data.size());
}

void call_task(const Crowd& crowd, SavedTask& task, detail::TaskPhase phase) {
    if (task.record == 0) return;
    const WordPool& pool = crowd.block_of(task.agent.row).tasks;
    TaskRecord& record = TaskRecord::at(pool, task.record);
    if (record.result != detail::TaskResult::None) return;
    const bool on_copy = phase == detail::TaskPhase::Save;
    std::vector<std::uint64_t> copy(on_copy ? task.data.size() / sizeof(std::uint64_t) + 1 : 0);  // Aligned.
    if (on_copy) task.data.copy(reinterpret_cast<char*>(copy.data()), task.data.size());
    detail::TaskCall call{
        .run = {task.agent, task.record, record.serial},
        .data = on_copy ? static_cast<void*>(copy.data()) : pool[task.record] + TaskRecord::header_words,
        .completions = &crowd.simulation().completions()};
    const detail::HostFunction& function = crowd.front().binding(task.function)->function;
    function.call(function.closure.get(), {.agents = {&task.agent, 1}, .tasks = &call, .phase = phase});
    if (on_copy) task.data.assign(static_cast<const char*>(call.data), task.data.size());
    if (phase == detail::TaskPhase::Load) record.result = call.result;
}

void halt_task(const Crowd& crowd, SavedTask task) {
    Block& block = crowd.block_of(task.agent.row);
    const HostCall call(crowd.simulation().context(), block.requests,
                        crowd.front().binding(task.function)->threading == Threading::ThreadSafe);
    call_task(crowd, task, detail::TaskPhase::Halt);
    TaskRecord::end(block.tasks, task.record,
                    TaskRecord::words_for(static_cast<std::uint32_t>(task.data.size())));
}

}  // namespace formic::runtime
