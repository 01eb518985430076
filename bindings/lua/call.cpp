#include "call.hpp"

#include <algorithm>
#include <cmath>

#include "base/diagnostics.hpp"
#include "base/platform/float_mode.hpp"
#include "lua/agents.hpp"
#include "lua/collections.hpp"

namespace formic::lua {
namespace {

int run_call(lua_State* lua) {
    auto* const call = static_cast<Call*>(lua_touserdata(lua, -1));
    lua_pop(lua, 1);
    return call->run();
}

// The upvalues are `run_call` and the method.
int enter_method(lua_State* lua) {
    int status = 0;
    {
        const platform::StandardFloats floats;
        Call call(lua, *static_cast<const Method*>(lua_touserdata(lua, lua_upvalueindex(2))));
        lua_pushlightuserdata(lua, &call);
        status = call_arguments(lua, lua_upvalueindex(1));
    }
    return pass_on(lua, status);
}

int finalize_handle(lua_State* lua) {
    Handle* const handle = box_at<Handle>(lua, 1);
    if (handle == nullptr) return 0;
    if (handle->kind == &world_class && handle->realm != nullptr) handle->realm->close();
    handle->object.reset();
    return 0;
}

}  // namespace

Handle& Call::handle(int index, const Class& kind) const {
    Handle* const found = box_at<Handle>(lua, index);
    if (found != nullptr && found->kind == &kind) return *found;
    if (found != nullptr) refuse("expected a {}, not a {}", kind.name, found->kind->name);
    const bool is_own =
        std::ranges::any_of(kind.methods, [&](const Method& own) { return &own == &method_; });
    refuse("expected a {}, not {}{}", kind.name, describe(lua, index),
           is_own && index == 1 ? "; call a method with ':'" : "");
}

void* Call::find_object(int index, const Class& kind) {
    const Handle& found = handle(index, kind);
    if (found.realm != nullptr) {
        realm_ = found.realm;
        world_ = realm_->hold();
    }
    if (!found.object) refuse("the {} has been collected", kind.name);
    return found.object == world_ ? world_.get() : kept_.emplace_back(found.object).get();
}

World& Call::idle_world() {
    World& found = world();
    check_idle();
    return found;
}

void Call::check_idle() const {
    // The world's handle has one, and this call another.
    if (world_.use_count() > 2)
        refuse("'{}' cannot be called in the middle of another call to its world", method_.name);
}

Agent Call::agent(int index) const {
    if (box_at<AgentBox>(lua, index) == nullptr) refuse("expected an agent, not {}", describe(lua, index));
    return agent_or_none(index);
}

Agent Call::agent_or_none(int index) const {
    if (lua_isnoneornil(lua, index)) return {};
    const AgentBox& box = expect_agent(lua, index);
    if (box.realm != realm_) refuse("the agent belongs to another world");
    return box.agent;
}

std::string_view Call::text(int index, std::string_view what) const {
    return expect_text(lua, index, what);
}

std::string_view Call::path(int index) const {
    const std::string_view given = text(index, "a path");
    if (given.find('\0') != std::string_view::npos) refuse("a path cannot hold a zero byte");
    return given;
}

double Call::number(int index, std::string_view what) const {
    if (lua_type(lua, index) != LUA_TNUMBER)
        refuse("{} must be a number, not {}", what, describe(lua, index));
    return lua_tonumber(lua, index);
}

std::uint64_t Call::whole(int index, std::string_view what, std::uint64_t low, std::uint64_t high) const {
    const double given = number(index, what);
    if (given != std::trunc(given) || given < static_cast<double>(low) || given > static_cast<double>(high))
        refuse("{} must be a whole number from {} to {}, not {}", what, low, high, given);
    return static_cast<std::uint64_t>(given);
}

bool Call::flag(int index) const {
    if (!lua_isboolean(lua, index)) refuse("expected true or false, not {}", describe(lua, index));
    return lua_toboolean(lua, index) != 0;
}

Items& Call::items(int index, const runtime::Variable& variable) {
    const Collection contents = read_collection(lua, index, *realm_, CollectionType::of(variable));
    Items& kept = keep(runtime::items_of(contents));
    lua_pop(lua, 1);
    return kept;
}

int Call::options(int index, std::initializer_list<const char*> keys) const {
    lua_settop(lua, index);
    if (lua_isnil(lua, index)) return lua_settop(lua, index + static_cast<int>(keys.size())), index + 1;
    if (!lua_istable(lua, index)) refuse("expected a table of options, not {}", describe(lua, index));
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        const std::string_view given = text(-2, "the name of an option");
        if (std::ranges::find(keys, given) != keys.end()) continue;
        refuse("'{}' has no option '{}'{}", method_.name, given, did_you_mean(given, keys));
    }
    for (const char* const key : keys) lua_getfield(lua, index, key);
    return index + 1;
}

