#include "runtime/split.hpp"

#include <bit>
#include <numeric>

namespace formic::runtime {

// A counting sort, on numbers that a hash table gives to the keys.
std::span<const std::uint16_t> sort_by_key(Arena& arena, Rows rows, std::uint32_t* keys, Row* sorted) {
    auto* const counts = arena.take<std::uint16_t>(rows.size());
    const Arena::Scope scope(arena);
    const auto bits = static_cast<std::uint32_t>(std::bit_width(rows.size()) + 1);
    const std::uint32_t last = (1U << bits) - 1;
    auto* const table = arena.take<std::uint16_t>(last + 1);  // A key's number, from 1.
    auto* const numbers = arena.take<std::uint16_t>(rows.size());
    std::fill_n(table, last + 1, 0);
    std::uint16_t distinct = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::uint32_t key = keys[i];
        std::uint32_t place = key * 0x9E3779B1U >> (32 - bits);
        while (table[place] != 0 && keys[table[place] - 1] != key) place = (place + 1) & last;
        if (table[place] == 0) {
            keys[distinct] = key;
            counts[distinct] = 0;
            table[place] = ++distinct;
        }
        numbers[i] = table[place] - 1;
        ++counts[numbers[i]];
    }
    std::uint16_t* const cursors = table;
    std::exclusive_scan(counts, counts + distinct, cursors, std::uint16_t{0});
    for (std::size_t i = 0; i < rows.size(); ++i) sorted[cursors[numbers[i]]++] = rows[i];
    return {counts, distinct};
}

}  // namespace formic::runtime
