// The sets of agents that every operation works on.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

// Ahead of a loop that does little for each row.
#define FORMIC_UNROLLED _Pragma("GCC unroll 4")

namespace formic::runtime {

/// A population is cut into blocks, the unit of threading. Their size is a power of two up to this.
inline constexpr std::uint32_t most_block_rows = 16384;
/// Rows come into use this many at a time, so that a sweep never needs a ragged end.
inline constexpr std::uint32_t mask_bits = 64;

/// An index within a block.
using Row = std::uint16_t;
using Rows = std::span<const Row>;
using Word = std::uint32_t;
/// The place of a column in its storage, and in the table that kernels work on.
using Slot = std::uint32_t;

/// Some rows of a block: a list, a bit for each row of the block, or both. A mask lets code sweep whole
/// columns, which beats gathering from them once the rows are more than about a tenth of the block.
struct Selection {
    const Row* list = nullptr;
    const std::uint64_t* mask = nullptr;
    std::uint32_t count = 0;

    Selection() = default;
    Selection(Rows rows) : list(rows.data()), count(static_cast<std::uint32_t>(rows.size())) {}
    Selection(const std::uint64_t* bits, std::uint32_t set) : mask(bits), count(set) {}
};

inline bool is_marked(const std::uint64_t* mask, Row row) {
    return (mask[row / mask_bits] >> row % mask_bits & 1U) != 0;
}

inline void set_mark(std::uint64_t* mask, Row row, bool marked) {
    const std::uint64_t bit = std::uint64_t{1} << row % mask_bits;
    mask[row / mask_bits] = marked ? mask[row / mask_bits] | bit : mask[row / mask_bits] & ~bit;
}

/// Calls `visit(row)` for each row that `bits(word)` marks, for so many words.
template <class Bits, class Visit>
void for_each_marked(std::uint32_t words, const Bits& bits, const Visit& visit) {
    for (std::uint32_t word = 0; word < words; ++word) {
        for (std::uint64_t left = bits(word); left != 0; left &= left - 1)
            visit(static_cast<Row>(word * mask_bits + std::countr_zero(left)));
    }
}

constexpr std::uint32_t round_up(std::uint32_t value, std::uint32_t step) {
    return (value + step - 1) / step * step;
}

}  // namespace formic::runtime
