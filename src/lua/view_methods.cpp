// What Lua can do with a list or a map. Each function reads its arguments before it takes the contents, since
// reading can run Lua, which can move them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <new>

#include "base/diagnostics.hpp"
#include "lua/numbers.hpp"
#include "lua/views.hpp"

namespace formic::lua {
namespace {

const ViewBox& expect_view(lua_State* lua) {
    const ViewBox* const box = view_at(lua, 1);
    if (box == nullptr) refuse("expected a list or a map, not {}; call a method with ':'", describe(lua, 1));
    return *box;
}

/// `Function` is the first upvalue too.
template <int (*Function)(lua_State*)>
int holding_viewed_world(lua_State* lua) {
    const ViewBox* const box = view_at(lua, 1);
    return call_holding_world<Function>(lua, box != nullptr ? box->realm : nullptr, lua_upvalueindex(1));
}

/// It pops a value, which the function finds as its second upvalue.
template <int (*Function)(lua_State*)>
void push_view_closure(lua_State* lua) {
    lua_pushnil(lua);
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, guarded<Function>, 2);
    lua_insert(lua, -2);
    lua_pushcclosure(lua, holding_viewed_world<Function>, 2);
}
constexpr int enclosed = lua_upvalueindex(2);

// The index is at 2.
double whole_index(lua_State* lua, const View& list) {
    if (lua_type(lua, 2) != LUA_TNUMBER)
        refuse("an index of '{}' is a number, not {}", list.type.name, describe(lua, 2));
    const double index = lua_tonumber(lua, 2);
    if (index != std::trunc(index))
        refuse("an index of '{}' is a whole number, not {}", list.type.name, index);
    return index;
}

bool is_within(double index, const Collection& list) {
    return index >= 1 && index <= list.size();
}

// From 0.
std::uint32_t checked_index(double index, const Collection& list, const View& view) {
    if (!is_within(index, list))
        refuse("'{}' has no item {}: it has {}, which count from 1", view.type.name, index, list.size());
    return static_cast<std::uint32_t>(index) - 1;
}

// The key or the item at 2. Looking for a symbol does not make the world remember it.
Value sought_element(lua_State* lua, const View& view) {
    const CollectionType& type = view.type;
    if (type.shape.key.value_or(type.shape.item) != Type::Symbol || lua_type(lua, 2) != LUA_TSTRING)
        return type.shape.key ? type.read_key(lua, 2, view.realm) : type.read_item(lua, 2, view.realm);
    check_enum(type.shape.key ? type.key_enumeration : type.item_enumeration, text_at(lua, 2), type.name);
    return Symbol(text_at(lua, 2));
}

void remove_element(const View& view, const Value& element) {
    view.change([&](Collection contents) {
        if (const auto found = contents.find(element)) contents.remove_at(*found);
    });
}

// The table of methods is enclosed.
int find_view_method(lua_State* lua, const View& view) {
    lua_settop(lua, 2);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, enclosed);
    if (!lua_isnil(lua, -1)) return 1;
    NearestName nearest(text_at(lua, 2));
    for (; lua_next(lua, enclosed) != 0; lua_pop(lua, 1)) nearest.consider(text_at(lua, -2));
    refuse("'{}' is a {}, which has no '{}'{}", view.type.name, view.type.shape.spell(), text_at(lua, 2),
           nearest.hint());
}

int read_view(lua_State* lua) {
    const View view(expect_view(lua));
    if (lua_type(lua, 2) == LUA_TSTRING && view.type.shape.key != Type::Symbol)
        return find_view_method(lua, view);
    if (view.type.shape.key) {
        const Value key = sought_element(lua, view);
        const Collection map = view.contents();
        const auto found = map.find(key);
        if (found) {
            view.realm.push(lua, map.item(*found));
        } else {
            lua_pushnil(lua);
        }
        return 1;
    }
    const double index = whole_index(lua, view);
    const Collection list = view.contents();
    // In a behaviour a bad index is a fault, but `ipairs` ends by reading one past the last item.
    if (!is_within(index, list) && (view.realm.hook_visit() == nullptr || index == list.size() + 1))
        return lua_pushnil(lua), 1;
    return view.realm.push(lua, list.item(checked_index(index, list, view))), 1;
}

// Its end moves as that of a table does, so that `table.insert` and `table.remove` work.
void write_list(lua_State* lua, const View& view) {
    const double index = whole_index(lua, view);
    if (const std::uint32_t size = view.contents().size();
        lua_isnil(lua, 3) && (index == size || index == size + 1)) {
        return view.change([&](Collection list) {
            if (is_within(index, list)) list.resize(size - 1);
        });
    }
    const Value item = view.type.read_item(lua, 3, view.realm);
    view.change([&](Collection list) {
        if (index == list.size() + 1) return view.type.append(list, item);
        list.set_item(checked_index(index, list, view), item);
    });
}

int write_view(lua_State* lua) {
    const View view(expect_view(lua));
    if (!view.type.shape.key) return write_list(lua, view), 0;
    if (lua_isnil(lua, 3)) return remove_element(view, sought_element(lua, view)), 0;
    const Value key = view.type.read_key(lua, 2, view.realm);
    const Value item = view.type.read_item(lua, 3, view.realm);
    view.change([&](Collection map) { view.type.put(map, key, item, view.realm); });
    return 0;
}

int measure_view(lua_State* lua) {
    const View view(expect_view(lua));
    return push_whole(lua, view.contents().size(), view.realm.has_integers), 1;
}

int append_to_view(lua_State* lua) {
    const View view(expect_view(lua));
    if (view.type.shape.key) refuse("'{}' is a map; to add to it, assign to a key", view.type.name);
    const Value item = view.type.read_item(lua, 2, view.realm);
    view.change([&](Collection list) { view.type.append(list, item); });
    return 0;
}

