#include "compiled_access.hpp"

#include <cstddef>

namespace formic::lua {

#ifdef LUAJIT_VERSION
namespace {

static_assert(offsetof(detail::ColumnView, data) == 0 &&
                  offsetof(detail::ColumnView, roster) == sizeof(void*) &&
                  offsetof(detail::RosterView, rows) == sizeof(void*),
              "the declaration below must match");

// No address of an element is kept: each access goes through the view, which follows the column when it
// moves. What is out of the ordinary, NaN included, goes to the functions that were there before.
constexpr std::string_view access_source = R"(
local has_ffi, ffi = pcall(require, "ffi")
if not has_ffi then return function() end end
local type, tobit = type, require("bit").tobit
local function view_of(element)
  return ffi.typeof("const struct { $* data; const struct { void* generations; int32_t rows; }* roster; }*",
                    ffi.typeof(element))
end
local views = { float = view_of("float"), int = view_of("int32_t"), bool = view_of("bool") }
local fits = {
  float = function(value) return type(value) == "number" and value == value end,
  int = function(value) return type(value) == "number" and value == tobit(value) end,
  bool = function(value) return type(value) == "boolean" end,
}
return function(meta, kind, open, view, stride, offset)
  local get, set, fit = meta.__index, meta.__newindex, fits[kind]
  if not fit then return end
  open, view = ffi.cast("const bool*", open), ffi.cast(views[kind], view)
  stride, offset = ffi.cast("intptr_t", stride), ffi.cast("intptr_t", offset - stride)
  local function has(row)
    return type(row) == "number" and open[0] and row == tobit(row) and row >= 1 and row <= view.roster.rows
  end
  function meta.__index(column, row)
    if has(row) then return view.data[row * stride + offset] end
    return get(column, row)
  end
  function meta.__newindex(column, row, value)
    if not (has(row) and fit(value)) then return set(column, row, value) end
    view.data[row * stride + offset] = value
  end
end
)";

void push_address(lua_State* lua, const void* address) {
    lua_pushlightuserdata(lua, const_cast<void*>(address));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

}  // namespace

void compile_access(lua_State* lua, const Realm& realm, const ElementLayout& layout) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "formic.access");
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        if (luaL_loadbuffer(lua, access_source.data(), access_source.size(), "=formic") != 0) lua_error(lua);
        lua_call(lua, 0, 1);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, "formic.access");
    }
    lua_pushvalue(lua, -2);
    push_text(lua, name_of(layout.type));
    push_address(lua, &realm.is_open());
    push_address(lua, &layout.view);
    for (const std::size_t bytes : {layout.stride, layout.offset})
        lua_pushinteger(lua, static_cast<lua_Integer>(bytes / bytes_in(layout.type)));
    lua_call(lua, 6, 0);
}
#else
void compile_access(lua_State* /*lua*/, const Realm& /*realm*/, const ElementLayout& /*layout*/) {}
#endif

}  // namespace formic::lua
