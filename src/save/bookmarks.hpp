#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/agents/agent_view.hpp"
#include "save/matching.hpp"

namespace formic::runtime {

/// Gives agents the bookmarks of their nodes with `memory`. Nodes and children are those of the earlier
/// version.
class Bookmarks {
public:
    Bookmarks(Matching& matching, const ProgramData& program) : matching_(matching), program_(program) {}

    /// `number` is that of the child that was halted, and not 0. False if it makes no sense.
    [[nodiscard]] bool put_back(StateIndex state, const MemoryField& field, std::uint32_t number,
                                const AgentView& view);
    /// For any node that the patch halts in its child with this number.
    void note_halt(StateIndex state, std::uint32_t place, std::uint32_t number, const AgentView& view);

private:
    /// What becomes of one value of a bookmark.
    struct Outcome {
        bool is_sound = false;
        std::uint32_t number = 0;
        std::vector<std::uint32_t>
            passed{};  ///< The places of the steps that are left out, though not finished.
    };

    [[nodiscard]] Outcome work_out(StateIndex state, const MemoryField& field, std::uint32_t number) const;

    Matching& matching_;
    const ProgramData& program_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Outcome> outcomes_;  ///< By field and number.
};

}  // namespace formic::runtime
