#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/interpret/arrival.hpp"
#include "save/matching.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// Where the present behaviour puts the agents that were in one configuration of the earlier one.
struct Placement {
    enum class Mode : std::uint8_t { Active, Suspended, Remembered };

    struct Step {
        StateIndex earlier;
        StateIndex now = no_state;           ///< If they stay in it.
        StateIndex stack_owner = no_state;   ///< The state that gets its stack.
        std::vector<StateIndex> children{};  ///< Those that were active, in order.
    };

    std::span<const StateIndex> earlier_tips;
    std::vector<Step> steps;  ///< In the order of `walk_states`.
    std::vector<StateIndex> active;
    std::vector<StateIndex> tips;
    /// What is left for the interpreter. Suspended and remembered states get it when they become active.
    std::vector<Arrival> arrivals;
    std::vector<const MemoryField*> new_fields;
    /// The cells `previous` of the states around those in `active`, each with that child.
    std::vector<std::pair<std::uint32_t, StateIndex>> latest_children;
    /// The states that have ended, since the patch has made a kept state inside them final.
    std::vector<std::pair<StateIndex, Ending>> ends;
    bool keeps_events = false;     ///< They stay in a state that was and is uninterruptible.
    bool releases_events = false;  ///< They lose one that was, or it is so no longer.
    bool finished = false;

    std::size_t uses = 0;
    std::vector<Agent> arriving;

    /// For the states that were inside `earlier_outer`, and go inside `outer`. With `no_state` for that, none
    /// of them is kept. Empty if the tips make no sense.
    static std::optional<Placement> plan(const Matching& matching, const ProgramData& program,
                                         const Tips& earlier_tips, StateIndex earlier_outer, StateIndex outer,
                                         Mode mode);
};

}  // namespace formic::runtime
