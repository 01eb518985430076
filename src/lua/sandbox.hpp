#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform/float_mode.hpp"
#include "base/platform/locale.hpp"
#include "base/source.hpp"
#include "lua/realm.hpp"
#include "lua/translation.hpp"

namespace formic::lua {

/// The text, with a first line such as `#!/usr/bin/lua` made a comment.
std::string chunk_of(const SourceFile& file);

/// The code of a sandbox runs only while there is one of these, so nothing that the game has set reaches it.
struct SandboxModes {
    platform::StandardFloats floats;
    platform::PlainLocale locale;
};

/// A Lua state of its own for one file, with no way to the disk or the clock, and with limited memory.
class Sandbox {
public:
    Sandbox() = default;
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Null for a state of the game's.
    static Sandbox* of(lua_State* lua);
    /// Of a table or a function in Lua, larger for one that was made later. It is 0 for anything else, and in
    /// a state of the game's.
    static std::uint64_t age_at(lua_State* lua, int index);

    /// Runs `text` as the file's own, and then `take`, as `protect` does, with the table that it returned
    /// at 1. The chunk gets a function `mark(id, table)`, and at 2 is a table of those ids by their tables.
    Status run(const SourceFile& file, std::string_view text, const std::function<void()>& take);
    /// From `take`, to call the file's functions for the agents of a world.
    void join(runtime::Simulation& simulation);

    /// Pushes a chunk as a function, or else the error. `environment` is a place on the stack.
    bool push_chunk(lua_State* lua, std::string_view text, const char* name, int environment = 0) const;
    /// Pushes a new closure of one of the file's inner functions, with fresh upvalues of these names, which
    /// commas part. If the file has no such function, it pushes nothing.
    bool push_closure(lua_State* lua, std::uint64_t digest, std::string_view upvalues);
    /// For Formic's own work, which must not fail because the file has used its memory up.
    void set_limited(bool limited) { limited_ = limited; }

    [[nodiscard]] lua_State* state() const { return lua_; }
    /// Null before `join`.
    [[nodiscard]] Realm* realm() const { return realm_; }
    [[nodiscard]] bool has_integers() const { return has_integers_; }

private:
    static void* allocate(void* self, void* memory, std::size_t old_size, std::size_t size);
    [[nodiscard]] std::size_t most_bytes() const;
    bool push_translated_file();

    lua_State* lua_ = nullptr;
    Realm* realm_ = nullptr;
    std::size_t bytes_ = 0;
    std::uint64_t allocations_ = 0;
    bool limited_ = true;
    bool has_integers_ = false;
    std::string name_;
    std::string source_;
    std::vector<InnerFunction> functions_;
    std::string maker_;  // Here, so that no error of Lua's jumps over it.
};

}  // namespace formic::lua
