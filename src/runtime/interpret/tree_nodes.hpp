#pragma once

#include <utility>

#include "runtime/interpret/patched_trees.hpp"
#include "runtime/interpret/row_sink.hpp"
#include "runtime/interpret/stepper.hpp"
#include "runtime/interpret/task_runner.hpp"

namespace formic::runtime {

/// What a thread keeps for its trees, by row. All of it is 0 between uses.
struct TreeMarks {
    Buffer<std::uint8_t> passed;  ///< Whether it has passed a check.
    Buffer<std::uint8_t> moved;   ///< Whether a machine of its has been entered or exited.
    bool any_moved = false;
};

/// What each kind of node does. One lasts for one walk of a tree.
class TreeNodes {
public:
    using TaskPhase = detail::TaskPhase;

    /// A node adds each of its rows to one of these.
    struct Statuses {
        RowSink& success;
        RowSink& failure;
        RowSink& running;
    };

    /// It has `marks` only if it is to drive.
    TreeNodes(Evaluator& evaluator, Configuration& configuration, Stepper& stepper, TreeMarks* marks)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          marks_(marks),
          tasks_(evaluator),
          is_plain_(evaluator.watchers().empty() && evaluator.block().finished_steps.empty()) {}

    void drive(const LinkedTreeNode& node, Rows rows, Statuses out) {
        if (rows.empty()) return;
        if (is_plain_ && !node.has_finally) return drive_by_kind(node, rows, out);
        drive_in_full(node, rows, out);
    }

    // tree_interrupts.cpp. The rows may be any of the state's.
    /// Halts, suspends or resumes what is running of the node.
    void interrupt(const LinkedTreeNode& node, TaskPhase phase, Rows rows);
    /// Halts it, and runs no `finally`.
    void abandon(const LinkedTreeNode& node, Rows rows);
    /// Exits the machines that run below claims. Their nodes enter them again when they are next driven.
    void park_machines(const LinkedTreeNode& node, Rows rows);
    /// Runs the `finally` of the nodes, from this one down, that a patch has left open.
    void end_open_steps(const LinkedTreeNode& node, Rows rows, OpenSteps which = OpenSteps::All);

private:
    /// A child of a reactive node that is being driven while another may be running.
    struct Challenger {
        const LinkedTreeNode& reactive;
        Word number;  ///< From 1.
        const Challenger* outer;
        std::uint8_t* has_acted = nullptr;  ///< If given, marks the rows for which a leaf of it takes over.
    };
    struct Halves {
        RowSink idle;
        RowSink running;
    };

