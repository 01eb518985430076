// Vectors in Lua. They cannot be changed, or `self.position.x = 1` would change a copy and seem to work.
#pragma once

#include <array>

#include "lua/api.hpp"

namespace formic::lua {

struct Vector {
    std::uint64_t tag = 0x726F746365766D66;
    std::array<double, 3> parts{};
    std::size_t size = 0;
};

void push_vector(lua_State* lua, const Vector& vector);
/// Also takes a table with `x` and `y`, or a list. Gives a size of 0 for anything else.
Vector vector_at(lua_State* lua, int index);
/// Puts `vec2` and `vec3` into the table on top.
void add_vector_makers(lua_State* lua);

}  // namespace formic::lua
