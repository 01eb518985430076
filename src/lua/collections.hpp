// Plain tables as the contents of lists and maps.
#pragma once

#include <string_view>

#include "lua/realm.hpp"
#include "runtime/world/items.hpp"

namespace formic::lua {

/// What a list or a map may hold. It borrows all from a declaration.
struct CollectionType {
    std::string_view name;
    const CollectionShape& shape;
    const Enumeration* key_enumeration = nullptr;
    const Enumeration* item_enumeration = nullptr;

    /// Refuses a variable that is no list or map.
    static CollectionType of(const runtime::Variable& variable);

    Value read_key(lua_State* lua, int index, Realm& realm) const;
    Value read_item(lua_State* lua, int index, Realm& realm) const;

    // These do as `when_full` says, and refuse where code would fault. A key that is no living agent is
    // passed over.
    void append(Collection list, const Value& item) const;
    void put(Collection map, const Value& key, const Value& item, const Realm& realm) const;
};

/// Pushes the memory of an empty one.
Collection push_empty_collection(lua_State* lua, const CollectionShape& shape);
/// The same, filled from the table or the view at `index`. The keys of a table are added in sorted order.
Collection read_collection(lua_State* lua, int index, Realm& realm, const CollectionType& type);
/// Pushes a new table with the contents, which must stay where they are meanwhile.
void push_as_table(lua_State* lua, Realm& realm, const Collection& contents);

}  // namespace formic::lua
