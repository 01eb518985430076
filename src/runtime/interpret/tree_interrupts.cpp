// Halting, suspending and resuming the nodes that are running.
#include <algorithm>

#include "program/node_cells.hpp"
#include "runtime/interpret/tree_nodes.hpp"

namespace formic::runtime {

template <class Visit>
void TreeNodes::for_each_runner(const LinkedTreeNode& node, Rows rows, const Visit& visit) {
    if (!node.source->numbers_child()) {
        for (const LinkedTreeNode& child : node.children) visit(child, rows);
        return;
    }
    const Word* const cells = cell(node);
    split_by(
        evaluator_.arena(), rows, [&](Row row) { return cells[row]; },
        [&](Word number, Rows part) { visit(node.children[number - 1], part); });
}

void TreeNodes::interrupt(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    if (!is_plain_ && phase == TaskPhase::Halt) end_open_steps(node, rows);
    if (!node.can_run || rows.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    rows = running(node, rows);
    if (rows.empty()) return;
    const bool halts = phase == TaskPhase::Halt;
    if (halts && node.source->bookmark) {
        for (const Row row : rows) {
            const Word number = unfinished_child(node, row);
            bookmarks(node)[row] = static_cast<StateIndex>(number);
            if (!is_plain_ && number != 0) shelve_finished_steps(evaluator_, *node.source, row, number);
        }
    }
    interrupt_inside(node, phase, rows);
    if (halts && runs_finally_) evaluator_.run(node.finally, rows);
}

// A `wait_for` that has heard its event has run its `do`, and the event will not come again.
Word TreeNodes::unfinished_child(const LinkedTreeNode& node, Row row) const {
    using enum TreeKind;
    const Word number = cell(node)[row];
    const LinkedTreeNode* step = &node.children[number - 1];
    while ((step->kind == Timeout || step->kind == Claim || step->kind == Succeed) && !step->children.empty())
        step = step->children.data();
    if (step->kind != WaitFor || cell(*step)[row] != wait_for_phase::heard) return number;
    return node.kind == Sequence && number < node.children.size() ? number + 1 : 0;
}

void TreeNodes::end_open_steps(const LinkedTreeNode& node, Rows rows, OpenSteps which) {
    if (evaluator_.block().finished_steps.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    rows = evaluator_.filter(rows, [&](Row row) { return has_open_steps(evaluator_, row); });
    if (rows.empty()) return;
    for (const LinkedTreeNode& child : node.children) end_open_steps(child, rows, which);
    rows = evaluator_.filter(rows,
                             [&](Row row) { return take_open_step(evaluator_, *node.source, row, which); });
    if (!rows.empty() && runs_finally_) evaluator_.run(node.finally, rows);
}

void TreeNodes::abandon(const LinkedTreeNode& node, Rows rows) {
    runs_finally_ = false;
    interrupt(node, TaskPhase::Halt, rows);
}

void TreeNodes::halt_inside(const LinkedTreeNode& node, Rows rows) {
    if (!node.can_run || rows.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    interrupt_inside(node, TaskPhase::Halt, running(node, rows));
}

void TreeNodes::interrupt_inside(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    if (node.kind == TreeKind::Claim && phase != TaskPhase::Halt) return interrupt_claim(node, phase, rows);
    for_each_runner(node, rows,
                    [&](const LinkedTreeNode& child, Rows part) { interrupt(child, phase, part); });
    if (node.kind == TreeKind::Task) tasks_.call(node, phase, rows);
    if (phase != TaskPhase::Halt) return;
    if (node.kind == TreeKind::Task) tasks_.end(node, rows);
    if (node.kind == TreeKind::Machine) {
        // When the tree's state is left, its machines have been exited already.
        const StateIndex machine = node.source->machine;
        move_machine(machine, false, evaluator_.filter(rows, [&](Row row) {
            return configuration_.is_active(machine, row);
        }));
    }
    clear_cells(node, rows);
}

// A claim that is resumed has lost its resource, so its child stays suspended until that is granted again.
void TreeNodes::interrupt_claim(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    const Word* const phases = cell(node);
    const Rows awake = evaluator_.filter(rows, [&](Row row) {
        return phases[row] == claim_phase::holding || phases[row] == claim_phase::revoked;
    });
    if (phase == TaskPhase::Suspend) return interrupt(node.children[0], phase, awake);
    for (const Row row : awake) waiting_since(node)[row] = evaluator_.now();
    evaluator_.fill(node.cell, rows, claim_phase::waiting);
}

void TreeNodes::thaw(const LinkedTreeNode& claim, Rows rows) {
    put_off(claim.children[0], waiting_since(claim), rows);
    interrupt(claim.children[0], TaskPhase::Resume, rows);
}

void TreeNodes::put_off(const LinkedTreeNode& node, const Flicks* frozen_since, Rows rows) {
    if (!node.can_run || rows.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    rows = running(node, rows);
    for_each_runner(node, rows,
                    [&](const LinkedTreeNode& child, Rows part) { put_off(child, frozen_since, part); });
    const bool is_claim = node.kind == TreeKind::Claim;
    if (!is_claim && info_of(node.kind).value != TreeKindInfo::Meaning::Timer) return;
    Flicks* const times = is_claim ? waiting_since(node) : evaluator_.column<Flicks>(node.timer->deadline);
    for (const Row row : rows) times[row] = shifted(times[row], evaluator_.now() - frozen_since[row]);
}

void TreeNodes::park_machines(const LinkedTreeNode& node, Rows rows) {
    if (!node.has_claimed_machine || rows.empty()) return;
    const Arena::Scope scope(evaluator_.arena());
    rows = running(node, rows);
    for_each_runner(node, rows, [&](const LinkedTreeNode& child, Rows part) { park_machines(child, part); });
    if (node.kind != TreeKind::Machine) return;
    Word* const phases = cell(node);
    rows = evaluator_.filter(rows, [&](Row row) { return phases[row] == machine_phase::active; });
    for (const Row row : rows)
        phases[row] =
            machine_phase::parked + static_cast<Word>(configuration_.ending_of(node.source->machine, row));
    move_machine(node.source->machine, false, rows);
}

// Of a reactive sequence or selector, no earlier child is running any more.
void TreeNodes::halt_rival(const Challenger& child, Rows rows) {
    const Arena::Scope scope(evaluator_.arena());
    const LinkedTreeNode& node = child.reactive;
    const Word* const cells = cell(node);
    const Word own = node.has_own_cell ? child.number : 0;
    const bool has_order = child.has_acted == nullptr;
    for (std::size_t i = has_order ? child.number : 0; !is_plain_ && i < node.children.size(); ++i) {
        if (i + 1 != child.number) end_open_steps(node.children[i], rows);
    }
    halt_inside(node, filter_many(evaluator_, rows,
                                  [&](Row row) { return has_order ? cells[row] > own : cells[row] != own; }));
}

void TreeNodes::take_over(const LinkedTreeNode& leaf, Rows rows) {
    for (const Challenger* child = challenger_; child != nullptr && !rows.empty(); child = child->outer) {
        if (leaf.kind == TreeKind::Do && std::ranges::count(leaf.overtakes, child->reactive.source) == 0)
            continue;
        halt_rival(*child, rows);
        if (child->has_acted == nullptr) continue;
        for (const Row row : rows) child->has_acted[row] = 1;
    }
}

}  // namespace formic::runtime
