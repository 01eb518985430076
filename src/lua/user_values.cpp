#include "lua/user_values.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"

namespace formic::lua {
namespace {

/// From here on, a double may stand for more than one whole number.
constexpr std::uint64_t first_inexact = std::uint64_t{1} << 53U;

template <class Whole>
std::optional<std::uint64_t> parse_whole(std::string_view text, int base = 10) {
    Whole value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return static_cast<std::uint64_t>(value);
}

// LuaJIT has no calls in C for the values of its FFI. It shows the two that matter as 5ULL and -5LL.
std::optional<std::uint64_t> read_ffi_integer(lua_State* lua, int index) {
    if (std::string_view(luaL_typename(lua, index)) != "cdata" ||
        luaL_callmeta(lua, index, "__tostring") == 0)
        return std::nullopt;
    const std::string_view text = lua_type(lua, -1) == LUA_TSTRING ? text_at(lua, -1) : "";
    std::optional<std::uint64_t> value;
    if (text.ends_with("ULL")) {
        value = parse_whole<std::uint64_t>(text.substr(0, text.size() - 3));
    } else if (text.ends_with("LL")) {
        value = parse_whole<std::int64_t>(text.substr(0, text.size() - 2));
    }
    lua_pop(lua, 1);
    return value;
}

void push_ffi_integer(lua_State* lua, std::uint64_t value) {
    constexpr const char* maker = "formic.uint64";
    lua_getfield(lua, LUA_REGISTRYINDEX, maker);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        if (luaL_loadstring(lua, "local high, low = ... return high * 0x100000000ULL + low") != 0)
            lua_error(lua);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, maker);
    }
    lua_pushnumber(lua, static_cast<std::uint32_t>(value >> 32U));
    lua_pushnumber(lua, static_cast<std::uint32_t>(value));
    lua_call(lua, 2, 1);
}

}  // namespace

std::uint64_t read_user_value(lua_State* lua, int index) {
    if (is_integer_at(lua, index)) return static_cast<std::uint64_t>(lua_tointeger(lua, index));
    if (lua_type(lua, index) == LUA_TNUMBER) {
        const double number = lua_tonumber(lua, index);
        if (number >= 0 && number < static_cast<double>(first_inexact) && number == std::trunc(number))
            return static_cast<std::uint64_t>(number);
        refuse(
            "a user value must be exact, and {} is no whole number from 0 to 2^53 - 1; give a 64-bit integer",
            number);
    }
    if (lua_type(lua, index) == LUA_TSTRING) {
        const std::string_view text = text_at(lua, index);
        const bool is_hex = text.starts_with("0x");
        if (const auto value = parse_whole<std::uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10))
            return *value;
        refuse("'{}' is not a whole number of 64 bits, in decimal or after 0x", text);
    }
    if (const auto value = read_ffi_integer(lua, index)) return *value;
    refuse("a user value is a whole number of 64 bits, not {}", describe(lua, index));
}

void push_user_value(lua_State* lua, const Realm& realm, std::uint64_t value) {
    const bool has_integers = LUA_VERSION_NUM > 501 && realm.has_integers;
    if (has_integers || value < first_inexact)
        return push_whole(lua, static_cast<std::int64_t>(value), has_integers);
    if (Sandbox::of(lua) != nullptr)
        refuse("the user value {} does not fit a double, and this file has no 64-bit integers", value);
    push_ffi_integer(lua, value);
}

}  // namespace formic::lua
