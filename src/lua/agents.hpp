// What Lua can do with an agent.
#pragma once

#include <memory>

#include "lua/realm.hpp"

namespace formic::lua {

/// For the agents of one realm.
void push_agent_metatable(lua_State* lua);
const AgentBox& expect_agent(lua_State* lua, int index);

void check_alive(const runtime::AgentTable& table, Agent agent);
/// Refuses what a behaviour's function may not write.
void check_own_var(const Visit& visit, Agent agent, const runtime::Variable& variable);
/// For a behaviour's function: another agent's value as it was when the tick began, or a dead one's default.
const void* bytes_of_other(const Visit& visit, Agent agent, const runtime::AgentTable& owner,
                           const runtime::Variable& variable);
/// agent:free(resource)
int count_free_places(lua_State* lua);

/// Puts the methods of the population's agents, with one for each host function, into the table on top.
void add_agent_methods(lua_State* lua, const runtime::ProgramData& program);
/// Gives a value for each field of the event, from a table that may lack some or be nil.
void read_event_fields(lua_State* lua, int index, Realm& realm, const runtime::Event& event,
                       std::span<Value> values);

/// As `math.random` with the arguments from `first` on, for the agent that is being visited.
int draw_random(lua_State* lua, const Realm& realm, int first);
/// Adds a line to the world's log, from a hook.
void log_line(const Visit& visit, std::string_view text);

/// Binds the function at `index`, or for a task the table of functions. It raises or throws if that is
/// refused. The binding keeps `owner` alive.
void bind_host_function(lua_State* lua, Realm& realm, Population& population, std::string_view name,
                        int index, const std::shared_ptr<void>& owner = nullptr);

}  // namespace formic::lua
