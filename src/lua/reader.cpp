#include "lua/reader.hpp"

#include <filesystem>

#include "formats/yaml/behavior_reader.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/parser.hpp"
#include "lua/dialect.hpp"
#include "lua/hooks.hpp"
#include "lua/sandbox.hpp"

namespace formic::lua {
namespace {

void read_document(formats::Node document, bool scripted, formats::Draft& draft) {
    if (document.kind == formats::Node::Kind::Null && !document.rejected)
        return draft.diagnostics.error(document.text.where, "the table is empty");
    translate_dialect(document, draft.diagnostics);
    formats::read_behavior(document, draft);
    if (draft.model) draft.model->scripted = scripted;
}

Status read_in_sandbox(std::string_view text, std::span<const Constructor> constructors,
                       formats::Draft& draft) {
    const auto script = std::make_shared<FileScript>(draft.source);
    Sandbox sandbox;
    return sandbox.run(*draft.source, text, [&] {
        formats::Node document = read_table(sandbox.state(), 1, {draft.source, constructors, 2}, script,
                                            script->functions, draft.diagnostics);
        read_document(std::move(document), !script->functions.empty(), draft);
    });
}

// Gives the script if the draft holds it.
TableScript* read_listed(lua_State* lua, lua_State* worker, int index, formats::Draft& draft) {
    const auto script = std::make_shared<TableScript>(worker);
    // The first reading only makes the listing that the second points into.
    std::string listing;
    Diagnostics ignored;
    read_table(lua, index, {.listing = &listing}, script, script->functions, ignored);
    script->functions.clear();
    const auto file = std::make_shared<const SourceFile>(draft.file + " (table)", std::exchange(listing, {}));
    formats::Node document = read_table(lua, index, {.file = file, .listing = &listing}, script,
                                        script->functions, draft.diagnostics);
    read_document(std::move(document), !script->functions.empty(), draft);
    if (!draft.model || draft.diagnostics.failed()) return nullptr;
    // A recording keeps this in place of a file.
    const std::string name = std::filesystem::path(draft.file).replace_filename("<table>").string();
    draft.source = std::make_shared<const SourceFile>(name, formats::write_yaml(*draft.model));
    return script.use_count() > 1 ? script.get() : nullptr;
}

void read_lua_file(const std::shared_ptr<const SourceFile>& file, formats::Draft& draft) {
    const std::string chunk = chunk_of(*file);
    const MarkedSource marked = mark_constructors(chunk);
    if (read_in_sandbox(marked.text, marked.constructors, draft)) return;
    // An error is to be about the file's own text. And with its marks, a deep table may be too much for Lua.
    if (const Status plain = read_in_sandbox(chunk, {}, draft); !plain) draft.diagnostics.add(plain.error());
}

}  // namespace

void read_behavior_table(lua_State* lua, int index, const char* file, formats::Draft& draft) {
    index = absolute(lua, index);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_State* const worker = worker_of(lua);
    draft.file = file;
    TableScript* const script = read_listed(lua, worker, index, draft);
    if (script == nullptr) return lua_newtable(lua);
    push_functions(lua, index, script->functions);
    push_weak_registry(lua);
    lua_pushlightuserdata(lua, script);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

}  // namespace formic::lua

const formic::FileFormat* formic::lua_format() {
    static constexpr FileFormat format{".lua", lua::read_lua_file};
    return &format;
}
