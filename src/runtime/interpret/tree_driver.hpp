#pragma once

#include <algorithm>

#include "runtime/interpret/stepper.hpp"
#include "runtime/interpret/task_runner.hpp"

namespace formic::runtime {

/// Drives behaviour trees. A node takes a list of rows, and adds each to the list for its status. What a node
/// remembers is in its cells, which are 0 while it is not running.
class TreeDriver {
public:
    TreeDriver(Evaluator& evaluator, Configuration& configuration, Stepper& stepper)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          tasks_(evaluator),
          marks_(evaluator.environment().allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    /// Drives the state's tree once, and gives the rows that must settle.
    Rows drive_tree(StateIndex state, Rows rows);
    /// Halts, suspends or resumes what is running of the node. The rows may be any of its state's.
    void interrupt(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows);

private:
    class Sink {
    public:
        Sink(Arena& arena, std::size_t capacity) : rows_(arena.take<Row>(capacity + 1)) {}

        void add(Rows rows) {
            size_ = static_cast<std::size_t>(std::copy(rows.begin(), rows.end(), rows_ + size_) - rows_);
        }
        /// Adds the rows for which `goes_here(row)`, and the rest to `other`.
        template <class Test>
        void share(Rows rows, Sink& other, const Test& goes_here);
        void clear() { size_ = 0; }
        [[nodiscard]] std::size_t size() const { return size_; }
        [[nodiscard]] Rows since(std::size_t earlier_size) const {
            return {rows_ + earlier_size, size_ - earlier_size};
        }
        [[nodiscard]] Rows rows() const { return since(0); }

    private:
        Row* rows_;
        std::size_t size_ = 0;
    };
    struct Statuses {
        Sink& success;
        Sink& failure;
        Sink& running;
    };
    struct Halves {
        Sink idle;
        Sink running;
    };

    void drive(const LinkedTreeNode& node, Rows rows, Statuses out) {
        if (rows.empty()) return;
        evaluator_.witnesses(rows) ? drive_witnessed(node, rows, out) : drive_by_kind(node, rows, out);
    }
    void drive_witnessed(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_by_kind(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_in_order(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_reactively(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_parallel(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_chosen(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_round_robin(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_repeatedly(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_timed(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_cooldown(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_check(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_task(const LinkedTreeNode& node, Rows rows, Statuses out);
    void drive_machine(const LinkedTreeNode& node, Rows rows, Statuses out);
    /// Drives a child of a sequence or a selector. `onward` takes the rows that go on to the next.
    void drive_step(const LinkedTreeNode& node, std::size_t child, Rows rows, Sink& onward, Statuses out);

    void halt(const LinkedTreeNode& node, Rows rows) { interrupt(node, detail::TaskPhase::Halt, rows); }
    void move_machine(StateIndex machine, bool entering, Rows rows);
    Halves by_running(const LinkedTreeNode& node, Rows rows);
    Sink sink(Rows rows) { return {evaluator_.arena(), rows.size()}; }
    [[nodiscard]] Word* cell(const LinkedTreeNode& node, std::uint32_t which = 0) const {
        return evaluator_.column<Word>(node.cell + which);
    }
    [[nodiscard]] bool is_due(const LinkedTreeNode& node, Row row) const {
        return evaluator_.column<Flicks>(node.timer->deadline)[row] <= evaluator_.now();
    }

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    TaskRunner tasks_;
    /// By row, and 0 between uses: first whether it has passed a check, then whether a machine of its has
    /// moved.
    Buffer<std::uint8_t> marks_;
    std::uint8_t* moved_ = nullptr;
    bool any_moved_ = false;
};

}  // namespace formic::runtime
