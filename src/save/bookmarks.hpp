#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "runtime/agents/agent_view.hpp"
#include "save/matching.hpp"
#include "save/tree_progress.hpp"

namespace formic::runtime {

/// Gives agents the bookmarks of their nodes with `memory`, and shelves the finished steps that those do not
/// pass.
class Bookmarks {
public:
    /// Where such a node of the earlier version was halted.
    struct Halt {
        StateIndex state;
        std::uint32_t number;  ///< Of the child, from 1.
        std::span<const TreeProgress::Finished>
            finished;  ///< What an earlier patch has left in that state's tree.
    };

    Bookmarks(Matching& matching, const ProgramData& program) : matching_(matching), program_(program) {}

    /// False if the node has no such child.
    [[nodiscard]] bool put_back(const MemoryField& field, const Halt& halt, const AgentView& view);
    /// For any node that the patch halts.
    void note_halt(std::uint32_t place, const Halt& halt, const AgentView& view);

private:
    /// A node in both versions. It may have moved to another state, so it is compared by itself, and places
    /// count from it.
    struct Job {
        std::span<const NodeMemory> earlier;
        std::span<const NodeMemory> present;
        StateIndex state = no_state;  ///< The present one.
        TreeMatching matching;
    };

    const Job& job_of(StateIndex earlier, const MemoryField& field);
    void follow(const MemoryField& field, const Halt& halt, const AgentView& view);

    Matching& matching_;
    const ProgramData& program_;
    std::map<std::uint32_t, Job> jobs_;  ///< By the earlier field.
};

}  // namespace formic::runtime
