// Reading and writing an agent's data by name.
#include <algorithm>
#include <cstring>

#include "base/diagnostics.hpp"
#include "lua/agents.hpp"
#include "lua/views.hpp"

namespace formic::lua {
namespace {

using runtime::AgentTable;

// In a population's table of names, a variable has its index, and these have theirs below zero.
enum class Extra : std::uint8_t { Event, TimeInState, Leader, Members, Now };
constexpr std::array<const char*, 5> extra_names{"event", "time_in_state", "leader", "members", "now"};

// By population.
constexpr int name_tables = lua_upvalueindex(1);

void push_new_names(lua_State* lua, const runtime::ProgramData& program) {
    lua_newtable(lua);
    add_agent_methods(lua, program);
    for (int code = 0; const char* name : extra_names) {
        lua_getfield(lua, -1, name);
        const bool is_hidden = static_cast<Extra>(-1 - --code) == Extra::Now && !lua_isnil(lua, -1);
        lua_pop(lua, 1);
        if (is_hidden) continue;
        lua_pushinteger(lua, code);
        lua_setfield(lua, -2, name);
    }
    for (int index = 0; const runtime::Variable& variable : program.variables) {
        if (variable.role != Role::Hidden) {
            lua_pushinteger(lua, index);
            lua_setfield(lua, -2, variable.name.c_str());
        }
        ++index;
    }
}

/// Pushes what the key at 2 means for the agent at 1.
AgentTable& look_up(lua_State* lua, const AgentBox& box) {
    runtime::Simulation& simulation = box.realm->simulation();
    if (box.realm->layout != simulation.layout_changes()) [[unlikely]] {
        for (const runtime::AgentTable* const table : simulation.agents().tables()) {
            lua_pushnil(lua);
            lua_rawseti(lua, name_tables, static_cast<int>(table->index()) + 1);
        }
        box.realm->known_floats = {};
        box.realm->layout = simulation.layout_changes();
    }
    AgentTable& table = *simulation.agents().table_of(box.agent);
    const int place = static_cast<int>(table.index()) + 1;
    lua_rawgeti(lua, name_tables, place);
    if (lua_isnil(lua, -1)) [[unlikely]] {
        push_new_names(lua, table.program());
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, name_tables, place);
    }
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return table;
}

[[noreturn]] void refuse_name(lua_State* lua, const AgentTable& table) {
    const std::string_view name = expect_text(lua, 2, "the name of a variable");
    NearestName nearest(name);
    const int names = lua_gettop(lua) - 1;
    for (lua_pushnil(lua); lua_next(lua, names) != 0; lua_pop(lua, 1)) nearest.consider(text_at(lua, -2));
    const std::string hint = nearest.hint();
    refuse("'{}' has no param, input or var '{}'{}", table.program().name, name,
           hint.empty() ? "; declare it under 'vars'" : hint);
}

void push_event(lua_State* lua, Realm& realm, const Visit& visit) {
    const runtime::Mailroom& mailroom = visit.call->evaluator.mailroom();
    const runtime::Word* payload = mailroom.payload(visit.row());
    if (payload == nullptr) return lua_pushnil(lua);
    const runtime::ProgramData& program = visit.table->program();
    const runtime::QueuedEvent& letter = mailroom.event(visit.row());
    const runtime::EventType& event_type = realm.simulation().event_types()[letter.event_type];
    const std::optional<std::uint32_t> declared = program.match_event(event_type.name);
    if (declared && program.script && *declared >= program.script->declared_events) return lua_pushnil(lua);
    lua_newtable(lua);
    push_text(lua, event_type.name);
    lua_setfield(lua, -2, "name");
    const auto set = [&](const char* name, const Value& value) {
        realm.push(lua, value);
        lua_setfield(lua, -2, name);
    };
    set("sender", letter.sender);
    if (!declared) return;
    const std::vector<runtime::Field>& fields = program.events[*declared].fields;
    for (const runtime::Field& field : fields) set(field.name.c_str(), field.initial);
    for (const runtime::Field& sent : event_type.fields) {
        const Type type = sent.initial.type();
        if (std::ranges::any_of(
                fields, [&](const auto& own) { return own.name == sent.name && own.initial.type() == type; }))
            set(sent.name.c_str(), runtime::value_from(payload, type));
        payload += words_in(type);
    }
}

void push_extra(lua_State* lua, const AgentBox& box, Extra extra) {
    Realm& realm = *box.realm;
    const runtime::Squads& squads = realm.simulation().squads();
    if (extra == Extra::Now) return realm.push(lua, moment_at(realm.simulation().context().now));
    if (extra == Extra::Leader) return realm.push(lua, squads.leader_of(box.agent));
    if (extra == Extra::Members) {
        lua_newtable(lua);
        // A finalizer can change the squad at each step.
        for (int count = 0, slot = 0; slot < std::ssize(squads.members_of(box.agent)); ++slot) {
            const Agent member = squads.members_of(box.agent)[static_cast<std::size_t>(slot)];
            if (member == Agent{}) continue;
            realm.push(lua, member);
            lua_rawseti(lua, -2, ++count);
        }
        return;
    }
    const Visit* const visit = box.realm->hook_visit();
    if (visit == nullptr || visit->self != box.agent)
        refuse("only a behaviour's own functions have '{}', and only of self", text_at(lua, 2));
    if (extra == Extra::Event) return push_event(lua, realm, *visit);
    lua_pushnumber(lua, visit->call->time_in_state[visit->index]);
}

// Two places, so that a pair of names which meet in one do not keep pushing each other out.
std::span<KnownFloat, 2> places_for(Realm& realm, const void* name, std::uint32_t population) {
    const std::uint64_t mixed = (reinterpret_cast<std::uintptr_t>(name) + population) * 0x9E3779B97F4A7C15U;
    return std::span(realm.known_floats)
        .subspan((mixed >> 32U) % (realm.known_floats.size() / 2) * 2)
        .first<2>();
}

// For the name at 2. Only a short string is the very one that the table of names keeps alive.
void remember_float(lua_State* lua, Realm& realm, const AgentTable& table, std::uint32_t index) {
    constexpr std::size_t longest_shared_string = 40;
    const runtime::Variable& variable = table.program().variables[index];
    if (variable.type() != Type::Float || !table.storage().has(index) ||
        variable.name.size() > longest_shared_string)
        return;
    const void* const name = lua_topointer(lua, 2);
    const auto places = places_for(realm, name, table.index());
    if (name == nullptr || (places[0].name == name && places[0].population == table.index())) return;
    places[1] = std::exchange(
        places[0], {name, table.index(), index, &table.storage(), variable.role, variable.given.has_value()});
}

/// What the key at 2 means for the agent at 1, if that is a known float and all is as usual. It calls Lua
/// only twice.
template <bool Writes>
float* known_float(lua_State* lua) {
    const auto* const box = static_cast<const AgentBox*>(lua_touserdata(lua, 1));
    if (box == nullptr || box->tag != AgentBox{}.tag) return nullptr;
    Realm& realm = *box->realm;
    if (!realm.is_open() || realm.layout != realm.simulation().layout_changes()) return nullptr;
    const void* const name = lua_topointer(lua, 2);
    const std::uint32_t population = runtime::population_of(box->agent);
    for (const KnownFloat& known : places_for(realm, name, population)) {
        if (known.name != name || known.population != population || known.storage == nullptr) continue;
        const Visit* const visit = realm.hook_visit();
        const bool reachable =
            visit != nullptr ? visit->self == box->agent : known.storage->roster().holds(box->agent);
        const bool writable =
            visit != nullptr ? known.role == Role::Var
                             : (known.role == Role::Var || known.role == Role::Input) && !known.has_initial;
        return reachable && (writable || !Writes)
                   ? known.storage->values<float>(known.variable) + box->agent.row
                   : nullptr;
    }
    return nullptr;
}

int read_agent(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const AgentTable& table = look_up(lua, box);
    const int meaning = lua_type(lua, -1);
    if (meaning == LUA_TFUNCTION) return 1;
    if (meaning != LUA_TNUMBER) refuse_name(lua, table);
    const lua_Integer code = lua_tointeger(lua, -1);
    if (code < 0) return push_extra(lua, box, static_cast<Extra>(-1 - code)), 1;

    const auto index = static_cast<std::uint32_t>(code);
    remember_float(lua, *box.realm, table, index);
    const runtime::Variable& variable = table.program().variables[index];
    const Visit* const visit = box.realm->hook_visit();
    if (visit == nullptr) check_alive(table, box.agent);
    const bool is_global = variable.role == Role::Global;
    if (variable.collection)
        return push_view(lua, *box.realm, is_global ? Agent{} : box.agent, variable.name), 1;
    if (visit != nullptr && visit->self != box.agent && !is_global)
        return box.realm->push(lua,
                               value_at(bytes_of_other(*visit, box.agent, table, variable), variable.type())),
               1;
    return box.realm->push(lua, table.variables().get(index, box.agent.row)), 1;
}

// The value is at 3. Reading a table can run Lua, which can move columns and despawn agents.
void write_as_host(lua_State* lua, const AgentBox& box, const runtime::Variable& variable) {
    if (variable.collection) {
        const Collection contents = read_collection(lua, 3, *box.realm, CollectionType::of(variable));
        return accept(box.realm->population_of(box.agent).set_items(box.agent, variable.name,
                                                                    runtime::items_of(contents)));
    }
    const Value value = box.realm->read(lua, 3, variable);
    accept(box.realm->population_of(box.agent).set(box.agent, variable.name, value));
}

int write_agent(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const AgentTable& table = look_up(lua, box);
    if (lua_isnil(lua, -1)) refuse_name(lua, table);
    const lua_Integer code = lua_type(lua, -1) == LUA_TNUMBER ? lua_tointeger(lua, -1) : -1;
    if (code < 0) refuse("'{}' cannot be assigned to", text_at(lua, 2));
    const auto index = static_cast<std::uint32_t>(code);
    remember_float(lua, *box.realm, table, index);
    const runtime::Variable& variable = table.program().variables[index];
    const Visit* const visit = box.realm->hook_visit();
    if (visit == nullptr) return write_as_host(lua, box, variable), 0;
    check_own_var(*visit, box.agent, variable);
    if (variable.collection) {
        const Collection contents = read_collection(lua, 3, *box.realm, CollectionType::of(variable));
        std::memcpy(table.storage().at(index, box.agent.row), contents.row(), variable.width());
    } else {
        table.storage().write(index, box.agent.row, box.realm->read(lua, 3, variable));
    }
    return 0;
}

int compare_agents(lua_State* lua) {
    const AgentBox* const a = box_at<AgentBox>(lua, 1);
    const AgentBox* const b = box_at<AgentBox>(lua, 2);
    lua_pushboolean(
        lua, static_cast<int>(a != nullptr && b != nullptr && a->realm == b->realm && a->agent == b->agent));
    return 1;
}

int show_agent(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    lua_pushfstring(lua, "%s#%d",
                    box.realm->simulation().agents().table_of(box.agent)->program().name.c_str(),
                    static_cast<int>(box.agent.row));
    return 1;
}

/// `Function` is the second upvalue too.
template <int (*Function)(lua_State*)>
int holding_world(lua_State* lua) {
    const AgentBox* const box = box_at<AgentBox>(lua, 1);
    return call_holding_world<Function>(lua, box != nullptr ? box->realm : nullptr, lua_upvalueindex(2));
}

int read_agent_quickly(lua_State* lua) {
    const float* const value = known_float<false>(lua);
    return value != nullptr ? (lua_pushnumber(lua, *value), 1) : holding_world<read_agent>(lua);
}

int write_agent_quickly(lua_State* lua) {
    float* const value = known_float<true>(lua);
    if (value == nullptr || lua_type(lua, 3) != LUA_TNUMBER) return holding_world<write_agent>(lua);
    *value = float_from(lua_tonumber(lua, 3));
    return 0;
}

/// The agent's value as it was when the tick began, or how many held that resource. Null if it is dead.
const void* published_bytes(const Visit& visit, Agent agent, const AgentTable& owner,
                            const runtime::Variable& variable, bool holders) {
    const std::vector<runtime::Remote>& remotes = visit.table->program().remotes;
    const auto found = std::ranges::find_if(remotes, [&](const runtime::Remote& remote) {
        return remote.variable == variable.name && owner.program().is_a(remote.behavior) &&
               (remote.of_resource == runtime::Remote::OfResource::Holders) == holders;
    });
    if (found == remotes.end())
        refuse("to read '{}' of another agent, declare a variable or a field of the type agent<{}>",
               variable.name, owner.program().name);
    const runtime::Environment& environment = visit.call->evaluator.environment();
    const runtime::RemoteColumns& columns =
        environment.remotes[static_cast<std::size_t>(found - remotes.begin())];
    const auto* const column =
        static_cast<const std::byte*>(columns.column_of(agent, environment.context.ticking));
    return column != nullptr ? column + std::size_t{agent.row} * variable.width() : nullptr;
}

const runtime::Variable& expect_resource(const runtime::ProgramData& program, std::string_view name) {
    for (const runtime::Variable& variable : program.variables) {
        if (variable.holders && variable.name == name) return variable;
    }
    NearestName nearest(name);
    for (const runtime::Variable& variable : program.variables) {
        if (variable.holders) nearest.consider(variable.name);
    }
    refuse("'{}' has no resource '{}'{}", program.name, name, nearest.hint());
}

}  // namespace

