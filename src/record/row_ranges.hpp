#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/agents/storage.hpp"

namespace formic::runtime {

/// A recording goes through columns this many rows at a time, and passes over pieces in which nobody lives.
/// The digests in a recording depend on it.
inline constexpr std::uint32_t piece_rows = 1024;

struct RowRange {
    std::uint32_t first = 0;
    std::uint32_t end = Storage::max_rows;

    [[nodiscard]] std::uint32_t size() const { return end - first; }
};

/// Lists the pieces of a range that have living agents. The range must start where a piece does.
inline void list_occupied_pieces(const Storage& storage, RowRange range, std::vector<RowRange>& pieces) {
    pieces.clear();
    const std::uint32_t end = std::min(range.end, storage.rows());
    for (std::uint32_t first = range.first; first < end; first += piece_rows) {
        const RowRange piece{first, std::min(end, first + piece_rows)};
        if (storage.living_in(piece.first, piece.end) > 0) pieces.push_back(piece);
    }
}

}  // namespace formic::runtime
