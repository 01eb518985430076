#include "runtime/memory/split.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <tuple>

namespace formic::runtime {

namespace {

constexpr std::uint16_t fewest_ordered_parts = 8;
constexpr std::uint16_t long_part = 15;

// Code for a handful of rows spends its time on mispredicted ends of loops, unless the last had as many.
void order_by_length(Arena& arena, std::span<std::uint16_t> counts, std::uint32_t* keys,
                     std::span<std::uint16_t> numbers) {
    std::array<std::uint16_t, long_part + 1> starts{};
    for (const std::uint16_t count : counts) ++starts[std::min(count, long_part)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint16_t{0});
    auto* const places = arena.take<std::uint16_t>(counts.size());
    auto* const parts = arena.take<std::pair<std::uint32_t, std::uint16_t>>(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        places[i] = starts[std::min(counts[i], long_part)]++;
        parts[places[i]] = {keys[i], counts[i]};
    }
    for (std::size_t i = 0; i < counts.size(); ++i) std::tie(keys[i], counts[i]) = parts[i];
    for (std::uint16_t& number : numbers) number = places[number];
}

}  // namespace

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
    if (distinct >= fewest_ordered_parts)
        order_by_length(arena, {counts, distinct}, keys, {numbers, rows.size()});
    std::uint16_t* const cursors = table;
    std::exclusive_scan(counts, counts + distinct, cursors, std::uint16_t{0});
    for (std::size_t i = 0; i < rows.size(); ++i) sorted[cursors[numbers[i]]++] = rows[i];
    return {counts, distinct};
}

}  // namespace formic::runtime
