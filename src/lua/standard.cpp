#include "lua/standard.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "lua/agents.hpp"
#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"
#include "lua/vectors.hpp"

namespace formic::lua {
namespace {

// No instructions are counted in a finalizer or in the handler of `xpcall`. After a match, LuaJIT's `gmatch`
// and `gsub` find an empty one too.
constexpr std::string_view prelude = R"lua(
local write, list_keys, load_text = ...
local setmetatable, getmetatable, pcall, type, rawget = setmetatable, getmetatable, pcall, type, rawget
local error, select, tostring, tonumber, max = error, select, tostring, tonumber, math.max
local concat, move = table.concat, table.move
local rep, find, sub, gsub = string.rep, string.find, string.sub, string.gsub
for _, name in ipairs{"dofile", "loadfile", "loadstring", "collectgarbage", "gcinfo", "getfenv", "setfenv",
                      "newproxy", "coroutine", "warn"} do _G[name] = nil end
string.dump, math.randomseed, unpack = nil, nil, table.unpack
function string.rep(text, count, gap)
  return text == "" and (gap or "") == "" and "" or rep(text, count, gap)
end
function table.move(from, first, last, ...)
  if type(from) == "userdata" or type((select(2, ...))) == "userdata" then error("table.move needs tables", 2) end
  if last + 0.0 - first > 1e7 then error("table.move takes at most 10,000,000 items", 2) end
  return move(from, first, last, ...)
end
function load(chunk, name, _, environment)
  if type(chunk) == "function" then
    local parts = {}
    for part in chunk do
      if part == "" then break end
      parts[#parts + 1] = part
    end
    chunk, name = concat(parts), name or "=(load)"
  end
  return load_text(chunk, name or chunk, environment or _G)
end
function _G.setmetatable(object, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("__gc is not available here", 2) end
  return setmetatable(object, meta)
end
local function handle(handler, fine, ...) if fine then return true, ... end return false, handler(...) end
function xpcall(body, handler, ...) return handle(handler, pcall(body, ...)) end
function pairs(object)
  if type(object) == "userdata" and getmetatable(object) == "view" then return object() end
  if type(object) ~= "table" then error("pairs needs a table, not " .. type(object), 2) end
  local meta = getmetatable(object)
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(object) end
  local keys, place = list_keys(object), 0
  return function()
    repeat place = place + 1 until keys[place] == nil or rawget(object, keys[place]) ~= nil
    return keys[place], rawget(object, keys[place])
  end
end
function print(...)
  local parts = {...}
  for i = 1, select("#", ...) do parts[i] = tostring(parts[i]) end
  write(concat(parts, " "))
end
local function matches(text, pattern, from)
  local ended, search
  local function found(first, last, capture, ...)
    if not first then from = #text + 2 return nil end
    if last + 1 == ended then from = ended + 1 return search() end
    from, ended = last + 1, last + 1
    return first, last, capture or sub(text, first, last), ...
  end
  function search() if from <= #text + 1 then return found(find(text, pattern, from)) end end
  return search
end
local function captures(_, _, ...) return ... end
function string.gmatch(text, pattern, from)
  from = from or 1
  local search = matches(text, (gsub(pattern, "^%^", "%%^")), max(1, from < 0 and #text + from + 1 or from))
  return function() return captures(search()) end
end
local function replacement(text, with, first, last, ...)
  if not first then return nil end
  if type(with) == "function" then return first, last, (with(...)) end
  if type(with) == "table" then return first, last, with[...] end
  local parts = {[0] = sub(text, first, last), ...}
  return first, last, (gsub(with, "%%(.?)", function(sign)
    if sign == "%" then return sign end
    return tostring(parts[tonumber(sign)] or error("invalid '%" .. sign .. "' in replacement", 0))
  end))
end
function string.gsub(text, pattern, with, most)
  if type(with) ~= "function" and type(with) ~= "table" then with = sub(with, 1) end
  local search, parts, copied, count = matches(text, pattern, 1), {}, 1, 0
  while count < (most or count + 1) and (count == 0 or sub(pattern, 1, 1) ~= "^") do
    local first, last, value = replacement(text, with, search())
    if not first then break end
    parts[2 * count + 1], parts[2 * count + 2] = sub(text, copied, first - 1), value or sub(text, first, last)
    copied, count = last + 1, count + 1
  end
  return concat(parts) .. sub(text, copied), count
end
)lua";

const Visit* present_visit(lua_State* lua) {
    const Realm* const realm = Sandbox::of(lua)->realm();
    return realm != nullptr ? realm->visit : nullptr;
}

int write_line(lua_State* lua) {
    const Visit* const visit = present_visit(lua);
    const std::string_view text = expect_text(lua, 1, "a text");
    if (visit != nullptr && visit->call != nullptr) {
        log_line(*visit, text);
    } else {
        fmt::print(stderr, "{}\n", text);
    }
    return 0;
}

int draw_in_sandbox(lua_State* lua) {
    const Visit* const visit = present_visit(lua);
    if (visit == nullptr)
        refuse("math.random draws from an agent's stream, so it works only in a function for one");
    return draw_random(lua, *Sandbox::of(lua)->realm(), 1);
}

// (text, name, environment)
int load_chunk(lua_State* lua) {
    if (Sandbox::of(lua)->push_chunk(lua, expect_text(lua, 1, "the text of a chunk"),
                                     luaL_checkstring(lua, 2), 3))
        return 1;
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
}

// The first upvalue is the function. It gives the results.
int call_replaced(lua_State* lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    const int results = lua_gettop(lua);
    luaL_checkstack(lua, 1, nullptr);
    for (int i = 1; i <= results; ++i) {
        if (!is_integer_at(lua, i)) continue;
        push_count(lua, lua_tointeger(lua, i));
        lua_replace(lua, i);
    }
    return results;
}

int call_adapted(lua_State* lua) {
    const std::string_view kinds = text_at(lua, lua_upvalueindex(2));
    for (int index = 1, count = std::max(lua_gettop(lua), 1); index <= count; ++index) {
        const char kind = kinds[std::min<std::size_t>(index, kinds.size()) - 1];
        if (kind == '.' || (index > 1 && lua_isnil(lua, index))) continue;
        if (kind == 's') {
            spell_in_place(lua, index);
            luaL_checkstring(lua, index);
            continue;
        }
        const std::int64_t number = check_whole(lua, index);
        if (kind == 'p' && number > std::ssize(text_at(lua, 1)) + 1) return lua_pushnil(lua), 1;
    }
    return call_replaced(lua);
}

int value_to_text(lua_State* lua) {
    lua_settop(lua, 1);
    spell_in_place(lua, 1);
    return lua_type(lua, 1) == LUA_TSTRING ? 1 : call_replaced(lua);
}

int value_to_number(lua_State* lua) {
    if (lua_gettop(lua) > 1 && !lua_isnil(lua, 2))
        return check_whole(lua, 2), spell_in_place(lua, 1), call_replaced(lua);
    if (lua_type(lua, 1) != LUA_TSTRING) return call_replaced(lua);
    // LuaJIT would take "inf", "nan" and "0b1" too.
    const std::string_view text = text_at(lua, 1);
    const bool is_hex = text.find_first_of("xX") != std::string_view::npos;
    if (text.find_first_of(is_hex ? "nN" : "nNbB") != std::string_view::npos) return lua_pushnil(lua), 1;
    call_replaced(lua);
    if (lua_type(lua, 1) == LUA_TNUMBER && !is_integer_at(lua, 1))
        lua_pushnumber(lua, lua_tonumber(lua, 1) + 0.0);
    return 1;
}

void open_own_libraries(lua_State* lua) {
    constexpr auto libraries = std::to_array<luaL_Reg>({
        {"_G", luaopen_base}, {"table", luaopen_table}, {"string", luaopen_string}, {"math", luaopen_math},
#if LUA_VERSION_NUM > 501
            {"utf8", luaopen_utf8},
#endif
    });
    for (const auto& [name, open] : libraries) {
        lua_pushcfunction(lua, open);
        lua_pushstring(lua, name);
        lua_call(lua, 1, 1);
        lua_setglobal(lua, name);
    }
}

}  // namespace

void open_standard_library(lua_State* lua) {
    const int top = lua_gettop(lua);
    open_own_libraries(lua);
    lua_getglobal(lua, "_G");
    add_vector_makers(lua);
    replace_functions(lua, "_G",
                      std::to_array<luaL_Reg>({{"tostring", value_to_text}, {"tonumber", value_to_number}}));
    replace_functions(lua, "math", std::to_array<luaL_Reg>({{"random", guarded<draw_in_sandbox>}}));
    adapt_function(lua, "_G", "select", ".");
    replace_traversals(lua);
    replace_table_functions(lua);
    replace_string_functions(lua);
    replace_maths_functions(lua);
    if (!Sandbox::of(lua)->push_chunk(lua, prelude, prelude_name)) lua_error(lua);
    lua_pushcfunction(lua, guarded<write_line>);
    lua_pushcfunction(lua, guarded<list_keys>);
    lua_pushcfunction(lua, guarded<load_chunk>);
    lua_call(lua, 3, 0);
    adapt_function(lua, "string", "gmatch", "ssi.");
    adapt_function(lua, "string", "gsub", "ss.i.");
    lua_settop(lua, top);
}

void replace_functions(lua_State* lua, const char* library, std::span<const luaL_Reg> functions) {
    lua_getglobal(lua, library);
    for (const auto& [name, function] : functions) {
        lua_getfield(lua, -1, name);
        lua_pushcclosure(lua, function, 1);
        lua_setfield(lua, -2, name);
    }
    lua_pop(lua, 1);
}

void adapt_function(lua_State* lua, const char* library, const char* name, const char* arguments) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushstring(lua, arguments);
    lua_pushcclosure(lua, call_adapted, 2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void push_count(lua_State* lua, std::int64_t count) {
    push_whole(lua, count, Sandbox::of(lua)->has_integers());
}

}  // namespace formic::lua
