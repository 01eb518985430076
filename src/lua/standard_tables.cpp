#include <algorithm>
#include <array>
#include <utility>

#include "lua/numbers.hpp"
#include "lua/standard.hpp"
#include "lua/views.hpp"

namespace formic::lua {
namespace {

// No sandbox has room for more.
constexpr int longest_list = 1 << 29;

// These two heed metamethods. The list is at 1.
void push_item(lua_State* lua, std::int64_t index) {
    push_count(lua, index);
    lua_gettable(lua, 1);
}

void pop_into_item(lua_State* lua, std::int64_t index) {
    push_count(lua, index);
    lua_insert(lua, -2);
    lua_settable(lua, 1);
}

// Which border Lua finds depends on how the table was filled, and so would change with a load. In a short
// list it is the last one.
int find_border(lua_State* lua, int table) {
    constexpr int short_list = 16;
    const auto has = [&](int index) {
        lua_rawgeti(lua, table, index);
        const bool found = !lua_isnil(lua, -1);
        lua_pop(lua, 1);
        return found;
    };
    int present = short_list;
    while (present > 0 && !has(present)) --present;
    if (present < short_list) return present;
    int absent = 2 * present;
    for (; absent < longest_list && has(absent); absent *= 2) present = absent;
    while (absent - present > 1) {
        const int middle = present + (absent - present) / 2;
        (has(middle) ? present : absent) = middle;
    }
    return present;
}

std::int64_t length_of_list(lua_State* lua) {
    check_indexable(lua, 1);
    return length_at(lua, 1);
}

std::int64_t whole_or(lua_State* lua, int index, std::int64_t otherwise) {
    return lua_isnoneornil(lua, index) ? otherwise : check_whole(lua, index);
}

int measure_raw(lua_State* lua) {
    luaL_argcheck(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string expected");
    push_count(lua,
               lua_istable(lua, 1) ? find_border(lua, 1) : static_cast<std::int64_t>(raw_length(lua, 1)));
    return 1;
}

int insert_item(lua_State* lua) {
    const std::int64_t end = length_of_list(lua) + 1;
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3)
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    const std::int64_t place = lua_gettop(lua) == 3 ? check_whole(lua, 2) : end;
    luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
    for (std::int64_t i = end; i > place; --i) {
        push_item(lua, i - 1);
        pop_into_item(lua, i);
    }
    pop_into_item(lua, place);
    return 0;
}

int remove_item(lua_State* lua) {
    const std::int64_t last = length_of_list(lua);
    std::int64_t place = whole_or(lua, 2, last);
    luaL_argcheck(lua, place == last || (place >= 1 && place <= last + 1), 2, "position out of bounds");
    push_item(lua, place);
    for (; place < last; ++place) {
        push_item(lua, place + 1);
        pop_into_item(lua, place);
    }
    lua_pushnil(lua);
    pop_into_item(lua, place);
    return 1;
}

int join_items(lua_State* lua) {
    const std::int64_t last = whole_or(lua, 4, length_of_list(lua));
    const std::int64_t first = whole_or(lua, 3, 1);
    spell_in_place(lua, 2);
    std::size_t gap_length = 0;
    const char* const gap = luaL_optlstring(lua, 2, "", &gap_length);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (std::int64_t i = first; i <= last; ++i) {
        push_item(lua, i);
        if (lua_isstring(lua, -1) == 0) refuse("invalid value (at index {}) in table for 'concat'", i);
        spell_in_place(lua, -1);
        luaL_addvalue(&text);
        if (i == last) break;
        luaL_addlstring(&text, gap, gap_length);
    }
    luaL_pushresult(&text);
    return 1;
}

int pack_items(lua_State* lua) {
    const int count = lua_gettop(lua);
    lua_createtable(lua, count, 1);
    lua_insert(lua, 1);
    for (int i = count; i > 0; --i) lua_rawseti(lua, 1, i);
    push_count(lua, count);
    lua_setfield(lua, 1, "n");
    return 1;
}

int unpack_items(lua_State* lua) {
    const std::int64_t last = whole_or(lua, 3, length_of_list(lua));
    const std::int64_t first = whole_or(lua, 2, 1);
    if (first > last) return 0;
    const std::uint64_t more = static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
    if (more >= longest_list || lua_checkstack(lua, static_cast<int>(more) + 2) == 0)
        return luaL_error(lua, "too many results to unpack");
    for (int i = 0; i <= static_cast<int>(more); ++i) push_item(lua, first + i);
    return static_cast<int>(more) + 1;
}

bool is_less(lua_State* lua, int a, int b) {
#if LUA_VERSION_NUM == 501
    return lua_lessthan(lua, a, b) != 0;
#else
    return lua_compare(lua, a, b, LUA_OPLT) != 0;
#endif
}

// The function is at 2.
bool ask_for_order(lua_State* lua, int a, int b) {
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    const bool precedes = lua_toboolean(lua, -1) != 0;
    lua_pop(lua, 1);
    return precedes;
}

// Lua 5.4 picks its pivots by the clock.
int sort_list(lua_State* lua) {
    const auto count = static_cast<int>(length_of_list(lua));
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_newtable(lua);
    for (int i = 1; i <= count; ++i) {
        push_item(lua, i);
        lua_rawseti(lua, 3, i);
    }
    sort_items(lua, count, lua_isnil(lua, 2) ? is_less : ask_for_order);
    for (int i = 1; i <= count; ++i) {
        lua_rawgeti(lua, 3, i);
        pop_into_item(lua, i);
    }
    return 0;
}

}  // namespace

void check_indexable(lua_State* lua, int index) {
    if (view_at(lua, index) == nullptr) luaL_checktype(lua, index, LUA_TTABLE);
}

std::int64_t length_at(lua_State* lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) return static_cast<std::int64_t>(raw_length(lua, index));
    if (!lua_istable(lua, index) && view_at(lua, index) == nullptr)
        return luaL_error(lua, "attempt to get length of a %s value", luaL_typename(lua, index));
    if (luaL_callmeta(lua, index, "__len") == 0) return find_border(lua, index);
    const std::int64_t length = check_whole(lua, lua_gettop(lua));
    lua_pop(lua, 1);
    return std::clamp<std::int64_t>(length, 0, longest_list);
}

