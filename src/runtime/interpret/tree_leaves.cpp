// The leaves that ask or wait for something outside the tree.
#include "program/node_cells.hpp"
#include "runtime/interpret/tree_nodes.hpp"

namespace formic::runtime {

void TreeNodes::drive_check(const LinkedTreeNode& node, Rows rows, Statuses out) {
    evaluator_.run(node.code, rows);
    if (node.tests.size() == 1)
        return out.success.share_tested(rows, out.failure, evaluator_, *node.tests[0]);
    Selection passed(rows);
    evaluator_.narrow(node.tests, passed);
    if (passed.count == 0 || passed.count == rows.size())
        return (passed.count == 0 ? out.failure : out.success).add(rows);
    std::uint8_t* const marks = marks_->passed.data();
    for (const Row row : evaluator_.list(passed)) marks[row] = 1;
    out.success.share_by(
        rows, [&](Row row) { return Word{marks[row]}; }, 1, &out.failure);
    for (const Row row : evaluator_.list(passed)) marks[row] = 0;
}

void TreeNodes::drive_wait_for(const LinkedTreeNode& node, Rows rows, Statuses out) {
    Word* const phases = cell(node);
    out.running.share(rows, out.success, [&](Row row) {
        phases[row] = phases[row] == wait_for_phase::heard ? 0 : wait_for_phase::waiting;
        return phases[row] != 0;
    });
}

void TreeNodes::drive_task(const LinkedTreeNode& node, Rows rows, Statuses out) {
    using detail::TaskResult;
    const auto [idle, going] = by_running(node, rows);
    tasks_.call(node, TaskPhase::Update, going.rows());
    if (idle.size() > 0) {
        take_over(node, idle.rows());
        evaluator_.run(node.code, idle.rows());
        tasks_.start(node, idle.rows());
    }
    if (!node.assignment.empty()) tasks_.take_values(node, rows);
    RowSink ended = sink(rows);
    out.running.share(rows, ended, [&](Row row) {
        const TaskResult result = tasks_.result(node, row);
        return result == TaskResult::None ||
               (result == TaskResult::Restart && (evaluator_.holds()[row] & hold::faulted) != 0);
    });
    if (ended.size() == 0) return;
    RowSink unsuccessful = sink(rows);
    RowSink again = sink(rows);
    const std::size_t had_succeeded = out.success.size();
    out.success.share(ended.rows(), unsuccessful,
                      [&](Row row) { return tasks_.result(node, row) == TaskResult::Success; });
    out.failure.share(unsuccessful.rows(), again,
                      [&](Row row) { return tasks_.result(node, row) == TaskResult::Failure; });
    tasks_.end(node, ended.rows());
    if (out.success.size() > had_succeeded) evaluator_.run(node.assignment, out.success.since(had_succeeded));
    if (again.size() > 0) drive_task(node, again.rows(), out);
}

void TreeNodes::drive_machine(const LinkedTreeNode& node, Rows rows, Statuses out) {
    const StateIndex machine = node.source->machine;
    const Word* const phases = cell(node);
    const auto ending_of = [&](Row row) {
        return phases[row] == machine_phase::active
                   ? configuration_.ending_of(machine, row)
                   : static_cast<Ending>(phases[row] - machine_phase::parked);
    };
    RowSink entering = sink(rows);
    RowSink going = sink(rows);
    entering.share(rows, going,
                   [&](Row row) { return phases[row] == 0 || phases[row] == machine_phase::parked; });
    RowSink ended = sink(rows);
    out.running.share(going.rows(), ended, [&](Row row) { return ending_of(row) == Ending::None; });
    out.success.share(ended.rows(), out.failure, [&](Row row) { return ending_of(row) == Ending::Success; });
    halt_inside(node, ended.rows());
    take_over(node, entering.rows());
    evaluator_.fill(node.cell, entering.rows(), machine_phase::active);
    move_machine(machine, true, entering.rows());
    out.running.add(entering.rows());
}

void TreeNodes::move_machine(StateIndex machine, bool entering, Rows rows) {
    if (rows.empty()) return;
    stepper_.note_change_of_region(machine, rows);
    if (entering) {
        configuration_.enter_machine(machine, rows);
    } else {
        configuration_.exit_machine(machine, rows);
    }
    if (marks_ == nullptr) return;
    for (const Row row : rows) marks_->moved[row] = 1;
    marks_->any_moved = true;
}

}  // namespace formic::runtime
