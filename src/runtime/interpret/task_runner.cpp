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

void TaskRunner::call(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    rows = evaluator_.filter(rows, [&](Row row) { return result(node, row) == TaskResult::None; });
    if (rows.empty()) return;
    const Environment& environment = evaluator_.environment();
    const auto* const own_dt = environment.table.storage().has(evaluator_.slots().dt)
                                   ? evaluator_.column<float>(evaluator_.slots().dt)
                                   : nullptr;
    auto* const calls = evaluator_.arena().take<detail::TaskCall>(rows.size());
    for (std::size_t i = 0; const Row row : rows) {
        calls[i++] = {.run = {evaluator_.agent(row), id(node, row), record(node, row).serial},
                      .dt = own_dt != nullptr ? own_dt[row] : environment.context.dt,
                      .data = evaluator_.block().tasks[id(node, row)] + TaskRecord::header_words,
                      .completions = &environment.completions};
    }
    const void* const* const arguments =
        phase == TaskPhase::Start ? evaluator_.pack(node.call->arguments, rows) : nullptr;
    evaluator_.call_host(node.call->function, rows, {.arguments = arguments, .tasks = calls, .phase = phase});
    const bool may_end = phase == TaskPhase::Start || phase == TaskPhase::Update;
    for (const detail::TaskCall* made = calls; const Row row : rows) {
        TaskRecord& run = record(node, row);
        if (made->took_token) run.has_token = true;
        if (may_end && made->result != TaskResult::Restart) run.result = made->result;
        ++made;
    }
}

void TaskRunner::end(const LinkedTreeNode& node, Rows rows) {
    for (const Row row : rows)
        TaskRecord::end(evaluator_.block().tasks, std::exchange(id(node, row), 0), words(node));
}

}  // namespace runtime
}  // namespace formic
