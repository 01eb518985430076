#include "runtime/agents/turns.hpp"

#include <array>
#include <bit>

namespace formic::runtime {

Turns::Counter Turns::counter(Row row) const {
    Counter counter;
    for (std::uint32_t bit = 0; bit < bits_; ++bit) {
        counter.wait |= static_cast<std::uint16_t>(is_marked(mask(wait_mask(bit)), row) ? 1U << bit : 0);
        counter.period |= static_cast<std::uint16_t>(is_marked(mask(period_mask(bit)), row) ? 1U << bit : 0);
    }
    return counter;
}

void Turns::write(Row row, Counter counter) const {
    for (std::uint32_t bit = 0; bit < bits_; ++bit) {
        set_mark(mask(wait_mask(bit)), row, (counter.wait >> bit & 1U) != 0);
        set_mark(mask(period_mask(bit)), row, (counter.period >> bit & 1U) != 0);
    }
}

bool Turns::try_set(Row row, Counter counter) {
    const auto bits = std::max<std::uint32_t>(bits_, std::bit_width(std::max(counter.wait, counter.period)));
    const std::size_t more = std::size_t{wait_mask(bits)} * words_ - masks_.size();
    if (!masks_.try_make_room(more)) return false;
    std::fill_n(masks_.extend(more), more, 0);
    bits_ = bits;
    write(row, counter);
    paced_count_ += is_paced(row) ? 0 : 1;
    set_mark(mask(paced_mask), row, true);
    return true;
}

void Turns::forget(Row row) {
    if (!is_paced(row)) return;
    write(row, {});
    set_mark(mask(paced_mask), row, false);
    set_mark(mask(resting_mask), row, false);
    if (--paced_count_ == 0) clear();
}

bool Turns::forget_unpaced(std::uint32_t words, const std::uint64_t* held) {
    const std::uint32_t before = paced_count_;
    for (std::uint32_t i = 0; i < words; ++i) {
        std::uint64_t stays = mask(resting_mask)[i] | held[i];
        for (std::uint32_t bit = 0; bit < bits_; ++bit) stays |= mask(period_mask(bit))[i];
        const std::uint64_t goes = mask(paced_mask)[i] & ~stays;
        if (goes == 0) continue;
        paced_count_ -= static_cast<std::uint32_t>(std::popcount(goes));
        mask(paced_mask)[i] &= stays;
    }
    if (paced_count_ == 0) clear();
    return paced_count_ != before;
}

void Turns::advance(std::uint32_t words) {
    if (bits_ == 0) return;
    std::uint64_t* const waits = mask(resting_mask);
    std::copy_n(mask(wait_mask(0)), words, waits);
    for (std::uint32_t bit = 1; bit < bits_; ++bit) {
        const std::uint64_t* const wait = mask(wait_mask(bit));
        for (std::size_t i = 0; i < words; ++i) waits[i] |= wait[i];
    }
    std::array<std::uint64_t, most_block_rows / mask_bits>
        borrow;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < words; ++i) any |= borrow[i] = waits[i];
    any_rest_ = any != 0;
    for (std::uint32_t bit = 0; bit < bits_; ++bit) {
        std::uint64_t* const wait = mask(wait_mask(bit));
        const std::uint64_t* const period = mask(period_mask(bit));
        for (std::size_t i = 0; i < words; ++i) {
            const std::uint64_t before = wait[i];
            wait[i] = (before ^ borrow[i]) | (period[i] & ~waits[i]);
            borrow[i] &= ~before;
        }
    }
}

void Turns::clear() {
    masks_.clear();
    bits_ = paced_count_ = 0;
    any_rest_ = false;
}

}  // namespace formic::runtime
