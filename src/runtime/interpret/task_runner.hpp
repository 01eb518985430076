#pragma once

#include "runtime/agents/tasks.hpp"
#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// Calls the host's tasks for the nodes of a tree. A node's cell has its task's record.
class TaskRunner {
public:
    explicit TaskRunner(Evaluator& evaluator) : evaluator_(evaluator) {}

    void start(const LinkedTreeNode& node, Rows rows);
    /// For rows in which the task has been started. It passes over those in which it has a result.
    void call(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows);
    [[nodiscard]] detail::TaskResult result(const LinkedTreeNode& node, Row row) const {
        return record(node, row).result;
    }
    void end(const LinkedTreeNode& node, Rows rows);

private:
    [[nodiscard]] WordPool::Id& id(const LinkedTreeNode& node, Row row) const {
        return evaluator_.column<WordPool::Id>(node.cell)[row];
    }
    [[nodiscard]] TaskRecord& record(const LinkedTreeNode& node, Row row) const {
        return TaskRecord::at(evaluator_.block().tasks, id(node, row));
    }
    [[nodiscard]] std::uint32_t words(const LinkedTreeNode& node) const {
        return TaskRecord::words_for(
            evaluator_.environment().host[node.call->function].function.task_bytes.value_or(0));
    }

    Evaluator& evaluator_;
};

}  // namespace formic::runtime