    // tree_nodes.cpp
    void drive_in_full(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_by_kind(const LinkedTreeNode& node, Rows rows, Statuses out);
    /// Gives the rows that had not finished the node before a patch.
    Rows pass_finished(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_step(const LinkedTreeNode& node, std::size_t child, Rows rows, RowSink& onward, Statuses out);
    void drive_in_order(const LinkedTreeNode& node, Rows rows, Statuses out);
    void open_bookmarks(const LinkedTreeNode& node, Rows rows);
    void drive_reactively(const LinkedTreeNode& node, Rows rows, Statuses out);
    /// For rows that the child has stopped, which get the `value` 0, or in which it runs.
    void settle_on(const Challenger& child, bool has_rivals, Rows rows, Word value);
    void drive_parallel(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_round_robin(const LinkedTreeNode& node, Rows rows, Statuses out);

    // tree_choices.cpp
    /// By row: the number of the child to drive, from 1, or 0 for none.
    Word* choose(const LinkedTreeNode& node, Rows rows);
    void drive_chosen(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_falling_through(const LinkedTreeNode& node, Rows rows, Statuses out);

    // tree_decorators.cpp
    void drive_repeatedly(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_wait(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_timeout(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_cooldown(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_claim(const LinkedTreeNode& node, Rows rows, Statuses out);
    /// Fails the rows whose resource has no owner, and gives the others.
    Rows with_owner(const LinkedTreeNode& node, Rows rows, Statuses out);
    void wait_for_grant(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_held(const LinkedTreeNode& node, Rows rows, Statuses out);

    // tree_leaves.cpp
    void drive_check(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_wait_for(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_task(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_machine(const LinkedTreeNode& node, Rows rows, Statuses out);
    void move_machine(StateIndex machine, bool entering, Rows rows);

    // tree_interrupts.cpp
    /// For a node that ends, or changes its running child: it runs no `finally` of its own.
    void halt_inside(const LinkedTreeNode& node, Rows rows);
    /// For rows in which the node is running.
    void interrupt_inside(const LinkedTreeNode& node, TaskPhase phase, Rows rows);
    /// The number of the child that a running node with `memory` would go on with, or 0 if it has done its
    /// job.
    [[nodiscard]] Word unfinished_child(const LinkedTreeNode& node, Row row) const;
    void interrupt_claim(const LinkedTreeNode& node, TaskPhase phase, Rows rows);
    /// Resumes the child of a claim, whose timers have stood still since the claim began to wait.
    void thaw(const LinkedTreeNode& claim, Rows rows);
    /// Moves the clocks of what is running of the node on by as long as they have stood still.
    void put_off(const LinkedTreeNode& node, const Flicks* frozen_since, Rows rows);
    void halt_rival(const Challenger& child, Rows rows);
    /// Halts what the reactive nodes around a leaf run in other children, before that leaf acts.
    void take_over(const LinkedTreeNode& leaf, Rows rows);
    /// Calls `visit(child, rows)` for each child that may be running in those rows.
    template <class Visit>
    void for_each_runner(const LinkedTreeNode& node, Rows rows, const Visit& visit);

    static Word bit_for_each(std::size_t children) {
        return static_cast<Word>((std::uint64_t{1} << children) - 1);
    }
    Halves by_running(const LinkedTreeNode& node, Rows rows) {
        Halves halves{sink(rows), sink(rows)};
        if (node.can_run) {
            const Word* const cells = cell(node);
            halves.idle.share_by(
                rows, [&](Row row) { return cells[row]; }, 0, &halves.running);
        } else {
            halves.idle.add(rows);
        }
        return halves;
    }
    Rows not_running(const LinkedTreeNode& node, Rows rows) {
        RowSink found = sink(rows);
        const Word* const cells = cell(node);
        found.share_by(
            rows, [&](Row row) { return cells[row]; }, 0, nullptr);
        return found.rows();
    }
    Rows running(const LinkedTreeNode& node, Rows rows) {
        const Word* const cells = cell(node);
        return filter_many(evaluator_, rows, [&](Row row) { return cells[row] != 0; });
    }
    void clear_cells(const LinkedTreeNode& node, Rows rows) const {
        for (std::uint32_t which = 0; which < node.source->own_cells; ++which)
            evaluator_.fill(node.cell + which, rows, Word{0});
    }
    RowSink sink(Rows rows) { return {evaluator_, rows.size()}; }
    [[nodiscard]] Word* cell(const LinkedTreeNode& node, std::uint32_t which = 0) const {
        return evaluator_.column<Word>(node.cell + which);
    }
    [[nodiscard]] StateIndex* bookmarks(const LinkedTreeNode& node) const {
        return evaluator_.column<StateIndex>(evaluator_.slots().memories + node.source->bookmark.value_or(0));
    }
    [[nodiscard]] static const Claim& claim_of(const LinkedTreeNode& node) {
        return *node.source->claim;  // NOLINT(bugprone-unchecked-optional-access): the caller knows the kind.
    }
    [[nodiscard]] Flicks* waiting_since(const LinkedTreeNode& claim) const {
        return evaluator_.column<Flicks>(evaluator_.slots().clocks + claim_of(claim).since);
    }
    [[nodiscard]] bool is_due(const LinkedTreeNode& node, Row row) const {
        return evaluator_.column<Flicks>(node.timer->deadline)[row] <= evaluator_.now();
    }

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    TreeMarks* marks_;
    TaskRunner tasks_;
    bool is_plain_;  ///< Nobody watches, and no patch has left steps to pass over.
    bool runs_finally_ = true;
    const Challenger* challenger_ = nullptr;  ///< The innermost around the node that is being driven.
};

}  // namespace formic::runtime
