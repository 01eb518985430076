// A population's agents, states and messages.
#include "conversions.hpp"
#include "hosted_world.hpp"

using namespace formic;
using namespace formic::c;

static_assert(static_cast<int>(AgentStatus::Faulted) == FORMIC_AGENT_FAULTED);

namespace {

SendOptions send_options_from_c(const formic_send_options* given) {
    const formic_send_options options = read_sized(given, &formic_send_options::delay);
    return {from_c(options.sender), options.delay};
}

SpawnOptions spawn_options_from_c(const formic_spawn_options* given) {
    const formic_spawn_options options = read_sized(given, &formic_spawn_options::reserved);
    if (options.reserved != 0) refuse(FORMIC_INVALID_ARGUMENT, "'reserved' must be 0");
    SpawnOptions spawning{.user_value = options.user_value};
    for (const formic_named_items& named : required(options.items, options.item_count, "items"))
        spawning.items.push_back({required_text(named.name, "name"), from_c(named.items)});
    return spawning;
}

}  // namespace

formic_status formic_population_name(formic_population population, const char** name) {
    return guarded([&] {
        required(name, "name") = world_of(population).keep(population_of(population).program().name());
    });
}

formic_status formic_population_spawn(formic_population population, const formic_named_value* values,
                                      uint32_t count, formic_agent* agent) {
    return formic_population_spawn_with(population, values, count, nullptr, agent);
}

formic_status formic_population_spawn_with(formic_population population, const formic_named_value* values,
                                           uint32_t count, const formic_spawn_options* options,
                                           formic_agent* agent) {
    return guarded([&] {
        Population& agents = population_of(population);
        const NamedValues named(values, count, "values");
        const SpawnOptions spawning = spawn_options_from_c(options);
        const Agent spawned =
            value_of(world_of(population).engaged([&] { return agents.spawn(named.span(), spawning); }));
        if (agent != nullptr) *agent = to_c(spawned);
    });
}

formic_status formic_population_create(formic_population population, uint32_t count, formic_agent* agents) {
    return guarded([&] {
        const std::vector created = value_of(idle_population(population).create(count));
        if (agents != nullptr) std::ranges::transform(created, agents, [](Agent one) { return to_c(one); });
    });
}

formic_status formic_population_despawn(formic_population population, formic_agent agent) {
    return guarded([&] {
        return about(population_of(population), agent, [&](Population& agents, Agent one) {
            return world_of(population).engaged([&] { return agents.despawn(one); });
        });
    });
}

formic_status formic_population_restart(formic_population population, formic_agent agent) {
    return guarded([&] {
        return about(idle_population(population), agent, [&](Population& agents, Agent one) {
            return world_of(population).engaged([&] { return agents.restart(one); });
        });
    });
}

formic_status formic_population_reserve(formic_population population, uint32_t count) {
    return guarded([&] { return status_of(idle_population(population).reserve(count)); });
}

formic_status formic_population_size(formic_population population, uint32_t* size) {
    return guarded([&] { required(size, "size") = static_cast<uint32_t>(population_of(population).size()); });
}

formic_status formic_population_alive(formic_population population, formic_agent agent, formic_bool* alive) {
    return guarded([&] { required(alive, "alive") = population_of(population).alive(from_c(agent)); });
}

formic_status formic_population_agent_at(formic_population population, uint32_t row, formic_agent* agent) {
    return guarded([&] { required(agent, "agent") = to_c(population_of(population).agent_at(row)); });
}

formic_status formic_population_status(formic_population population, formic_agent agent,
                                       formic_agent_status* status) {
    return guarded([&] {
        required(status, "status") =
            static_cast<formic_agent_status>(population_of(population).status(from_c(agent)));
    });
}

formic_status formic_population_set_paused(formic_population population, formic_agent agent,
                                           formic_bool paused) {
    return guarded([&] {
        return about(idle_population(population), agent,
                     [&](Population& agents, Agent one) { return agents.set_paused(one, paused != 0); });
    });
}

formic_status formic_population_set_tick_interval(formic_population population, formic_agent agent,
                                                  uint32_t interval) {
    return guarded([&] {
        return about(idle_population(population), agent,
                     [&](Population& agents, Agent one) { return agents.set_tick_interval(one, interval); });
    });
}

formic_status formic_population_set_user_value(formic_population population, formic_agent agent,
                                               uint64_t value) {
    return guarded([&] {
        return about(population_of(population), agent,
                     [&](Population& agents, Agent one) { return agents.set_user_value(one, value); });
    });
}

formic_status formic_population_user_value(formic_population population, formic_agent agent,
                                           uint64_t* value) {
    return guarded([&] { required(value, "value") = population_of(population).user_value(from_c(agent)); });
}

formic_status formic_population_state(formic_population population, const char* name,
                                      formic_state_id* state) {
    return guarded([&] {
        required(state, "state") =
            to_c(value_of(population_of(population).state(required_text(name, "name"))));
    });
}

formic_status formic_population_path(formic_population population, formic_state_id state, const char** path) {
    return guarded([&] {
        required(path, "path") = world_of(population).keep(population_of(population).path({state.id}));
    });
}

formic_status formic_population_is_in(formic_population population, formic_agent agent, formic_state_id state,
                                      formic_bool* is_in) {
    return guarded(
        [&] { required(is_in, "is_in") = population_of(population).is_in(from_c(agent), {state.id}); });
}

formic_status formic_population_active_states(formic_population population, formic_agent agent,
                                              formic_state_id* list, uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        fill(population_of(population).active_states(from_c(agent)), list, capacity, count,
             [](StateId state) { return to_c(state); });
    });
}

formic_status formic_population_count_in(formic_population population, formic_state_id state,
                                         uint32_t* count) {
    return guarded([&] {
        required(count, "count") = static_cast<uint32_t>(population_of(population).count_in({state.id}));
    });
}

formic_status formic_population_event(formic_population population, const char* name,
                                      formic_event_id* event) {
    return guarded([&] {
        formic_event_id& found = required(event, "event");
        found = {value_of(idle_population(population).event(required_text(name, "name"))).id};
    });
}

formic_status formic_population_send(formic_population population, formic_agent to, formic_event_id event,
                                     const formic_named_value* fields, uint32_t count,
                                     const formic_send_options* options) {
    return guarded([&] {
        const NamedValues named(fields, count, "fields");
        return status_of(population_of(population)
                             .send(from_c(to), {event.id}, named.span(), send_options_from_c(options)));
    });
}

formic_status formic_population_broadcast(formic_population population, formic_event_id event,
                                          const formic_named_value* fields, uint32_t count,
                                          const formic_send_options* options) {
    return guarded([&] {
        const NamedValues named(fields, count, "fields");
        return status_of(
            population_of(population).broadcast({event.id}, named.span(), send_options_from_c(options)));
    });
}

formic_status formic_population_cancel(formic_population population, formic_agent to, formic_event_id event) {
    return guarded([&] { return status_of(population_of(population).cancel(from_c(to), {event.id})); });
}
