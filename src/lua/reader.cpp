#include "lua/reader.hpp"

#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "formats/document.hpp"
#include "formats/yaml/behavior_reader.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/parser.hpp"
#include "lua/hooks.hpp"
#include "lua/sandbox.hpp"

namespace formic::lua {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> aliases{
    {{"run", "do"}, {"repeat_", "repeat"}, {"for_", "for"}}};

// For a transition, a function or a node of a tree, or a list of them.
void respell(formats::Node& node, Diagnostics& diagnostics) {
    for (formats::Node& item : node.items) respell(item, diagnostics);
    for (auto& [key, value] : node.entries) {
        for (const auto& [alias, keyword] : aliases) {
            if (key.value != alias) continue;
            if (node.find(keyword) != nullptr)
                diagnostics.error(key.where,
                                  fmt::format("'{}' means '{}', which is given already", alias, keyword));
            key.value = keyword;
        }
    }
}

void respell_tree(formats::Node& node, Diagnostics& diagnostics) {
    if (node.kind == formats::Node::Kind::Map) respell(node, diagnostics);
    for (formats::Node& item : node.items) respell_tree(item, diagnostics);
    for (auto& [key, value] : node.entries) {
        if (key.value != "with" && key.value != "params" && key.value != "vars")
            respell_tree(value, diagnostics);
    }
}

bool says_where_to_start(const formats::Node& state) {
    const formats::Node* const parallel = state.find("parallel");
    return state.find("initial") != nullptr || state.find("tree") != nullptr ||
           state.find("use") != nullptr || (parallel != nullptr && parallel->text.value == "true");
}

/// Gives the keys that are keywords of Lua their usual spelling, and reports states that rely on an order.
/// An extension adds to a state that has its start already.
void translate_dialect(formats::Node& behavior, Diagnostics& diagnostics, bool is_extension = false) {
    for (auto& [key, value] : behavior.entries) {
        if (key.value == "initial" || key.value == "transitions") respell(value, diagnostics);
        if (key.value == "tree") respell_tree(value, diagnostics);
        for (formats::Entry& inner : value.entries) {
            if (key.value == "on" || key.value == "functions") respell(inner.value, diagnostics);
            if (key.value == "trees") respell_tree(inner.value, diagnostics);
            if (key.value == "states") translate_dialect(inner.value, diagnostics);
            if (key.value == "extend") translate_dialect(inner.value, diagnostics, true);
        }
        if (key.value != "states") continue;
        for (formats::Node& state : value.items) translate_dialect(state, diagnostics);
        if (value.entries.size() > 1 && !is_extension && !says_where_to_start(behavior))
            diagnostics.error(
                key.where, fmt::format("a Lua table has no first key; beside 'states', add initial = \"{}\"",
                                       value.entries[0].key.value));
    }
}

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