int Call::give(const Value& value) const {
    return realm_->push(lua, value), 1;
}

int Call::give_text(std::string_view text) const {
    return push_text(lua, text), 1;
}

int Call::give_count(std::uint64_t count) const {
    return lua_pushinteger(lua, static_cast<lua_Integer>(count)), 1;
}

int Call::give_flag(bool flag) const {
    return lua_pushboolean(lua, static_cast<int>(flag)), 1;
}

int Call::give_failure(const Error& error) const {
    lua_pushnil(lua);
    return 1 + give_text(error.message());
}

int Call::give_outcome(const Status& status) const {
    return status ? give_flag(true) : give_failure(status.error());
}

void add_methods(lua_State* lua, std::span<const Method> methods) {
    for (const Method& method : methods) {
        lua_pushcfunction(lua, guarded<run_call>);
        lua_pushlightuserdata(lua,
                              const_cast<Method*>(&method));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
        lua_pushcclosure(lua, enter_method, 2);
        lua_setfield(lua, -2, method.name);
    }
}

void push_metatable(lua_State* lua, const Class& kind) {
    lua_newtable(lua);
    lua_newtable(lua);
    for (const Method& method : kind.methods) {
        lua_pushvalue(lua, std::string_view(method.name).starts_with("__") ? -2 : -1);
        add_methods(lua, {&method, 1});
        lua_pop(lua, 1);
    }
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, finalize_handle);
    lua_setfield(lua, -2, "__gc");
    for (const char* const key : {"__name", "__metatable"}) {
        lua_pushstring(lua, kind.name);
        lua_setfield(lua, -2, key);
    }
}

Handle& push_handle(lua_State* lua, const Class& kind, Realm* realm) {
    Handle& handle = *new (lua_newuserdata(lua, sizeof(Handle))) Handle{.kind = &kind, .realm = realm};
    const int object = lua_gettop(lua);
    const char* const key = lua_pushfstring(lua, "formic.%s", kind.name);
    lua_getfield(lua, LUA_REGISTRYINDEX, key);
    if (lua_isnil(lua, -1)) {
        push_metatable(lua, kind);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, key);
    }
    lua_setmetatable(lua, object);
    lua_newtable(lua);
    if (realm != nullptr) {
        realm->push_table(lua);
        lua_setfield(lua, -2, "realm");
    }
#if LUA_VERSION_NUM == 501
    lua_setfenv(lua, object);
#else
    lua_setuservalue(lua, object);
#endif
    lua_settop(lua, object);
    return handle;
}

void push_belongings(lua_State* lua, int index) {
#if LUA_VERSION_NUM == 501
    lua_getfenv(lua, index);
#else
    lua_getuservalue(lua, index);
#endif
}

void weigh(lua_State* lua, std::size_t bytes) {
    if (lua_gc(lua, LUA_GCISRUNNING, 0) == 1) lua_gc(lua, LUA_GCSTEP, static_cast<int>(bytes >> 10U) + 1);
}

}  // namespace formic::lua
