#include "lua/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace formic::lua {
namespace {

template <class... Arguments>
void push_chars(lua_State* lua, Arguments... arguments) {
    std::array<char, 32> text{};
    const char* const end = std::to_chars(text.data(), text.data() + text.size(), arguments...).ptr;
    lua_pushlstring(lua, text.data(), static_cast<std::size_t>(end - text.data()));
}

}  // namespace

void push_number_text(lua_State* lua, double number) {
    if (std::isnan(number)) return push_text(lua, "nan");  // Its sign depends on the processor.
    if (std::trunc(number) == number && std::abs(number) <= 0x1p53)
        return push_chars(lua, static_cast<std::int64_t>(number));
    push_chars(lua, number, std::chars_format::general, 14);
}

void spell_in_place(lua_State* lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER) return;
    index = absolute(lua, index);
    if (is_integer_at(lua, index)) {
        push_chars(lua, lua_tointeger(lua, index));
    } else {
        push_number_text(lua, lua_tonumber(lua, index));
    }
    lua_replace(lua, index);
}

std::int64_t check_whole(lua_State* lua, int index) {
    if (is_integer_at(lua, index)) return lua_tointeger(lua, index);
    const double number = luaL_checknumber(lua, index);
    if (std::trunc(number) != number || number < -0x1p63 || number >= 0x1p63)
        luaL_argerror(lua, index, "number has no integer representation");
    return static_cast<std::int64_t>(number);
}

}  // namespace formic::lua
