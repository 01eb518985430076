#include "runtime/interpret/tree_driver.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "program/parallel_tally.hpp"
#include "runtime/interpret/patched_trees.hpp"
#include "runtime/interpret/row_sink.hpp"
#include "runtime/interpret/task_runner.hpp"

namespace formic::runtime {
namespace {

using detail::TaskPhase;
using detail::TaskResult;

bool stops_at_failure(TreeKind kind) {
    return kind == TreeKind::Sequence || kind == TreeKind::ReactiveSequence;
}

Word bit_for_each(std::size_t children) {
    return static_cast<Word>((std::uint64_t{1} << children) - 1);
}

/// A node adds each of its rows to one of these.
struct Statuses {
    RowSink& success;
    RowSink& failure;
    RowSink& running;
};

struct Halves {
    RowSink idle;
    RowSink running;
};

}  // namespace

/// What each kind of node does.
class TreeDriver::Nodes {
public:
    explicit Nodes(TreeDriver& driver)
        : driver_(driver),
          evaluator_(driver.evaluator_),
          configuration_(driver.configuration_),
          tasks_(driver.evaluator_),
          is_plain_(evaluator_.watchers().empty() && evaluator_.block().finished_steps.empty()) {}

    void drive(const LinkedTreeNode& node, Rows rows, Statuses out) {
        if (rows.empty()) return;
        if (is_plain_) return drive_by_kind(node, rows, out);
        const Arena::Scope scope(evaluator_.arena());
        rows = pass_finished(node, rows, out);
        if (rows.empty()) return;
        const std::size_t had_succeeded = out.success.size();
        const std::size_t had_failed = out.failure.size();
        drive_by_kind(node, rows, out);
        for (Observer* const watcher : evaluator_.watchers())
            watcher->node_driven(*node.source, rows, out.success.since(had_succeeded),
                                 out.failure.since(had_failed));
    }

    void interrupt(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
        if (!node.can_run || rows.empty()) return;
        const Arena::Scope scope(evaluator_.arena());
        const Word* const cells = cell(node);
        rows = evaluator_.filter(rows, [&](Row row) { return cells[row] != 0; });
        if (node.source->numbers_child()) {
            split_by(
                evaluator_.arena(), rows, [&](Row row) { return cells[row]; },
                [&](Word number, Rows part) { interrupt(node.children[number - 1], phase, part); });
        } else {
            for (const LinkedTreeNode& child : node.children) interrupt(child, phase, rows);
        }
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
        for (std::uint32_t which = 0; which < node.source->own_cells; ++which)
            evaluator_.fill(node.cell + which, rows, Word{0});
    }

private:
    /// A child of a reactive node that is being driven while a later one may be running.
    struct EarlierChild {
        const LinkedTreeNode& reactive;
        Word number;  ///< From 1.
        const EarlierChild* outer;
    };

    void drive_by_kind(const LinkedTreeNode& node, Rows rows, Statuses out) {
        using enum TreeKind;
        const Arena::Scope scope(evaluator_.arena());
        switch (node.kind) {
        case Sequence:
        case Selector: return drive_in_order(node, rows, out);
        case ReactiveSequence:
        case ReactiveSelector: return drive_reactively(node, rows, out);
        case Parallel: return drive_parallel(node, rows, out);
        case Random:
        case Best: return drive_chosen(node, rows, out);
        case RoundRobin: return drive_round_robin(node, rows, out);
        case Invert: return drive(node.children[0], rows, {out.failure, out.success, out.running});
        case Repeat:
        case Retry: return drive_repeatedly(node, rows, out);
        case Timeout:
        case Wait: return drive_timed(node, rows, out);
        case Cooldown: return drive_cooldown(node, rows, out);
        case Succeed:
        case Fail: {
            RowSink& ended = node.kind == Succeed ? out.success : out.failure;
            if (node.children.empty()) return ended.add(rows);
            RowSink failed = sink(rows);
            drive(node.children[0], rows, {ended, failed, out.running});
            return ended.add(failed.rows());
        }
        case Check: return drive_check(node, rows, out);
        case Do:
            if (!node.overtakes.empty()) take_over(node, rows);
            evaluator_.run(node.code, rows);
            return out.success.add(rows);
        case Task: return drive_task(node, rows, out);
        case Machine: return drive_machine(node, rows, out);
        case Subtree: return;  // The compiler leaves none.
        }
    }

