#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/memory/arena.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// A copy of some rows, in the arena, that shrinks as a loop finishes with them.
class RowList {
public:
    RowList(Arena& arena, Rows rows) : rows_(arena.take<Row>(rows.size())), size_(rows.size()) {
        std::copy(rows.begin(), rows.end(), rows_);
    }

    template <class Wanted>
    void keep_if(const Wanted& wanted) {
        for (const Row row : Rows(rows_, std::exchange(size_, 0))) {
            rows_[size_] = row;
            size_ += static_cast<std::size_t>(wanted(row));
        }
    }

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Rows rows() const { return {rows_, size_}; }
    operator Rows() const { return rows(); }

private:
    Row* rows_;
    std::size_t size_;
};

/// Brings the rows with equal keys together, keeping their order. Moves the distinct keys to the front of
/// `keys`, and gives how many rows each has.
std::span<const std::uint16_t> sort_by_key(Arena& arena, Rows rows, std::uint32_t* keys, Row* sorted);

/// Calls `visit(key, rows)` for each key that `key_of(row)` gives, in a repeatable order,
/// with the rows that have it. Keys fit 32 bits.
template <class KeyOf, class Visit>
void split_by(Arena& arena, Rows rows, const KeyOf& key_of, const Visit& visit) {
    if (rows.empty()) return;
    if (rows.size() == 1) return visit(key_of(rows[0]), rows);
    using Key = decltype(key_of(Row()));
    const Arena::Scope scope(arena);
    auto* const keys = arena.take<std::uint32_t>(rows.size());
    std::uint32_t differences = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        keys[i] = key_of(rows[i]);
        differences |= keys[i] ^ keys[0];
    }
    if (differences == 0) return visit(static_cast<Key>(keys[0]), rows);
    Row* part = arena.take<Row>(rows.size());
    const std::uint32_t* key = keys;
    for (const std::uint16_t count : sort_by_key(arena, rows, keys, part))
        visit(static_cast<Key>(*key++), Rows(std::exchange(part, part + count), count));
}

}  // namespace formic::runtime
