// The 64 bits that a game keeps with an agent. A double holds only 53 of them, and none is ever rounded.
#pragma once

#include <cstdint>

#include "lua/realm.hpp"

namespace formic::lua {

/// Takes an integer of Lua 5.4 or of LuaJIT's FFI, a float that is exact, or a text such as "0xFF".
std::uint64_t read_user_value(lua_State* lua, int index);
/// An integer in Lua 5.4. In LuaJIT it is a number if that is exact, and otherwise a `uint64_t`.
void push_user_value(lua_State* lua, const Realm& realm, std::uint64_t value);

}  // namespace formic::lua
