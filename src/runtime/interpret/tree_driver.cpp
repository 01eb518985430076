#include "runtime/interpret/tree_driver.hpp"

#include <algorithm>

#include "runtime/interpret/patched_trees.hpp"

namespace formic::runtime {

bool TreeDriver::try_reserve(std::uint32_t rows) {
    if (evaluator_.environment().program.tree_nodes.empty()) return true;
    if (!marks_.passed.try_reserve(rows) || !marks_.moved.try_reserve(rows)) return false;
    std::fill_n(marks_.passed.data(), rows, 0);
    std::fill_n(marks_.moved.data(), rows, 0);
    return true;
}

Rows TreeDriver::drive_tree(StateIndex state, Rows rows) {
    const LinkedState& owner = evaluator_.environment().linked.states[state];
    RowSink success(evaluator_, rows.size());
    RowSink failure(evaluator_, rows.size());
    RowSink running(evaluator_, rows.size());
    TreeNodes walk(evaluator_, configuration_, stepper_, &marks_);
    walk.drive(*owner.tree, rows, {success, failure, running});
    if (!evaluator_.block().finished_steps.empty()) {
        walk.end_open_steps(*owner.tree, rows, OpenSteps::Passed);
        forget_passed_steps(evaluator_, state, rows);
    }
    for (const auto& [event_type, ended] :
         {std::pair(EventTypes::done, success.rows()), std::pair(EventTypes::failed, failure.rows())}) {
        if (owner.handlers_of(static_cast<EventKey>(event_type)).empty()) continue;
        for (const Row row : ended)
            evaluator_.raise(row, event_type, state, state, owner.tree->source->where);
    }
    const Mailroom& mailroom = evaluator_.mailroom();
    const bool raised = mailroom.any_waiting();
    if (!std::exchange(marks_.any_moved, false) && !raised) return {};
    return evaluator_.filter(rows, [&](Row row) {
        return std::exchange(marks_.moved[row], 0) != 0 || (raised && mailroom.has_waiting(row));
    });
}

void TreeDriver::interrupt(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows) {
    nodes().interrupt(node, phase, rows);
}

void TreeDriver::halt_tasks(const LinkedTreeNode& node, const AgentView& view) {
    const Word cell = node.can_run ? view.cell(*node.source->cell) : 0;
    if (cell == 0) return;
    if (node.kind == TreeKind::Task)
        return TaskRunner(evaluator_).halt_for_fault(node, view.row_in_block(), cell);
    if (node.source->numbers_child()) return halt_tasks(node.children[cell - 1], view);
    for (const LinkedTreeNode& child : node.children) halt_tasks(child, view);
}

}  // namespace formic::runtime
