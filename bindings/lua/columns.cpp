// One variable of all agents, or one part of a vector, by row.
#include <algorithm>
#include <cstddef>

#include "base/maths.hpp"
#include "parts.hpp"

namespace formic::lua {
namespace {

/// Its view is asked anew for each element that may have run a finalizer.
struct Lane {
    const detail::ColumnView& view;
    std::string name;
    Type type;
    std::size_t stride;
    std::size_t offset;

    [[nodiscard]] std::size_t rows() const { return view.roster->rows; }
    [[nodiscard]] std::byte* at(std::size_t row) const {
        return static_cast<std::byte*>(view.data) + row * stride + offset;
    }
    [[nodiscard]] float& real(std::size_t row) const { return *reinterpret_cast<float*>(at(row)); }
    [[nodiscard]] Value read(const Call& call, int index) const {
        const Enumeration* const values =
            view.variable != nullptr ? view.variable->enumeration.get() : nullptr;
        return call.realm().read(call.lua, index, type, name, values);
    }
    void write(std::size_t row, const Value& value) const {
        std::memcpy(at(row), value.bits().data(), bytes_in(type));
    }
};

const Lane& lane_of(Call& call) {
    return call.object<Lane>(1, column_class);
}

// The key is at 2.
std::size_t keyed_row(const Call& call, const Lane& lane) {
    if (lua_type(call.lua, 2) == LUA_TNUMBER) return call.whole(2, "a row", 1, lane.rows()) - 1;
    if (box_at<AgentBox>(call.lua, 2) == nullptr)
        refuse("expected a row or an agent, not {}", describe(call.lua, 2));
    const Agent agent = call.agent(2);
    if (!lane.view.roster->holds(agent))
        refuse("the agent is not a living one of those that have this '{}'", lane.name);
    return agent.row;
}

int get_element(Call& call) {
    const Lane& lane = lane_of(call);
    return call.give(value_at(lane.at(keyed_row(call, lane)), lane.type));
}

int set_element(Call& call) {
    const Lane& lane = lane_of(call);
    const Value value = lane.read(call, 3);
    return lane.write(keyed_row(call, lane), value), 0;
}

int read_column(Call& call) {
    lua_State* const lua = call.lua;
    const Lane& lane = lane_of(call);
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) {
        lua_createtable(lua, static_cast<int>(lane.rows()), 0);
        lua_replace(lua, 2);
    }
    if (!lua_istable(lua, 2)) refuse("expected a list to fill, not {}", describe(lua, 2));
    for (std::size_t row = 0; row < lane.rows(); ++row) {
        if (lane.type == Type::Float) {
            lua_pushnumber(lua, lane.real(row));
        } else {
            call.give(value_at(lane.at(row), lane.type));
        }
        lua_rawseti(lua, 2, static_cast<int>(row) + 1);
    }
    for (std::size_t last = raw_length(lua, 2); last > lane.rows(); --last) {
        lua_pushnil(lua);
        lua_rawseti(lua, 2, static_cast<int>(last));
    }
    return 1;
}

// Gives the first row whose item is not a number. Popping many at once saves a third of the calls.
std::size_t write_floats(lua_State* lua, const Lane& lane) {
    constexpr std::size_t at_once = 64;
    luaL_checkstack(lua, at_once + LUA_MINSTACK, nullptr);
    for (std::size_t row = 0; row < lane.rows(); ++row) {
        if (row % at_once == 0) lua_settop(lua, 2);
#if LUA_VERSION_NUM == 501
        lua_rawgeti(lua, 2, static_cast<int>(row) + 1);
        if (lua_type(lua, -1) != LUA_TNUMBER) return row;
#else
        if (lua_rawgeti(lua, 2, static_cast<lua_Integer>(row) + 1) != LUA_TNUMBER) return row;
#endif
        lane.real(row) = maths::canonical(static_cast<float>(lua_tonumber(lua, -1)));
    }
    return lane.rows();
}

int write_column(Call& call) {
    lua_State* const lua = call.lua;
    const Lane& lane = lane_of(call);
    if (!lua_istable(lua, 2)) refuse("expected a list with a value for each row, not {}", describe(lua, 2));
    // A list of agents may end in nils.
    if (const std::size_t given = raw_length(lua, 2);
        given > lane.rows() || (given < lane.rows() && lane.type != Type::Agent))
        refuse("'{}' has {} rows, and the list has {}", lane.name, lane.rows(), given);
    for (std::size_t row = lane.type == Type::Float ? write_floats(lua, lane) : 0; row < lane.rows(); ++row) {
        lua_settop(lua, 2);
        lua_rawgeti(lua, 2, static_cast<int>(row) + 1);
        lane.write(row, lane.read(call, 3));
    }
    return 0;
}

int fill_column(Call& call) {
    const Lane& lane = lane_of(call);
    const Value value = lane.read(call, 2);
    for (std::size_t row = 0; row < lane.rows(); ++row) lane.write(row, value);
    return 0;
}

// Other types have bit patterns that mean nothing.
const Lane& packed_lane_of(Call& call) {
    const Lane& lane = lane_of(call);
    if (lane.stride != bytes_in(lane.type) || (lane.type != Type::Int && !holds_floats(lane.type)))
        refuse("only a whole column of floats, ints or vectors has bytes, and '{}' is not one", lane.name);
    return lane;
}

int read_packed(Call& call) {
    const Lane& lane = packed_lane_of(call);
    // A copy, since LuaJIT may run a finalizer before it has read a text.
    const std::string& bytes = call.keep(
        std::string(std::string_view(static_cast<const char*>(lane.view.data), lane.rows() * lane.stride)));
    return call.give_text(bytes);
}

int write_packed(Call& call) {
    const Lane& lane = packed_lane_of(call);
    const std::string_view bytes = call.text(2, "a string of bytes");
    if (bytes.size() != lane.rows() * lane.stride)
        refuse("'{}' has {} rows of {} bytes, and the string has {} bytes", lane.name, lane.rows(),
               lane.stride, bytes.size());
    if (lane.type == Type::Int) return std::ranges::copy(bytes, static_cast<char*>(lane.view.data)), 0;
    auto* const floats = static_cast<float*>(lane.view.data);
    for (std::size_t i = 0; i < bytes.size() / sizeof(float); ++i) {
        float value = 0;
        std::memcpy(&value, bytes.data() + i * sizeof value, sizeof value);
        floats[i] = maths::canonical(value);
    }
    return 0;
}

/// The float that the key at 2 means, if that takes no more than a look.
float* plain_element(lua_State* lua) {
    const Handle* const handle = box_at<Handle>(lua, 1);
    if (handle == nullptr || handle->kind != &column_class || !handle->object || !handle->realm->is_open())
        return nullptr;
    const Lane& lane = *static_cast<const Lane*>(handle->object.get());
    if (lane.type != Type::Float || lua_type(lua, 2) != LUA_TNUMBER) return nullptr;
    const double row = lua_tonumber(lua, 2);
    if (!(row >= 1 && row <= static_cast<double>(lane.rows()))) return nullptr;
    const auto whole = static_cast<std::uint32_t>(row);
    return whole == row ? &lane.real(whole - 1) : nullptr;
}

// The upvalues of these two are the method that does any other case, and the table of methods.
int index_column(lua_State* lua) {
    if (const float* const element = plain_element(lua)) return lua_pushnumber(lua, *element), 1;
    if (lua_type(lua, 2) == LUA_TSTRING) return lua_gettable(lua, lua_upvalueindex(2)), 1;
    return pass_on(lua, call_arguments(lua, lua_upvalueindex(1)));
}

int assign_to_column(lua_State* lua) {
    float* const element = plain_element(lua);
    if (element == nullptr || lua_type(lua, 3) != LUA_TNUMBER)
        return pass_on(lua, call_arguments(lua, lua_upvalueindex(1)));
    *element = float_from(lua_tonumber(lua, 3));
    return 0;
}

constexpr auto column_methods = std::to_array<Method>({
    {"__len", [](Call& call) { return call.give_count(lane_of(call).rows()); }},
    {"__get", get_element},
    {"__set", set_element},
    {"read", read_column},
    {"write", write_column},
    {"fill", fill_column},
    {"read_bytes", read_packed},
    {"write_bytes", write_packed},
});

void push_column_metatable(lua_State* lua) {
    push_metatable(lua, column_class);
    lua_getfield(lua, -1, "__get");
    lua_getfield(lua, -2, "__index");
    lua_pushcclosure(lua, index_column, 2);
    lua_setfield(lua, -2, "__index");
    lua_getfield(lua, -1, "__set");
    lua_pushcclosure(lua, assign_to_column, 1);
    lua_setfield(lua, -2, "__newindex");
}

Lane find_lane(const runtime::PopulationRunner& runner, std::string_view name) {
    const runtime::AgentTable& table = runner.table();
    const std::string_view whole = name.substr(0, name.find('.'));
    const std::uint32_t index = accept(table.variables().find(whole));
    const runtime::Variable& variable = table.program().variables[index];
    if (!variable.is_column()) refuse("'{}' is a param, which has no column; use set_param or set", whole);
    const Type type = variable.type();
    if (variable.collection)
        refuse("'{}' is a {}, which each agent gives in place: use agent.{}", whole, name_of(type), whole);
    Lane lane{runner.handles().view(index), std::string(name), type, bytes_in(type), 0};
    if (whole == name) return lane;
    constexpr std::array<std::string_view, 3> parts{".x", ".y", ".z"};
    const auto part =
        static_cast<std::size_t>(std::ranges::find(parts, name.substr(whole.size())) - parts.begin());
    if ((type != Type::Vec2 && type != Type::Vec3) || part >= words_in(type))
        refuse("'{}' has the type {}, which has no part '{}'", whole, name_of(type),
               name.substr(whole.size() + 1));
    lane.type = Type::Float;
    lane.offset = part * sizeof(float);
    return lane;
}

#ifdef LUAJIT_VERSION
static_assert(offsetof(detail::ColumnView, data) == 0 &&
                  offsetof(detail::ColumnView, roster) == sizeof(void*) &&
                  offsetof(detail::RosterView, rows) == sizeof(void*),
              "the declaration below must match");

// No address of an element is kept: each access goes through the view, which follows the column when it
// moves. What is out of the ordinary, NaN included, goes to the functions that were there before. Outside
// compiled code, fetching a pointer allocates, and so can run a finalizer that moves the column or closes the
// world. So the view's words are compared before and after, which allocates nothing.
constexpr std::string_view access_source = R"(
local has_ffi, ffi = pcall(require, "ffi")
if not has_ffi then return function() end end
local type, tobit = type, require("bit").tobit
local last = ffi.sizeof("void*") / 4 - 1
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
  local words = ffi.cast("const int32_t*", view)
  local function locate(row)
    if type(row) ~= "number" or row ~= tobit(row) or row < 1 then return nil end
    local index = row * stride + offset
    if not open[0] then return nil end
    local a, b, c, d = words[0], words[last], words[last + 1], words[2 * last + 1]
    local data = view.data
    if not open[0] then return nil end
    local roster = view.roster
    if open[0] and a == words[0] and b == words[last] and c == words[last + 1] and d == words[2 * last + 1] and
       row <= roster.rows then return index, data end
  end
  function meta.__index(column, row)
    local index, data = locate(row)
    if index then return data[index] end
    return get(column, row)
  end
  function meta.__newindex(column, row, value)
    local index, data = locate(row)
    if not (index and fit(value)) then return set(column, row, value) end
    data[index] = value
  end
end
)";

