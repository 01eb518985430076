#pragma once

#include <functional>

#include "base/source.hpp"
#include "lua/realm.hpp"

namespace formic::lua {

/// The text, with a first line such as `#!/usr/bin/lua` made a comment.
std::string chunk_of(const SourceFile& file);

/// A Lua state of its own for one file, with no way to the disk or the clock, and with limited memory.
class Sandbox {
public:
    Sandbox() = default;
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Runs `text` as the file's own, and then `take`, as `protect` does, with the table that it returned
    /// at 1. The chunk gets a function `mark(id, table)`, and at 2 is a table of those ids by their tables.
    Status run(const SourceFile& file, std::string_view text, const std::function<void()>& take);
    /// From `take`, to call the file's functions for the agents of a world.
    void join(runtime::Simulation& simulation);

    [[nodiscard]] lua_State* state() const { return lua_; }
    /// Null before `join`.
    [[nodiscard]] Realm* realm() const { return realm_; }

private:
    static void* allocate(void* self, void* memory, std::size_t old_size, std::size_t size);
    [[nodiscard]] std::size_t most_bytes() const;

    lua_State* lua_ = nullptr;
    Realm* realm_ = nullptr;
    std::size_t bytes_ = 0;
};

}  // namespace formic::lua
