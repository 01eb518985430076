#include "lua/hooks.hpp"

#include <algorithm>

#include "lua/file_memory.hpp"
#include "lua/runaways.hpp"
#include "lua/sandbox.hpp"

namespace formic::lua {
namespace {

using runtime::HookCall;

// The code around a function that faults runs on with a result of zero, which for an enum is its first value.
void begin_results(const HookCall& call) {
    if (const SharedEnumeration& enumeration = call.hook.enumeration)
        std::fill_n(static_cast<Symbol*>(call.results), call.rows.size(),
                    Symbol(enumeration->values.front()));
}

void fault_all(const HookCall& call, const Diagnostic& why) {
    begin_results(call);
    for (const runtime::Row row : call.rows) call.evaluator.fault(row, why, call.hook.state, call.hook.where);
}

/// What a population's hooks keep from call to call.
struct HookMemory {
    explicit HookMemory(std::size_t functions) : runaways(functions) {}

    std::vector<Runaways> runaways;
    /// By row, where the agent's object last was. It is only ever prefetched, so it may be stale.
    std::vector<const AgentBox*> boxes;
};

// The objects lie all over the heap, and waiting for one takes as long as a short function.
[[gnu::always_inline]] inline void prefetch_box(const AgentBox* box) {
    if (box == nullptr) return;
    __builtin_prefetch(&box->agent);
    __builtin_prefetch(reinterpret_cast<const char*>(box) - sizeof(AgentBox));  // Lua's header.
}

// The list of functions is in the weak registry, under `key`.
void run_hook(lua_State* lua, Realm& realm, const void* key, runtime::AgentTable& table, const HookCall& call,
              HookMemory& memory) {
    constexpr std::size_t lookahead = 4;
    constexpr int function = 3;
    constexpr int roster = 4;
    const std::optional<Type> result = call.hook.result;
    const runtime::Holds* const holds = call.evaluator.holds();
    memory.boxes.resize(std::max<std::size_t>(memory.boxes.size(), table.storage().rows()));
    begin_results(call);
    Visit visit{.table = &table, .call = &call};
    const Visiting visiting(realm, visit);
    const auto prepare = [&] {
        push_weak_registry(lua);
        lua_pushlightuserdata(lua, const_cast<void*>(key));  // NOLINT(cppcoreguidelines-pro-type-const-cast)
        lua_rawget(lua, 1);
        if (!lua_istable(lua, 2)) refuse("the behaviour's functions are gone");
        lua_rawgeti(lua, 2, static_cast<int>(call.hook.function) + 1);
        realm.push_roster(lua, table.index());
    };
    const auto call_one = [&](std::size_t i) {
        if ((holds[call.rows[i]] & runtime::hold::faulted) != 0) return;
        if (i + lookahead < call.rows.size())
            prefetch_box(memory.boxes[call.evaluator.agent(call.rows[i + lookahead]).row]);
        visit.index = i;
        visit.self = call.evaluator.agent(call.rows[i]);
        lua_pushvalue(lua, function);
        memory.boxes[visit.self.row] = realm.push_agent(lua, visit.self, roster);
        lua_pushnumber(lua, call.dt[i]);
        lua_call(lua, 2, 1);
        if (result)
            return take_result(lua, realm, *result, "the function's result", call.results, i,
                               call.hook.enumeration.get());
        if (lua_type(lua, -1) == LUA_TSTRING)
            refuse("returning a name does nothing; call self:transition(name)");
        lua_pop(lua, 1);
    };
    call_each(lua, call.rows.size(), memory.runaways[call.hook.function],
              call.evaluator.environment().context.epoch, prepare, call_one,
              [&](std::size_t i, Diagnostic why) {
                  call.evaluator.fault(call.rows[i], std::move(why), call.hook.state, call.hook.where);
              });
}

class FileInstance final : public runtime::ScriptInstance {
public:
    FileInstance(const FileScript& script, runtime::Simulation& simulation, runtime::AgentTable& table)
        : script_(script), simulation_(simulation), table_(table), memory_(script.functions.size()) {}

    void run(const HookCall& call) override {
        if (!is_open()) return fault_all(call, opened_.error().diagnostics().front());
        const SandboxModes modes;
        run_hook(sandbox_.state(), *sandbox_.realm(), this, table_, call, memory_);
    }

    std::string memory() override { return has_run() ? file_memory_.memory() : std::string(); }

    std::vector<std::string> remember(std::string_view memory) override {
        if (memory.empty() && !has_run()) return {};
        if (!is_open()) return {FileMemory::everything};
        return file_memory_.remember(memory);
    }

private:
    [[nodiscard]] bool has_run() const { return sandbox_.state() != nullptr && opened_; }

    // The file runs when it is first needed.
    bool is_open() {
        if (sandbox_.state() == nullptr && opened_) opened_ = open();
        return has_run();
    }

    Status open() {
        return sandbox_.run(*script_.file, chunk_of(*script_.file), [this] {
            lua_State* const lua = sandbox_.state();
            push_weak_registry(lua);
            lua_pushlightuserdata(lua, this);
            push_functions(lua, 1, script_.functions);
            lua_pushvalue(lua, -1);
            lua_setfield(lua, LUA_REGISTRYINDEX, "formic.functions");
            lua_rawset(lua, -3);
            sandbox_.join(simulation_);
            lua_getfield(lua, LUA_REGISTRYINDEX, "formic.functions");
            file_memory_.begin(lua_gettop(lua), script_.functions);
        });
    }

    const FileScript& script_;
    runtime::Simulation& simulation_;
    runtime::AgentTable& table_;
    HookMemory memory_;
    Sandbox sandbox_;
    FileMemory file_memory_{sandbox_};
    Status opened_;
};

class TableInstance final : public runtime::ScriptInstance {
public:
    TableInstance(const TableScript& script, runtime::Simulation& simulation, runtime::AgentTable& table)
        : script_(script), simulation_(simulation), table_(table), memory_(script.functions.size()) {}

    void run(const HookCall& call) override {
        const platform::GameFloats floats;
        if (realm_ == nullptr) {
            const auto failure =
                protect(script_.lua, [this] { realm_ = &Realm::of(script_.lua, simulation_); });
            if (failure) return fault_all(call, *failure);
        }
        run_hook(script_.lua, *realm_, &script_, table_, call, memory_);
    }

private:
    const TableScript& script_;
    runtime::Simulation& simulation_;
    runtime::AgentTable& table_;
    HookMemory memory_;
    Realm* realm_ = nullptr;
};

}  // namespace

std::unique_ptr<runtime::ScriptInstance> FileScript::instantiate(runtime::Simulation& simulation,
                                                                 runtime::AgentTable& table) const {
    return std::make_unique<FileInstance>(*this, simulation, table);
}

std::unique_ptr<runtime::ScriptInstance> TableScript::instantiate(runtime::Simulation& simulation,
                                                                  runtime::AgentTable& table) const {
    return std::make_unique<TableInstance>(*this, simulation, table);
}

}  // namespace formic::lua
