#pragma once

#include <algorithm>

#include "runtime/memory/arena.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// A list of rows in the arena, which grows up to a capacity.
class RowSink {
public:
    RowSink(Arena& arena, std::size_t capacity) : rows_(arena.take<Row>(capacity + 1)) {}

    void add(Rows rows) {
        size_ = static_cast<std::size_t>(std::copy(rows.begin(), rows.end(), rows_ + size_) - rows_);
    }
    /// Adds the rows for which `goes_here(row)`, and the rest to `other`.
    template <class Test>
    void share(Rows rows, RowSink& other, const Test& goes_here) {
        Row* here = rows_ + size_;
        Row* there = other.rows_ + other.size_;
        for (const Row row : rows) {
            const bool mine = goes_here(row);
            *here = *there = row;
            here += mine ? 1 : 0;
            there += mine ? 0 : 1;
        }
        size_ = static_cast<std::size_t>(here - rows_);
        other.size_ = static_cast<std::size_t>(there - other.rows_);
    }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Rows since(std::size_t earlier_size) const {
        return {rows_ + earlier_size, size_ - earlier_size};
    }
    [[nodiscard]] Rows rows() const { return since(0); }

private:
    Row* rows_;
    std::size_t size_ = 0;
};

}  // namespace formic::runtime
