// What a translated chunk calls in place of Lua's operators.
#include <cmath>

#include "lua/double_maths.hpp"
#include "lua/numbers.hpp"
#include "lua/standard.hpp"

namespace formic::lua {
namespace {

// For the two values on top, which it replaces with the result. `is_usual` tells which is not to blame.
void call_metamethod(lua_State* lua, const char* name, const char* action, int (*is_usual)(lua_State*, int)) {
    const int left = lua_gettop(lua) - 1;
    if (luaL_getmetafield(lua, left, name) == 0 && luaL_getmetafield(lua, left + 1, name) == 0)
        luaL_error(lua, "attempt to %s a %s value", action,
                   luaL_typename(lua, is_usual(lua, left) != 0 ? left + 1 : left));
    lua_insert(lua, left);
    lua_call(lua, 2, 1);
}

// From the right, as `..` goes. The last argument only cuts the one before it to one value. LuaJIT's
// `lua_concat` crashes on what it cannot join, so that gets only strings.
int join_values(lua_State* lua) {
    lua_pop(lua, 1);
    for (int top = lua_gettop(lua); top > 1; top = lua_gettop(lua)) {
        int texts = 0;
        while (texts < top && lua_isstring(lua, top - texts) != 0) ++texts;
        if (texts < 2) {
            call_metamethod(lua, "__concat", "concatenate", lua_isstring);
            continue;
        }
        for (int i = 0; i < texts; ++i) spell_in_place(lua, top - i);
        lua_concat(lua, texts);
    }
    return 1;
}

int do_arithmetic(lua_State* lua, double (*operation)(double, double), const char* metamethod) {
    if (lua_isnumber(lua, 1) != 0 && lua_isnumber(lua, 2) != 0)
        return lua_pushnumber(lua, operation(lua_tonumber(lua, 1), lua_tonumber(lua, 2))), 1;
    lua_settop(lua, 2);
    call_metamethod(lua, metamethod, "perform arithmetic on", lua_isnumber);
    return 1;
}

// It is exact, and has the sign of `b`.
double floored_remainder(double a, double b) {
    const double rest = std::fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

int measure_value(lua_State* lua) {
    lua_settop(lua, 1);
    if (!lua_istable(lua, 1) || luaL_callmeta(lua, 1, "__len") == 0) push_count(lua, length_at(lua, 1));
    return 1;
}

// By function, with weak keys.
void push_digests(lua_State* lua) {
    if (luaL_newmetatable(lua, "formic.digests") == 0) return;
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

int note_function(lua_State* lua) {
    if (!lua_isfunction(lua, 2)) return 0;
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    lua_rawset(lua, lua_upvalueindex(1));
    return 1;
}

}  // namespace

void push_operators(lua_State* lua) {
    lua_pushcfunction(lua, join_values);
    lua_pushcfunction(lua, [](lua_State* state) { return do_arithmetic(state, doubles::pow, "__pow"); });
    lua_pushcfunction(lua, [](lua_State* state) { return do_arithmetic(state, floored_remainder, "__mod"); });
    lua_pushcfunction(lua, measure_value);
    push_digests(lua);
    lua_pushcclosure(lua, note_function, 1);
}

std::uint64_t digest_of_function(lua_State* lua, int index) {
    index = absolute(lua, index);
    push_digests(lua);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    const double digest = lua_tonumber(lua, -1);
    lua_pop(lua, 2);
    return digest > 0 && digest <= 0x1p53 ? static_cast<std::uint64_t>(digest) : 0;
}

}  // namespace formic::lua
