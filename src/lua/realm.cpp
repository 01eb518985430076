#include "lua/realm.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/diagnostics.hpp"
#include "lua/agents.hpp"
#include "lua/numbers.hpp"
#include "lua/vectors.hpp"
#include "lua/views.hpp"

namespace formic::lua {
namespace {

// A world never forgets a symbol.
constexpr std::size_t longest_symbol = 1'000;
constexpr std::uint32_t most_symbols_of_hooks = 100'000;

// Places in a realm's table.
constexpr int realm_slot = 1;
constexpr int metatable_slot = 2;
constexpr int view_metatable_slot = 3;
constexpr int first_roster_slot = 4;

void push_known(lua_State* lua, void* key) {
    push_weak_registry(lua);
    lua_pushlightuserdata(lua, key);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (!lua_istable(lua, -1)) refuse("the world has been closed");
}

// The nearest one, so that a moment comes back from Lua as it went. After 97 days a double is too coarse for
// that, but the present still does.
Moment moment_from(double seconds, Flicks now) {
    const platform::StandardFloats floats;
    if (seconds == -std::numeric_limits<double>::infinity()) return {};
    if (seconds == to_seconds(now)) return moment_at(now);
    if (seconds >= to_seconds(longest_time)) return moment_at(longest_time);
    double whole = 0;
    const double fraction = std::modf(std::max(seconds, 0.0), &whole);
    return moment_at(static_cast<Flicks>(whole) * flicks_per_second +
                     std::llround(fraction * flicks_per_second));
}

}  // namespace

void check_enum(const Enumeration* enumeration, std::string_view text, std::string_view name) {
    if (enumeration == nullptr || std::ranges::find(enumeration->values, text) != enumeration->values.end())
        return;
    const std::string hint = did_you_mean(text, enumeration->values);
    refuse("'{}' takes a value of the enum '{}', which has no '{}'{}", name, enumeration->name, text, hint);
}

Realm& Realm::open(lua_State* lua, runtime::Simulation& simulation, const std::shared_ptr<void>* owner) {
    static_assert(std::is_trivially_destructible_v<Realm>);
    lua_newtable(lua);
    const int table = lua_gettop(lua);
    auto* const realm = new (lua_newuserdata(lua, sizeof(Realm))) Realm(simulation, owner);
    lua_rawseti(lua, table, realm_slot);
    push_agent_metatable(lua);
    lua_pushvalue(lua, table);
    lua_setfield(lua, -2, "realm");
    lua_rawseti(lua, table, metatable_slot);
    push_weak_registry(lua);
    for (void* const key : std::array<void*, 2>{realm, &simulation}) {
        lua_pushlightuserdata(lua, key);
        lua_pushvalue(lua, table);
        lua_rawset(lua, -3);
    }
    lua_settop(lua, table);
    return *realm;
}

Realm& Realm::of(lua_State* lua, runtime::Simulation& simulation) {
    push_known(lua, &simulation);
    lua_rawgeti(lua, -1, realm_slot);
    auto* const realm = static_cast<Realm*>(lua_touserdata(lua, -1));
    lua_pop(lua, 2);
    return *realm;
}

void Realm::push_table(lua_State* lua) {
    push_known(lua, this);
}

void Realm::set_view_metatable(lua_State* lua) {
    push_table(lua);
    lua_rawgeti(lua, -1, view_metatable_slot);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        push_view_metatable(lua);
        lua_pushvalue(lua, -2);
        lua_setfield(lua, -2, "realm");
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, view_metatable_slot);
    }
    lua_setmetatable(lua, -3);
    lua_pop(lua, 1);
}

void Realm::push_roster(lua_State* lua, std::uint32_t population) {
    const int slot = first_roster_slot + static_cast<int>(population);
    push_table(lua);
    lua_rawgeti(lua, -1, slot);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, slot);
    }
    lua_remove(lua, -2);
}

const AgentBox* Realm::renew_agent(lua_State* lua, Agent agent, int roster) {
    const auto push_key = [&](Agent of) {
        const std::array<std::uintptr_t, 3> key{reinterpret_cast<std::uintptr_t>(this), of.row,
                                                of.generation};
        lua_pushlstring(lua, reinterpret_cast<const char*>(key.data()), sizeof key);
    };
    // An object that is in no roster is remembered while Lua has it. It may be a key, and a rollback can
    // bring its agent back.
    const auto remember = [&](Agent of) {
        push_weak_registry(lua);
        push_key(of);
        lua_pushvalue(lua, -3);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    };
    if (const AgentBox* const last = box_at<AgentBox>(lua, -1)) remember(last->agent);
    push_weak_registry(lua);
    push_key(agent);
    lua_rawget(lua, -2);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    const AgentBox* box = box_at<AgentBox>(lua, -1);
    if (box == nullptr) {
        lua_pop(lua, 1);
        box = new (new_userdata(lua, sizeof(AgentBox))) AgentBox{.realm = this, .agent = agent};
        push_table(lua);
        lua_rawgeti(lua, -1, metatable_slot);
        lua_setmetatable(lua, -3);
        lua_pop(lua, 1);
    }
    if (!simulation().is_or_will_be_alive(agent)) return remember(agent), box;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, roster, place_of(agent));
    return box;
}

