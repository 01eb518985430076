// Sends, spawns, despawns and reports take effect here, round after round.
#include <algorithm>
#include <utility>

#include "property/reference/machine.hpp"
#include "property/reference/values.hpp"
#include "property/reference/world.hpp"

namespace formic::reference {
namespace {

constexpr std::size_t most_rounds_of_spawning = 16;

bool is_in_range(const model::Variable& variable, const Value& value) {
    if (variable.role != Role::Param || !variable.min || !variable.max) return true;
    return *variable.min <= number(value) && number(value) <= *variable.max;
}

}  // namespace

void World::commit() {
    for (std::size_t number = 1; !universe_.effects.empty(); ++number) {
        if (number > 1) universe_.coverage->saw("a later round");
        std::vector<Effect> effects = std::exchange(universe_.effects, {});
        std::stable_sort(effects.begin(), effects.end(),
                         [](const Effect& a, const Effect& b) { return a.place < b.place; });
        Round round{number};
        for (Effect& effect : effects) {
            round.place = effect.place;
            std::visit([&](auto& what) { apply(std::move(what), round); }, effect.what);
        }

        Group dying;
        for (const auto& [place, agent] : round.dying) dying.push_back(agent);
        exit_together(dying);
        enter_together(round.born);
    }
}

void World::refuse(const Stopped& fault, Sight reason) {
    Individual* agent = universe_.find(fault.agent);
    if (agent != nullptr && std::exchange(agent->faulted, true)) return;
    universe_.coverage->saw(reason);
    reports_.faults.push_back(fault);
    if (agent != nullptr) Machine(universe_, *agent).halt_tasks();
}

void World::enter_together(const Group& agents) {
    for (Individual* agent : agents) initialize(*agent);
    publish(agents);
    for (Individual* agent : agents) Machine(universe_, *agent).start();
    if (!universe_.ticking) publish(agents);
}

void World::exit_together(const Group& agents) {
    last_members_.clear();
    for (const Individual* agent : agents) end_pause(*agent);
    for (Individual* agent : agents) Machine(universe_, *agent).stop();
    for (Individual* agent : agents) {
        part_from_squads(*agent);
        Species& species = universe_.species[agent->population];
        species.free_rows.push_back(agent->handle.row);
        species.agents.erase(species.free_rows.back());
    }
    if (!agents.empty()) forget_the_dead();
}

void World::publish(const Group& agents) {
    for (Individual* agent : agents) {
        agent->published = agent->values;
        agent->published_containers = agent->containers;
    }
}

void World::apply(Message message, Round& /*round*/) {
    dispatch(std::move(message));
}

void World::apply(Broadcast sent, Round& /*round*/) {
    for (std::size_t population = 0; population < universe_.species.size(); ++population) {
        const model::Behavior& behavior = universe_.species[population].chart.model;
        if (!behavior.is_a(sent.kind)) continue;
        if (behavior.name.value != sent.kind) universe_.coverage->saw("a broadcast to a base");
        broadcast(sent.message, population);
    }
}

void World::apply(const Cancellation& cancellation, Round& round) {
    const auto is_its_own = [&](const Message& message) { return message.sender == cancellation.sender; };
    universe_.coverage->saw("a cancelled message",
                            post_office_.cancel(round.place, cancellation.label, is_its_own));
}

void World::apply(const Birth& birth, Round& round) {
    if (round.number > most_rounds_of_spawning) return refuse(birth.fault, "too many rounds");
    const Chart& chart = universe_.species[birth.population].chart;
    for (const auto& [name, value] : birth.values) {
        if (!is_in_range(chart.variable(name), value)) return refuse(birth.fault, "a param out of its range");
        if (chart.variable(name).role == Role::Param) universe_.coverage->saw("a spawn that gives a param");
    }
    universe_.coverage->saw("a spawn");
    const Agent handle = create(birth.population);
    for (const auto& [name, value] : birth.values) set(handle, name, value);
    for (const auto& [index, container] : birth.containers) {
        universe_.coverage->saw("a spawn that gives a list or a map");
        set_items(handle, chart.model.variables[index].name.value, {container.keys, container.items});
    }
    round.born.push_back(universe_.find(handle));
}

void World::apply(Death death, Round& round) {
    Individual* agent = universe_.find(death.agent);
    if (agent == nullptr) return;
    universe_.coverage->saw("a despawn");
    round.dying[place_of(death.agent)] = agent;
}

void World::apply(Move move, Round& /*round*/) {
    reports_.trace.push_back(std::move(move));
}

void World::apply(Emitted emitted, Round& /*round*/) {
    universe_.coverage->saw("an emission");
    reports_.emitted.push_back(std::move(emitted));
}

void World::apply(Logged logged, Round& /*round*/) {
    universe_.coverage->saw("a log line");
    reports_.logged.push_back(std::move(logged));
}

void World::apply(Stopped fault, Round& /*round*/) {
    reports_.faults.push_back(std::move(fault));
}

}  // namespace formic::reference