    /// Gives the rows that had not finished the node before a patch.
    Rows pass_finished(const LinkedTreeNode& node, Rows rows, Statuses out) {
        RowSink unfinished = sink(rows);
        for (const Row& row : rows) {
            const std::optional<bool> succeeded = take_finished_step(evaluator_, *node.source, row);
            RowSink& ended = succeeded == true ? out.success : out.failure;
            (succeeded ? ended : unfinished).add({&row, 1});
        }
        return unfinished.rows();
    }

    Halves by_running(const LinkedTreeNode& node, Rows rows) {
        Halves halves{sink(rows), sink(rows)};
        if (node.can_run) {
            const Word* const cells = cell(node);
            halves.idle.share(rows, halves.running, [&](Row row) { return cells[row] == 0; });
        } else {
            halves.idle.add(rows);
        }
        return halves;
    }

    // Composites.

    void drive_step(const LinkedTreeNode& node, std::size_t child, Rows rows, RowSink& onward, Statuses out) {
        const bool sequence = stops_at_failure(node.kind);
        RowSink& end = sequence ? out.success : out.failure;
        RowSink& next = child + 1 == node.children.size() ? end : onward;
        drive(node.children[child], rows,
              {sequence ? next : out.success, sequence ? out.failure : next, out.running});
    }

    void drive_in_order(const LinkedTreeNode& node, Rows rows, Statuses out) {
        auto [here, later] = by_running(node, rows);
        RowSink spare = sink(rows);
        for (std::size_t i = 0; i < node.children.size() && here.size() + later.size() > 0; ++i) {
            const auto number = static_cast<Word>(i + 1);
            if (node.children[i].can_run && later.size() > 0) {
                const std::size_t fresh = here.size();
                const Word* const cells = cell(node);
                here.share(later.rows(), spare,
                           [&](Row row) { return !node.has_own_cell || cells[row] == number; });
                if (node.has_own_cell) evaluator_.fill(node.cell, here.since(fresh), Word{0});
                std::swap(later, spare);
                spare.clear();
            }
            const std::size_t were_running = out.running.size();
            drive_step(node, i, here.rows(), spare, out);
            if (node.has_own_cell) evaluator_.fill(node.cell, out.running.since(were_running), number);
            std::swap(here, spare);
            spare.clear();
        }
    }

    void drive_reactively(const LinkedTreeNode& node, Rows rows, Statuses out) {
        RowSink& stopped = stops_at_failure(node.kind) ? out.failure : out.success;
        RowSink& finished = stops_at_failure(node.kind) ? out.success : out.failure;
        std::array lists{sink(rows), sink(rows)};
        std::size_t last_runner = 0;
        for (std::size_t i = 0; i < node.children.size(); ++i)
            last_runner = node.children[i].can_run ? i : last_runner;
        for (std::size_t i = 0; i < node.children.size() && !rows.empty(); ++i) {
            RowSink& onward = lists[i % 2];
            onward.clear();
            const std::array before{stopped.size(), out.running.size(), finished.size()};
            const auto number = static_cast<Word>(i + 1);
            const EarlierChild child{node, number, earlier_};
            if (i < last_runner) earlier_ = &child;
            drive_step(node, i, rows, onward, out);
            earlier_ = child.outer;
            for (const auto& [ended, value] : {std::pair(stopped.since(before[0]), Word{0}),
                                               std::pair(out.running.since(before[1]), number)}) {
                if (i < last_runner) halt_later(child, ended);
                if (node.has_own_cell) evaluator_.fill(node.cell, ended, value);
            }
            if (node.has_own_cell) evaluator_.fill(node.cell, finished.since(before[2]), Word{0});
            rows = onward.rows();
        }
    }

    void halt_later(const EarlierChild& child, Rows rows) {
        const Arena::Scope scope(evaluator_.arena());
        const Word* const cells = cell(child.reactive);
        const Word passed = child.reactive.has_own_cell ? child.number : 0;
        halt(child.reactive, evaluator_.filter(rows, [&](Row row) { return cells[row] > passed; }));
    }

    /// Halts what the reactive nodes around a leaf run in later children, before that leaf acts.
    void take_over(const LinkedTreeNode& leaf, Rows rows) {
        for (const EarlierChild* child = earlier_; child != nullptr && !rows.empty(); child = child->outer) {
            if (leaf.kind != TreeKind::Do || std::ranges::count(leaf.overtakes, child->reactive.source) > 0)
                halt_later(*child, rows);
        }
    }

