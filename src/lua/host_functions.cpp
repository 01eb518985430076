#include <algorithm>

#include <formic/lua.hpp>

#include "base/diagnostics.hpp"
#include "formats/files.hpp"
#include "lua/agents.hpp"
#include "lua/runaways.hpp"
#include "lua/sandbox.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::lua {
namespace {

using detail::TaskPhase;

/// In the order of `TaskPhase`.
constexpr std::array<const char*, 5> phase_names{"start", "update", "halt", "suspend", "resume"};

/// The realm's table has its functions, by phase, under `key`.
struct BoundFunction {
    std::shared_ptr<void> owner;
    lua_State* lua;
    Realm& realm;
    runtime::Simulation& simulation;
    std::string key;
    runtime::HostDeclaration declared;
    std::array<bool, phase_names.size()> has_phase;
    Runaways runaways{};
    HostStream stream{};
    std::uint64_t stream_epoch = 0;
};

// A replay has the results and does not draw again, so a host function must leave the agent's own stream
// alone.
void renew_stream(BoundFunction& bound) {
    const runtime::TickContext& context = bound.simulation.context();
    if (std::exchange(bound.stream_epoch, context.epoch) == context.epoch) return;
    const RandomStream mixed = random_stream(
        bound.simulation.context().seed,
        {Symbol(bound.declared.name).id, static_cast<std::uint32_t>(bound.simulation.context().ticks)});
    bound.stream = {std::uint64_t{mixed.key} << 32U | mixed.counter};
}

void call_for_agent(BoundFunction& bound, const detail::Batch& batch, std::size_t i) {
    lua_State* const lua = bound.lua;
    const int before = lua_gettop(lua);
    if (batch.phase == TaskPhase::Update) lua_pushnumber(lua, batch.tasks[i].dt);
    for (const void* const* column = batch.arguments; const Type type : bound.declared.arguments) {
        if (batch.phase != TaskPhase::Start) break;
        bound.realm.push(lua, value_at(static_cast<const std::byte*>(*column++) + i * bytes_in(type), type));
    }
    lua_call(lua, lua_gettop(lua) - before + 1, 1);
    if (const auto type = bound.declared.result)
        return take_result(lua, bound.realm, *type, bound.declared.name, batch.results, i);
    if (batch.tasks != nullptr && batch.phase <= TaskPhase::Update && !lua_isnil(lua, -1)) {
        if (!lua_isboolean(lua, -1))
            refuse("a task returns true, false, or nothing to go on; not {}", describe(lua, -1));
        batch.tasks[i].result =
            lua_toboolean(lua, -1) != 0 ? detail::TaskResult::Success : detail::TaskResult::Failure;
    }
    lua_pop(lua, 1);
}

void call_bound(void* closure, const detail::Batch& batch) {
    constexpr int function = 3;
    constexpr int roster = 4;
    auto& bound = *static_cast<BoundFunction*>(closure);
    const auto phase = static_cast<std::size_t>(batch.phase);
    if (batch.agents.empty() || phase >= phase_names.size() || !bound.has_phase[phase]) return;
    lua_State* const lua = bound.lua;
    renew_stream(bound);
    Visit visit{.table = bound.simulation.agents().table_of(batch.agents[0]), .host_stream = &bound.stream};
    const Visiting visiting(bound.realm, visit);
    const auto prepare = [&] {
        luaL_checkstack(lua, 2 * LUA_MINSTACK, nullptr);
        bound.realm.push_table(lua);
        lua_getfield(lua, 1, bound.key.c_str());
        lua_rawgeti(lua, 2, static_cast<int>(phase) + 1);
        bound.realm.push_roster(lua, visit.table->index());
    };
    const auto call_one = [&](std::size_t i) {
        visit.self = batch.agents[i];
        lua_pushvalue(lua, function);
        bound.realm.push_agent(lua, visit.self, roster);
        call_for_agent(bound, batch, i);
    };
    call_each(lua, batch.agents.size(), bound.runaways, bound.simulation.context().epoch, prepare, call_one,
              [&](std::size_t i, Diagnostic why) { batch.fail(i, std::move(why)); });
}

const runtime::HostDeclaration& expect_declared(const runtime::ProgramData& program, std::string_view name) {
    const auto found = std::ranges::find(program.host, name, &runtime::HostDeclaration::name);
    if (found != program.host.end()) return *found;
    NearestName nearest(name);
    for (const runtime::HostDeclaration& function : program.host) nearest.consider(function.name);
    refuse("'{}' declares no host function '{}'{}", program.name, name, nearest.hint());
}

// Pushes them as a list by phase.
void push_phases(lua_State* lua, int index, const runtime::HostDeclaration& declared) {
    if (lua_type(lua, index) != (declared.task ? LUA_TTABLE : LUA_TFUNCTION))
        refuse("'{}' needs {}, not {}", declared.name,
               declared.task ? "a table of functions such as 'start' and 'update', as it is a task"
                             : "a function",
               describe(lua, index));
    lua_newtable(lua);
    const int list = lua_gettop(lua);
    const auto add = [&](std::ptrdiff_t phase) {
        keep_interpreted(lua, lua_gettop(lua));
        lua_rawseti(lua, list, static_cast<int>(phase) + 1);
    };
    if (!declared.task) return lua_pushvalue(lua, index), add(0);
    for (lua_pushnil(lua); lua_next(lua, index) != 0;) {
        const std::string_view key = expect_text(lua, -2, "the name of a part of a task");
        const auto* const phase = std::find(phase_names.begin(), phase_names.end(), key);
        if (phase == phase_names.end())
            refuse("the task '{}' has '{}', but takes only start, update, halt, suspend and resume",
                   declared.name, key);
        if (!lua_isfunction(lua, -1)) refuse("'{}' of the task '{}' must be a function", key, declared.name);
        add(phase - phase_names.begin());
    }
}

bool declares(const runtime::AgentTable& table, std::string_view name) {
    const auto& functions = table.program().host;
    return std::ranges::find(functions, name, &runtime::HostDeclaration::name) != functions.end();
}

void check_declared(const runtime::Simulation& simulation, std::string_view name) {
    NearestName nearest(name);
    for (const runtime::AgentTable* const table : simulation.agents().tables()) {
        if (declares(*table, name)) return;
        for (const runtime::HostDeclaration& function : table->program().host)
            nearest.consider(function.name);
    }
    refuse("no behaviour here has a host function '{}'{}", name, nearest.hint());
}

Status bind_file(World& world, const Result<std::shared_ptr<const SourceFile>>& file) {
    if (!file) return file.error();
    runtime::Simulation& simulation = runtime::simulation_of(world);
    const auto sandbox = std::make_shared<Sandbox>();
    const std::shared_ptr<void> owner = sandbox;
    return sandbox->run(**file, chunk_of(**file), [&] {
        lua_State* const lua = sandbox->state();
        for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1))
            check_declared(simulation, expect_text(lua, -2, "the name of a host function"));
        sandbox->join(simulation);
        for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
            for (const runtime::AgentTable* const table : simulation.agents().tables()) {
                if (declares(*table, text_at(lua, -2)))
                    bind_host_function(lua, *sandbox->realm(), simulation.population_of(*table),
                                       text_at(lua, -2), -1, owner);
            }
        }
    });
}

}  // namespace

