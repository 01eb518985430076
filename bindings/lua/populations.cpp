#include "base/wording.hpp"
#include "lua/agents.hpp"
#include "lua/user_values.hpp"
#include "lua/views.hpp"
#include "parts.hpp"

namespace formic::lua {
namespace {

using runtime::AgentTable;

constexpr std::uint64_t most_agents = runtime::Storage::max_rows;
constexpr std::uint64_t longest_tick_interval = 65'535;

/// A method whose first argument is a population.
template <int (*Run)(Call&, Population&)>
int of_population(Call& call) {
    return Run(call, *call.object<Population*>(1, population_class));
}

const runtime::Variable& variable_at(const Call& call, const Population& population, int index) {
    const AgentTable& table = runtime::table_of(population);
    return table.program()
        .variables[accept(table.variables().find(call.text(index, "the name of a variable")))];
}

StateId state_at(const Call& call, const Population& population, int index) {
    return accept(population.state(call.text(index, "the name of a state")));
}

// Has the object on top keep alive the functions that the one at `index` does.
void share_functions(lua_State* lua, int index) {
    push_belongings(lua, -1);
    push_belongings(lua, index);
    lua_getfield(lua, -1, "functions");
    lua_setfield(lua, -3, "functions");
    lua_pop(lua, 2);
}

int get_program(Call& call, Population& population) {
    give_program(call, population.program());
    share_functions(call.lua, 1);
    return 1;
}

int spawn_one(Call& call, Population& population) {
    lua_State* const lua = call.lua;
    auto& values = call.keep(std::vector<NamedValue>());
    auto& options = call.keep(SpawnOptions());
    const int user_value = call.options(3, {"user_value"});
    if (!lua_isnil(lua, user_value)) options.user_value = read_user_value(lua, user_value);
    if (!lua_isnil(lua, 2)) {
        if (!lua_istable(lua, 2)) refuse("expected a table of values by name, not {}", describe(lua, 2));
        for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
            const int given = lua_gettop(lua);
            const runtime::Variable& variable = variable_at(call, population, given - 1);
            if (variable.collection) {
                options.items.push_back({variable.name, std::move(call.items(given, variable))});
            } else {
                values.push_back({variable.name, call.realm().read(lua, given, variable)});
            }
        }
    }
    const Agent agent = accept(population.spawn(values, options));
    return call.give(agent);
}

int create_many(Call& call, Population& population) {
    const auto& agents = call.keep(accept(population.create(call.whole(2, "the count", 0, most_agents))));
    return call.give_list(agents, [&](Agent agent) { call.give(agent); });
}

int despawn_one(Call& call, Population& population) {
    return accept(population.despawn(call.agent(2))), 0;
}

int restart_one(Call& call, Population& population) {
    call.check_idle();
    return accept(population.restart(call.agent(2))), 0;
}

int reserve_rows(Call& call, Population& population) {
    return accept(population.reserve(call.whole(2, "the count", 0, most_agents))), 0;
}

int count_agents(Call& call, Population& population) {
    return call.give_count(population.size());
}

int test_alive(Call& call, Population& population) {
    return call.give_flag(population.alive(call.agent_or_none(2)));
}

int agent_in_row(Call& call, Population& population) {
    return call.give(population.agent_at(call.whole(2, "a row", 1, most_agents) - 1));
}

int row_of_agent(Call& call, Population& population) {
    const Agent agent = call.agent(2);
    return population.alive(agent) ? call.give_count(agent.row + 1) : (lua_pushnil(call.lua), 1);
}

int get_value(Call& call, Population& population) {
    const Agent agent = call.agent(2);
    const runtime::Variable& variable = variable_at(call, population, 3);
    if (variable.collection) {
        if (!population.alive(agent)) refuse(runtime::stale_handle(runtime::table_of(population)));
        return push_view(call.lua, call.realm(), agent, variable.name), 1;
    }
    const Value value = accept(population.get(agent, variable.name));
    return call.give(value);
}

int set_value(Call& call, Population& population) {
    const Agent agent = call.agent(2);
    const runtime::Variable& variable = variable_at(call, population, 3);
    if (variable.collection)
        return accept(population.set_items(agent, variable.name, call.items(4, variable))), 0;
    const Value value = call.realm().read(call.lua, 4, variable);
    return accept(population.set(agent, variable.name, value)), 0;
}

int set_param(Call& call, Population& population) {
    const runtime::Variable& variable = variable_at(call, population, 2);
    if (variable.collection)
        return accept(population.set_param_items(variable.name, call.items(3, variable))), 0;
    const Value value = call.realm().read(call.lua, 3, variable);
    return accept(population.set_param(variable.name, value)), 0;
}

int count_holders(Call& call, Population& population) {
    const Agent agent = call.agent(2);
    const std::size_t count = accept(population.holders(agent, call.text(3, "the name of a resource")));
    return call.give_count(count);
}

int get_user_value(Call& call, Population& population) {
    return push_user_value(call.lua, call.realm(), population.user_value(call.agent_or_none(2))), 1;
}

int set_user_value(Call& call, Population& population) {
    const std::uint64_t value = read_user_value(call.lua, 3);
    return accept(population.set_user_value(call.agent(2), value)), 0;
}

int test_state(Call& call, Population& population) {
    return call.give_flag(population.is_in(call.agent(2), state_at(call, population, 3)));
}

int list_active_states(Call& call, Population& population) {
    const auto& states = call.keep(population.active_states(call.agent(2)));
    return call.give_list(states, [&](StateId state) {
        const std::string& path = call.keep(population.path(state));
        call.give_text(path);
    });
}

int count_in_state(Call& call, Population& population) {
    return call.give_count(population.count_in(state_at(call, population, 2)));
}

struct Posting {
    EventId event;
    std::array<NamedValue, runtime::max_event_fields> values{};
    std::size_t count = 0;
    SendOptions options{};