    // The first cell has a bit for each child that has not ended, and the second is a tally of the others.
    void drive_parallel(const LinkedTreeNode& node, Rows rows, Statuses out) {
        const auto memory = [&](std::uint32_t which) {
            return node.can_run ? cell(node, which) : evaluator_.arena().take<Word>(evaluator_.rows());
        };
        Word* const open = memory(0);
        Word* const tally = memory(1);
        for (const Row row : rows) {
            if (node.can_run && open[row] != 0) continue;
            open[row] = bit_for_each(node.children.size());
            tally[row] = 0;
        }
        for (std::size_t index = 0; const LinkedTreeNode& child : node.children) {
            const Arena::Scope scope(evaluator_.arena());
            const Word bit = Word{1} << index;
            std::array lists{sink(rows), sink(rows), sink(rows)};
            drive(child, evaluator_.filter(rows, [&](Row row) { return (open[row] & bit) != 0; }),
                  {lists[0], lists[1], lists[2]});
            for (const Row row : lists[0].rows()) ++tally[row];
            for (const Row row : lists[1].rows()) tally[row] |= failure_mark(index);
            for (const Rows ended : {lists[0].rows(), lists[1].rows()}) {
                for (const Row row : ended) open[row] &= ~bit;
            }
            ++index;
        }
        const std::uint32_t needs = node.source->needs;
        RowSink ended = sink(rows);
        out.running.share(rows, ended, [&](Row row) {
            return successes_in(tally[row]) < needs &&
                   successes_in(tally[row]) + std::popcount(open[row]) >= needs;
        });
        out.success.share(ended.rows(), out.failure,
                          [&](Row row) { return successes_in(tally[row]) >= needs; });
        halt(node, ended.rows());
        for (const Row row : ended.rows()) tally[row] = 0;
    }

    void drive_chosen(const LinkedTreeNode& node, Rows rows, Statuses out) {
        auto* const numbers =
            evaluator_.arena().take<Word>(evaluator_.rows());  // By row, from 1; 0 for no child.
        for (const Row row : rows) numbers[row] = node.can_run ? cell(node)[row] : 0;
        const Rows choosing = node.kind == TreeKind::Best
                                  ? rows
                                  : evaluator_.filter(rows, [&](Row row) { return numbers[row] == 0; });
        if (!choosing.empty()) {
            const std::int32_t* pick = evaluator_.integers(*node.value, choosing);
            for (const Row row : choosing) numbers[row] = static_cast<Word>(*pick++ + 1);
        }
        if (node.can_run) {
            halt(node, evaluator_.filter(choosing, [&](Row row) { return cell(node)[row] != numbers[row]; }));
            evaluator_.fill(node.cell, rows, Word{0});
        }
        split_by(
            evaluator_.arena(), rows, [&](Row row) { return numbers[row]; },
            [&](Word number, Rows part) {
                const std::size_t were_running = out.running.size();
                if (number == 0) return out.failure.add(part);
                drive(node.children[number - 1], part, out);
                if (node.can_run) evaluator_.fill(node.cell, out.running.since(were_running), number);
            });
    }

    // The first cell has a bit for each child that has not succeeded, and the second the index of the next to
    // ask.
    void drive_round_robin(const LinkedTreeNode& node, Rows rows, Statuses out) {
        Word* const open = cell(node, 0);
        Word* const turns = cell(node, 1);
        const auto take_turn = [&](Row row) {
            if (open[row] == 0) open[row] = bit_for_each(node.children.size());
            const Word ahead = open[row] & ~bit_for_each(turns[row]);
            return turns[row] = static_cast<Word>(std::countr_zero(ahead != 0 ? ahead : open[row]) + 1);
        };
        std::array lists{sink(rows), sink(rows)};
        split_by(evaluator_.arena(), rows, take_turn, [&](Word number, Rows part) {
            drive(node.children[number - 1], part, {lists[0], lists[1], out.running});
        });
        for (const Row row : lists[0].rows()) {
            open[row] &= ~(Word{1} << (turns[row] - 1));
            turns[row] = open[row] == 0 ? 0 : turns[row];
        }
        out.success.share(lists[0].rows(), out.running, [&](Row row) { return open[row] == 0; });
        halt(node, lists[1].rows());
        out.failure.add(lists[1].rows());
    }

