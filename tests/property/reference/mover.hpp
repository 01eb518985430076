#pragma once

#include <list>
#include <span>
#include <string>

#include "property/reference/selector.hpp"

namespace formic::reference {

/// Exits, suspends, enters and resumes the states of one agent.
class Mover {
public:
    Mover(Universe& universe, Individual& self) : universe_(universe), self_(self), chart_(*self.chart) {}

    void enter_root() { enter(root, {}); }
    void exit_root();
    void enter_machine(StateIndex machine) { enter(machine, {}); }
    void exit_machine(StateIndex machine) { exit(machine); }
    /// The `microstep` of the W3C algorithm. It faults the agent instead if a stack does not allow it.
    void take(std::span<const Choice> choices);
    /// It faults the agent if not.
    bool stacks_allow(const Choice& choice);
    [[nodiscard]] model::Ending ending_of(StateIndex state) const;
    /// Raises `done` or `failed`, if the state has a transition for it.
    void raise_end(StateIndex state, bool done, StateIndex cause);

private:
    [[nodiscard]] bool suspends(const Choice& choice) const;
    void start_cooldown(const Transition& transition);
    void leave_domain(const Choice& choice);
    void fill_domain(const Choice& choice);
    [[nodiscard]] States active_children(StateIndex state) const;
    [[nodiscard]] const std::string& innermost_path(StateIndex state) const;

    /// These three give the leaves that were exited last.
    States exit(StateIndex state);
    States exit_children(StateIndex state);
    States exit_children_and_stack(StateIndex state);
    /// Takes the state's `done` and `failed` out of the agent's queues.
    std::list<Event> withdraw_ends(StateIndex state);
    void raise_waiting_ends(StateIndex state);
    void release_events(StateIndex state);
    /// Exits the machines that run below the claims of the state, and of those inside it.
    void park_machines(StateIndex state);
    void suspend_child(StateIndex parent);
    Frame pop_frame(StateIndex parent);
    void resume_child(StateIndex parent);

    /// `targets` are those that lie strictly inside the state.
    void enter(StateIndex state, const States& targets);
    void enter_children(StateIndex state, States targets);
    States default_targets(StateIndex state);
    States follow_initial(StateIndex state);
    [[nodiscard]] States remembered(StateIndex state, model::History depth) const;
    [[nodiscard]] model::Ending ending_of_region(StateIndex region) const;
    void announce_end(StateIndex state, StateIndex final_state);

    void run(const expr::Block& block, StateIndex owner);

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    bool runs_code_ = true;
};

}  // namespace formic::reference
