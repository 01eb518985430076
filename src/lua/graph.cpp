#include "lua/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "lua/numbers.hpp"
#include "lua/sandbox.hpp"
#include "lua/standard.hpp"
#include "lua/tokens.hpp"
#include "lua/vectors.hpp"
#include "lua/views.hpp"

namespace formic::lua {
namespace {

Item float_item(double number) {
    constexpr std::uint64_t plain_nan = 0x7FF8000000000000;
    return {Item::Kind::Float, std::isnan(number) ? plain_nan : std::bit_cast<std::uint64_t>(number)};
}

Item integer_item(std::int64_t number) {
    return {Item::Kind::Integer, static_cast<std::uint64_t>(number)};
}

Item agent_item(Agent agent) {
    return {Item::Kind::Agent, std::uint64_t{agent.generation} << 32U | agent.row};
}

// The function is on top.
bool is_of_the_file(lua_State* lua) {
    if (Sandbox::age_at(lua, -1) == 0) return false;
    lua_Debug about{};
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &about);
    return std::string_view(about.source) != prelude_name;
}

// Its value is on top. Those that are left out depend on which Lua this is.
bool is_own_variable([[maybe_unused]] lua_State* lua, std::string_view name) {
    if (name.empty() || std::ranges::find(operator_names, name) != operator_names.end()) return false;
#if LUA_VERSION_NUM > 501
    if (name != "_ENV") return true;
    lua_pushglobaltable(lua);
    const bool is_usual = lua_rawequal(lua, -1, -2) != 0;
    lua_pop(lua, 1);
    return !is_usual;
#else
    return true;
#endif
}

// Of the table on top. It leaves the stack as it was.
std::string_view raw_text_field(lua_State* lua, const char* name) {
    lua_pushstring(lua, name);
    lua_rawget(lua, -2);
    const std::string_view text = lua_type(lua, -1) == LUA_TSTRING ? text_at(lua, -1) : "";
    lua_pop(lua, 1);
    return text;
}

// The table is on top. A sandbox has no finalizers.
bool may_be_metatable(lua_State* lua) {
    if (!lua_istable(lua, -1) || Sandbox::of(lua) == nullptr) return false;
    lua_pushliteral(lua, "__gc");
    lua_rawget(lua, -2);
    const bool finalizes = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return !finalizes;
}

}  // namespace

void Graph::attach(lua_State* lua, Realm& realm, int anchors) {
    lua_ = lua;
    realm_ = &realm;
    anchors_ = anchors;
}

void Graph::truncate(std::size_t count) {
    for (; objects.size() > count; objects.pop_back()) {
        indexes_.erase(objects.back().identity);
        push_anchor(objects.size() - 1);
        const bool is_anchored = !lua_isnil(lua_, -1);
        lua_pop(lua_, 1);
        if (!is_anchored) continue;
        lua_pushnil(lua_);
        lua_rawseti(lua_, anchors_, static_cast<int>(objects.size()));
    }
}

Item Graph::add(Object object, int anchor) {
    const auto [place, is_new] = indexes_.try_emplace(object.identity, objects.size());
    if (is_new) {
        objects.push_back(std::move(object));
        lua_pushvalue(lua_, anchor);
        lua_rawseti(lua_, anchors_, static_cast<int>(objects.size()));
    }
    return {Item::Kind::Object, place->second};
}

void Graph::push_anchor(std::size_t object) {
    lua_rawgeti(lua_, anchors_, static_cast<int>(object) + 1);
}

Item Graph::read(int index) {
    Object::Kind kind = Object::Kind::Foreign;
    switch (lua_type(lua_, index)) {
    case LUA_TNIL: return {};
    case LUA_TBOOLEAN: return {Item::Kind::Boolean, lua_toboolean(lua_, index) != 0 ? 1U : 0U};
    case LUA_TNUMBER:
        return realm_->has_integers && is_integer_at(lua_, index) ? integer_item(lua_tointeger(lua_, index))
                                                                  : float_item(lua_tonumber(lua_, index));
    case LUA_TSTRING: return {Item::Kind::Text, 0, text_at(lua_, index)};
    case LUA_TTABLE: kind = Object::Kind::Table; break;
    case LUA_TFUNCTION: kind = Object::Kind::Function; break;
    default:
        if (const AgentBox* const box = box_at<AgentBox>(lua_, index); box != nullptr && box->realm == realm_)
            return agent_item(box->agent);
        if (box_at<Vector>(lua_, index) != nullptr) kind = Object::Kind::Vector;
        if (const ViewBox* const view = view_at(lua_, index); view != nullptr && view->realm == realm_)
            kind = Object::Kind::View;
    }
    return add({.kind = kind, .identity = lua_topointer(lua_, index), .age = Sandbox::age_at(lua_, index)},
               index);
}

