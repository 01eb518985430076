#pragma once

#include <span>

#include <formic/value.hpp>

#include "runtime/memory/word_pool.hpp"

namespace formic::runtime {

/// The members of one squad, as a record in the world's pool. A handle for each slot follows.
struct SlotList {
    std::uint32_t capacity;
    std::uint32_t used;        ///< One past the last slot that is taken.
    std::uint32_t first_free;  ///< No slot below this is free.

    static constexpr std::uint32_t header_words = 3;
    static constexpr std::uint32_t words_for(std::uint32_t slots) { return header_words + 2 * slots; }

    static SlotList& at(const WordPool& pool, WordPool::Id list) {
        return *reinterpret_cast<SlotList*>(pool[list]);
    }
    static Agent* slots(const WordPool& pool, WordPool::Id list) {
        return reinterpret_cast<Agent*>(pool[list] + header_words);
    }
    /// With `none` in the free slots. `list` may be no record.
    static std::span<const Agent> members(const WordPool& pool, WordPool::Id list) {
        if (list == 0) return {};
        return {slots(pool, list), at(pool, list).used};
    }
};

}  // namespace formic::runtime
