#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "program/node_cells.hpp"
#include "runtime/agents/agent_view.hpp"
#include "save/saved_world.hpp"
#include "save/tree_matching.hpp"

namespace formic::runtime {

/// How far one agent had come in an earlier tree. Nodes go by their places in that tree.
struct TreeProgress {
    struct Running {
        std::uint32_t place = 0;
        Word progress = 0;
        Word counter = 0;         ///< Its field that is a number. That of a claim is the priority.
        std::uint64_t owner = 0;  ///< Of a claim.
        const SavedTask* task = nullptr;
        // `carry_over` sets these.
        bool goes_on = false;
        bool is_halted = true;  ///< False too for a node that goes on once it is driven again.
    };
    struct Finished {
        std::uint32_t place = 0;
        bool succeeded = false;
    };

    std::vector<Running> running;    ///< In the order of their places.
    std::vector<Finished> finished;  ///< What an earlier patch has left.
    /// The same for steps that are `FinishedStep::is_open`. `carry_over` takes out those that stay so.
    std::vector<std::uint32_t> open;
    /// `carry_over` lists the steps that it passes over although they may not have run.
    std::vector<std::uint32_t> doubtful;
    /// And those that had not run, but now stand before the running one.
    std::vector<std::uint32_t> overtaken;
    /// And the nodes that lose a part, as for `Matching::lose_part`.
    std::vector<std::pair<std::uint32_t, std::string_view>> lost_parts;

    /// Gives the agent that progress in the present tree of `state`: the nodes that go on get their cells,
    /// and those that it had finished are passed over. The numbers in `running` must fit their nodes.
    void carry_over(std::span<const NodeMemory> earlier, const TreeMatching& matching, StateIndex state,
                    const AgentView& view);
};

/// Whether a running node with so many children can have this in its first cell.
bool is_sound_progress(TreeKind kind, std::size_t children, Word progress);

/// Whether a node with this progress is a claim whose child is suspended, if it has started.
constexpr bool suspends_child(TreeKind kind, Word progress) {
    return kind == TreeKind::Claim && (progress == claim_phase::waiting || progress == claim_phase::granted);
}

}  // namespace formic::runtime
