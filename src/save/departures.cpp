#include "save/departures.hpp"

#include <algorithm>
#include <tuple>

#include "save/saved_tasks.hpp"

namespace formic::runtime {

void depart(Simulation& simulation, PopulationRunner& runner, std::span<Departure> departures) {
    std::ranges::stable_sort(departures, [](const Departure& a, const Departure& b) {
        return std::tie(a.row, a.order) < std::tie(b.row, b.order);
    });
    std::vector<Agent> agents;
    for (const Departure& departure : departures) {
        const Agent agent = runner.table().storage().agent_at(departure.row);
        if (agents.empty() || agents.back() != agent) agents.push_back(agent);
    }
    std::vector<RaisedEvent> raised;
    runner.table().freeze_for_others(agents, true);
    for (const Departure& departure : departures) {
        if (departure.task != nullptr) {
            halt_task(runner, *departure.task);
        } else {
            runner.depart(runner.table().storage().agent_at(departure.row), departure.state,
                          departure.time_in_state, raised);
        }
    }
    runner.table().freeze_for_others(agents, false);
    for (const auto& [agent, event_type, payload] : raised)
        simulation.post_office().send({simulation.context().now, agent, agent, event_type}, payload.data());
}

}  // namespace formic::runtime
