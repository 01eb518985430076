#include <algorithm>

#include <formic/lua.hpp>

#include "base/diagnostics.hpp"
#include "formats/files.hpp"
#include "lua/host_functions.hpp"
#include "lua/sandbox.hpp"

namespace formic::lua {
namespace {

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
}  // namespace formic::lua

formic::Status formic::bind_lua(World& world, std::string_view path) {
    return lua::bind_file(world, formats::read_file(std::string(path)));
}

formic::Status formic::bind_lua_text(World& world, SourceText source) {
    return lua::bind_file(world, formats::decode_file(std::string(source.name), source.text));
}
