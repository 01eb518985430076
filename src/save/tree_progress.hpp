#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/agents/agent_view.hpp"
#include "save/saved_world.hpp"
#include "save/tree_matching.hpp"

namespace formic::runtime {

/// How far one agent had come in an earlier tree. Nodes go by their places in that tree.
struct TreeProgress {
    struct Running {
        std::uint32_t place = 0;
        Word progress = 0;
        Word counter = 0;
        const SavedTask* task = nullptr;
        bool goes_on = false;  ///< `carry_over` sets it.
    };
    struct Finished {
        std::uint32_t place = 0;
        bool succeeded = false;
    };

    std::vector<Running> running;    ///< In the order of their places.
    std::vector<Finished> finished;  ///< What an earlier patch has left.
    /// `carry_over` lists the steps that it passes over although they may not have run.
    std::vector<std::uint32_t> doubtful;
    /// And those that had not run, but now stand before the running one.
    std::vector<std::uint32_t> overtaken;

    /// Gives the agent that progress in the present tree of `state`: the nodes that go on get their cells,
    /// and those that it had finished are passed over. The numbers in `running` must fit their nodes.
    void carry_over(std::span<const NodeMemory> earlier, const TreeMatching& matching, StateIndex state,
                    const AgentView& view);
};

}  // namespace formic::runtime
