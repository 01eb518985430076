#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "runtime/memory/buffer.hpp"
#include "runtime/memory/rows.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Small records of words, known by where they start. A freed record serves the next one of its size, so a
/// steady state allocates nothing. Adding one may move them all.
class WordPool {
public:
    /// 0 is no record.
    using Id = std::uint32_t;

    explicit WordPool(Allocator& allocator) : words_(allocator), free_(allocator) {}

    Id add(std::uint32_t size) {
        ++records_;
        if (size < free_.size() && free_[size] != 0) return std::exchange(free_[size], words_[free_[size]]);
        return add_at_end(size);
    }
    void remove(Id record, std::uint32_t size) {
        words_[record] = std::exchange(free_[size], record);
        if (--records_ == 0) clear();  // The next ones then lie in a row, not wherever the free list leads.
    }

    Word* operator[](Id record) const { return words_.data() + record; }
    [[nodiscard]] std::span<const Word> words() const { return words_.span(); }
    [[nodiscard]] bool reaches(std::size_t end) const { return end <= words_.size(); }

    void clear() {
        words_.clear();
        std::fill(free_.begin(), free_.end(), 0);
        records_ = 0;
    }
    void copy(SnapshotStream& stream) { stream(words_, free_, records_); }

private:
    Id add_at_end(std::uint32_t size) {
        while (free_.size() <= size) free_.push_back(0);
        if (words_.empty()) words_.extend(2);  // Two, so that records of even sizes stay aligned to 8 bytes.
        if (words_.size() + size > std::numeric_limits<Id>::max()) out_of_memory();
        words_.extend(size);
        return static_cast<Id>(words_.size() - size);
    }

    Buffer<Word> words_;
    Buffer<Id> free_;  ///< By size. A free record starts with the next one.
    std::size_t records_ = 0;
};

}  // namespace formic::runtime
