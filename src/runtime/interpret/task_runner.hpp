#pragma once

#include "runtime/agents/tasks.hpp"
#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// Calls the host's tasks for the nodes of a tree. A node's cell has its task's record.
class TaskRunner {
public:
    explicit TaskRunner(Evaluator& evaluator) : evaluator_(evaluator) {}

    void start(const LinkedTreeNode& node, Rows rows);
    /// For rows in which the task has been started. It passes over those in which it has a result, and
    /// neither starts nor updates it for an agent that has faulted.
    void call(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows);
    /// For an agent that has faulted. The record stays, and says that the task is to start again.
    void halt_for_fault(const LinkedTreeNode& node, Row row, WordPool::Id run);
    [[nodiscard]] detail::TaskResult result(const LinkedTreeNode& node, Row row) const {
        return record(node, row).result;
    }
    /// For a node with an assignment. In the rows whose run has succeeded, it puts the value in the call's
    /// locals. One that does not fit faults its agent, and its run is then to start again.
    void take_values(const LinkedTreeNode& node, Rows rows);
    void end(const LinkedTreeNode& node, Rows rows);

private:
    /// `id_of(row)` gives the record.
    template <class IdOf>
    void call_host(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows, const IdOf& id_of);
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
