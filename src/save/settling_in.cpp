#include "save/settling_in.hpp"

#include "save/saved_tasks.hpp"

namespace formic::runtime {

std::vector<StateIndex> with_exits(const ProgramData& program, std::vector<StateIndex> states) {
    for (StateIndex& state : states) {
        if (program.states[state].exit.empty()) state = no_state;
    }
    return states;
}

std::vector<Agent> announce_patch(Simulation& simulation, AgentTable& table, const SavedPopulation& saved,
                                  Matching& matching) {
    std::vector<Agent> revived;
    if (!matching.is_patch()) return revived;
    for (const SavedHold& hold : saved.holds) {
        if (!hold.faulted) continue;
        table.set_hold(hold.row, hold::faulted, false);
        revived.push_back(table.storage().agent_at(hold.row));
        matching.count({.part = Change::Part::Fault,
                        .fate = Change::Fate::Dropped,
                        .detail = "they run again",
                        .agents = 1});
    }
    const auto event = table.program().event_indexes.find(migrated_event_name);
    if (event == table.program().event_indexes.end()) return revived;
    const EventTypeId type =
        simulation.add_event_type(migrated_event_name, table.program().events[event->second].fields);
    const EventType& described = simulation.event_types()[type];
    for (std::uint32_t own = 0; own < saved.active.size(); ++own) {
        if (saved.active[own] == 0) continue;
        const Agent agent = table.storage().agent_at(saved.table_row(own));
        simulation.post_office().send({simulation.context().now, {}, agent, type, described.symbol, true},
                                      described.defaults.data());
    }
    return revived;
}

void give_initial_values(PopulationRunner& runner, const Uninitialized& uninitialized) {
    for (std::uint32_t number = 0; const Initializer& initializer : runner.program().initializers)
        runner.initialize(uninitialized[initializer.variable], number++);
}

void settle_in(Simulation& simulation, std::span<const ReadAgents> all) {
    const auto for_each_placement = [&](const auto& visit) {
        for (const ReadAgents& read : all) {
            for (const Placement& placement : read.reader.placements) visit(read.runner, placement);
        }
    };
    for (const ReadAgents& read : all) {
        depart(simulation, read.runner, read.reader.departures);
        for (const Departure& departure : read.reader.departures) {
            if (departure.task != nullptr) free_task(read.runner, *departure.task);
        }
    }
    for_each_placement([](PopulationRunner& runner, const Placement& place) {
        runner.table().freeze_for_others(place.arriving, true);
    });
    for_each_placement([](PopulationRunner& runner, const Placement& place) {
        runner.arrive(place.arriving, place.arrivals);
    });
    for (const ReadAgents& read : all) read.runner.arrive(read.revived, {});
    for (const ReadAgents& read : all) {
        read.runner.release(read.reader.released);
        // A task's `load` or `halt` may have faulted its agent.
        std::vector<Agent> faulted;
        for (const auto& block : read.runner.table().blocks()) {
            for (const FaultRecord& fault : block->faults) faulted.push_back(fault.agent);
        }
        read.runner.halt_tasks(faulted);
    }
    for_each_placement([](PopulationRunner& runner, const Placement& place) {
        runner.table().freeze_for_others(place.arriving, false);
    });
}

}  // namespace formic::runtime