void Realm::push(lua_State* lua, const Value& value) {
    const Value::Bits& bits = value.bits();
    const auto part = [&](std::size_t i) { return double{std::bit_cast<float>(bits[i])}; };
    switch (value.type()) {
    case Type::Float: return lua_pushnumber(lua, part(0));
    case Type::Int: return push_whole(lua, static_cast<std::int32_t>(bits[0]), has_integers);
    case Type::Bool: return lua_pushboolean(lua, static_cast<int>(bits[0]));
    case Type::Vec2:
    case Type::Vec3:
        return push_vector(lua, {.parts = {part(0), part(1), part(2)}, .size = words_in(value.type())});
    case Type::Symbol:
        return push_text(lua, simulation().symbols().text(value.as<Symbol>().value_or(Symbol())));
    case Type::Moment: return lua_pushnumber(lua, value.as<Moment>().value_or(Moment{}).seconds());
    case Type::List:
    case Type::Map: refuse("a list or a map is no single value");
    case Type::Agent: break;
    }
    const Agent agent{bits[0], bits[1]};
    if (simulation().agents().table_of(agent) == nullptr) return lua_pushnil(lua);
    push_roster(lua, runtime::population_of(agent));
    push_agent(lua, agent, lua_gettop(lua));
    lua_remove(lua, -2);
}

Value Realm::read(lua_State* lua, int index, Type type, const Purpose& purpose,
                  const Enumeration* enumeration) {
    const int given = lua_type(lua, index);
    switch (type) {
    case Type::Float:
        if (given == LUA_TNUMBER) return float_from(lua_tonumber(lua, index));
        break;
    case Type::Int:
        if (given != LUA_TNUMBER) break;
        if (const double number = lua_tonumber(lua, index);
            number == std::trunc(number) && number >= std::numeric_limits<std::int32_t>::min() &&
            number <= std::numeric_limits<std::int32_t>::max())
            return static_cast<std::int32_t>(number);
        refuse("{} is an int, which cannot hold {}", purpose.spell(), lua_tonumber(lua, index));
    case Type::Bool:
        if (given == LUA_TBOOLEAN) return lua_toboolean(lua, index) != 0;
        break;
    case Type::Vec2:
    case Type::Vec3: {
        const Vector vector = vector_at(lua, index);
        if (vector.size != words_in(type)) break;
        const auto [x, y, z] = vector.parts;
        return type == Type::Vec2 ? Value(Vec2{float_from(x), float_from(y)})
                                  : Value(Vec3{float_from(x), float_from(y), float_from(z)});
    }
    case Type::Symbol:
        if (given != LUA_TSTRING) break;
        check_enum(enumeration, text_at(lua, index), purpose.name);
        return read_symbol(text_at(lua, index));
    case Type::Moment:
        if (given != LUA_TNUMBER) break;
        if (std::isnan(lua_tonumber(lua, index)))
            refuse("{} is a moment, which cannot be NaN", purpose.spell());
        return moment_from(lua_tonumber(lua, index), simulation().context().now);
    case Type::List:
    case Type::Map: break;
    case Type::Agent:
        if (given <= LUA_TNIL) return Agent{};
        if (const AgentBox* const box = box_at<AgentBox>(lua, index)) {
            if (box->realm != this) refuse("{} cannot take an agent of another world", purpose.spell());
            return box->agent;
        }
    }
    refuse("{} has the type {}, and cannot take {}", purpose.spell(),
           enumeration != nullptr ? enumeration->name : name_of(type), describe(lua, index));
}

Symbol Realm::read_symbol(std::string_view text) {
    if (simulation().symbols().text(Symbol(text)) == text) return Symbol(text);
    if (text.size() > longest_symbol) refuse("a symbol has at most {} bytes", longest_symbol);
    if (hook_visit() == nullptr) return accept(simulation().name_symbol(text));
    if (++symbols_of_hooks_ > most_symbols_of_hooks)
        refuse("a behaviour's functions can make at most {} new symbols", most_symbols_of_hooks);
    accept(simulation().symbols().check(text));
    simulation().symbols().add(text);
    return Symbol(text);
}

}  // namespace formic::lua