int remove_from_view(lua_State* lua) {
    const View view(expect_view(lua));
    const Type item = view.type.shape.item;
    if (lua_gettop(lua) < 2) refuse("'remove' needs to be told what to remove from '{}'", view.type.name);
    const bool goes_by_item =
        lua_type(lua, 2) != LUA_TNUMBER && (item == Type::Agent || item == Type::Symbol);
    if (view.type.shape.key || goes_by_item) return remove_element(view, sought_element(lua, view)), 0;
    const double index = whole_index(lua, view);
    Value removed;
    view.change([&](Collection list) {
        const std::uint32_t place = checked_index(index, list, view);
        removed = list.item(place);
        list.remove_at(place);
    });
    return view.realm.push(lua, removed), 1;
}

int clear_view(lua_State* lua) {
    return View(expect_view(lua)).change([](Collection contents) { contents.clear(); }), 0;
}

int search_view(lua_State* lua) {
    const View view(expect_view(lua));
    const Value element = sought_element(lua, view);
    return lua_pushboolean(lua, static_cast<int>(view.contents().find(element).has_value())), 1;
}

int copy_view(lua_State* lua) {
    const View view(expect_view(lua));
    const Collection copy = push_empty_collection(lua, view.type.shape);
    std::memcpy(copy.row(), view.contents().row(), view.type.shape.width());
    return push_as_table(lua, view.realm, copy), 1;
}

// Loops. Each goes through what was there at its start, as one in a behaviour does.

/// A row follows it, in the same userdata: a copy of the list, or of the keys of the map.
struct Traversal {
    CollectionShape shape;
    std::uint32_t next = 0;
    std::uint32_t missed = 0;  ///< How many keys so far have been removed.

    Collection listed() { return {shape, this + 1}; }
};

// The traversal is enclosed.
int give_next_entry(lua_State* lua) {
    const ViewBox& box = expect_view(lua);
    auto& traversal = *static_cast<Traversal*>(lua_touserdata(lua, enclosed));
    const Collection listed = traversal.listed();
    const auto give = [&](const Value& key, const Value& item) {
        box.realm->push(lua, key);
        box.realm->push(lua, item);
        return 2;
    };
    if (traversal.next == listed.size()) return lua_pushnil(lua), 1;
    if (!traversal.shape.key) {
        const Value item = listed.item(traversal.next++);
        return give(static_cast<std::int32_t>(traversal.next), item);
    }
    const View view(box);
    if (view.type.shape.key != traversal.shape.key) refuse("'{}' has changed its type", view.type.name);
    for (const Collection map = view.contents(); traversal.next < listed.size(); ++traversal.missed) {
        const Value key = listed.key(traversal.next);
        const std::uint32_t likely = traversal.next++ - traversal.missed;
        const auto found = likely < map.size() && map.key(likely) == key ? likely : map.find(key);
        if (found) return give(key, map.item(*found));
    }
    return lua_pushnil(lua), 1;
}

int begin_entries(lua_State* lua) {
    const View view(expect_view(lua));
    CollectionShape shape = view.type.shape;
    shape.capacity = view.contents().size();
    auto& traversal = *new (new_userdata(lua, sizeof(Traversal) + shape.width())) Traversal{shape};
    const Collection contents = view.contents();
    Collection listed = traversal.listed();
    listed.resize(std::min(shape.capacity, contents.size()));
    // A list's items lie where a map's keys do.
    std::memcpy(listed.keys(), contents.keys(),
                std::size_t{listed.size()} * bytes_in(shape.key.value_or(shape.item)));
    push_view_closure<give_next_entry>(lua);
    lua_pushvalue(lua, 1);
    return 2;
}

int compare_views(lua_State* lua) {
    const ViewBox* const a = view_at(lua, 1);
    const ViewBox* const b = view_at(lua, 2);
    const bool are_same = a != nullptr && b != nullptr && a->realm == b->realm && a->agent == b->agent &&
                          a->name() == b->name();
    return lua_pushboolean(lua, static_cast<int>(are_same)), 1;
}

int show_view(lua_State* lua) {
    const ViewBox& box = expect_view(lua);
    push_text(lua, box.name());
    if (box.agent == Agent{}) return 1;
    box.realm->push(lua, box.agent);
    luaL_callmeta(lua, -1, "__tostring");
    lua_pushliteral(lua, ".");
    push_text(lua, box.name());
    return lua_concat(lua, 3), 1;
}

template <int (*Function)(lua_State*)>
void add_view_function(lua_State* lua, const char* name) {
    lua_pushnil(lua);
    push_view_closure<Function>(lua);
    lua_setfield(lua, -2, name);
}

}  // namespace

void push_view_metatable(lua_State* lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    add_view_function<append_to_view>(lua, "append");
    add_view_function<remove_from_view>(lua, "remove");
    add_view_function<clear_view>(lua, "clear");
    add_view_function<search_view>(lua, "contains");
    add_view_function<copy_view>(lua, "copy");
    push_view_closure<read_view>(lua);
    lua_setfield(lua, -2, "__index");
    add_view_function<write_view>(lua, "__newindex");
    add_view_function<measure_view>(lua, "__len");
    add_view_function<begin_entries>(lua, "__call");
    add_view_function<begin_entries>(lua, "__pairs");
    add_view_function<show_view>(lua, "__tostring");
    lua_pushcfunction(lua, compare_views);
    lua_setfield(lua, -2, "__eq");
    lua_pushliteral(lua, "view");
    lua_setfield(lua, -2, "__metatable");
}

}  // namespace formic::lua
