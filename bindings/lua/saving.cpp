// Snapshots, saves, groups, reloads and recordings.
#include <limits>

#include <formic/watcher.hpp>

#include "base/wording.hpp"
#include "parts.hpp"

namespace formic::lua {
namespace {

int give_migration(Call& call, const Result<Migration>& migration) {
    if (!migration) return call.give_failure(migration.error());
    const std::string& message = call.keep(migration->message());
    lua_newtable(call.lua);
    call.set_field("message", call.give_text(message));
    call.set_field("changes", call.give_list(migration->changes, [&](const Change& change) {
        lua_newtable(call.lua);
        call.set_field("behavior", call.give_text(change.behavior));
        call.set_field("part", call.give_text(spelling_of(change.part)));
        call.set_field("fate", call.give_text(spelling_of(change.fate)));
        call.set_field("name", call.give_text(change.name));
        call.set_field("detail", call.give_text(change.detail));
        call.set_field("agents", call.give_count(change.agents));
    }));
    return 1;
}

// From the table at 3.
LoadOptions load_options(const Call& call) {
    const int drops = call.options(3, {"drop_unknown_populations"});
    return {.drop_unknown_populations = !lua_isnil(call.lua, drops) && call.flag(drops)};
}

// With `has_gaps`, the list may be nil, and `false` in it stands for none.
std::vector<Agent>& agents_at(Call& call, int index, std::string_view what, bool has_gaps) {
    lua_State* const lua = call.lua;
    auto& agents = call.keep(std::vector<Agent>());
    if (has_gaps && lua_isnil(lua, index)) return agents;
    if (!lua_istable(lua, index)) refuse("{} must be a list of agents, not {}", what, describe(lua, index));
    const auto count = static_cast<int>(raw_length(lua, index));
    for (int i = 1; i <= count; ++i) {
        lua_rawgeti(lua, index, i);
        const bool is_gap = has_gaps && lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0;
        agents.push_back(is_gap ? Agent{} : call.agent(lua_gettop(lua)));
        lua_pop(lua, 1);
    }
    return agents;
}

int poll_watcher(Call& call) {
    auto& watcher = call.object<Watcher>(1, watcher_class);
    call.check_idle();
    const auto& outcome = call.keep(watcher.poll());
    return outcome ? give_migration(call, *outcome) : (lua_pushnil(call.lua), 1);
}

constexpr auto watcher_methods = std::to_array<Method>({{"poll", poll_watcher}});
constexpr auto snapshot_methods = std::to_array<Method>({
    {"size", [](Call& call) { return call.give_count(call.object<Snapshot>(1, snapshot_class).size()); }},
});

}  // namespace

const Class watcher_class{"watcher", watcher_methods};
const Class snapshot_class{"snapshot", snapshot_methods};

int make_watcher(Call& call) {
    World& world = call.world();
    Handle& handle = push_handle(call.lua, watcher_class, &call.realm());
    handle.object = std::make_shared<Watcher>(world);
    return 1;
}

int take_snapshot(Call& call) {
    const World& world = call.idle_world();
    lua_settop(call.lua, 2);
    const bool is_new = lua_isnil(call.lua, 2);
    if (is_new) {
        Handle& handle = push_handle(call.lua, snapshot_class);
        handle.object = std::make_shared<Snapshot>();
    }
    auto& snapshot = call.object<Snapshot>(lua_gettop(call.lua), snapshot_class);
    accept(world.snapshot(snapshot));
    if (is_new) weigh(call.lua, snapshot.size());
    return 1;
}

int restore_snapshot(Call& call) {
    World& world = call.idle_world();
    return accept(world.restore(call.object<Snapshot>(2, snapshot_class))), 0;
}

int save_to_file(Call& call) {
    World& world = call.idle_world();
    const Status& outcome = call.keep(world.save(call.path(2)));
    return call.give_outcome(outcome);
}

int save_to_bytes(Call& call) {
    const auto& bytes = call.keep(accept(call.idle_world().save_bytes()));
    return call.give_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

int load_from_file(Call& call) {
    World& world = call.idle_world();
    const std::string_view path = call.path(2);
    const LoadOptions options = load_options(call);
    const auto& migration = call.keep(world.load(path, options));
    return give_migration(call, migration);
}

int load_from_bytes(Call& call) {
    World& world = call.idle_world();
    const std::string_view bytes = call.text(2, "the bytes of a save");
    const LoadOptions options = load_options(call);
    const auto& migration = call.keep(world.load_bytes(std::as_bytes(std::span(bytes)), options));
    return give_migration(call, migration);
}

int save_group(Call& call) {
    World& world = call.idle_world();
    lua_settop(call.lua, 3);
    const std::vector<Agent>& agents = agents_at(call, 2, "a group", false);
    const std::vector<Agent>& outsiders = agents_at(call, 3, "the outsiders", true);
    const auto& bytes = call.keep(accept(world.save_group(agents, outsiders)));
    return call.give_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

int remove_group(Call& call) {
    World& world = call.idle_world();
    const std::vector<Agent>& agents = agents_at(call, 2, "a group", false);
    return accept(world.remove_group(agents)), 0;
}

int load_group(Call& call) {
    lua_State* const lua = call.lua;
    World& world = call.idle_world();
    const std::string_view bytes = call.text(2, "the bytes of a group");
    const int outsiders = call.options(3, {"outsiders", "reseed", "drop_unknown_populations"});
    const auto is_set = [&](int index) { return !lua_isnil(lua, index) && call.flag(index); };
    auto& options = call.keep(GroupOptions());
    options.reseed = is_set(outsiders + 1);
    options.drop_unknown_populations = is_set(outsiders + 2);
    options.outsiders = agents_at(call, outsiders, "the outsiders", true);
    const auto& loaded = call.keep(world.load_group(std::as_bytes(std::span(bytes)), options));
    if (!loaded) return call.give_failure(loaded.error());
    const auto& migration = call.keep(Result<Migration>(loaded->migration));
    lua_newtable(lua);
    call.set_field("agents", call.give_list(loaded->agents, [&](Agent agent) {
        agent != Agent{} ? call.give(agent) : call.give_flag(false);
    }));
    call.set_field("migration", give_migration(call, migration));
    return 1;
}

int reload_programs(Call& call) {
    lua_State* const lua = call.lua;
    World& world = call.idle_world();
    lua_settop(lua, 2);
    const bool is_list = lua_istable(lua, 2);
    const int count = is_list ? static_cast<int>(raw_length(lua, 2)) : 1;
    luaL_checkstack(lua, count + LUA_MINSTACK, nullptr);
    auto& programs = call.keep(std::vector<Program>());
    for (int i = 1; i <= count; ++i) {
        if (is_list) {
            lua_rawgeti(lua, 2, i);
        } else {
            lua_pushvalue(lua, 2);
        }
        programs.push_back(call.object<Program>(2 + i, program_class));
    }
    const auto& migration = call.keep(world.reload(programs));
    for (int index = 2; const Program& program : programs) {
        Population* const population = world.find(program.name());
        ++index;
        if (migration && population != nullptr) adopt_program(call, *population, index);
    }
    return give_migration(call, migration);
}

int start_recording(Call& call) {
    constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
    World& world = call.idle_world();
    const std::string_view path = call.path(2);
    const int interval = call.options(3, {"keyframe_interval", "detailed_rows", "note"});
    const int rows = interval + 1;
    const int note = interval + 2;
    auto& options = call.keep(RecordOptions());
    if (!lua_isnil(call.lua, interval))
        options.keyframe_interval =
            static_cast<std::uint32_t>(call.whole(interval, "keyframe_interval", 1, most));
    if (!lua_isnil(call.lua, rows))
        options.detailed_rows = static_cast<std::uint32_t>(call.whole(rows, "detailed_rows", 0, most));
    if (!lua_isnil(call.lua, note)) options.note = call.text(note, "a note");
    const Status& outcome = call.keep(world.record(path, options));
    return call.give_outcome(outcome);
}

int stop_recording(Call& call) {
    const Status& outcome = call.keep(call.idle_world().stop_recording());
    return call.give_outcome(outcome);
}

}  // namespace formic::lua
