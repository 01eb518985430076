#pragma once

#include <cstddef>

namespace formic {

/// Whether each row of a table stands at the number of its `kind`, so that the number finds the row.
template <class Table>
constexpr bool is_in_order_of_ids(const Table& table) {
    for (std::size_t id = 0; id < table.size(); ++id) {
        if (static_cast<std::size_t>(table[id].kind) != id) return false;
    }
    return true;
}

}  // namespace formic
