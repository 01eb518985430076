// Lua 5.4 or LuaJIT, and the two ways across the border.
//
// A Lua error jumps over C++ frames without running destructors. So no object that has one may be alive
// across a Lua call that can raise, as any that allocates or runs a metamethod can. Formic's own errors are
// thrown, and become Lua errors in `guarded`.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <lua.hpp>

#include <formic/result.hpp>

namespace formic::lua {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...));
}
[[noreturn]] void refuse(const Error& error);
inline void accept(const Status& status) {
    if (!status) refuse(status.error());
}
template <class T>
T accept(Result<T> result) {
    if (!result) refuse(result.error());
    return *std::move(result);
}

/// Keeps the text of the exception that is being handled, and then raises it.
void keep_refusal(const std::exception& refusal);
int raise_refusal(lua_State* lua);

/// A function for Lua to call, which may throw.
template <int (*Function)(lua_State*)>
int guarded(lua_State* lua) {
    try {
        return Function(lua);
    } catch (const std::exception& refusal) {
        keep_refusal(refusal);
    }
    return raise_refusal(lua);
}

/// Runs `body` on an empty stack. It may raise or throw, which gives the message with its place and
/// traceback.
std::optional<Diagnostic> protect(lua_State* lua, void (*body)(const void* context), const void* context);
template <class Body>
std::optional<Diagnostic> protect(lua_State* lua, const Body& body) {
    return protect(
        lua, [](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
}

/// Gives all the values on the stack to `function`, and leaves its results or its error. It does not raise.
inline int call_arguments(lua_State* lua, int function) {
    lua_pushvalue(lua, function);
    lua_insert(lua, 1);
    return lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
}
/// Ends a function with the outcome of `call_arguments`. An error gets the place of that function's caller.
int pass_on(lua_State* lua, int status);

/// A thread that lasts as long as the Lua state, on which to call it back whichever coroutine is running.
lua_State* worker_of(lua_State* lua);
/// Pushes a table with weak values, for finding what somebody else keeps alive.
void push_weak_registry(lua_State* lua);

inline std::size_t raw_length(lua_State* lua, int index) {
#if LUA_VERSION_NUM == 501
    return lua_objlen(lua, index);
#else
    return lua_rawlen(lua, index);
#endif
}

/// In Lua 5.4 it has no room for a value of the user's.
inline void* new_userdata(lua_State* lua, std::size_t bytes) {
#if LUA_VERSION_NUM == 501
    return lua_newuserdata(lua, bytes);
#else
    return lua_newuserdatauv(lua, bytes, 0);
#endif
}

inline int absolute(lua_State* lua, int index) {
    return index < 0 && index > LUA_REGISTRYINDEX ? lua_gettop(lua) + index + 1 : index;
}

/// The value must be a string.
inline std::string_view text_at(lua_State* lua, int index) {
    std::size_t length = 0;
    const char* const text = lua_tolstring(lua, index, &length);
    return {text, length};
}
/// Refuses anything but a string, as `what`.
std::string_view expect_text(lua_State* lua, int index, std::string_view what);
inline void push_text(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}
/// Such as "a string" or "nil".
std::string_view describe(lua_State* lua, int index);

/// The userdata, if it is a `Box` whose `tag` is as `Box{}` has it.
template <class Box>
Box* box_at(lua_State* lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || raw_length(lua, index) != sizeof(Box)) return nullptr;
    auto* const box = static_cast<Box*>(lua_touserdata(lua, index));
    return box->tag == Box{}.tag ? box : nullptr;
}

}  // namespace formic::lua
