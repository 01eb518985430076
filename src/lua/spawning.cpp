// A behaviour's function spawning an agent. It takes the way of the statement, with its values checked here.
#include <algorithm>
#include <cstring>

#include "base/diagnostics.hpp"
#include "lua/collections.hpp"
#include "lua/self.hpp"

namespace formic::lua {
namespace {

const runtime::AgentTable& table_to_spawn_in(const Realm& realm, std::string_view name) {
    const runtime::AgentDirectory& agents = realm.simulation().agents();
    if (const runtime::AgentTable* const table = agents.find(name)) return *table;
    NearestName nearest(name);
    for (const runtime::AgentTable* const table : agents.tables()) nearest.consider(table->program().name);
    refuse("it cannot spawn a '{}', as the world has no such population{}", name, nearest.hint());
}

// Replaces the value on top with its bytes, in whole words.
void encode_given(lua_State* lua, Realm& realm, const runtime::Variable& variable) {
    const int given = lua_gettop(lua);
    if (variable.collection) {
        accept(runtime::accept_collection(variable,
                                          read_collection(lua, given, realm, CollectionType::of(variable))));
    } else {
        const Value read = realm.read(lua, given, variable);
        const Value value = accept(runtime::accept_value(variable, read));
        const std::size_t bytes = words_in(value.type()) * sizeof(runtime::Word);
        std::memcpy(new_userdata(lua, bytes), value.bits().data(), bytes);
    }
    lua_replace(lua, given);
}

}  // namespace

int spawn_from_hook(lua_State* lua) {
    constexpr int values = 3;
    constexpr int encoded = 4;  // By the index of the variable.
    const Self self(lua);
    const runtime::AgentTable& table =
        table_to_spawn_in(self.realm, expect_text(lua, 2, "the name of a behaviour"));
    lua_settop(lua, values);
    lua_newtable(lua);
    if (lua_isnil(lua, values)) lua_copy(lua, encoded, values);
    if (!lua_istable(lua, values))
        refuse("expected a table of values by name, not {}", describe(lua, values));
    runtime::Word count = 0;
    for (lua_pushnil(lua); lua_next(lua, values) != 0;) {
        const std::uint32_t index =
            accept(table.variables().find(expect_text(lua, -2, "the name of a variable")));
        encode_given(lua, self.realm, table.program().variables[index]);
        lua_rawseti(lua, encoded, static_cast<int>(index));
    }
    std::size_t words = 2;
    for (lua_pushnil(lua); lua_next(lua, encoded) != 0; lua_pop(lua, 1), ++count)
        words += 1 + raw_length(lua, -1) / sizeof(runtime::Word);

    runtime::Word* next = post(self.visit, self.scripting.spawn, words);
    if (next == nullptr) return 0;
    *next++ = table.index();
    *next++ = count;
    for (lua_pushnil(lua); lua_next(lua, encoded) != 0; lua_pop(lua, 1)) {
        *next++ = static_cast<runtime::Word>(lua_tointeger(lua, -2));
        next = std::copy_n(static_cast<const runtime::Word*>(lua_touserdata(lua, -1)),
                           raw_length(lua, -1) / sizeof(runtime::Word), next);
    }
    return 0;
}

}  // namespace formic::lua
