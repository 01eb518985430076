#pragma once

#include "runtime/interpret/stepper.hpp"

namespace formic::runtime {

/// Drives behaviour trees. What a node remembers is in its cells, which are 0 while it is not running.
class TreeDriver {
public:
    TreeDriver(Evaluator& evaluator, Configuration& configuration, Stepper& stepper)
        : evaluator_(evaluator),
          configuration_(configuration),
          stepper_(stepper),
          passed_(evaluator.environment().allocator),
          moved_(evaluator.environment().allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    /// Drives the state's tree once, and gives the rows that must settle.
    Rows drive_tree(StateIndex state, Rows rows);
    /// Halts, suspends or resumes what is running of the node. The rows may be any of its state's.
    void interrupt(const LinkedTreeNode& node, detail::TaskPhase phase, Rows rows);
    /// Halts the tasks below the node for an agent that has faulted. The nodes keep their places.
    void halt_tasks(const LinkedTreeNode& node, const AgentView& view);

private:
    class Nodes;

    Evaluator& evaluator_;
    Configuration& configuration_;
    Stepper& stepper_;
    // By row, and 0 between uses.
    Buffer<std::uint8_t> passed_;  ///< Whether it has passed a check.
    Buffer<std::uint8_t> moved_;   ///< Whether a machine of its has been entered or exited.
    bool any_moved_ = false;
};

}  // namespace formic::runtime
