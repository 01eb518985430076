// The functions of a Lua behaviour, as the interpreter calls them.
#pragma once

#include "lua/tables.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::lua {

/// Each population runs the file anew, in a sandbox.
class FileScript final : public runtime::RunnableScript {
public:
    explicit FileScript(std::shared_ptr<const SourceFile> source) : file(std::move(source)) {}

    [[nodiscard]] std::unique_ptr<runtime::ScriptInstance> instantiate(
        runtime::Simulation& simulation, runtime::AgentTable& table) const override;
    [[nodiscard]] bool has_source() const override { return true; }

    std::shared_ptr<const SourceFile> file;
    std::vector<Path> functions;
};

/// Functions of the game's own Lua state. The weak registry has their list under the script's address.
class TableScript final : public runtime::RunnableScript {
public:
    explicit TableScript(lua_State* worker) : lua(worker) {}

    [[nodiscard]] std::unique_ptr<runtime::ScriptInstance> instantiate(
        runtime::Simulation& simulation, runtime::AgentTable& table) const override;
    [[nodiscard]] bool has_source() const override { return false; }

    lua_State* lua;
    std::vector<Path> functions;
};

}  // namespace formic::lua
