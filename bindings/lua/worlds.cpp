#include "lua/user_values.hpp"
#include "lua/views.hpp"
#include "parts.hpp"
#include "record/recorder.hpp"

namespace formic::lua {
namespace {

constexpr std::size_t usual_world_bytes = 256 << 10U;
constexpr std::uint64_t largest_seed = std::uint64_t{1} << 53U;  // Of those that LuaJIT can tell apart.

int close_world(Call& call) {
    Handle& handle = call.handle(1, world_class);
    if (!handle.object) return call.give_flag(true);
    World& world = call.idle_world();
    const bool recording = runtime::Recorder::of(call.realm().simulation()) != nullptr;
    handle.realm->close();
    handle.object.reset();
    const Status& outcome = call.keep(recording ? world.stop_recording() : Status());
    return call.give_outcome(outcome);
}

int add_population(Call& call) {
    World& world = call.idle_world();
    const auto& added = call.keep(world.add(call.object<Program>(2, program_class)));
    if (!added) refuse("{}", added.error().message());
    adopt_program(call, *added, 2);
    return give_population(call, &*added);
}

int find_population(Call& call) {
    World& world = call.world();
    const bool by_name = lua_type(call.lua, 2) == LUA_TSTRING;
    return give_population(call, by_name ? world.find(text_at(call.lua, 2)) : world.find(call.agent(2)));
}

int list_populations(Call& call) {
    const auto& populations = call.keep(call.world().populations());
    return call.give_list(populations, [&](Population* population) { give_population(call, population); });
}

int tick_world(Call& call) {
    World& world = call.idle_world();
    const std::uint64_t before = world.ticks();
    const Status& outcome = call.keep(world.tick(call.number(2, "dt")));
    if (!outcome && world.ticks() == before) refuse(outcome.error());
    return call.give_outcome(outcome);
}

int join_squad(Call& call) {
    World& world = call.world();
    return accept(world.join(call.agent(2), call.agent(3))), 0;
}

int leave_squad(Call& call) {
    World& world = call.world();
    return accept(world.leave(call.agent(2))), 0;
}

int find_leader(Call& call) {
    const World& world = call.world();
    return call.give(world.leader(call.agent(2)));
}

int list_members(Call& call) {
    const World& world = call.world();
    auto& members = call.keep(world.members(call.agent(2)));
    std::erase(members, Agent{});  // A list in Lua has no gaps.
    return call.give_list(members, [&](Agent member) { call.give(member); });
}

int get_global(Call& call) {
    const World& world = call.world();
    const runtime::Variable& global = global_of(call.realm(), call.text(2, "the name of a global"));
    if (global.collection) return push_view(call.lua, call.realm(), {}, global.name), 1;
    const Value value = accept(world.global(global.name));
    return call.give(value);
}

int set_global(Call& call) {
    World& world = call.world();
    const runtime::Variable& global = global_of(call.realm(), call.text(2, "the name of a global"));
    if (global.collection) return accept(world.set_global_items(global.name, call.items(3, global))), 0;
    const Value value = call.realm().read(call.lua, 3, global);
    return accept(world.set_global(global.name, value)), 0;
}

int find_user_value(Call& call) {
    const World& world = call.world();
    return push_user_value(call.lua, call.realm(), world.user_value(call.agent_or_none(2))), 1;
}

int hash_world(Call& call) {
    const std::string& digits = call.keep(fmt::format("{:016x}", call.idle_world().hash()));
    return call.give_text(digits);
}

// What a world tells after a tick, as lists of plain tables.

/// `describe` sets the fields of an item's table.
template <class Items, class Describe>
int give_records(Call& call, const Items& items, const Describe& describe) {
    return call.give_list(items, [&](const auto& item) {
        lua_createtable(call.lua, 0, 5);
        describe(item);
    });
}

int give_state(Call& call, World& world, Agent agent, StateId state) {
    const std::string& path = call.keep(world.find(agent)->path(state));
    return call.give_text(path);
}

void set_time(const Call& call, double time) {
    lua_pushnumber(call.lua, time);
    lua_setfield(call.lua, -2, "time");
}

int list_emitted(Call& call) {
    return give_records(call, call.world().emitted(), [&](const Emission& emission) {
        call.set_field("agent", call.give(emission.agent));
        call.set_field("event", call.give_text(emission.event));
        lua_newtable(call.lua);
        for (const auto& [name, value] : emission.fields) {
            call.give_text(name);
            call.give(value);
            lua_rawset(call.lua, -3);
        }
        lua_setfield(call.lua, -2, "fields");
    });
}

int list_logged(Call& call) {
    return give_records(call, call.world().logged(), [&](const LogLine& line) {
        call.set_field("agent", call.give(line.agent));
        call.set_field("text", call.give_text(line.text));
        set_time(call, line.time);
    });
}

int list_faults(Call& call) {
    World& world = call.world();
    return give_records(call, world.faults(), [&](const Fault& fault) {
        call.set_field("agent", call.give(fault.agent));
        call.set_field("state", give_state(call, world, fault.agent, fault.state));
        call.set_field("text", call.give_text(fault.diagnostic.text));
        call.set_field("file", call.give_text(fault.diagnostic.file));
        call.set_field("line", call.give_count(fault.diagnostic.line));
        call.set_field("column", call.give_count(fault.diagnostic.column));
    });
}

int list_trace(Call& call) {
    World& world = call.world();
    return give_records(call, world.trace(), [&](const TraceEntry& entry) {
        call.set_field("agent", call.give(entry.agent));
        call.set_field("from", give_state(call, world, entry.agent, entry.from));
        call.set_field("to", give_state(call, world, entry.agent, entry.to));
        call.set_field("cause", call.give_text(entry.cause));
        set_time(call, entry.time);
    });
}

int list_dropped(Call& call) {
    return give_records(call, call.world().dropped(), [&](const DroppedMessage& message) {
        call.set_field("event", call.give_text(message.event));
        call.set_field("sender", call.give(message.sender));
        call.set_field("receiver", call.give(message.receiver));
        call.set_field("reason", call.give_text(message.reason));
        set_time(call, message.time);
    });
}

constexpr auto world_methods = std::to_array<Method>({
    {"close", close_world},
    {"__close", close_world},
    {"add", add_population},
    {"find", find_population},
    {"user_value", find_user_value},
    {"populations", list_populations},
    {"start", [](Call& call) { return accept(call.idle_world().start()), 0; }},
    {"tick", tick_world},
    {"time", [](Call& call) { return lua_pushnumber(call.lua, call.world().time()), 1; }},
    {"now",
     [](Call& call) {
         const Moment now = call.world().now();
         return call.give(now);
     }},
    {"ticks", [](Call& call) { return call.give_count(call.world().ticks()); }},
    {"join", join_squad},
    {"leave", leave_squad},
    {"leader", find_leader},
    {"members", list_members},
    {"global", get_global},
    {"set_global", set_global},
    {"emitted", list_emitted},
    {"logged", list_logged},
    {"faults", list_faults},
    {"set_tracing", [](Call& call) { return call.idle_world().set_tracing(call.flag(2)), 0; }},
    {"trace", list_trace},
    {"dropped", list_dropped},
    {"transitions", [](Call& call) { return call.give_count(call.world().transitions()); }},
    {"hash", hash_world},
    {"snapshot", take_snapshot},
    {"restore", restore_snapshot},
    {"save", save_to_file},
    {"save_bytes", save_to_bytes},
    {"load", load_from_file},
    {"load_bytes", load_from_bytes},
    {"save_group", save_group},
    {"remove_group", remove_group},
    {"load_group", load_group},
    {"reload", reload_programs},
    {"record", start_recording},
    {"stop_recording", stop_recording},
});

}  // namespace

const Class world_class{"world", world_methods};

int make_world(Call& call) {
    lua_State* const lua = call.lua;
    const int seed = call.options(1, {"seed", "threads"});
    const int threads = seed + 1;
    WorldOptions options;
    if (!lua_isnil(lua, seed)) options.seed = call.whole(seed, "the seed", 0, largest_seed);
    if (!lua_isnil(lua, threads))
        options.threads =
            static_cast<std::uint32_t>(call.whole(threads, "threads", 1, runtime::most_threads));

    Handle& handle = push_handle(lua, world_class);
    const int world = lua_gettop(lua);
    handle.object = std::make_shared<World>(options);
    auto* const made = static_cast<World*>(handle.object.get());
    push_belongings(lua, world);
    Realm& realm = Realm::open(lua, runtime::simulation_of(*made), &handle.object);
    realm.world = made;
    lua_pushvalue(lua, world);
    lua_setfield(lua, -2, "owner");
    lua_setfield(lua, -2, "realm");
    handle.realm = &realm;
    lua_settop(lua, world);
    weigh(lua, usual_world_bytes);
    return 1;
}

}  // namespace formic::lua
