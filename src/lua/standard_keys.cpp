// Going through a table in the order of its keys. Lua's own order differs from run to run.
#include <tuple>

#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"
#include "lua/standard.hpp"
#include "lua/vectors.hpp"

namespace formic::lua {
namespace {

enum class KeyKind : std::uint8_t { Boolean, Number, Text, Table, Function, Agent, Vector };

KeyKind kind_of_key(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN: return KeyKind::Boolean;
    case LUA_TNUMBER: return KeyKind::Number;
    case LUA_TSTRING: return KeyKind::Text;
    case LUA_TTABLE: return KeyKind::Table;
    default: break;
    }
    if (Sandbox::age_at(lua, index) != 0) return KeyKind::Function;
    if (box_at<AgentBox>(lua, index) != nullptr) return KeyKind::Agent;
    if (box_at<Vector>(lua, index) != nullptr) return KeyKind::Vector;
    refuse("keys that are tokens, views or functions of the library have no order; use a list");
}

// By their texts, such as "wolf#10".
bool agent_precedes(const AgentBox& a, const AgentBox& b) {
    const auto order = [](const AgentBox& box) {
        const std::string& name = box.realm->simulation().agents().table_of(box.agent)->program().name;
        return std::tuple(fmt::format("{}#{}", name, box.agent.row), box.agent.generation);
    };
    return order(a) < order(b);
}

bool key_precedes(lua_State* lua, int a, int b) {
    const KeyKind kind = kind_of_key(lua, a);
    if (const KeyKind other = kind_of_key(lua, b); other != kind) return kind < other;
    switch (kind) {
    case KeyKind::Boolean: return lua_toboolean(lua, a) < lua_toboolean(lua, b);
    case KeyKind::Number:
        if (is_integer_at(lua, a) && is_integer_at(lua, b))
            return lua_tointeger(lua, a) < lua_tointeger(lua, b);
        return lua_tonumber(lua, a) < lua_tonumber(lua, b);
    case KeyKind::Text: return text_at(lua, a) < text_at(lua, b);
    case KeyKind::Agent: return agent_precedes(*box_at<AgentBox>(lua, a), *box_at<AgentBox>(lua, b));
    case KeyKind::Vector: return box_at<Vector>(lua, a)->parts < box_at<Vector>(lua, b)->parts;
    default: return Sandbox::age_at(lua, a) < Sandbox::age_at(lua, b);
    }
}

// Lua 5.4 keeps a whole key as an integer.
void push_key(lua_State* lua, int index) {
    is_integer_at(lua, index) ? push_count(lua, lua_tointeger(lua, index)) : lua_pushvalue(lua, index);
}

// Of the table at 1: those after the key at 2, or all if that is nil.
void push_later_keys(lua_State* lua) {
    lua_newtable(lua);
    const int list = lua_gettop(lua);
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        if (!lua_isnil(lua, 2) && !key_precedes(lua, 2, list + 1)) continue;
        push_key(lua, list + 1);
        lua_rawseti(lua, list, ++count);
    }
    sort_items(lua, count, key_precedes);
}

// With its value in the table at 1.
int give_key(lua_State* lua, int index) {
    if (lua_isnil(lua, index)) return lua_pushnil(lua), 1;
    push_key(lua, index);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

// What `next` keeps of the traversal that it is in, so that it sorts only once. It must not outlast a tick,
// since a save does not have it.
constexpr int traversed_table = lua_upvalueindex(1);
constexpr int traversed_keys = lua_upvalueindex(2);
constexpr int traversed_count = lua_upvalueindex(3);
constexpr int traversed_epoch = lua_upvalueindex(4);

double present_epoch(lua_State* lua) {
    const Realm* const realm = Sandbox::of(lua)->realm();
    return realm != nullptr ? static_cast<double>(realm->simulation().context().epoch) : -1;
}

int give_first_key(lua_State* lua) {
    if (lua_rawequal(lua, 1, traversed_table) != 0) lua_copy(lua, 2, traversed_table);
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        if (lua_isnil(lua, 2) || key_precedes(lua, 3, 2)) lua_copy(lua, 3, 2);
    }
    return give_key(lua, 2);
}

int give_next_key(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) return give_first_key(lua);
    auto count = static_cast<int>(lua_tointeger(lua, traversed_count));
    bool goes_on = lua_rawequal(lua, 1, traversed_table) != 0 &&
                   lua_tonumber(lua, traversed_epoch) == present_epoch(lua);
    if (goes_on) {
        lua_rawgeti(lua, traversed_keys, count);
        goes_on = lua_rawequal(lua, 2, -1) != 0;
    }
    if (!goes_on) {
        push_later_keys(lua);
        lua_replace(lua, traversed_keys);
        lua_copy(lua, 1, traversed_table);
        lua_pushnumber(lua, present_epoch(lua));
        lua_replace(lua, traversed_epoch);
        count = 0;
    }
    int results = 0;
    do {
        lua_settop(lua, 2);
        lua_rawgeti(lua, traversed_keys, ++count);
        results = give_key(lua, 3);
    } while (results == 2 && lua_isnil(lua, -1));
    lua_pushinteger(lua, count);
    lua_replace(lua, traversed_count);
    return results;
}

int give_next_item(lua_State* lua) {
    push_count(lua, static_cast<std::int64_t>(static_cast<std::uint64_t>(check_whole(lua, 2)) + 1));
    lua_pushvalue(lua, -1);
    lua_gettable(lua, 1);
    return lua_isnil(lua, -1) ? 1 : 2;
}

// The upvalue is `give_next_item`.
int begin_items(lua_State* lua) {
    check_indexable(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    push_count(lua, 0);
    return 3;
}

}  // namespace

int list_keys(lua_State* lua) {
    lua_settop(lua, 2);
    return push_later_keys(lua), 1;
}

void replace_traversals(lua_State* lua) {
    constexpr int traversal_upvalues = 4;
    lua_settop(lua, lua_gettop(lua) + traversal_upvalues);
    lua_pushcclosure(lua, guarded<give_next_key>, traversal_upvalues);
    lua_setglobal(lua, "next");
    lua_pushcfunction(lua, give_next_item);
    lua_pushcclosure(lua, begin_items, 1);
    lua_setglobal(lua, "ipairs");
}

}  // namespace formic::lua