void push_address(lua_State* lua, const void* address) {
    lua_pushlightuserdata(lua, const_cast<void*>(address));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

/// Under LuaJIT, has the column's metatable, which is on top, reach floats, ints and bools through the FFI. A
/// loop over them then compiles to loads and stores, with its checks.
void compile_access(lua_State* lua, const Realm& realm, const Lane& lane) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "formic.access");
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        if (luaL_loadbuffer(lua, access_source.data(), access_source.size(), "=formic") != 0) lua_error(lua);
        lua_call(lua, 0, 1);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, "formic.access");
    }
    lua_pushvalue(lua, -2);
    push_text(lua, name_of(lane.type));
    push_address(lua, &realm.is_open());
    push_address(lua, &lane.view);
    for (const std::size_t bytes : {lane.stride, lane.offset})
        lua_pushinteger(lua, static_cast<lua_Integer>(bytes / bytes_in(lane.type)));
    lua_call(lua, 6, 0);
}
#else
void compile_access(lua_State* /*lua*/, const Realm& /*realm*/, const Lane& /*lane*/) {}
#endif

}  // namespace

const Class column_class{"column", column_methods};

int make_column(Call& call) {
    lua_State* const lua = call.lua;
    const Population& population = *call.object<Population*>(1, population_class);
    const std::string_view name = call.text(2, "the name of a variable");
    Handle& handle = push_handle(lua, column_class, &call.realm());
    handle.object = std::make_shared<Lane>(find_lane(runtime::Internals::runner_of(population), name));
    const Lane& lane = *static_cast<const Lane*>(handle.object.get());
    push_column_metatable(lua);
    compile_access(lua, call.realm(), lane);
    lua_setmetatable(lua, -2);
    return 1;
}

}  // namespace formic::lua
