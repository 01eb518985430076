// The module itself, whose functions load behaviours from files, texts and tables.
#include <algorithm>

#include <formic/load.hpp>

#include "loader/library.hpp"
#include "lua/reader.hpp"
#include "lua/vectors.hpp"
#include "parts.hpp"

namespace formic::lua {
namespace {

constexpr std::size_t usual_program_bytes = 64 << 10U;

int give_loaded(Call& call, const Result<Program>& program) {
    return program ? give_program(call, *program) : call.give_failure(program.error());
}

// That of the innermost function that has one.
const char* calling_file(lua_State* lua) {
    lua_Debug frame{};
    for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
        lua_getinfo(lua, "S", &frame);
        if (frame.source[0] == '@') return frame.source + 1;
    }
    return "behavior";
}

// The tables are on top. It pushes a program for each, or nil and a message.
int give_from_tables(Call& call, int count) {
    lua_State* const lua = call.lua;
    const int last = lua_gettop(lua);
    auto& drafts = call.keep(std::vector<formats::Draft>(static_cast<std::size_t>(count)));
    for (int table = last - count; formats::Draft & draft : drafts) {
        if (!lua_istable(lua, ++table))
            refuse("expected the table of a behaviour, not {}", describe(lua, table));
        read_behavior_table(lua, table, calling_file(lua), draft);
    }
    const auto& programs = call.keep(loader::Library(std::move(drafts)).compile_all());
    if (!programs) return call.give_failure(programs.error());
    for (int functions = last; const Program& program : *programs) {
        give_program(call, program);
        push_belongings(lua, -1);
        lua_pushvalue(lua, ++functions);
        lua_setfield(lua, -2, "functions");
        lua_pop(lua, 1);
    }
    return count;
}

constexpr auto program_methods = std::to_array<Method>({
    {"name", [](Call& call) { return call.give_text(call.object<Program>(1, program_class).name()); }},
    {"reflection", give_reflection},
    {"state_path", give_state_path},
});

int load_file(Call& call) {
    const auto& program = call.keep(load(call.path(1)));
    return give_loaded(call, program);
}

int load_files(Call& call) {
    lua_State* const lua = call.lua;
    if (!lua_istable(lua, 1)) refuse("expected a list of paths, not {}", describe(lua, 1));
    auto& paths = call.keep(std::vector<std::string>());
    for (int i = 1; i <= static_cast<int>(raw_length(lua, 1)); ++i, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 1, i);
        paths.emplace_back(call.path(-1));
    }
    const auto& programs = call.keep(load_all(paths));
    if (!programs) return call.give_failure(programs.error());
    return call.give_list(*programs, [&](const Program& program) { give_program(call, program); });
}

int load_source(Call& call) {
    lua_State* const lua = call.lua;
    const SourceText source{call.text(1, "the name of a file"), call.text(2, "the text of a behaviour")};
    auto& others = call.keep(std::vector<SourceText>());
    if (!lua_isnoneornil(lua, 3)) {
        if (!lua_istable(lua, 3)) refuse("expected a table of texts by name, not {}", describe(lua, 3));
        for (lua_pushnil(lua); lua_next(lua, 3) != 0; lua_pop(lua, 1))
            others.push_back({call.text(-2, "the name of a file"), call.text(-1, "the text of a file")});
        std::ranges::sort(others, {}, &SourceText::name);
    }
    const auto& program = call.keep(load_text(source, others));
    return give_loaded(call, program);
}

int load_table(Call& call) {
    lua_settop(call.lua, 1);
    return give_from_tables(call, 1);
}

int load_tables(Call& call) {
    lua_State* const lua = call.lua;
    lua_settop(lua, 1);
    const int count = lua_istable(lua, 1) ? static_cast<int>(raw_length(lua, 1)) : 0;
    if (count == 0) refuse("expected a list with the table of each behaviour");
    luaL_checkstack(lua, 3 * count + LUA_MINSTACK, nullptr);
    for (int i = 1; i <= count; ++i) lua_rawgeti(lua, 1, i);
    if (const int given = give_from_tables(call, count); lua_type(lua, -1) == LUA_TSTRING) return given;
    lua_createtable(lua, count, 0);
    lua_insert(lua, -1 - count);
    for (int i = count; i >= 1; --i) lua_rawseti(lua, -1 - i, i);
    return 1;
}

}  // namespace

const Class program_class{"program", program_methods};

int give_program(Call& call, const Program& program) {
    Handle& handle = push_handle(call.lua, program_class);
    handle.object = std::make_shared<Program>(program);
    weigh(call.lua, usual_program_bytes);
    return 1;
}

}  // namespace formic::lua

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