    // Decorators.

    // The cell has the number of times that are left.
    void drive_repeatedly(const LinkedTreeNode& node, Rows rows, Statuses out) {
        const bool repeats = node.kind == TreeKind::Repeat;
        RowSink& used_up = repeats ? out.success : out.failure;
        RowSink& cut_short = repeats ? out.failure : out.success;
        Word* const left = cell(node);
        auto [idle, going] = by_running(node, rows);
        if (node.value == nullptr) {
            evaluator_.fill(node.cell, idle.rows(), Word{1});
        } else if (idle.size() > 0) {
            const std::int32_t* times = evaluator_.integers(*node.value, idle.rows());
            for (const Row row : idle.rows()) left[row] = static_cast<Word>(std::max(*times++, 0));
        }
        going.share(idle.rows(), used_up, [&](Row row) { return left[row] > 0; });

        RowSink again = sink(rows);
        const std::size_t were_cut_short = cut_short.size();
        drive(node.children[0], going.rows(),
              {repeats ? again : cut_short, repeats ? cut_short : again, out.running});
        evaluator_.fill(node.cell, cut_short.since(were_cut_short), Word{0});
        out.running.share(again.rows(), used_up,
                          [&](Row row) { return node.value == nullptr || --left[row] > 0; });
    }

    void drive_timed(const LinkedTreeNode& node, Rows rows, Statuses out) {
        auto [idle, going] = by_running(node, rows);
        if (idle.size() > 0) evaluator_.arm(*node.timer, idle.rows());
        if (node.kind == TreeKind::Wait) {
            Word* const cells = cell(node);
            return out.running.share(rows, out.success,
                                     [&](Row row) { return (cells[row] = is_due(node, row) ? 0 : 1) != 0; });
        }
        const std::size_t had_failed = out.failure.size();
        out.failure.share(going.rows(), idle, [&](Row row) { return is_due(node, row); });
        halt(node, out.failure.since(had_failed));
        drive(node.children[0], idle.rows(), out);
    }

    void drive_cooldown(const LinkedTreeNode& node, Rows rows, Statuses out) {
        RowSink ready = sink(rows);
        RowSink succeeded = sink(rows);
        ready.share(rows, out.failure,
                    [&](Row row) { return is_due(node, row) || (node.can_run && cell(node)[row] != 0); });
        drive(node.children[0], ready.rows(), {succeeded, out.failure, out.running});
        if (succeeded.size() > 0) evaluator_.arm(*node.timer, succeeded.rows());
        out.success.add(succeeded.rows());
    }

    // Leaves.

    void drive_check(const LinkedTreeNode& node, Rows rows, Statuses out) {
        evaluator_.run(node.code, rows);
        Selection passed(rows);
        evaluator_.narrow(node.tests, passed);
        if (passed.count == 0 || passed.count == rows.size())
            return (passed.count == 0 ? out.failure : out.success).add(rows);
        std::uint8_t* const marks = driver_.passed_.data();
        for (const Row row : evaluator_.list(passed)) marks[row] = 1;
        out.success.share(rows, out.failure, [&](Row row) { return marks[row] != 0; });
        for (const Row row : evaluator_.list(passed)) marks[row] = 0;
    }

    void drive_task(const LinkedTreeNode& node, Rows rows, Statuses out) {
        const auto [idle, going] = by_running(node, rows);
        tasks_.call(node, TaskPhase::Update, going.rows());
        if (idle.size() > 0) {
            take_over(node, idle.rows());
            evaluator_.run(node.code, idle.rows());
            tasks_.start(node, idle.rows());
        }
        RowSink ended = sink(rows);
        out.running.share(rows, ended, [&](Row row) {
            const TaskResult result = tasks_.result(node, row);
            return result == TaskResult::None ||
                   (result == TaskResult::Restart && (evaluator_.holds()[row] & hold::faulted) != 0);
        });
        if (ended.size() == 0) return;
        RowSink unsuccessful = sink(rows);
        RowSink again = sink(rows);
        out.success.share(ended.rows(), unsuccessful,
                          [&](Row row) { return tasks_.result(node, row) == TaskResult::Success; });
        out.failure.share(unsuccessful.rows(), again,
                          [&](Row row) { return tasks_.result(node, row) == TaskResult::Failure; });
        tasks_.end(node, ended.rows());
        if (again.size() > 0) drive_task(node, again.rows(), out);
    }

