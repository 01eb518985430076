// Where a Lua file writes its tables. Lua keeps no record of that, and messages need it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace formic::lua {

struct Span {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
};

/// What stands between one pair of braces.
struct Constructor {
    struct Field {
        std::string_view name;
        Span key;
        Span value;
        bool is_variable = false;  ///< The value is one name.
    };

    Span whole;
    std::vector<Field> fields;
    std::vector<Span> items;
};

struct MarkedSource {
    /// The same chunk with the same lines, but it hands each table to `mark(index into constructors, table)`, which
    /// it takes as its argument.
    std::string text;
    std::vector<Constructor> constructors;
};

/// The result points into `source`. It means nothing unless that is valid Lua.
MarkedSource mark_constructors(std::string_view source);

}  // namespace formic::lua
