#include <algorithm>
#include <cstring>
#include <optional>

#include <formic/lua.hpp>

#include "base/diagnostics.hpp"
#include "formats/files.hpp"
#include "lua/agents.hpp"
#include "lua/collections.hpp"
#include "lua/runaways.hpp"
#include "lua/sandbox.hpp"
#include "lua/task_data.hpp"
#include "lua/task_tokens.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::lua {
namespace {

using detail::TaskPhase;
using detail::TaskResult;

/// In the order of `TaskPhase`.
constexpr std::array<const char*, 7> phase_names{"start",  "update", "halt", "suspend",
                                                 "resume", "save",   "load"};

/// The realm's table has its functions, by phase, under `key`.
struct BoundFunction {
    std::shared_ptr<void> owner;
    lua_State* lua;
    Realm& realm;
    runtime::Simulation& simulation;
    std::string key;
    runtime::HostDeclaration declared;
    std::array<bool, phase_names.size()> has_phase{};
    TaskData data{};
    Runaways runaways{};
    HostStream stream{};
    std::uint64_t stream_epoch = 0;

    [[nodiscard]] bool has(TaskPhase phase) const { return has_phase[static_cast<std::size_t>(phase)]; }
    [[nodiscard]] bool has_data() const { return data.record_bytes() > 0; }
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

// Places on the stack, for a batch.
constexpr int callback_place = 3;
constexpr int roster_place = 4;
constexpr int anchors_place = 5;
constexpr int data_place = 6;

TaskResult task_result(lua_State* lua, int index, TaskPhase phase) {
    const bool loads = phase == TaskPhase::Load;
    if ((phase > TaskPhase::Update && !loads) || lua_isnoneornil(lua, index)) return TaskResult::None;
    if (lua_isboolean(lua, index))
        return lua_toboolean(lua, index) != 0 ? TaskResult::Success : TaskResult::Failure;
    if (loads && lua_type(lua, index) == LUA_TSTRING && text_at(lua, index) == "restart")
        return TaskResult::Restart;
    refuse("a task returns true, false, {}or nothing to go on; not {}", loads ? "\"restart\", " : "",
           describe(lua, index));
}

// It pushes that many results.
void call_for_agent(BoundFunction& bound, const detail::Batch& batch, std::size_t i, int results) {
    lua_State* const lua = bound.lua;
    lua_pushvalue(lua, callback_place);
    const int callback = lua_gettop(lua);
    bound.realm.push_agent(lua, batch.agents[i], roster_place);
    if (batch.phase == TaskPhase::Update) lua_pushnumber(lua, batch.tasks[i].dt);
    for (const void* const* column = batch.arguments; const Type type : bound.declared.arguments) {
        if (batch.phase != TaskPhase::Start) break;
        bound.realm.push(lua, value_at(static_cast<const std::byte*>(*column++) + i * bytes_in(type), type));
    }
    if (bound.has_data()) lua_pushvalue(lua, data_place);
    lua_call(lua, lua_gettop(lua) - callback, results);
}

// From the value on top. The runtime checks enums, which a reload may have changed since the binding.
void take_answer(BoundFunction& bound, const detail::Batch& batch, std::size_t i) {
    if (const CollectionShape* const shape = batch.result_shape) {
        const Collection list = read_collection(bound.lua, -1, bound.realm, {bound.declared.name, *shape});
        std::memcpy(static_cast<std::byte*>(batch.results) + i * shape->width(), list.row(), shape->width());
    } else if (const auto type = bound.declared.result) {
        take_result(bound.lua, bound.realm, *type, bound.declared.name, batch.results, i);
    }
}

void call_for_run(BoundFunction& bound, const detail::Batch& batch, std::size_t i) {
    detail::TaskCall& call = batch.tasks[i];
    const auto& relocation = bound.simulation.relocation;
    const bool moves = batch.phase == TaskPhase::Load && relocation;
    if (bound.has_data() &&
        ((moves && !bound.data.relocate(call.data, relocation)) || !bound.data.push(call.data))) {
        if (batch.phase != TaskPhase::Load) refuse("the task's data is damaged");
        call.result = TaskResult::Restart;
    } else if (bound.has(batch.phase)) {
        // All of them, since a value of nil is the agent `none`.
        const int first = lua_gettop(bound.lua) + 1;
        call_for_agent(bound, batch, i, LUA_MULTRET);
        lua_settop(bound.lua, std::min(lua_gettop(bound.lua), first + 1));
        const TaskResult result = task_result(bound.lua, first, batch.phase);
        if (result == TaskResult::Success && call.value != nullptr)
            *call.value = read_task_value(bound.lua, first + 1, bound.realm, batch.agents[i],
                                          Symbol(bound.declared.name));
        call.result = result;
        if (bound.has_data() && call.result == TaskResult::None && batch.phase != TaskPhase::Halt)
            bound.data.store(data_place, call.data);
    }
}

// What a task needs without a function of its own. Gives whether there is more to do.
bool open_batch(const BoundFunction& bound, const detail::Batch& batch) {
    if (bound.has_data() && batch.phase == TaskPhase::Start) {
        for (const detail::TaskCall& call : std::span(batch.tasks, batch.agents.size()))
            bound.data.start(call.data);
    }
    if (batch.phase != TaskPhase::Load || bound.has(TaskPhase::Load)) return bound.has(batch.phase);
    if (bound.has_data()) return true;
    // Whatever it knew of its runs is in the game's Lua, and not in the save.
    for (detail::TaskCall& call : std::span(batch.tasks, batch.agents.size()))
        call.result = TaskResult::Restart;
    return false;
}

void call_bound(void* closure, const detail::Batch& batch) {
    auto& bound = *static_cast<BoundFunction*>(closure);
    if (batch.agents.empty() || !open_batch(bound, batch)) return;
    lua_State* const lua = bound.lua;
    std::optional<SandboxModes> modes;
    if (Sandbox::of(lua) != nullptr) modes.emplace();
    renew_stream(bound);
    Visit visit{.table = bound.simulation.agents().table_of(batch.agents[0]), .host_stream = &bound.stream};
    if (batch.tasks != nullptr) visit.task_name = Symbol(bound.declared.name);
    const Visiting visiting(bound.realm, visit);
    const auto prepare = [&] {
        luaL_checkstack(lua, 2 * LUA_MINSTACK, nullptr);
        bound.realm.push_table(lua);
        lua_getfield(lua, 1, bound.key.c_str());
        lua_rawgeti(lua, 2, static_cast<int>(batch.phase) + 1);
        bound.realm.push_roster(lua, visit.table->index());
        if (!bound.has_data()) return;
        lua_newtable(lua);
        bound.data.attach(lua, bound.realm, anchors_place);
    };
    const auto call_one = [&](std::size_t i) {
        visit.self = batch.agents[i];
        if (batch.tasks != nullptr) {
            visit.task = &batch.tasks[i];
            call_for_run(bound, batch, i);
        } else {
            call_for_agent(bound, batch, i, 1);
            take_answer(bound, batch, i);
        }
        lua_settop(lua, bound.has_data() ? anchors_place : roster_place);
    };
    call_each(lua, batch.agents.size(), bound.runaways, bound.simulation.context().epoch, prepare, call_one,
              [&](std::size_t i, Diagnostic why) { batch.fail(i, std::move(why)); });
}

// That of the running version, and that of one which the host has prepared for, or nulls.
std::array<const runtime::HostDeclaration*, 2> declarations_of(const Population& population,
                                                               std::string_view name) {
    const auto all = runtime::Internals::runner_of(population).host().declarations(name);
    return {all.empty() ? nullptr : all.front(), all.size() < 2 ? nullptr : all.back()};
}

[[noreturn]] void refuse_undeclared(const runtime::ProgramData& program, std::string_view name) {
    NearestName nearest(name);
    for (const runtime::HostDeclaration& function : program.host) nearest.consider(function.name);
    const std::string hint = nearest.hint();
    refuse("'{}' declares no host function '{}'{}", program.name, name,
           hint.empty() ? "; if a later version does, call prepare_for first" : hint);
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
        if (key == "data" || key == "data_bytes") {
            lua_pop(lua, 1);
            continue;
        }
        const auto* const phase = std::find(phase_names.begin(), phase_names.end(), key);
        if (phase == phase_names.end())
            refuse(
                "the task '{}' has '{}', but takes only start, update, halt, suspend, resume, save, load, "
                "data and data_bytes",
                declared.name, key);
        if (!lua_isfunction(lua, -1)) refuse("'{}' of the task '{}' must be a function", key, declared.name);
        add(phase - phase_names.begin());
    }
}

// From the task's table at `index`. One that can `save` has data even if it declares none.
void declare_data(lua_State* lua, int index, BoundFunction& bound) {
    const int data = lua_gettop(lua) + 1;
    const int size = data + 1;
    for (const char* const key : {"data", "data_bytes"}) {
        lua_pushstring(lua, key);
        lua_rawget(lua, index);
    }
    if (lua_isnil(lua, data) && lua_isnil(lua, size) && !bound.has(TaskPhase::Save))
        return lua_settop(lua, data - 1);
    if (lua_isnil(lua, data)) {
        lua_newtable(lua);
        lua_replace(lua, data);
    }
    if (!lua_istable(lua, data))
        refuse("'data' of the task '{}' must be a table, which each run gets a copy of", bound.declared.name);
    const double bytes = lua_isnil(lua, size) ? TaskData::usual_bytes : lua_tonumber(lua, size);
    if (!(bytes >= 1 && bytes <= TaskData::most_bytes) || bytes != static_cast<std::uint32_t>(bytes))
        refuse("'data_bytes' of the task '{}' must be a whole number from 1 to {}", bound.declared.name,
               TaskData::most_bytes);
    lua_newtable(lua);
    bound.data.attach(lua, bound.realm, size + 1);
    bound.data.declare(data, static_cast<std::uint32_t>(bytes));
    lua_settop(lua, data - 1);
}

/// In the weak registry, since `protect` starts on an empty stack.
constexpr const char* task_being_bound = "formic.task";

// The list of its functions is on top. It throws, and does not raise.
void bind_declared(lua_State* lua, Population& population, const std::shared_ptr<BoundFunction>& bound) {
    const runtime::HostDeclaration& declared = bound->declared;
    for (int phase = 0; bool& has : bound->has_phase) {
        lua_rawgeti(lua, -1, ++phase);
        has = !lua_isnil(lua, -1);
        lua_pop(lua, 1);
    }
    detail::HostFunction function{declared.arguments, declared.result, bound, call_bound};
    if (declared.result_shape) function.result_item = declared.result_shape->item;
    if (declared.task) {
        const std::optional<Diagnostic> failure = protect(lua, [&] {
            push_weak_registry(lua);
            lua_getfield(lua, 1, task_being_bound);
            declare_data(lua, 2, *bound);
        });
        if (failure) refuse("{}", failure->text.substr(0, failure->text.find('\n')));
        function.task_bytes = bound->data.record_bytes();
        function.task_updates = bound->has(TaskPhase::Update);
        function.task_loads = bound->has(TaskPhase::Load);
    }
    accept(runtime::bind(population, declared.name, std::move(function), Threading::CallingThread));
}

bool declares(const Population& population, std::string_view name) {
    return declarations_of(population, name)[0] != nullptr;
}

void check_declared(const runtime::Simulation& simulation, std::string_view name) {
    NearestName nearest(name);
    for (const runtime::AgentTable* const table : simulation.agents().tables()) {
        if (declares(simulation.population_of(*table), name)) return;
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
                if (declares(simulation.population_of(*table), text_at(lua, -2)))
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
    auto [declared, later] = declarations_of(population, name);
    if (declared == nullptr) refuse_undeclared(table.program(), name);
    // A function in Lua has no types, so it serves both versions, unless only one has a task.
    if (later != nullptr && later->task) {
        if (lua_istable(lua, index)) declared = later;
        later = nullptr;
    }
    lua_State* const worker = worker_of(lua);
    realm.push_table(lua);
    const char* const key = lua_pushfstring(lua, "%d %s %s", static_cast<int>(table.index()),
                                            declared->task ? "task" : "function", declared->name.c_str());
    push_phases(lua, index, *declared);
    push_weak_registry(lua);
    lua_pushvalue(lua, index);
    lua_setfield(lua, -2, task_being_bound);
    lua_pop(lua, 1);
    for (const runtime::HostDeclaration* const version : {declared, later}) {
        if (version == nullptr) continue;
        bind_declared(lua, population,
                      std::make_shared<BoundFunction>(
                          BoundFunction{owner, worker, realm, realm.simulation(), key, *version}));
    }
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