// A whole number is the same key as an integer or as a float.
Item Graph::read_key(int index) {
    if (lua_type(lua_, index) != LUA_TNUMBER) return read(index);
    if (is_integer_at(lua_, index)) return integer_item(lua_tointeger(lua_, index));
    const double number = lua_tonumber(lua_, index);
    const bool is_whole = std::trunc(number) == number && number >= -0x1p63 && number < 0x1p63;
    return is_whole ? integer_item(static_cast<std::int64_t>(number)) : float_item(number);
}

// The table is on top.
void Graph::read_table(Object& into) {
    if (lua_getmetatable(lua_, -1) != 0) {
        const std::string_view mode = raw_text_field(lua_, "__mode");
        into.has_weak_keys = contains(mode, "k");
        into.has_weak_values = contains(mode, "v");
        into.slots.push_back({{}, read(-1)});
        lua_pop(lua_, 1);
    }
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1))
        into.slots.push_back({read_key(-2), read(-1)});
}

// The function is on top.
void Graph::read_variables(Object& into) {
    if (!is_of_the_file(lua_)) return;
    into.digest = digest_of_function(lua_, -1);
    for (int upvalue = 1; const char* const name = lua_getupvalue(lua_, -1, upvalue); ++upvalue) {
        const bool is_own = is_own_variable(lua_, name);
        lua_pop(lua_, 1);
        if (!is_own) continue;
        const Item variable = add({.kind = Object::Kind::Variable,
                                   .upvalue = upvalue,
                                   .identity = lua_upvalueid(lua_, -1, upvalue)},
                                  -1);
        into.slots.push_back({{Item::Kind::Text, 0, name}, variable});
    }
}

void Graph::read_slots(std::size_t object, Object& into) {
    into.slots.clear();
    into.has_weak_keys = into.has_weak_values = false;
    into.digest = 0;
    push_anchor(object);
    switch (objects[object].kind) {
    case Object::Kind::Table: read_table(into); break;
    case Object::Kind::Function: read_variables(into); break;
    case Object::Kind::Variable:
        lua_getupvalue(lua_, -1, objects[object].upvalue);
        if (!lua_isnil(lua_, -1)) into.slots.push_back({{}, read(-1)});
        lua_pop(lua_, 1);
        break;
    case Object::Kind::Vector: {
        const Vector& vector = *box_at<Vector>(lua_, -1);
        for (std::size_t i = 0; i < vector.size; ++i) into.slots.push_back({{}, float_item(vector.parts[i])});
        break;
    }
    case Object::Kind::View: {
        const ViewBox& view = *view_at(lua_, -1);
        into.slots.push_back({{}, {Item::Kind::Text, 0, view.name()}});
        if (view.agent != Agent{}) into.slots.push_back({{}, agent_item(view.agent)});
        break;
    }
    case Object::Kind::Foreign: break;
    }
    lua_pop(lua_, 1);
}

void Graph::read_from(std::size_t first) {
    for (std::size_t index = first; index < objects.size(); ++index) {
        read_slots(index, reading_);
        Object& object = objects[index];
        object.has_weak_keys = reading_.has_weak_keys;
        object.has_weak_values = reading_.has_weak_values;
        object.digest = reading_.digest;
        object.slots = reading_.slots;
    }
}

bool Graph::is_value(const Item& item) const {
    if (item.kind == Item::Kind::Agent)
        return realm_->simulation().agents().table_of(item.agent()) != nullptr;
    if (item.kind == Item::Kind::Object) return objects[item.bits].kind != Object::Kind::Variable;
    return item.kind < Item::Kind::Object;
}

bool Graph::is_living(Agent agent) const {
    return realm_->simulation().agents().table_of_living(agent) != nullptr;
}

void Graph::push(const Item& item) {
    switch (item.kind) {
    case Item::Kind::Nil: return lua_pushnil(lua_);
    case Item::Kind::Boolean: return lua_pushboolean(lua_, item.bits != 0 ? 1 : 0);
    case Item::Kind::Integer:
        return push_whole(lua_, static_cast<std::int64_t>(item.bits), realm_->has_integers);
    case Item::Kind::Float:  // LuaJIT keeps other values in the bits of a NaN.
        return lua_pushnumber(lua_, std::bit_cast<double>(float_item(std::bit_cast<double>(item.bits)).bits));
    case Item::Kind::Text: return push_text(lua_, item.text);
    case Item::Kind::Agent: return realm_->push(lua_, item.agent());
    case Item::Kind::Object: return push_anchor(item.bits);
    }
}

