// A Lua table as a document, which the readers of YAML then take.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "formats/document.hpp"
#include "lua/api.hpp"
#include "lua/constructors.hpp"

namespace formic::lua {

/// The keys that lead to a value.
using Path = std::vector<std::variant<std::string, int>>;

struct TableSource {
    std::shared_ptr<const SourceFile> file;
    std::span<const Constructor> constructors{};
    int marks = 0;  ///< The stack index of a table that has each table's constructor, or 0.
    /// For a table that has no file. It gets a line for each value, and places are those in it.
    std::string* listing = nullptr;
};

/// Adds the path of each function to `functions`; its index there is the one that `script` will be called
/// with. It runs no Lua, and cannot raise.
formats::Node read_table(lua_State* lua, int index, const TableSource& source,
                         const std::shared_ptr<const runtime::Script>& script, std::vector<Path>& functions,
                         Diagnostics& diagnostics);

/// Pushes a list of the functions at those paths.
void push_functions(lua_State* lua, int table, std::span<const Path> paths);

}  // namespace formic::lua
