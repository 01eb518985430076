#include "runtime/interpret/task_runner.hpp"

#include <fmt/core.h>

#include "runtime/interpret/row_sink.hpp"

namespace formic {

void TaskToken::complete(detail::TaskResult result, const std::optional<Value>& value) const {
    if (completions_) completions_->add({run_, result, value});
}

namespace runtime {

using detail::TaskPhase;
using detail::TaskResult;

namespace {

std::string describe_unfit(const std::optional<Value>& value, const HostDeclaration& task) {
    if (value && value->type() == task.result)
        return fmt::format("'{}' gave a symbol that is not of the enum '{}'", task.name,
                           task.result_enumeration->name);
    return fmt::format(
        "the task '{}' returns {}, but it succeeded with {}", task.name,
        task.result_enumeration ? task.result_enumeration->name : name_of(task.result.value_or(Type::Float)),
        value ? fmt::format("a value of type {}", name_of(value->type())) : "no value");
}

}  // namespace

void TaskRunner::start(const LinkedTreeNode& node, Rows rows) {
    for (const Row row : rows) id(node, row) = evaluator_.block().add_task(words(node));
    call(node, TaskPhase::Start, rows);
}

template <class IdOf>
void TaskRunner::call_host(const LinkedTreeNode& node, TaskPhase phase, Rows rows, const IdOf& id_of) {
    const Environment& environment = evaluator_.environment();
    WordPool& pool = evaluator_.block().tasks;
    const auto* const own_dt = environment.table.storage().has(evaluator_.slots().dt)
                                   ? evaluator_.column<float>(evaluator_.slots().dt)
                                   : nullptr;
    auto* const calls = evaluator_.arena().take<detail::TaskCall>(rows.size());
    const auto* const generations = evaluator_.column<std::uint32_t>(evaluator_.slots().generations);
    const std::uint32_t first_row = evaluator_.block().first_row;
    const float dt = environment.context.dt;
    const auto* const completions = &environment.completions;
    Word* const records = pool[0];
    for (std::size_t i = 0; const Row row : rows) {
        const WordPool::Id run = id_of(row);
        calls[i++] = {.run = {{first_row + row, generations[row]},
                              run,
                              reinterpret_cast<TaskRecord*>(records + run)->serial},
                      .dt = own_dt != nullptr ? own_dt[row] : dt,
                      .data = records + run + TaskRecord::header_words,
                      .completions = completions};
    }
    const bool may_end = phase == TaskPhase::Start || phase == TaskPhase::Update;
    if (may_end && !node.assignment.empty()) {
        auto* const values = evaluator_.arena().take<std::optional<Value>>(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) calls[i].value = std::construct_at(values + i);
    }
    const void* const* const arguments =
        phase == TaskPhase::Start ? evaluator_.pack(node.call->arguments, rows) : nullptr;
    evaluator_.call_host(node.call->function, rows, {.arguments = arguments, .tasks = calls, .phase = phase});
    for (const detail::TaskCall& made : std::span(calls, rows.size())) {
        if (made.result == TaskResult::None && !made.took_token) continue;
        TaskRecord& run = TaskRecord::at(pool, made.run.record);
        if (made.took_token) run.has_token = true;
        if (may_end && made.result != TaskResult::Restart) run.result = made.result;
        if (made.value != nullptr && run.result == TaskResult::Success)
            TaskRecord::finish(pool, made.run.record, TaskResult::Success, *made.value);
    }
}

void TaskRunner::call(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    const WordPool::Id* const runs = evaluator_.column<WordPool::Id>(node.cell);
    const WordPool& pool = evaluator_.block().tasks;
    rows = filter_many(evaluator_, rows,
                       [&](Row row) { return TaskRecord::at(pool, runs[row]).result == TaskResult::None; });
    if (!evaluator_.block().faults.empty() && (phase == TaskPhase::Start || phase == TaskPhase::Update)) {
        rows = evaluator_.filter(rows, [&](Row row) {
            const bool faulted = (evaluator_.holds()[row] & hold::faulted) != 0;
            if (faulted && phase == TaskPhase::Start) record(node, row).result = TaskResult::Restart;
            return !faulted;
        });
    }
    if (!rows.empty()) call_host(node, phase, rows, [=](Row row) { return runs[row]; });
}

void TaskRunner::halt_for_fault(const LinkedTreeNode& node, Row row, WordPool::Id run) {
    const WordPool& pool = evaluator_.block().tasks;
    if (TaskRecord::at(pool, run).result != TaskResult::None) return;
    const Arena::Scope scope(evaluator_.arena());
    call_host(node, TaskPhase::Halt, {&row, 1}, [&](Row /*row*/) { return run; });
    TaskRecord::at(pool, run).result = TaskResult::Restart;
}

void TaskRunner::take_values(const LinkedTreeNode& node, Rows rows) {
    const HostDeclaration& task = evaluator_.environment().program.host[node.call->function];
    WordPool& pool = evaluator_.block().tasks;
    for (const Row row : rows) {
        if (result(node, row) != TaskResult::Success) continue;
        const std::optional<Value> given = TaskRecord::value_of(pool, id(node, row));
        if (const std::optional<Value> value = as_returned(given, task)) {
            for (std::uint32_t word = 0; word < words_in(value->type()); ++word)
                evaluator_.column<Word>(node.call->result + word)[row] = value->bits()[word];
        } else {
            TaskRecord::restart(pool, id(node, row));
            evaluator_.fault(row, Diagnostic{describe_unfit(given, task)},
                             std::max(root_state, evaluator_.region(0)[row]), node.source->where);
        }
    }
}

void TaskRunner::end(const LinkedTreeNode& node, Rows rows) {
    for (const Row row : rows)
        TaskRecord::end(evaluator_.block().tasks, std::exchange(id(node, row), 0), words(node));
}

}  // namespace runtime
}  // namespace formic
