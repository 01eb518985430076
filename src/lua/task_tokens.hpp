#pragma once

#include "lua/api.hpp"

namespace formic::lua {

/// `self:task_token()`, in a function of a task. It gives an object with `succeed` and `fail`.
int give_task_token(lua_State* lua);

}  // namespace formic::lua