bool Graph::write(std::size_t object, const Slot& slot) {
    const bool is_nan =
        slot.key.kind == Item::Kind::Float && std::isnan(std::bit_cast<double>(slot.key.bits));
    if (is_nan || !is_value(slot.key) || !is_value(slot.value)) return false;
    const int top = lua_gettop(lua_);
    const Object::Kind kind = objects[object].kind;
    bool fits = true;
    push_anchor(object);
    push(slot.key);
    push(slot.value);
    if (kind == Object::Kind::Variable && objects[object].upvalue != 0 && slot.key == Item{}) {
        lua_setupvalue(lua_, top + 1, objects[object].upvalue);
    } else if (kind == Object::Kind::Table && slot.key.kind != Item::Kind::Nil) {
        lua_rawset(lua_, top + 1);
    } else if (kind == Object::Kind::Table && (lua_isnil(lua_, -1) || may_be_metatable(lua_))) {
        lua_setmetatable(lua_, top + 1);
    } else {
        fits = false;
    }
    lua_settop(lua_, top);
    return fits;
}

void Graph::clear(std::size_t object) {
    write(object, {});
    if (objects[object].kind != Object::Kind::Table) return;
    push_anchor(object);
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
        lua_pushvalue(lua_, -2);
        lua_pushnil(lua_);
        lua_rawset(lua_, -5);
    }
    lua_pop(lua_, 1);
}

Item Graph::pop_object() {
    const Item item = read(-1);
    lua_pop(lua_, 1);
    return item;
}

Item Graph::make_table() {
    lua_newtable(lua_);
    return pop_object();
}

Item Graph::make_vector(std::span<const Slot> parts) {
    if (parts.size() != 2 && parts.size() != 3) return {};
    Vector vector;
    for (const Slot& part : parts) {
        const Item number = float_item(std::bit_cast<double>(part.value.bits));
        vector.parts[vector.size++] = std::bit_cast<double>(number.bits);
    }
    push_vector(lua_, vector);
    return pop_object();
}

Item Graph::make_view(std::span<const Slot> parts) {
    if (parts.empty() || parts[0].value.kind != Item::Kind::Text || parts[0].value.text.empty()) return {};
    const Item& owner = parts.back().value;
    if (parts.size() > 1 && (owner.kind != Item::Kind::Agent || !is_value(owner))) return {};
    push_view(lua_, *realm_, parts.size() > 1 ? owner.agent() : Agent{}, parts[0].value.text);
    return pop_object();
}

Item Graph::make_variable() {
    objects.push_back({.kind = Object::Kind::Variable});
    return {Item::Kind::Object, objects.size() - 1};
}

// Has the function on top take the variable as that upvalue.
void Graph::share_variable(int upvalue, std::size_t variable) {
    if (objects[variable].upvalue == 0) {
        objects[variable].upvalue = upvalue;
        lua_pushvalue(lua_, -1);
        lua_rawseti(lua_, anchors_, static_cast<int>(variable) + 1);
        return;
    }
    push_anchor(variable);
    lua_upvaluejoin(lua_, -2, upvalue, -1, objects[variable].upvalue);
    lua_pop(lua_, 1);
}

Item Graph::make_function(std::uint64_t digest, std::span<const Slot> variables) {
    names_.clear();
    for (const auto& [name, variable] : variables) {
        if (!is_word(name.text) || variable.kind != Item::Kind::Object || is_value(variable)) return {};
        (names_ += names_.empty() ? "" : ",") += name.text;
    }
    Sandbox* const sandbox = Sandbox::of(lua_);
    if (sandbox == nullptr || !sandbox->push_closure(lua_, digest, names_)) return {};
    for (int upvalue = 1; const char* const name = lua_getupvalue(lua_, -1, upvalue); ++upvalue) {
        lua_pop(lua_, 1);
        const auto found = std::ranges::find(variables, Item{Item::Kind::Text, 0, name}, &Slot::key);
        if (found != variables.end()) share_variable(upvalue, found->value.bits);
    }
    return pop_object();
}

bool Graph::precedes(const Item& a, const Item& b) const {
    if (a.kind != b.kind) return a.kind < b.kind;
    if (a.kind == Item::Kind::Text) return a.text < b.text;
    if (a.kind != Item::Kind::Object) return a.bits < b.bits;
    const Object& first = objects[a.bits];
    const Object& second = objects[b.bits];
    if (first.kind != second.kind || first.age != second.age)
        return std::pair(first.kind, first.age) < std::pair(second.kind, second.age);
    if (!is_made_of_parts(first.kind) || first.slots == second.slots) return a.bits < b.bits;
    const auto part = [](const Slot& slot) { return std::pair(slot.value.bits, slot.value.text); };
    return std::ranges::lexicographical_compare(first.slots, second.slots, {}, part, part);
}

void Graph::sort(std::vector<Slot>& slots) const {
    std::ranges::stable_sort(slots, [this](const Slot& a, const Slot& b) { return precedes(a.key, b.key); });
}

}  // namespace formic::lua