void sort_items(lua_State* lua, int count, bool (*precedes)(lua_State* lua, int a, int b)) {
    if (count < 2) return;
    const int list = lua_gettop(lua);
    lua_createtable(lua, count, 0);
    int from = list;
    int to = list + 1;
    const auto merge = [&](int left, int middle, int end) {
        for (int next = left, right = middle; next < end; ++next) {
            lua_rawgeti(lua, from, left);
            lua_rawgeti(lua, from, right);
            const bool takes_right = left == middle || (right < end && precedes(lua, list + 3, list + 2));
            lua_remove(lua, takes_right ? -2 : -1);
            lua_rawseti(lua, to, next);
            ++(takes_right ? right : left);
        }
    };
    for (int run = 1; run < count; run *= 2, std::swap(from, to)) {
        for (int left = 1; left <= count; left += 2 * run)
            merge(left, std::min(left + run, count + 1), std::min(left + 2 * run, count + 1));
    }
    lua_pushvalue(lua, from);
    lua_replace(lua, list);
    lua_settop(lua, list);
}

void replace_table_functions(lua_State* lua) {
    constexpr auto functions = std::to_array<luaL_Reg>({{"concat", guarded<join_items>},
                                                        {"insert", insert_item},
                                                        {"pack", pack_items},
                                                        {"remove", remove_item},
                                                        {"sort", sort_list},
                                                        {"unpack", unpack_items}});
    replace_functions(lua, "table", functions);
    replace_functions(lua, "_G", std::to_array<luaL_Reg>({{"rawlen", measure_raw}}));
}

}  // namespace formic::lua