    void drive_machine(const LinkedTreeNode& node, Rows rows, Statuses out) {
        const StateIndex machine = node.source->machine;
        const auto [idle, going] = by_running(node, rows);
        RowSink ended = sink(rows);
        out.running.share(going.rows(), ended,
                          [&](Row row) { return configuration_.ending_of(machine, row) == Ending::None; });
        out.success.share(ended.rows(), out.failure,
                          [&](Row row) { return configuration_.ending_of(machine, row) == Ending::Success; });
        halt(node, ended.rows());
        take_over(node, idle.rows());
        evaluator_.fill(node.cell, idle.rows(), Word{1});
        move_machine(machine, true, idle.rows());
        out.running.add(idle.rows());
    }

    void move_machine(StateIndex machine, bool entering, Rows rows) {
        if (rows.empty()) return;
        driver_.stepper_.note_change_of_region(machine, rows);
        if (entering) {
            configuration_.enter_machine(machine, rows);
        } else {
            configuration_.exit_machine(machine, rows);
        }
        for (const Row row : rows) driver_.moved_[row] = 1;
        driver_.any_moved_ = true;
    }

    void halt(const LinkedTreeNode& node, Rows rows) { interrupt(node, TaskPhase::Halt, rows); }
    RowSink sink(Rows rows) { return {evaluator_.arena(), rows.size()}; }
    [[nodiscard]] Word* cell(const LinkedTreeNode& node, std::uint32_t which = 0) const {
        return evaluator_.column<Word>(node.cell + which);
    }
    [[nodiscard]] bool is_due(const LinkedTreeNode& node, Row row) const {
        return evaluator_.column<Flicks>(node.timer->deadline)[row] <= evaluator_.now();
    }

    TreeDriver& driver_;
    Evaluator& evaluator_;
    Configuration& configuration_;
    TaskRunner tasks_;
    bool is_plain_;                          ///< Nobody watches, and no patch has left steps to pass over.
    const EarlierChild* earlier_ = nullptr;  ///< The innermost around the node that is being driven.
};

bool TreeDriver::try_reserve(std::uint32_t rows) {
    if (evaluator_.environment().program.tree_nodes.empty()) return true;
    if (!passed_.try_reserve(rows) || !moved_.try_reserve(rows)) return false;
    std::fill_n(passed_.data(), rows, 0);
    std::fill_n(moved_.data(), rows, 0);
    return true;
}

Rows TreeDriver::drive_tree(StateIndex state, Rows rows) {
    const LinkedState& owner = evaluator_.environment().linked.states[state];
    RowSink success(evaluator_.arena(), rows.size());
    RowSink failure(evaluator_.arena(), rows.size());
    RowSink running(evaluator_.arena(), rows.size());
    Nodes(*this).drive(*owner.tree, rows, {success, failure, running});
    if (!evaluator_.block().finished_steps.empty()) forget_passed_steps(evaluator_, state, rows);
    for (const auto& [event_type, ended] :
         {std::pair(EventTypes::done, success.rows()), std::pair(EventTypes::failed, failure.rows())}) {
        if (owner.handlers_of(static_cast<EventKey>(event_type)).empty()) continue;
        for (const Row row : ended)
            evaluator_.raise(row, event_type, state, state, owner.tree->source->where);
    }
    const Mailroom& mailroom = evaluator_.mailroom();
    const bool raised = mailroom.any_waiting();
    if (!std::exchange(any_moved_, false) && !raised) return {};
    return evaluator_.filter(rows, [&](Row row) {
        return std::exchange(moved_[row], 0) != 0 || (raised && mailroom.has_waiting(row));
    });
}

void TreeDriver::interrupt(const LinkedTreeNode& node, TaskPhase phase, Rows rows) {
    Nodes(*this).interrupt(node, phase, rows);
}

void TreeDriver::halt_tasks(const LinkedTreeNode& node, const AgentView& view) {
    const Word cell = node.can_run ? view.cell(*node.source->cell) : 0;
    if (cell == 0) return;
    if (node.kind == TreeKind::Task)
        return TaskRunner(evaluator_).halt_for_fault(node, static_cast<Row>(view.row() % block_rows), cell);
    if (node.source->numbers_child()) return halt_tasks(node.children[cell - 1], view);
    for (const LinkedTreeNode& child : node.children) halt_tasks(child, view);
}

}  // namespace formic::runtime
