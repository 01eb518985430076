#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/arena.hpp"
#include "runtime/rows.hpp"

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
            size_ += wanted(row) ? 1 : 0;
        }
    }

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Rows rows() const { return {rows_, size_}; }
    operator Rows() const { return rows(); }

private:
    Row* rows_;
    std::size_t size_;
};

/// Calls `visit(key, rows)` for each key that `key_of(row)` gives, with the rows that have it. Keys fit 32
/// bits. A visit may change the keys of its own rows.
template <class KeyOf, class Visit>
void split_by(Arena& arena, Rows rows, const KeyOf& key_of, const Visit& visit) {
    if (rows.empty()) return;
    if (rows.size() == 1) return visit(key_of(rows[0]), rows);
    const Arena::Scope scope(arena);
    Row* part = arena.take<Row>(rows.size());
    Row* const rest = arena.take<Row>(rows.size());

    // A few keys are usual, and peeling them off one by one is quicker than sorting.
    constexpr int most_peeled = 8;
    for (int peeled = 0; peeled < most_peeled && !rows.empty(); ++peeled) {
        const auto key = key_of(rows[0]);
        std::size_t same = 0;
        std::size_t others = 0;
        for (const Row row : rows) {
            const bool matches = key_of(row) == key;
            part[same] = rest[others] = row;
            same += matches ? 1 : 0;
            others += matches ? 0 : 1;
        }
        visit(key, Rows(part, same));
        rows = Rows(rest, others);
    }
    if (rows.empty()) return;

    auto* const sorted = arena.take<std::uint64_t>(rows.size());
    std::transform(rows.begin(), rows.end(), sorted,
                   [&](Row row) { return std::uint64_t{key_of(row)} << 16U | row; });
    std::sort(sorted, sorted + rows.size());
    for (std::size_t next = 0; next < rows.size();) {
        const std::uint64_t key = sorted[next] >> 16U;
        std::size_t same = 0;
        while (next < rows.size() && sorted[next] >> 16U == key)
            part[same++] = static_cast<Row>(sorted[next++]);
        visit(static_cast<decltype(key_of(Row()))>(key), Rows(part, same));
    }
}

}  // namespace formic::runtime
