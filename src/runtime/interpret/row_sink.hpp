#pragma once

#include <algorithm>
#include <array>

#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// A list of rows in the evaluator's arena, which grows up to a capacity.
class RowSink {
public:
    RowSink(Evaluator& evaluator, std::size_t capacity)
        : kernels_(&evaluator.environment().kernels), rows_(evaluator.arena().take<Row>(capacity + 1)) {}

    void add(Rows rows) {
        size_ = static_cast<std::size_t>(std::copy(rows.begin(), rows.end(), rows_ + size_) - rows_);
    }
    /// Adds the rows whose key is `wanted`, and the rest to `other` if there is one. The keys are in step
    /// with the rows, and have a vector's room behind them.
    void share_keyed(Rows rows, const Word* keys, Word wanted, RowSink* other) {
        const std::size_t mine = kernels_->divide(rows, keys, wanted, rows_ + size_,
                                                  other != nullptr ? other->rows_ + other->size_ : nullptr);
        size_ += mine;
        if (other != nullptr) other->size_ += rows.size() - mine;
    }
    /// The same, with `key_of(row)`.
    template <class KeyOf>
    void share_by(Rows rows, const KeyOf& key_of, Word wanted, RowSink* other) {
        constexpr std::size_t piece = 256;
        std::array<Word, piece + max_lanes> keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        for (std::size_t first = 0; first < rows.size(); first += piece) {
            const std::size_t size = std::min(piece, rows.size() - first);
            const Rows some = rows.subspan(first, size);
            FORMIC_UNROLLED
            for (std::size_t i = 0; i < size; ++i) keys[i] = key_of(some[i]);
            share_keyed(some, keys.data(), wanted, other);
        }
    }
    /// Adds the rows for which `goes_here(row)`, and the rest to `other`.
    template <class Test>
    void share(Rows rows, RowSink& other, const Test& goes_here) {
        share_by(
            rows, [&](Row row) { return static_cast<Word>(goes_here(row)); }, 1, &other);
    }
    /// Adds the rows that pass the test, and the rest to `other`.
    void share_tested(Rows rows, RowSink& other, Evaluator& evaluator, const Routine& test) {
        const std::size_t mine = evaluator.divide(test, rows, rows_ + size_, other.rows_ + other.size_);
        size_ += mine;
        other.size_ += rows.size() - mine;
    }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Rows since(std::size_t earlier_size) const {
        return {rows_ + earlier_size, size_ - earlier_size};
    }
    [[nodiscard]] Rows rows() const { return since(0); }

private:
    const KernelSet* kernels_;
    Row* rows_;
    std::size_t size_ = 0;
};

/// As `Evaluator::filter`, and quicker for many rows.
template <class Wanted>
Rows filter_many(Evaluator& evaluator, Rows rows, const Wanted& wanted) {
    RowSink kept(evaluator, rows.size());
    kept.share_by(
        rows, [&](Row row) { return static_cast<Word>(wanted(row)); }, 1, nullptr);
    return kept.rows();
}

}  // namespace formic::runtime
