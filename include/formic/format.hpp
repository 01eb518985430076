// The file formats that need a library of their own. YAML, JSON, tables and SCXML are always read.
#pragma once

#include <vector>

namespace formic {

struct FileFormat;
using Formats = std::vector<const FileFormat*>;

/// Reads `.lua` files. It needs the target formic::lua.
const FileFormat* lua_format();

// The target formic::lua defines FORMIC_WITH_LUA. Inline code that depends on it is in a namespace for each
// case, so one program can have source files with it and without.
#ifdef FORMIC_WITH_LUA
#define FORMIC_LINKED_NAMESPACE with_lua
#else
#define FORMIC_LINKED_NAMESPACE without_lua
#endif

inline namespace FORMIC_LINKED_NAMESPACE {

/// The formats of the targets that the calling code links.
inline Formats linked_formats() {
#ifdef FORMIC_WITH_LUA
    return {lua_format()};
#else
    return {};
#endif
}

}  // namespace FORMIC_LINKED_NAMESPACE
}  // namespace formic
