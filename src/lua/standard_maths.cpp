#include <array>
#include <cmath>

#include "lua/double_maths.hpp"
#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"
#include "lua/standard.hpp"

namespace formic::lua {
namespace {

template <double (*Function)(double)>
int of_one_number(lua_State* lua) {
    return lua_pushnumber(lua, Function(luaL_checknumber(lua, 1))), 1;
}

int take_logarithm(lua_State* lua) {
    const double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua,
                   lua_isnoneornil(lua, 2) ? doubles::log(x) : doubles::log(x, luaL_checknumber(lua, 2)));
    return 1;
}

double decimal_logarithm(double x) {
    return doubles::log(x, 10);
}

int take_power(lua_State* lua) {
    const double base = luaL_checknumber(lua, 1);
    return lua_pushnumber(lua, doubles::pow(base, luaL_checknumber(lua, 2))), 1;
}

int take_arctangent(lua_State* lua) {
    const double y = luaL_checknumber(lua, 1);
    return lua_pushnumber(lua, doubles::atan2(y, luaL_optnumber(lua, 2, 1))), 1;
}

// A whole number has no sign at 0.
double round_down(double x) {
    return std::floor(x) + 0.0;
}

double round_up(double x) {
    return std::ceil(x) + 0.0;
}

int split_fraction(lua_State* lua) {
    const double x = luaL_checknumber(lua, 1);
    const double whole = std::trunc(x) + 0.0;
    lua_pushnumber(lua, whole);
    lua_pushnumber(lua, x == whole ? 0 : x - whole);
    return 2;
}

// The first wins a tie, and any comparison with NaN.
template <bool Largest>
int pick_extreme(lua_State* lua) {
    int best = 1;
    double extreme = luaL_checknumber(lua, 1);
    for (int i = 2, count = lua_gettop(lua); i <= count; ++i) {
        const double number = luaL_checknumber(lua, i);
        if (!(Largest ? number > extreme : number < extreme)) continue;
        best = i;
        extreme = number;
    }
    return lua_pushvalue(lua, best), 1;
}

constexpr auto inexact_functions = std::to_array<luaL_Reg>({
    {"exp", of_one_number<doubles::exp>},
    {"log", take_logarithm},
    {"log10", of_one_number<decimal_logarithm>},
    {"pow", take_power},
    {"sin", of_one_number<doubles::sin>},
    {"cos", of_one_number<doubles::cos>},
    {"tan", of_one_number<doubles::tan>},
    {"asin", of_one_number<doubles::asin>},
    {"acos", of_one_number<doubles::acos>},
    {"atan", take_arctangent},
    {"atan2", take_arctangent},
    {"sinh", of_one_number<doubles::sinh>},
    {"cosh", of_one_number<doubles::cosh>},
    {"tanh", of_one_number<doubles::tanh>},
});

constexpr auto functions_of_floats = std::to_array<luaL_Reg>({
    {"floor", of_one_number<round_down>},
    {"ceil", of_one_number<round_up>},
    {"modf", split_fraction},
    {"min", pick_extreme<false>},
    {"max", pick_extreme<true>},
});

}  // namespace

void replace_maths_functions(lua_State* lua) {
    replace_functions(lua, "math", inexact_functions);
    if (!Sandbox::of(lua)->has_integers()) replace_functions(lua, "math", functions_of_floats);
}

}  // namespace formic::lua
