// Takes an imagined agent through hops while the world around it stands still.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/subject.hpp"

namespace formic::analysis {

/// Where a transition takes an agent, if it always takes it to one place.
/// A position is a leaf or a parallel state, and stands for all the states around it. Nothing is known of the
/// regions beside it or inside it.
struct Hop {
    TransitionIndex transition = 0;
    StateIndex from = no_state;
    StateIndex to = no_state;
    std::vector<StateIndex> followed;  ///< The states whose `initial` it follows.
};

bool is_position(const ProgramData& program, StateIndex state);
/// From the child of `outer` down to `inner`.
std::vector<StateIndex> states_between(const ProgramData& program, StateIndex outer, StateIndex inner);
/// Of that trigger, from the root inward.
std::vector<TransitionIndex> transitions_around(const ProgramData& program, StateIndex position,
                                                Trigger trigger);

/// None if the transition may fail to fire though its condition holds, or if where it leads depends on the
/// past. `outward` is the hop that an agent would be returning from. In a cycle of two, `is_pair` says that
/// the agent has been nowhere else.
std::optional<Hop> hop_of(const Subject& subject, TransitionIndex index, StateIndex from, bool is_pair,
                          const Hop* outward = nullptr);

/// What may happen around a position that a rehearsal does not follow.
class Surroundings {
public:
    struct Activity {
        Footprint code;
        std::vector<TransitionIndex> intruders;  ///< Transitions of other regions that could get in the way.
        bool may_end = false;                    ///< A tree or a region may end a state that waits for that.
    };

    explicit Surroundings(const ProgramData& program) : program_(program) {}

    const Activity& at(StateIndex position);

private:
    const Activity& of_region(StateIndex region);

    const ProgramData& program_;
    std::map<StateIndex, Activity> by_position_;
    std::map<StateIndex, Activity> by_region_;
};

class Rehearsal {
public:
    /// Without `with_rivals` it is much quicker, and `condition` is necessary but not sufficient.
    Rehearsal(Subject& subject, Surroundings& surroundings, bool with_rivals)
        : subject_(&subject), surroundings_(&surroundings), with_rivals_(with_rivals) {}

    /// The start of a tick for a `when`, or one step of settling for an immediate transition.
    void take(const Hop& hop);
    /// Each of the hops, and the rest of their ticks.
    void go_round(const std::vector<Hop>& cycle);
    /// What it takes for the hops since the last call to happen.
    Term take_condition() { return std::exchange(condition_, Terms::yes); }
    [[nodiscard]] Term condition() const { return condition_; }

private:
    void require(TransitionIndex index, StateIndex active, bool holds);
    void run(const runtime::Code& code, StateIndex active = no_state);
    void forget(const Footprint& code);
    void set_clock(StateIndex state, Term seconds);
    void begin_tick(const Hop& hop);
    void end_tick(const Hop& hop);
    void choose_immediate(const Hop& hop);
    void stay_settled(StateIndex position);
    void move(const Hop& hop);
    [[nodiscard]] bool is_disturbed(const Hop& hop) const;

    Subject* subject_;
    Surroundings* surroundings_;
    bool with_rivals_;
    Memory memory_;
    Term condition_ = Terms::yes;
    std::vector<StateIndex> just_entered_;
    std::vector<StateIndex> suspended_;
};

}  // namespace formic::analysis
