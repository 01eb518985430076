// The standard library of a sandbox. Wherever Lua 5.4 and LuaJIT differ, or a result would depend on an
// address, a clock or the processor, it has a function of its own. Those go by the manual of Lua 5.4.
#pragma once

#include <cstdint>
#include <span>

#include "lua/api.hpp"

namespace formic::lua {

/// The name of the chunk that has the part written in Lua.
inline constexpr const char* prelude_name = "=formic";

void open_standard_library(lua_State* lua);
/// Pushes the functions of `operator_names`.
void push_operators(lua_State* lua);
/// What `made` was told of the function, or 0.
std::uint64_t digest_of_function(lua_State* lua, int index);

// For the library's own files.

void replace_table_functions(lua_State* lua);
void replace_string_functions(lua_State* lua);
void replace_maths_functions(lua_State* lua);
void replace_traversals(lua_State* lua);
/// Takes a table, and gives a list of its keys in order.
int list_keys(lua_State* lua);

/// Each gets the function that it replaces as its upvalue.
void replace_functions(lua_State* lua, const char* library, std::span<const luaL_Reg> functions);
/// Has a function take and give numbers alike in both Luas. `arguments` has a letter for each, and the last
/// goes for the rest: `s` is a string, `i` a whole number, `p` where a search of the first starts, and `.`
/// anything.
void adapt_function(lua_State* lua, const char* library, const char* name, const char* arguments);
/// A float, unless the file has integers.
void push_count(lua_State* lua, std::int64_t count);
/// Raises an error unless the argument is a table or a view.
void check_indexable(lua_State* lua, int index);
/// As `#`. Where a list has holes, the end that it finds depends only on what the list holds.
std::int64_t length_at(lua_State* lua, int index);
/// Sorts the items from 1 to `count` of the table on top, which has no metatable, and keeps equal ones in
/// their order. `precedes` is given two places on the stack.
void sort_items(lua_State* lua, int count, bool (*precedes)(lua_State* lua, int a, int b));

}  // namespace formic::lua
