#include "runtime/interpret/task_runner.hpp"

namespace formic {

void TaskToken::complete(detail::TaskResult result) const {
    if (completions_) completions_->add({run_, result});
}

namespace runtime {

using detail::TaskPhase;
using detail::TaskResult;

void TaskRunner::start(const LinkedTreeNode& node, Rows rows) {
    for (const Row row : rows) id(node, row) = evaluator_.block().add_task(words(node));
    call(node, TaskPhase::Start, rows);
}

template <class IdOf>
void TaskRunner::call_host(const LinkedTreeNode& node, TaskPhase phase, Rows rows, const IdOf& id_of) {
    const Environment& environment = evaluator_.environment();
    const WordPool& pool = evaluator_.block().tasks;
    const auto* const own_dt = environment.table.storage().has(evaluator_.slots().dt)
                                   ? evaluator_.column<float>(evaluator_.slots().dt)
                                   : nullptr;
    auto* const calls = evaluator_.arena().take<detail::TaskCall>(rows.size());
    for (std::size_t i = 0; const Row row : rows) {
        const WordPool::Id run = id_of(row);
        calls[i++] = {.run = {evaluator_.agent(row), run, TaskRecord::at(pool, run).serial},
                      .dt = own_dt != nullptr ? own_dt[row] : environment.context.dt,
                      .data = pool[run] + TaskRecord::header_words,
                      .completions = &environment.completions};
    }
    const void* const* const arguments =
        phase == TaskPhase::Start ? evaluator_.pack(node.call->arguments, rows) : nullptr;
    evaluator_.call_host(node.call->function, rows, {.arguments = arguments, .tasks = calls, .phase = phase});
    const bool may_end = phase == TaskPhase::Start || phase == TaskPhase::Update;
    for (const detail::TaskCall* made = calls; const Row row : rows) {
        TaskRecord& run = TaskRecord::at(pool, id_of(row));
        if (made->took_token) run.has_token = true;
        if (may_end && made->result != TaskResult::Restart) run.result = made->result;
        ++made;
    }
}

void TaskRunner::call(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    rows = evaluator_.filter(rows, [&](Row row) { return result(node, row) == TaskResult::None; });
    if (!evaluator_.block().faults.empty() && (phase == TaskPhase::Start || phase == TaskPhase::Update)) {
        rows = evaluator_.filter(rows, [&](Row row) {
            const bool faulted = (evaluator_.holds()[row] & hold::faulted) != 0;
            if (faulted && phase == TaskPhase::Start) record(node, row).result = TaskResult::Restart;
            return !faulted;
        });
    }
    if (!rows.empty()) call_host(node, phase, rows, [&](Row row) { return id(node, row); });
}

void TaskRunner::halt_for_fault(const LinkedTreeNode& node, Row row, WordPool::Id run) {
    const WordPool& pool = evaluator_.block().tasks;
    if (TaskRecord::at(pool, run).result != TaskResult::None) return;
    const Arena::Scope scope(evaluator_.arena());
    call_host(node, TaskPhase::Halt, {&row, 1}, [&](Row /*row*/) { return run; });
    TaskRecord::at(pool, run).result = TaskResult::Restart;
}

void TaskRunner::end(const LinkedTreeNode& node, Rows rows) {
    for (const Row row : rows)
        TaskRecord::end(evaluator_.block().tasks, std::exchange(id(node, row), 0), words(node));
}

}  // namespace runtime
}  // namespace formic
