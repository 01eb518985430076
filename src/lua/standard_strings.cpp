#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "lua/numbers.hpp"
#include "lua/standard.hpp"

namespace formic::lua {
namespace {

/// Such as `%-8.3f`.
struct Conversion {
    std::string_view modifiers;
    char letter = 0;
    bool to_the_left = false;
    std::size_t width = 0;
    std::size_t precision = std::string_view::npos;
};

// From just after the `%`.
Conversion take_conversion(std::string_view& format) {
    constexpr std::size_t most_flags = 5;
    std::size_t end = std::min({format.find_first_not_of("-+ #0"), format.size(), most_flags});
    const auto take_number = [&] {
        std::size_t number = 0;
        for (int digits = 0; digits < 2 && end < format.size() && is_digit(format[end]); ++digits)
            number = number * 10 + static_cast<std::size_t>(format[end++] - '0');
        return number;
    };
    Conversion conversion{.to_the_left = contains(format.substr(0, end), "-")};
    conversion.width = take_number();
    if (format.substr(end).starts_with('.')) {
        ++end;
        conversion.precision = take_number();
    }
    conversion.modifiers = format.substr(0, end);
    if (end < format.size()) conversion.letter = format[end++];
    format.remove_prefix(end);
    return conversion;
}

// LuaJIT rounds halves in its own way, so both use the C library, which is exact.
template <class Number>
void push_printed(lua_State* lua, const Conversion& conversion, std::string_view size, Number number) {
    std::array<char, 16> format{};
    std::array<char, 512> text{};
    fmt::format_to(format.data(), "%{}{}{}", conversion.modifiers, size, conversion.letter);
    const int length = std::snprintf(text.data(), text.size(), format.data(), number);
    lua_pushlstring(lua, text.data(), static_cast<std::size_t>(std::max(length, 0)));
}

void push_padded(lua_State* lua, const Conversion& conversion, int argument) {
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, argument);
    lua_call(lua, 1, 1);
    const std::string_view text =
        expect_text(lua, -1, "a string from '__tostring'").substr(0, conversion.precision);
    std::array<char, 100> spaces{};
    spaces.fill(' ');
    const std::string_view padding(spaces.data(), conversion.width - std::min(conversion.width, text.size()));
    push_text(lua, conversion.to_the_left ? text : padding);
    push_text(lua, conversion.to_the_left ? padding : text);
    lua_concat(lua, 2);
    lua_remove(lua, -2);
}

void push_quoted(lua_State* lua, int argument) {
    if (lua_type(lua, argument) == LUA_TNUMBER && !is_integer_at(lua, argument))
        return push_printed(lua, {".17", 'g'}, "", lua_tonumber(lua, argument));
    if (lua_type(lua, argument) != LUA_TSTRING) return push_padded(lua, {}, argument);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushliteral(lua, "%q");
    lua_pushvalue(lua, argument);
    lua_call(lua, 2, 1);
}

void push_converted(lua_State* lua, const Conversion& conversion, int argument) {
    const auto is_one_of = [&](std::string_view letters) {
        return contains(letters, {&conversion.letter, 1});
    };
    if (is_one_of("s")) return push_padded(lua, conversion, argument);
    if (is_one_of("q")) return push_quoted(lua, argument);
    if (is_one_of("c"))
        return push_printed(lua, conversion, "", static_cast<int>(check_whole(lua, argument)));
    if (is_one_of("diuoxX"))
        return push_printed(lua, conversion, "ll", static_cast<long long>(check_whole(lua, argument)));
    if (!is_one_of("aAeEfgG"))
        refuse("invalid conversion '%{}{}' to 'format'", conversion.modifiers,
               std::string_view(&conversion.letter, conversion.letter != 0 ? 1 : 0));
    const double number = luaL_checknumber(lua, argument);
    push_printed(lua, conversion, "", std::isnan(number) ? std::abs(number) : number);
}

// The upvalues are Lua's own `format`, and `tostring`.
int format_values(lua_State* lua) {
    spell_in_place(lua, 1);
    luaL_checkstring(lua, 1);
    std::string_view format = text_at(lua, 1);
    const int last = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (int argument = 1; !format.empty(); lua_concat(lua, lua_gettop(lua) - last)) {
        const std::size_t plain = std::min(format.find('%'), format.size());
        push_text(lua, format.substr(0, plain));
        format.remove_prefix(plain);
        if (format.starts_with("%%")) {
            lua_pushliteral(lua, "%");
            format.remove_prefix(2);
        } else if (!format.empty()) {
            format.remove_prefix(1);
            if (++argument > last) luaL_argerror(lua, argument, "no value");
            push_converted(lua, take_conversion(format), argument);
        }
    }
    return 1;
}

}  // namespace

void replace_string_functions(lua_State* lua) {
    constexpr auto signatures = std::to_array<std::array<const char*, 2>>({{"byte", "sii."},
                                                                           {"char", "i"},
                                                                           {"find", "ssp."},
                                                                           {"len", "s."},
                                                                           {"lower", "s."},
                                                                           {"match", "ssp."},
                                                                           {"rep", "sis."},
                                                                           {"reverse", "s."},
                                                                           {"sub", "sii."},
                                                                           {"upper", "s."}});
    for (const auto& [name, arguments] : signatures) adapt_function(lua, "string", name, arguments);
    lua_getglobal(lua, "string");
    lua_getfield(lua, -1, "format");
    lua_getglobal(lua, "tostring");
    lua_pushcclosure(lua, guarded<format_values>, 2);
    lua_setfield(lua, -2, "format");
    lua_pop(lua, 1);
}

}  // namespace formic::lua
