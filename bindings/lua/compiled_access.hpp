#pragma once

#include <formic/column.hpp>

#include "lua/realm.hpp"

namespace formic::lua {

/// Where a column's elements are. The last two are in bytes.
struct ElementLayout {
    const detail::ColumnView& view;
    Type type;
    std::size_t stride;
    std::size_t offset;
};

/// Under LuaJIT, has the column's metatable, which is on top, reach floats, ints and bools through the FFI. A
/// loop over them then compiles to loads and stores, with its checks.
void compile_access(lua_State* lua, const Realm& realm, const ElementLayout& layout);

}  // namespace formic::lua
