#include "lua/vectors.hpp"
#include "parts.hpp"

extern "C" int luaopen_formic(lua_State* lua) {
    using namespace formic::lua;
    static constexpr auto functions = std::to_array<Method>({
        {"load", load_file},
        {"load_all", load_files},
        {"load_text", load_source},
        {"behavior", load_table},
        {"behaviors", load_tables},
        {"world", make_world},
        {"watcher", make_watcher},
    });
#if LUA_VERSION_NUM > 501
    luaL_checkversion(lua);
#endif
    lua_newtable(lua);
    add_methods(lua, functions);
    add_vector_makers(lua);
    lua_pushliteral(lua, FORMIC_VERSION);
    lua_setfield(lua, -2, "version");
    return 1;
}
