#include "lua/collections.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "lua/views.hpp"

namespace formic::lua {
namespace {

[[noreturn]] void refuse_full(const CollectionType& type) {
    refuse("'{}' is full: it holds at most {}", type.name, type.shape.capacity);
}

// Of the table at `index`. Only a list of agents can have holes, which are `none`.
int count_listed(lua_State* lua, int index, const CollectionType& type) {
    double last = 0;
    double count = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1), ++count) {
        const double key = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
        if (key < 1 || key != std::trunc(key))
            refuse("'{}' is a list, so its table can only have the keys 1, 2, 3 and so on", type.name);
        last = std::max(last, key);
    }
    if (last - count > (type.shape.item == Type::Agent ? type.shape.capacity : 0))
        refuse("'{}' is a list, so its table can have no holes", type.name);
    return static_cast<int>(last);
}

void fill_list(lua_State* lua, int index, Realm& realm, const CollectionType& type, Collection list) {
    for (int i = 1, count = count_listed(lua, index, type); i <= count; ++i, lua_pop(lua, 1)) {
        lua_rawgeti(lua, index, i);
        type.append(list, type.read_item(lua, lua_gettop(lua), realm));
    }
}

struct MapEntry {
    Value key;
    Value item;
};

bool map_key_precedes(const Value& a, const Value& b, const runtime::Symbols& symbols) {
    if (const auto symbol = a.as<Symbol>())
        return symbols.text(*symbol) < symbols.text(b.as<Symbol>().value_or(Symbol()));
    if (const auto agent = a.as<Agent>())
        return runtime::rank_of(*agent) < runtime::rank_of(b.as<Agent>().value_or(Agent{}));
    return a.as<std::int32_t>() < b.as<std::int32_t>();
}

// Lua's own order differs from run to run.
void fill_map(lua_State* lua, int index, Realm& realm, const CollectionType& type, Collection map) {
    std::size_t room = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) ++room;
    auto* const first = static_cast<MapEntry*>(new_userdata(lua, room * sizeof(MapEntry)));
    std::size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        if (count == room) refuse("the table for '{}' has changed while it was read", type.name);
        const int item = lua_gettop(lua);
        new (first + count++) MapEntry{type.read_key(lua, item - 1, realm), type.read_item(lua, item, realm)};
    }
    const std::span entries(first, count);
    std::ranges::sort(entries, [&](const MapEntry& a, const MapEntry& b) {
        return map_key_precedes(a.key, b.key, realm.simulation().symbols());
    });
    for (const auto& [key, item] : entries) type.put(map, key, item, realm);
    lua_pop(lua, 1);
}

void fill_from_view(const View& view, const CollectionType& type, Collection into) {
    const Collection source = view.contents();
    if (source.shape().key != type.shape.key || source.shape().item != type.shape.item)
        refuse("'{}' is a {}, and cannot take a {}", type.name, type.shape.spell(), source.shape().spell());
    const auto checked = [&](const Value& value, const Enumeration* enumeration) {
        if (const auto symbol = value.as<Symbol>())
            check_enum(enumeration, view.realm.simulation().symbols().text(*symbol), type.name);
        return value;
    };
    for (std::uint32_t i = 0; i < source.size(); ++i) {
        const Value item = checked(source.item(i), type.item_enumeration);
        if (type.shape.key) {
            type.put(into, checked(source.key(i), type.key_enumeration), item, view.realm);
        } else {
            type.append(into, item);
        }
    }
}

}  // namespace

CollectionType CollectionType::of(const runtime::Variable& variable) {
    if (!variable.collection)
        refuse("'{}' has the type {}, and is no list or map", variable.name, name_of(variable.type()));
    return {variable.name, variable.collection->shape, variable.collection->key_enumeration.get(),
            variable.enumeration.get()};
}

Value CollectionType::read_key(lua_State* lua, int index, Realm& realm) const {
    return realm.read(lua, index, shape.key.value_or(Type::Int), {name, "a key of "}, key_enumeration);
}

Value CollectionType::read_item(lua_State* lua, int index, Realm& realm) const {
    return realm.read(lua, index, shape.item, {name, "an item of "}, item_enumeration);
}

void CollectionType::append(Collection list, const Value& item) const {
    if (!list.append(item)) refuse_full(*this);
}

void CollectionType::put(Collection map, const Value& key, const Value& item, const Realm& realm) const {
    if (const auto agent = key.as<Agent>(); agent && !realm.simulation().context().is_alive(*agent)) return;
    if (!map.put(key, item)) refuse_full(*this);
}

Collection push_empty_collection(lua_State* lua, const CollectionShape& shape) {
    return {shape, std::memset(new_userdata(lua, shape.width()), 0, shape.width())};
}

Collection read_collection(lua_State* lua, int index, Realm& realm, const CollectionType& type) {
    index = absolute(lua, index);
    const ViewBox* const view = view_at(lua, index);
    if (view == nullptr && !lua_istable(lua, index))
        refuse("'{}' is a {}, and cannot take {}", type.name, type.shape.spell(), describe(lua, index));
    if (view != nullptr && view->realm != &realm)
        refuse("'{}' cannot take a list or a map of another world", type.name);
    const Collection contents = push_empty_collection(lua, type.shape);
    if (view != nullptr) {
        fill_from_view(View(*view), type, contents);
    } else {
        (type.shape.key ? fill_map : fill_list)(lua, index, realm, type, contents);
    }
    return contents;
}

void push_as_table(lua_State* lua, Realm& realm, const Collection& contents) {
    const bool is_map = contents.shape().key.has_value();
    const auto size = static_cast<int>(contents.size());
    lua_createtable(lua, is_map ? 0 : size, is_map ? size : 0);
    for (std::uint32_t i = 0; i < contents.size(); ++i) {
        realm.push(lua, is_map ? contents.key(i) : Value(static_cast<std::int32_t>(i) + 1));
        realm.push(lua, contents.item(i));
        lua_rawset(lua, -3);
    }
}

}  // namespace formic::lua
