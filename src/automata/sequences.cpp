#include "automata/sequences.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace formic::automata {

Sequences::Sequences(std::size_t count, std::size_t words) : slots_(std::bit_ceil(2 * count + 16)) {
    words_.reserve(words);
    starts_.reserve(count + 1);
}

Index Sequences::number(std::span<const Index> sequence) {
    std::uint64_t wide = 0;
    for (const Index word : sequence) wide = mixed(wide, word);
    const auto hash = static_cast<std::uint32_t>(mixed(wide, 0));
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].number != none; at = (at + 1) & mask) {
        if (slots_[at].hash != hash) continue;
        const std::span<const Index> known = (*this)[slots_[at].number];
        if (std::equal(known.begin(), known.end(), sequence.begin(), sequence.end()))
            return slots_[at].number;
    }
    slots_[at] = {hash, size()};
    words_.insert(words_.end(), sequence.begin(), sequence.end());
    starts_.push_back(words_.size());
    if (2 * starts_.size() > slots_.size()) grow();
    return size() - 1;
}

void Sequences::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    const std::size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
        if (slot.number == none) continue;
        std::size_t at = slot.hash & mask;
        while (slots_[at].number != none) at = (at + 1) & mask;
        slots_[at] = slot;
    }
}

}  // namespace formic::automata
