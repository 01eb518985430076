// Calling Lua for each agent of a batch, so that one which fails or never ends stops only itself.
#pragma once

#include <cstdint>

#include "lua/api.hpp"

namespace formic::lua {

// docs/lua.md gives the same figures.
inline constexpr int most_instructions = 10'000'000;
/// So that a population in an endless loop does not take that long for each agent.
inline constexpr int most_instructions_of_a_known_runaway = 10'000;
inline constexpr int runaways_to_be_known = 10;

/// How often one function has run out of instructions in the present tick.
struct Runaways {
    std::uint64_t tick = 0;
    int count = 0;
};

class InstructionLimit {
public:
    explicit InstructionLimit(lua_State* lua)
        : lua_(lua), earlier_(lua_gethook(lua)), mask_(lua_gethookmask(lua)), count_(lua_gethookcount(lua)) {}
    InstructionLimit(const InstructionLimit&) = delete;
    InstructionLimit& operator=(const InstructionLimit&) = delete;
    ~InstructionLimit() {
        if (earlier_ != stop) lua_sethook(lua_, earlier_, mask_, count_);
    }

    /// A call from within another shares that one's limit.
    void renew(int instructions) const {
        if (earlier_ != stop) lua_sethook(lua_, stop, LUA_MASKCOUNT, instructions);
    }
    [[nodiscard]] bool spent() const { return lua_gethookcount(lua_) == 1; }

private:
    // From now on every instruction fails, so `pcall` is no way on.
    static void stop(lua_State* lua, lua_Debug* /*frame*/) {
        const bool reduced = lua_gethookcount(lua) == most_instructions_of_a_known_runaway;
        lua_sethook(lua, stop, LUA_MASKCOUNT, 1);
        lua_pushstring(
            lua, reduced ? "it has run too many instructions, after other agents ran out in this function"
                         : "it has run too many instructions; is there an endless loop?");
        lua_error(lua);
    }

    lua_State* lua_;
    lua_Hook earlier_;
    int mask_;
    int count_;
};

/// LuaJIT counts no instructions in code that it has compiled, so it compiles none while this lives.
class Interpreting {
public:
#ifdef LUAJIT_VERSION
    explicit Interpreting(lua_State* lua) : lua_(lua) {
        protect(lua, [this] {
            lua_getfield(lua_, LUA_REGISTRYINDEX, "_LOADED");
            if (lua_istable(lua_, -1)) lua_getfield(lua_, -1, "jit");
            if (!lua_istable(lua_, -1)) return;
            lua_getfield(lua_, -1, "status");
            lua_call(lua_, 0, 1);
            stopped_ = lua_toboolean(lua_, -1) != 0 &&
                       luaJIT_setmode(lua_, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF) != 0;
        });
    }
    Interpreting(const Interpreting&) = delete;
    Interpreting& operator=(const Interpreting&) = delete;
    ~Interpreting() {
        if (stopped_) luaJIT_setmode(lua_, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_ON);
    }

private:
    lua_State* lua_;
    bool stopped_ = false;
#else
    explicit Interpreting(lua_State* /*lua*/) {}
#endif
};

/// `prepare()` fills the stack that each `call(i)` finds and leaves. An error goes to `fail(i, diagnostic)`.
template <class Prepare, class Call, class Fail>
void call_each(lua_State* lua, std::size_t count, Runaways& runaways, std::uint64_t tick,
               const Prepare& prepare, const Call& call, const Fail& fail) {
    if (runaways.tick != tick) runaways = {tick};
    const Interpreting interpreting(lua);
    const InstructionLimit limit(lua);
    for (std::size_t next = 0; next < count; ++next) {
        const int instructions =
            runaways.count < runaways_to_be_known ? most_instructions : most_instructions_of_a_known_runaway;
        std::optional<Diagnostic> failure = protect(lua, [&] {
            prepare();
            for (; next < count; ++next) {
                limit.renew(instructions);
                call(next);
            }
        });
        if (!failure) return;
        runaways.count += limit.spent() ? 1 : 0;
        fail(next, std::move(*failure));
    }
}

/// Nor may it compile the function when the game calls that itself.
inline void keep_interpreted([[maybe_unused]] lua_State* lua, [[maybe_unused]] int index) {
#ifdef LUAJIT_VERSION
    if (lua_iscfunction(lua, index) == 0) luaJIT_setmode(lua, index, LUAJIT_MODE_ALLFUNC | LUAJIT_MODE_OFF);
#endif
}

}  // namespace formic::lua
