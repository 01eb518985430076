// How the layers above the world get behind its public classes.
#pragma once

#include <memory>

#include <formic/world.hpp>

#include "runtime/world/simulation.hpp"

namespace formic::runtime {

struct Internals {
    static Simulation& simulation_of(const World& world) { return *world.simulation_; }
    static Simulation& simulation_of(const Population& population) { return *population.simulation_; }
    static PopulationRunner& runner_of(const Population& population) { return *population.runner_; }

    static std::shared_ptr<Population> make_population(Simulation& simulation, PopulationRunner& runner) {
        return {new Population(simulation, runner), [](Population* population) { delete population; }};
    }
    /// For the runner that takes the place of the population's own.
    static void point_population_at(PopulationRunner& runner) {
        runner.handles().population->runner_ = &runner;
    }
};

inline Simulation& simulation_of(const World& world) {
    return Internals::simulation_of(world);
}

inline Error stale_handle(const AgentTable& table) {
    return Error("the handle is not that of a living '" + table.program().name + "'");
}

inline AgentTable& table_of(const Population& population) {
    return Internals::runner_of(population).table();
}

}  // namespace formic::runtime
