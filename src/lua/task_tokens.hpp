#pragma once

#include <optional>

#include "lua/realm.hpp"

namespace formic::lua {

/// `self:task_token()`, in a function of a task. It gives an object with `succeed` and `fail`.
int give_task_token(lua_State* lua);

/// The value at `index`, with which the agent's task succeeds. It is empty if there is none, or the task
/// returns nothing. It goes by the behaviour as it is now, and refuses a value of another type.
std::optional<Value> read_task_value(lua_State* lua, int index, Realm& realm, Agent agent, Symbol task);

}  // namespace formic::lua
