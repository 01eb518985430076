#include "lua/api.hpp"

#include "lua/numbers.hpp"

namespace formic::lua {
namespace {

std::string& kept_refusal() {
    static thread_local std::string text;
    return text;
}

// Gives {text, file, line}, for the innermost frame that is in a file.
int locate_error(lua_State* lua) {
    if (luaL_callmeta(lua, 1, "__tostring") != 0) lua_replace(lua, 1);
    spell_in_place(lua, 1);
    const char* text = lua_isstring(lua, 1) != 0
                           ? lua_tostring(lua, 1)
                           : lua_pushfstring(lua, "it raised %s as an error", describe(lua, 1).data());
    lua_createtable(lua, 3, 0);
    const int result = lua_gettop(lua);
    lua_Debug frame{};
    for (int level = 1; lua_getstack(lua, level, &frame) != 0; ++level) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] != '@' || frame.currentline <= 0) continue;
        const std::string_view place =
            lua_pushfstring(lua, "%s:%d: ", &frame.short_src[0], frame.currentline);
        if (std::string_view(text).starts_with(place)) text += place.size();
        lua_pushstring(lua, frame.source + 1);
        lua_rawseti(lua, result, 2);
        lua_pushinteger(lua, frame.currentline);
        lua_rawseti(lua, result, 3);
        break;
    }
    luaL_traceback(lua, lua, text, 1);
    lua_rawseti(lua, result, 1);
    lua_settop(lua, result);
    return 1;
}

// It only reads, so it cannot raise.
Diagnostic take_error(lua_State* lua) {
    const int error = lua_gettop(lua);
    if (!lua_istable(lua, error))
        return {std::string(lua_type(lua, error) == LUA_TSTRING ? text_at(lua, error) : "Lua has failed")};
    for (int part = 1; part <= 3; ++part) lua_rawgeti(lua, error, part);
    std::string_view text = text_at(lua, error + 1);
    // The last frames are Formic's own.
    for (std::size_t last = text.rfind("\n\t");
         last != std::string_view::npos && text.substr(last).starts_with("\n\t[C]");
         last = text.rfind("\n\t"))
        text = text.substr(0, last);
    if (constexpr std::string_view heading = "\nstack traceback:"; text.ends_with(heading))
        text.remove_suffix(heading.size());
    return {std::string(text), std::string(lua_isnil(lua, error + 2) ? "" : text_at(lua, error + 2)),
            static_cast<std::uint32_t>(lua_tointeger(lua, error + 3))};
}

struct Attempt {
    void (*body)(const void* context);
    const void* context;
    std::optional<Diagnostic> failure{};
};

int run_attempt(lua_State* lua) {
    const auto* const attempt = static_cast<const Attempt*>(lua_touserdata(lua, 1));
    lua_settop(lua, 0);
    attempt->body(attempt->context);
    return 0;
}

int attempt_with_handler(lua_State* lua) {
    auto* const attempt = static_cast<Attempt*>(lua_touserdata(lua, 1));
    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, guarded<run_attempt>);
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 1, 0, 2) != 0) attempt->failure = take_error(lua);
    return 0;
}

}  // namespace

void refuse(const Error& error) {
    throw std::runtime_error(error.diagnostics().front().text);
}

void keep_refusal(const std::exception& refusal) {
    kept_refusal() = refusal.what();
}

int raise_refusal(lua_State* lua) {
    return luaL_error(lua, "%s", kept_refusal().c_str());
}

std::optional<Diagnostic> protect(lua_State* lua, void (*body)(const void* context), const void* context) {
    Attempt attempt{body, context};
    const int top = lua_gettop(lua);
#if LUA_VERSION_NUM == 501  // There, even pushing a function can raise.
    const int status = lua_cpcall(lua, guarded<attempt_with_handler>, &attempt);
#else
    if (lua_checkstack(lua, LUA_MINSTACK) == 0) return Diagnostic{"not enough memory"};
    lua_pushcfunction(lua, guarded<attempt_with_handler>);
    lua_pushlightuserdata(lua, &attempt);
    const int status = lua_pcall(lua, 1, 0, 0);
#endif
    if (status != 0) attempt.failure = take_error(lua);
    lua_settop(lua, top);
    return std::move(attempt.failure);
}

int pass_on(lua_State* lua, int status) {
    if (status == 0) return lua_gettop(lua);
#ifdef LUAJIT_VERSION  // Its compiled code takes the thread of the latest call for its own, and an error
                       // leaves that so.
    lua_pushcfunction(lua, [](lua_State*) { return 0; });
    lua_call(lua, 0, 0);
#endif
    if (lua_type(lua, -1) == LUA_TSTRING) {
        luaL_where(lua, 1);
        lua_insert(lua, -2);
        lua_concat(lua, 2);
    }
    return lua_error(lua);
}

lua_State* worker_of(lua_State* lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "formic.worker");
    lua_State* worker = lua_tothread(lua, -1);
    lua_pop(lua, 1);
    if (worker != nullptr) return worker;
    worker = lua_newthread(lua);
#if LUA_VERSION_NUM > 501
    lua_sethook(worker, nullptr, 0, 0);  // It has inherited one.
#endif
    lua_setfield(lua, LUA_REGISTRYINDEX, "formic.worker");
    return worker;
}

void push_weak_registry(lua_State* lua) {
    if (luaL_newmetatable(lua, "formic.weak") == 0) return;
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

std::string_view expect_text(lua_State* lua, int index, std::string_view what) {
    if (lua_type(lua, index) != LUA_TSTRING) refuse("expected {}, not {}", what, describe(lua, index));
    return text_at(lua, index);
}

std::string_view describe(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return "a boolean";
    case LUA_TNUMBER: return "a number";
    case LUA_TSTRING: return "a string";
    case LUA_TTABLE: return "a table";
    case LUA_TFUNCTION: return "a function";
    case LUA_TTHREAD: return "a coroutine";
    default: return "an object";
    }
}

}  // namespace formic::lua
