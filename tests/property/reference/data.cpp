// What the host writes, starting values, and the keys that maps forget.
#include "property/reference/evaluator.hpp"
#include "property/reference/world.hpp"

namespace formic::reference {

void World::write(Agent handle, const std::string& name, const Value& value) {
    Individual* agent = universe_.find(handle);
    if (agent == nullptr) return;
    const std::size_t index = agent->chart->variable_index.at(name);
    agent->values[index] = agent->published[index] = value;
}

void World::set(Agent handle, const std::string& name, const Value& value) {
    write(handle, name, value);
    if (Individual* agent = universe_.find(handle))
        agent->given.insert(agent->chart->variable_index.at(name));
}

void World::set_param(std::size_t population, const std::string& name, const Value& value) {
    Species& species = universe_.species.at(population);
    const std::size_t index = species.chart.variable_index.at(name);
    species.initial_values[index] = value;
    for (auto& [row, agent] : species.agents) {
        if (!agent.given.contains(index)) agent.values[index] = agent.published[index] = value;
    }
}

void World::fill(Container& container, const Items& items) {
    container.keys = items.keys;
    container.items = items.values;
    forget_the_dead(container);
}

void World::set_items(Agent handle, const std::string& name, const Items& items) {
    Individual* agent = universe_.find(handle);
    if (agent == nullptr) return;
    const std::size_t index = agent->chart->variable_index.at(name);
    fill(agent->containers.at(index), items);
    agent->published_containers[index] = agent->containers[index];
    agent->given.insert(index);
}

void World::write_item(Agent handle, const std::string& name, const Value& key, const Value& item) {
    Individual* agent = universe_.find(handle);
    const std::optional<Agent> other = key.as<Agent>();
    if (agent == nullptr || (other && universe_.find(*other) == nullptr)) return;
    const std::size_t index = agent->chart->variable_index.at(name);
    Container& container = agent->containers.at(index);
    if (const auto place = container.is_map() ? container.find(key) : std::nullopt) {
        container.items[*place] = item;
    } else {
        static_cast<void>(container.add(key, item));
    }
    agent->published_containers[index] = container;
}

void World::set_param_items(std::size_t population, const std::string& name, const Items& items) {
    Species& species = universe_.species.at(population);
    const std::size_t index = species.chart.variable_index.at(name);
    Container& shared = species.initial_containers.at(index);
    fill(shared, items);
    for (auto& [row, agent] : species.agents) {
        if (!agent.given.contains(index))
            agent.containers[index] = agent.published_containers[index] = shared;
    }
}

void World::set_global_items(const std::string& name, const Items& items) {
    fill(universe_.global_containers.at(name), items);
}

void World::set_user_value(Agent handle, std::uint64_t value) {
    if (Individual* agent = universe_.find(handle)) agent->user_value = value;
}

std::size_t World::forget_the_dead(Container& container) {
    return container.forget_agents([&](Agent agent) { return universe_.find(agent) == nullptr; });
}

void World::forget_the_dead() {
    const auto in_each = [&](auto& containers) {
        for (auto& [which, container] : containers)
            universe_.coverage->saw("a key that dies", forget_the_dead(container));
    };
    in_each(universe_.global_containers);
    for (Species& species : universe_.species) {
        if (species.initial_containers.empty()) continue;
        in_each(species.initial_containers);
        for (auto& [row, agent] : species.agents) {
            in_each(agent.containers);
            in_each(agent.published_containers);
        }
    }
}

void World::initialize(Individual& agent) {
    for (const auto& [index, initial] : agent.chart->initials) {
        const model::TypeName& type = agent.chart->model.variables[index].type;
        const bool is_zero = is_collection(type.type) ? agent.containers.at(index).items.empty()
                                                      : agent.values[index] == zero_of(type);
        if (agent.given.contains(index)) {
            if (is_zero) universe_.coverage->saw("a zero given in place of an initial");
        } else if (!is_zero) {
            universe_.coverage->saw("a column written in place of an initial");
        } else {
            universe_.coverage->saw("an initial");
            Evaluator(universe_, agent, root).initialize(index, initial);
        }
    }
}

}  // namespace formic::reference
