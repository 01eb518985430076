#pragma once

#include <bit>
#include <cmath>

#include <formic/task.hpp>
#include <formic/value.hpp>

#include "base/maths.hpp"
#include "base/random.hpp"
#include "lua/api.hpp"
#include "runtime/interpret/evaluator.hpp"
#include "runtime/world/internals.hpp"

namespace formic::lua {

/// What a host function draws from in one tick.
struct HostStream {
    std::uint64_t seed = 0;
    std::unordered_map<std::uint32_t, std::uint32_t> draws;  ///< By row.
};

/// The call of a Lua function for one agent.
struct Visit {
    Agent self;
    runtime::AgentTable* table = nullptr;
    const runtime::HookCall* call = nullptr;  ///< Null in a host function.
    std::size_t index = 0;                    ///< Into the rows of the call.
    HostStream* host_stream = nullptr;        ///< Null in a hook, which has the agent's own.
    detail::TaskCall* task = nullptr;         ///< Null but in a function of a task.
    Symbol task_name{};

    [[nodiscard]] runtime::Row row() const { return call->rows[index]; }
};

class Realm;

struct AgentBox {
    std::uint64_t tag = 0x746E6567616D66;
    Realm* realm = nullptr;
    Agent agent{};
};

/// A float that Lua has reached by name before, as it is in the present layout.
struct KnownFloat {
    const void* name = nullptr;  ///< Lua's own string.
    std::uint32_t population = 0;
    std::uint32_t variable = 0;
    const runtime::Storage* storage = nullptr;
    Role role = Role::Var;
    bool has_initial = false;  ///< Then the world must hear of what the host writes.
};

/// What a value is for, as an error tells it: `'hp'`, or `an item of 'route'`.
struct Purpose {
    Purpose(const char* whole) : name(whole) {}
    Purpose(const std::string& whole) : name(whole) {}
    Purpose(std::string_view whole, std::string_view part_of = {}) : name(whole), part(part_of) {}

    [[nodiscard]] std::string spell() const { return fmt::format("{}'{}'", part, name); }

    std::string_view name;
    std::string_view part{};
};

/// Refuses a text that is none of the enum's values. Without an enum, any will do.
void check_enum(const Enumeration* enumeration, std::string_view text, std::string_view name);

/// One world as one Lua state sees it. Lua owns its memory, and each of its agents keeps it alive.
class Realm {
public:
    /// Pushes the realm's table, which the caller must keep alive for as long as the world. A field `owner`
    /// of that table is the caller's to use. If Lua code can end the world, `owner` is what keeps it alive.
    static Realm& open(lua_State* lua, runtime::Simulation& simulation,
                       const std::shared_ptr<void>* owner = nullptr);
    /// That of a world which has been opened in this state.
    static Realm& of(lua_State* lua, runtime::Simulation& simulation);
    /// Call it before the world is destroyed. From then on its agents raise errors. It does not call Lua.
    void close() { open_ = false; }
    [[nodiscard]] const bool& is_open() const { return open_; }
    /// Keeps the world from being destroyed, as by a finalizer. Null if it has no `owner`.
    [[nodiscard]] std::shared_ptr<void> hold() const {
        if (!open_) refuse("the world has been closed");
        return owner_ != nullptr ? *owner_ : nullptr;
    }

    [[nodiscard]] Population& population_of(Agent agent) const {
        return simulation().population_of(*simulation().agents().table_of(agent));
    }
    [[nodiscard]] runtime::Simulation& simulation() const {
        if (!open_) refuse("the world has been closed");
        return *simulation_;
    }
    void push_table(lua_State* lua);

    /// A symbol is a string, `none` is nil, a moment is its time in seconds, and an agent is always the same
    /// object.
    void push(lua_State* lua, const Value& value);
    /// Refuses a value of another type, or one that is not of the enum.
    Value read(lua_State* lua, int index, Type type, const Purpose& purpose,
               const Enumeration* enumeration = nullptr);
    Value read(lua_State* lua, int index, const runtime::Variable& variable) {
        return read(lua, index, variable.type(), variable.name, variable.enumeration.get());
    }
    /// Of the userdata on top.
    void set_view_metatable(lua_State* lua);