void bind_host_function(lua_State* lua, Realm& realm, Population& population, std::string_view name,
                        int index, const std::shared_ptr<void>& owner) {
    index = absolute(lua, index);
    const runtime::AgentTable& table = runtime::table_of(population);
    const runtime::HostDeclaration& declared = expect_declared(table.program(), name);
    lua_State* const worker = worker_of(lua);
    realm.push_table(lua);
    const char* const key =
        lua_pushfstring(lua, "%d %s", static_cast<int>(table.index()), declared.name.c_str());
    push_phases(lua, index, declared);
    std::array<bool, phase_names.size()> has_phase{};
    for (int phase = 0; bool& has : has_phase) {
        lua_rawgeti(lua, -1, ++phase);
        has = !lua_isnil(lua, -1);
        lua_pop(lua, 1);
    }
    accept(runtime::bind(population, name,
                         {declared.arguments, declared.result,
                          std::make_shared<BoundFunction>(BoundFunction{
                              owner, worker, realm, realm.simulation(), key, declared, has_phase}),
                          call_bound, declared.task ? std::optional(0U) : std::nullopt},
                         Threading::CallingThread));
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

}  // namespace formic::lua

formic::Status formic::bind_lua(World& world, std::string_view path) {
    return lua::bind_file(world, formats::read_file(std::string(path)));
}

formic::Status formic::bind_lua_text(World& world, SourceText source) {
    return lua::bind_file(world, formats::decode_file(std::string(source.name), source.text));
}