const AgentBox& expect_agent(lua_State* lua, int index) {
    const AgentBox* const box = box_at<AgentBox>(lua, index);
    if (box == nullptr) [[unlikely]]
        refuse("expected an agent, not {}{}", describe(lua, index),
               index == 1 ? "; call a method with ':'" : "");
    return *box;
}

void check_alive(const AgentTable& table, Agent agent) {
    if (!table.storage().roster().holds(agent)) refuse("this '{}' is not alive", table.program().name);
}

void check_own_var(const Visit& visit, Agent agent, const runtime::Variable& variable) {
    if (visit.self != agent && variable.role != Role::Global)
        refuse("another agent's '{}' can only be read", variable.name);
    if (variable.role != Role::Var)
        refuse("only the host writes '{}'; to assign to it, declare it under 'vars'", variable.name);
}

const void* bytes_of_other(const Visit& visit, Agent agent, const AgentTable& owner,
                           const runtime::Variable& variable) {
    if (const void* const bytes = published_bytes(visit, agent, owner, variable, false)) return bytes;
    if (variable.collection) return variable.collection->initial.data();
    return variable.initial.bits().data();
}

int count_free_places(lua_State* lua) {
    const AgentBox& box = expect_agent(lua, 1);
    const std::string_view name = expect_text(lua, 2, "the name of a resource");
    const Visit* const visit = box.realm->hook_visit();
    if (visit == nullptr) refuse("only a behaviour's own functions can ask for 'free'");
    const AgentTable& owner = *box.realm->simulation().agents().table_of(box.agent);
    const runtime::Variable& resource = expect_resource(owner.program(), name);
    const auto read = [&](bool holders) {
        const void* const bytes = published_bytes(*visit, box.agent, owner, resource, holders);
        return bytes != nullptr ? *static_cast<const std::int32_t*>(bytes) : 0;
    };
    return box.realm->push(lua, Value(std::max(read(false) - read(true), 0))), 1;
}

void push_agent_metatable(lua_State* lua) {
    lua_createtable(lua, 0, 64);  // With room to spare, `__index` is found at the first try.
    lua_newtable(lua);
    const auto add = [lua](const char* name, lua_CFunction outer, lua_CFunction inner) {
        lua_pushvalue(lua, -1);
        lua_pushvalue(lua, -1);
        lua_pushcclosure(lua, inner, 1);
        lua_pushcclosure(lua, outer, 2);
        lua_setfield(lua, -3, name);
    };
    add("__index", read_agent_quickly, guarded<read_agent>);
    add("__newindex", write_agent_quickly, guarded<write_agent>);
    add("__tostring", holding_world<show_agent>, guarded<show_agent>);
    lua_pop(lua, 1);
    lua_pushcfunction(lua, compare_agents);
    lua_setfield(lua, -2, "__eq");
    lua_pushliteral(lua, "agent");
    lua_setfield(lua, -2, "__metatable");
}

}  // namespace formic::lua
