// Numbers as both Luas are to take and show them.
#pragma once

#include <cstdint>

#include "lua/api.hpp"

namespace formic::lua {

/// With 14 digits at most, but a whole number in full and without a fraction. No locale changes it.
void push_number_text(lua_State* lua, double number);
/// If the value is a number, puts its text in its place.
void spell_in_place(lua_State* lua, int index);
/// Raises an error for a fraction, which LuaJIT would drop.
std::int64_t check_whole(lua_State* lua, int index);

inline bool is_integer_at([[maybe_unused]] lua_State* lua, [[maybe_unused]] int index) {
#if LUA_VERSION_NUM == 501
    return false;
#else
    return lua_isinteger(lua, index) != 0;
#endif
}

inline void push_whole(lua_State* lua, std::int64_t number, bool as_integer) {
    if (as_integer) return lua_pushinteger(lua, static_cast<lua_Integer>(number));
    lua_pushnumber(lua, static_cast<double>(number));
}

}  // namespace formic::lua
