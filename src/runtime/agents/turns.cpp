#include "runtime/agents/turns.hpp"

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
    if (paced_count_ == 0) std::fill_n(mask(due_mask), words_, ~std::uint64_t{0});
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
    set_mark(mask(due_mask), row, true);
    if (--paced_count_ == 0) clear();
}

bool Turns::forget_unpaced(std::uint32_t words, const std::uint64_t* held) {
    const std::uint32_t before = paced_count_;
    for (std::uint32_t i = 0; i < words; ++i) {
        std::uint64_t stays = ~due()[i] | held[i];
        for (std::uint32_t bit = 0; bit < bits_; ++bit) stays |= mask(period_mask(bit))[i];
        const std::uint64_t goes = mask(paced_mask)[i] & ~stays;
        if (goes == 0) continue;
        paced_count_ -= static_cast<std::uint32_t>(std::popcount(goes));
        mask(paced_mask)[i] &= stays;
    }
    if (paced_count_ == 0) clear();
    return paced_count_ != before;
}

void Turns::advance(std::uint32_t words, CountDown count_down) {
    if (bits_ > 0)
        resting_ = words * mask_bits - count_down(mask(wait_mask(0)), bits_, words_, words, mask(due_mask));
}

void Turns::clear() {
    masks_.clear();
    bits_ = paced_count_ = resting_ = 0;
}

}  // namespace formic::runtime
