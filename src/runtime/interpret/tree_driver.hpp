#pragma once

#include "runtime/interpret/tree_nodes.hpp"

namespace formic::runtime {

/// Drives behaviour trees. What a node remembers is in its cells, which are 0 while it is not running.
class TreeDriver {
public:
    TreeDriver(Evaluator& evaluator, Configuration& configuration, Stepper& stepper)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          marks_{Buffer<std::uint8_t>(evaluator.environment().allocator),
                 Buffer<std::uint8_t>(evaluator.environment().allocator)} {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    /// Drives the state's tree once, and gives the rows that must settle.
    Rows drive_tree(StateIndex state, Rows rows);
    /// Halts, suspends or resumes what is running of the node. The rows may be any of its state's.
    void interrupt(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows);
    /// Halts it, and runs no `finally`.
    void abandon(const LinkedTreeNode& node, Rows rows) { nodes().abandon(node, rows); }
    /// Exits the machines that run below claims, for a state that is about to be suspended.
    void park_machines(const LinkedTreeNode& node, Rows rows) { nodes().park_machines(node, rows); }
    /// Halts the tasks below the node for an agent that has faulted. The nodes keep their places.
    void halt_tasks(const LinkedTreeNode& node, const AgentView& view);

private:
    TreeNodes nodes() { return {evaluator_, configuration_, stepper_, nullptr}; }

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    TreeMarks marks_;
};

}  // namespace formic::runtime
