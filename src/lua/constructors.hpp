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
        std::string_view name;  ///< Empty for an item of a list.
        Span key;
        Span value;
        /// The value is a name such as `a` or `a.b`, and if that is nil it must be a slip. In a function that
        /// makes tables it may well be optional, unless it is mentioned nowhere else.
        bool must_exist = false;
    };

    Span whole;
    std::vector<Field> fields;
    std::vector<Field> items;
};

struct MarkedSource {
    /// The same chunk with the same lines, but it hands each table to `mark(index into constructors, table)`,
    /// which it takes as its argument.
    std::string text;
    std::vector<Constructor> constructors;
};

/// The result points into `source`. It means nothing unless that is valid Lua.
MarkedSource mark_constructors(std::string_view source);

}  // namespace formic::lua