    /// For pushing many agents of one population: `push_agent` takes the place of what this pushed.
    void push_roster(lua_State* lua, std::uint32_t population);
    const AgentBox* push_agent(lua_State* lua, Agent agent, int roster) {
        lua_rawgeti(lua, roster, place_of(agent));
        const auto* const known = static_cast<const AgentBox*>(lua_touserdata(lua, -1));
        return known != nullptr && known->agent == agent ? known : renew_agent(lua, agent, roster);
    }

    /// Null unless a behaviour's own function is running.
    [[nodiscard]] const Visit* hook_visit() const {
        return visit != nullptr && visit->call != nullptr ? visit : nullptr;
    }

    World* world = nullptr;  ///< Null in a sandbox.
    const Visit* visit = nullptr;
    bool has_integers = true;  ///< Otherwise an int is pushed as a float.
    std::uint64_t layout = 0;  ///< For which the names of the agents' data were listed.
    std::array<KnownFloat, 64> known_floats{};

private:
    Realm(runtime::Simulation& simulation, const std::shared_ptr<void>* owner)
        : simulation_(&simulation), owner_(owner) {}
    static int place_of(Agent agent) { return static_cast<int>(agent.row % runtime::Storage::max_rows) + 1; }
    /// Replaces the value on top.
    const AgentBox* renew_agent(lua_State* lua, Agent agent, int roster);
    Symbol read_symbol(std::string_view text);

    runtime::Simulation* simulation_;
    const std::shared_ptr<void>* owner_;
    bool open_ = true;
    std::uint32_t symbols_of_hooks_ = 0;
};

/// The nearest one, whichever way the game has the processor round.
inline float float_from(double number) {
    constexpr unsigned spare_bits = 29;
    const auto bits = std::bit_cast<std::uint64_t>(number);
    const bool is_usual = bits << 1U == 0 || (std::abs(number) >= 0x1p-126 && std::abs(number) < 0x1p127);
    if (!is_usual) [[unlikely]]
        return maths::canonical(std::bit_cast<float>(Value(number).bits()[0]));
    // Rounded as a whole number, with a tie to the even one, it converts exactly.
    const std::uint64_t raised =
        bits + ((std::uint64_t{1} << (spare_bits - 1)) - 1) + (bits >> spare_bits & 1U);
    return static_cast<float>(std::bit_cast<double>(raised >> spare_bits << spare_bits));
}

/// Pops the result of a call into its place in an array. Any value serves as a bool, as it does for Lua's
/// `if`.
inline void take_result(lua_State* lua, Realm& realm, Type type, std::string_view name, void* results,
                        std::size_t index, const Enumeration* enumeration = nullptr) {
    if (type == Type::Bool) {
        static_cast<bool*>(results)[index] = lua_toboolean(lua, -1) != 0;
    } else {
        const Value value = realm.read(lua, lua_gettop(lua), type, name, enumeration);
        std::memcpy(static_cast<std::byte*>(results) + index * bytes_in(type), value.bits().data(),
                    bytes_in(type));
    }
    lua_pop(lua, 1);
}

/// Any allocation can run a finalizer, so unless the world is calling, it is held while `Function` runs. That
/// is the closure at `function` too. The realm may be null.
template <int (*Function)(lua_State*)>
int call_holding_world(lua_State* lua, const Realm* realm, int function) {
    if (realm == nullptr || realm->visit != nullptr || !realm->is_open()) return guarded<Function>(lua);
    int status = 0;
    {
        const std::shared_ptr<void> held = realm->hold();
        status = call_arguments(lua, function);
    }
    return pass_on(lua, status);
}

/// Makes a visit the realm's, for as long as it lives.
class Visiting {
public:
    Visiting(Realm& realm, const Visit& visit) : realm_(realm), outer_(std::exchange(realm.visit, &visit)) {}
    Visiting(const Visiting&) = delete;
    Visiting& operator=(const Visiting&) = delete;
    ~Visiting() { realm_.visit = outer_; }

private:
    Realm& realm_;
    const Visit* outer_;
};

}  // namespace formic::lua
