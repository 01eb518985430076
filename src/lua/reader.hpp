#pragma once

#include "formats/draft.hpp"
#include "lua/api.hpp"

namespace formic::lua {

/// Reads the table at `index` as a behaviour whose functions stay in this Lua state, and pushes a list of
/// them. Keep that alive for as long as any world has the behaviour. `file` is where the table was made:
/// other files are looked for beside it. It can raise, so `draft` must be in memory that Lua owns.
void read_behavior_table(lua_State* lua, int index, const char* file, formats::Draft& draft);

}  // namespace formic::lua