    /// From the event's name at `index`, its fields and the options.
    Posting(const Call& call, Population& population, int index) {
        const std::string_view name = call.text(index, "the name of an event");
        const runtime::ProgramData& program = runtime::table_of(population).program();
        const runtime::Event& declared = program.events[accept(program.find_event(name))];
        const int sender = call.options(index + 2, {"sender", "delay"});
        options.sender = call.agent_or_none(sender);
        if (!lua_isnil(call.lua, sender + 1)) options.delay = call.number(sender + 1, "the delay");
        std::array<Value, runtime::max_event_fields> given;
        read_event_fields(call.lua, index + 1, call.realm(), declared, given);
        for (; count < declared.fields.size(); ++count)
            values[count] = {declared.fields[count].name, given[count]};
        event = accept(population.event(name));
    }

    [[nodiscard]] std::span<const NamedValue> fields() const { return {values.data(), count}; }
};

int send_to_one(Call& call, Population& population) {
    const Agent receiver = call.agent(2);
    const Posting posting(call, population, 3);
    return accept(population.send(receiver, posting.event, posting.fields(), posting.options)), 0;
}

int send_to_all(Call& call, Population& population) {
    const Posting posting(call, population, 2);
    return accept(population.broadcast(posting.event, posting.fields(), posting.options)), 0;
}

int cancel_messages(Call& call, Population& population) {
    const EventId event = accept(population.event(call.text(3, "the name of an event")));
    return accept(population.cancel(call.agent(2), event)), 0;
}

int get_status(Call& call, Population& population) {
    return call.give_text(spelling_of(population.status(call.agent(2))));
}

int set_paused(Call& call, Population& population) {
    return accept(population.set_paused(call.agent(2), call.flag(3))), 0;
}

int set_tick_interval(Call& call, Population& population) {
    const auto interval = static_cast<std::uint32_t>(call.whole(3, "the interval", 1, longest_tick_interval));
    return accept(population.set_tick_interval(call.agent(2), interval)), 0;
}

int bind_function(Call& call, Population& population) {
    call.check_idle();
    lua_settop(call.lua, 3);
    bind_host_function(call.lua, call.realm(), population, call.text(2, "the name of a host function"), 3);
    return 0;
}

int prepare_for_program(Call& call, Population& population) {
    call.check_idle();
    return accept(population.prepare_for(call.object<Program>(2, program_class))), 0;
}

constexpr auto population_methods = std::to_array<Method>({
    {"program", of_population<get_program>},
    {"spawn", of_population<spawn_one>},
    {"create", of_population<create_many>},
    {"despawn", of_population<despawn_one>},
    {"restart", of_population<restart_one>},
    {"reserve", of_population<reserve_rows>},
    {"size", of_population<count_agents>},
    {"alive", of_population<test_alive>},
    {"agent_at", of_population<agent_in_row>},
    {"row", of_population<row_of_agent>},
    {"column", make_column},
    {"get", of_population<get_value>},
    {"set", of_population<set_value>},
    {"set_param", of_population<set_param>},
    {"holders", of_population<count_holders>},
    {"user_value", of_population<get_user_value>},
    {"set_user_value", of_population<set_user_value>},
    {"is_in", of_population<test_state>},
    {"active_states", of_population<list_active_states>},
    {"count_in", of_population<count_in_state>},
    {"send", of_population<send_to_one>},
    {"broadcast", of_population<send_to_all>},
    {"cancel", of_population<cancel_messages>},
    {"status", of_population<get_status>},
    {"set_paused", of_population<set_paused>},
    {"set_tick_interval", of_population<set_tick_interval>},
    {"bind", of_population<bind_function>},
    {"prepare_for", of_population<prepare_for_program>},
});

}  // namespace

const Class population_class{"population", population_methods};

// The realm's table has each under its address.
int give_population(Call& call, Population* population) {
    lua_State* const lua = call.lua;
    if (population == nullptr) return lua_pushnil(lua), 1;
    call.realm().push_table(lua);
    lua_pushlightuserdata(lua, population);
    lua_rawget(lua, -2);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        Handle& handle = push_handle(lua, population_class, &call.realm());
        handle.object = std::make_shared<Population*>(population);
        lua_pushlightuserdata(lua, population);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
    return 1;
}

void adopt_program(Call& call, Population& population, int index) {
    give_population(call, &population);
    share_functions(call.lua, index);
    lua_pop(call.lua, 1);
}

}  // namespace formic::lua
