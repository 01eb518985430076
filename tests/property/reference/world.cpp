#include "property/reference/world.hpp"

#include <utility>

#include "property/reference/machine.hpp"

namespace formic::reference {

World::World(std::uint64_t seed, Host host, Coverage& coverage)
    : seed_(seed), universe_{.host = std::move(host), .coverage = &coverage} {}

void World::add(const model::Behavior& behavior) {
    Species& species = universe_.species.emplace_back(Species{Chart(behavior)});
    for (const model::Variable& variable : behavior.variables) {
        species.initial_values.push_back(variable.initial);
        if (variable.role == Role::Global) universe_.globals.emplace(variable.name.value, variable.initial);
    }
}

void World::create(std::size_t population, Agent handle) {
    Species& species = universe_.species.at(population);
    species.agents[handle.row] = {.handle = handle,
                                  .chart = &species.chart,
                                  .values = species.initial_values,
                                  .published = species.initial_values,
                                  .random = random_stream(seed_, handle)};
}

void World::start(std::size_t population, Agent handle) {
    Individual& agent = individual(population, handle);
    Machine(universe_, agent).start();
    agent.published = agent.values;
}

template <class Step>
void World::for_all_at_once(Step step) {
    for (Species& species : universe_.species) {
        for (auto& [row, agent] : species.agents) step(agent);
    }
    for (Species& species : universe_.species) {
        for (auto& [row, agent] : species.agents) agent.published = agent.values;
    }
}

void World::start() {
    for_all_at_once([&](Individual& agent) {
        if (agent.configuration.empty()) Machine(universe_, agent).start();
    });
}

void World::despawn(std::size_t population, Agent handle) {
    Machine(universe_, individual(population, handle)).stop();
    universe_.species[population].agents.erase(handle.row);
}

void World::tick(double dt) {
    start();
    universe_.trace.clear();
    universe_.dt = to_flicks(dt);
    universe_.now += universe_.dt;
    for_all_at_once([&](Individual& agent) {
        Machine machine(universe_, agent);
        machine.test_conditions();
        machine.update();
    });
    universe_.dt = 0;
}

void World::set(std::size_t population, Agent handle, const std::string& name, const Value& value) {
    Individual& agent = individual(population, handle);
    const std::size_t index = agent.chart->variable_index.at(name);
    agent.values[index] = agent.published[index] = value;
    if (agent.chart->model.variables[index].role == Role::Param) agent.overridden_params.insert(index);
}

void World::set_param(std::size_t population, const std::string& name, const Value& value) {
    Species& species = universe_.species.at(population);
    const std::size_t index = species.chart.variable_index.at(name);
    species.initial_values[index] = value;
    for (auto& [row, agent] : species.agents) {
        if (!agent.overridden_params.contains(index)) agent.values[index] = agent.published[index] = value;
    }
}

Individual& World::individual(std::size_t population, Agent handle) {
    return universe_.species.at(population).agents.at(handle.row);
}

}  // namespace formic::reference
