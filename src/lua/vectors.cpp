#include "lua/vectors.hpp"

#include <cmath>
#include <functional>

#include "lua/numbers.hpp"

namespace formic::lua {
namespace {

constexpr std::array<const char*, 3> part_names{"x", "y", "z"};

Vector expect_vector(lua_State* lua, int index) {
    const Vector vector = vector_at(lua, index);
    if (vector.size == 0) refuse("expected a vector, not {}", describe(lua, index));
    return vector;
}

double length_of(const Vector& vector) {
    const auto [x, y, z] = vector.parts;
    return std::sqrt(x * x + y * y + z * z);
}

int vector_length(lua_State* lua) {
    lua_pushnumber(lua, length_of(expect_vector(lua, 1)));
    return 1;
}

int normalize_vector(lua_State* lua) {
    Vector vector = expect_vector(lua, 1);
    const double length = length_of(vector);
    for (double& part : vector.parts) part = length > 0 ? part / length : 0;
    push_vector(lua, vector);
    return 1;
}

int index_vector(lua_State* lua) {
    const Vector vector = expect_vector(lua, 1);
    const std::string_view key = expect_text(lua, 2, "the name of a part, such as x");
    if (key == "length") return lua_pushcfunction(lua, guarded<vector_length>), 1;
    if (key == "normalize") return lua_pushcfunction(lua, guarded<normalize_vector>), 1;
    for (std::size_t i = 0; i < vector.size; ++i) {
        if (key == part_names[i]) return lua_pushnumber(lua, vector.parts[i]), 1;
    }
    refuse("a vec{} has no part '{}'", vector.size, key);
}

int change_vector(lua_State* /*lua*/) {
    refuse("a vector cannot be changed; assign a new one, as in self.position = vec2(x, y)");
}

template <class Operation>
int combine_vectors(lua_State* lua) {
    const auto operand = [lua](int index) {
        if (lua_type(lua, index) != LUA_TNUMBER) return expect_vector(lua, index);
        const double number = lua_tonumber(lua, index);
        return Vector{.parts = {number, number, number}};
    };
    const Vector a = operand(1);
    const Vector b = operand(2);
    if (a.size != b.size && a.size != 0 && b.size != 0) refuse("a vec2 and a vec3 do not go together");
    Vector result{.size = std::max(a.size, b.size)};
    for (std::size_t i = 0; i < result.size; ++i) result.parts[i] = Operation()(a.parts[i], b.parts[i]);
    push_vector(lua, result);
    return 1;
}

int negate_vector(lua_State* lua) {
    lua_settop(lua, 1);
    lua_pushinteger(lua, -1);
    return combine_vectors<std::multiplies<>>(lua);
}

int compare_vectors(lua_State* lua) {
    const Vector a = vector_at(lua, 1);
    const Vector b = vector_at(lua, 2);
    lua_pushboolean(lua, static_cast<int>(a.size == b.size && a.parts == b.parts));
    return 1;
}

int show_vector(lua_State* lua) {
    const Vector vector = expect_vector(lua, 1);
    push_text(lua, vector.size == 2 ? "vec2(" : "vec3(");
    for (std::size_t i = 0; i < vector.size; ++i) {
        push_number_text(lua, vector.parts[i]);
        push_text(lua, i + 1 < vector.size ? ", " : ")");
    }
    lua_concat(lua, 1 + 2 * static_cast<int>(vector.size));
    return 1;
}

template <std::size_t Size>
int make_vector(lua_State* lua) {
    Vector vector{.size = Size};
    for (int i = 0; i < static_cast<int>(Size); ++i) vector.parts[i] = luaL_checknumber(lua, i + 1);
    push_vector(lua, vector);
    return 1;
}

constexpr auto vector_operations = std::to_array<luaL_Reg>({
    {"__index", guarded<index_vector>},
    {"__newindex", guarded<change_vector>},
    {"__add", guarded<combine_vectors<std::plus<>>>},
    {"__sub", guarded<combine_vectors<std::minus<>>>},
    {"__mul", guarded<combine_vectors<std::multiplies<>>>},
    {"__div", guarded<combine_vectors<std::divides<>>>},
    {"__unm", guarded<negate_vector>},
    {"__eq", guarded<compare_vectors>},
    {"__tostring", guarded<show_vector>},
    {nullptr, nullptr},
});

}  // namespace

void push_vector(lua_State* lua, const Vector& vector) {
    new (lua_newuserdata(lua, sizeof(Vector))) Vector(vector);
    if (luaL_newmetatable(lua, "formic.vector") != 0) {
        luaL_setfuncs(lua, vector_operations.data(), 0);
        lua_pushliteral(lua, "vector");
        lua_setfield(lua, -2, "__metatable");
    }
    lua_setmetatable(lua, -2);
}

Vector vector_at(lua_State* lua, int index) {
    if (const Vector* const vector = box_at<Vector>(lua, index)) return *vector;
    if (!lua_istable(lua, index)) return {};
    Vector vector;
    const std::size_t listed = raw_length(lua, index);
    for (bool more = listed <= 3; more && vector.size < 3; lua_pop(lua, 1)) {
        if (listed > 0) {
            lua_rawgeti(lua, index, static_cast<int>(vector.size) + 1);
        } else {
            lua_getfield(lua, index, part_names[vector.size]);
        }
        more = lua_type(lua, -1) == LUA_TNUMBER;
        if (more) vector.parts[vector.size++] = lua_tonumber(lua, -1);
    }
    return vector.size >= std::max<std::size_t>(2, listed) ? vector : Vector{};
}

void add_vector_makers(lua_State* lua) {
    constexpr std::array<luaL_Reg, 3> makers{{{"vec2", make_vector<2>}, {"vec3", make_vector<3>}, {}}};
    luaL_setfuncs(lua, makers.data(), 0);
}

}  // namespace formic::lua
