#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>

#include "property/reference/mover.hpp"

namespace formic::reference {

/// Takes one agent through the steps of a tick.
class Machine {
public:
    Machine(Universe& universe, Individual& self)
        : universe_(universe),
          self_(self),
          chart_(*self.chart),
          selector_(universe, self),
          mover_(universe, self) {}

    void start();
    void receive(Event message);
    void test_conditions();
    void update();
    void stop();
    /// For an agent that has faulted.
    void halt_tasks();

private:
    void halt_tasks_of(StateIndex state, std::map<StateIndex, Visit>& visits);
    void drive_tree(StateIndex state);
    [[nodiscard]] bool may_update(StateIndex state) const;
    void settle();
    void handle(Event event);
    void keep(Event event, Event::Keeping how);
    /// Keeps the event for the states that have deferred it. Gives whether there is any such copy.
    bool defer(Event event, std::span<const Choice> winners);
    [[nodiscard]] bool has_steps_left() const;
    std::vector<Choice> within_step_limit(std::vector<Choice> choices);
    void take(std::span<const Choice> choices);

    void test_condition(const Transition& transition);
    /// Those that are due before `end`.
    void beat(const Transition& transition, Flicks end);
    void beat_ahead_of(const Transition& after);
    [[nodiscard]] Flicks period_of(const Transition& transition);
    [[nodiscard]] bool may_be_tested(const Transition& transition) const;
    [[nodiscard]] bool is_due(const Transition& transition) const;
    [[nodiscard]] bool may_be_tested(StateIndex state) const;
    [[nodiscard]] States active_states() const;

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    Selector selector_;
    Mover mover_;
    std::size_t steps_ = 0;    ///< Of the present settling.
    std::size_t backlog_ = 0;  ///< The events that were kept or released when it began.
    std::set<StateIndex> changed_regions_;
};

/// The paths of the agent's innermost active states, separated by spaces.
std::string active_leaves(const Individual& agent);

}  // namespace formic::reference
