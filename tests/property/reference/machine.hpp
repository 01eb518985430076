#pragma once

#include <set>
#include <string>
#include <vector>

#include "property/reference/universe.hpp"

namespace formic::reference {

/// Moves one agent between its states. The private steps are those of the W3C SCXML algorithm.
class Machine {
public:
    Machine(Universe& universe, Individual& self) : universe_(universe), self_(self), chart_(*self.chart) {}

    void start();
    void test_conditions();
    void update();
    void stop();

private:
    using StateSet = std::set<StateIndex>;

    bool is_enabled(const Transition& transition);
    void microstep(const Transition& transition);
    [[nodiscard]] StateIndex transition_domain(const Transition& transition) const;
    [[nodiscard]] StateSet exit_set(StateIndex domain) const;
    void add_targets_to_enter(const std::vector<StateIndex>& targets, StateIndex domain,
                              StateSet& states) const;
    void exit_states(const StateSet& states);
    void enter_states(const StateSet& states);
    void run(const expr::Block& block, StateIndex owner);

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
};

/// The paths of the agent's innermost active states, separated by spaces.
std::string active_leaves(const Individual& agent);

}  // namespace formic::reference
