#include "runtime/agents/pacing.hpp"

#include <limits>

#include <fmt/core.h>

#include "runtime/agents/stack_frame.hpp"

namespace formic::runtime {

Status Pacing::set_paused(std::uint32_t row, bool paused) {
    if (paused == ((blocks_.holds(row) & hold::paused) != 0)) return {};
    if (!pauses_) pauses_ = storage_.try_new_column(sizeof(Flicks));
    if (!pauses_) return no_memory_for_column();
    const Flicks now = context_.now;
    const Flicks since = std::exchange(storage_.values<Flicks>(*pauses_)[row], now);
    blocks_.set_hold(row, hold::paused, paused);
    if (!paused && listener_ != nullptr) listener_->resumed(storage_, row, since);
    if (paused || storage_.values<StateIndex>(storage_.slots().regions)[row] == no_state) return {};
    for (Slot slot = storage_.slots().clocks; slot < storage_.slots().regions; ++slot) {
        Flicks& time = storage_.values<Flicks>(slot)[row];
        time = shifted(time, now - since);
    }
    return {};
}

Status Pacing::set_interval(std::uint32_t row, std::uint32_t interval) {
    constexpr std::uint32_t longest = std::numeric_limits<std::uint16_t>::max();
    if (interval < 1 || interval > longest)
        return Error(fmt::format("a tick interval must be from 1 to {}, not {}", longest, interval));
    if (!last_turns_ && interval == 1) return {};
    return set_pace(row, {pace(row).owed, static_cast<std::uint16_t>(interval == 1 ? 0 : interval),
                          static_cast<std::uint16_t>(interval - 1 - (context_.ticks + row) % interval)});
}

Status Pacing::set_pace(std::uint32_t row, const Pace& wanted) {
    if (!last_turns_) {
        const auto last = storage_.try_new_column(sizeof(Flicks));
        const auto turns = measures_turns_ ? storage_.try_new_column(sizeof(Flicks)) : std::nullopt;
        if (!last || turns.has_value() != measures_turns_ ||
            !storage_.try_add_column(storage_.slots().dt, sizeof(float)))
            return no_memory_for_column();
        last_turns_ = last;
        turn_lengths_ = turns;
    }
    if (wanted == pace(row)) return {};
    Block& block = blocks_.of(row);
    const auto own = block.own(row);
    disturb(block);
    if (!block.turns.try_set(
            own, {wanted.wait, static_cast<std::uint16_t>(std::max<int>(wanted.interval, 1) - 1)}))
        return no_memory_for_column();
    last_turns(block)[own] = block.turn_times.clock - wanted.owed;
    return {};
}

Pacing::Pace Pacing::pace(std::uint32_t row) const {
    const Block& block = blocks_.of(row);
    const auto own = block.own(row);
    if (!block.turns.is_paced(own)) return {};
    const auto [wait, period] = block.turns.counter(own);
    return {is_steady(block) ? owed_when_steady(block, own) : block.turn_times.clock - last_turns(block)[own],
            static_cast<std::uint16_t>(period == 0 ? 0 : period + 1), wait};
}

Status Pacing::pause_since(std::uint32_t row, Flicks time) {
    Status paused = set_paused(row, true);
    if (paused) storage_.values<Flicks>(pauses_.value_or(0))[row] = time;
    return paused;
}

void Pacing::clear(std::uint32_t row) {
    if (pauses_) *set_paused(row, false);
    if (!last_turns_) return;
    Block& block = blocks_.of(row);
    disturb(block);
    block.turns.forget(block.own(row));
}

std::uint32_t Pacing::words_of(const Block& block) const {
    return round_up(block.rows_of(storage_), mask_bits) / mask_bits;
}

Flicks Pacing::owed_when_steady(const Block& block, Row row) {
    const auto [wait, period] = block.turns.counter(row);
    return (period - wait) * block.turn_times.dt;
}

void Pacing::disturb(Block& block) const {
    if (is_steady(block) && block.turns.any_paced()) {
        for_each_marked(
            words_of(block), [&](std::uint32_t word) { return block.turns.paced()[word]; },
            [&](Row row) { last_turns(block)[row] = block.turn_times.clock - owed_when_steady(block, row); });
    }
    block.turn_times.same_ticks = 0;
}

void Pacing::take_turns(Turns::CountDown count_down) {
    unpaced_ticks_ = std::min(unpaced_ticks_ + 1, ticks_until_shared);
    for (const auto& block : blocks_.in_use()) {
        if (block->turns.any_paced()) unpaced_ticks_ = 0;
        take_turns(*block, count_down);
    }
}

void Pacing::take_turns(Block& block, Turns::CountDown count_down) const {
    Turns& turns = block.turns;
    TurnTimes& times = block.turn_times;
    const std::uint32_t words = words_of(block);
    const std::uint64_t* const held = block.held_rows.data();
    std::uint64_t held_and_paced = 0;
    for (std::uint32_t word = 0; block.held > 0 && turns.any_paced() && word < words; ++word)
        held_and_paced |= held[word] & turns.paced()[word];
    if (dt_ != times.dt || held_and_paced != 0) disturb(block);
    times.dt = dt_;
    times.clock += dt_;
    turns.advance(words, count_down);
    if (is_steady(block)) return;

    float* const seconds = storage_.values<float>(storage_.slots().dt) + block.first_row;
    Flicks* const lengths =
        turn_lengths_ ? storage_.values<Flicks>(*turn_lengths_) + block.first_row : nullptr;
    if (times.same_ticks++ == 0) {
        std::fill_n(seconds, words * mask_bits, static_cast<float>(to_seconds(dt_)));
        if (lengths != nullptr) std::fill_n(lengths, words * mask_bits, dt_);
    }
    if (!turns.any_paced()) return;
    Flicks* const last = last_turns(block);
    const std::uint64_t* const paced = turns.paced();
    const std::uint64_t* const due = turns.due();
    for_each_marked(
        held_and_paced != 0 ? words : 0, [&](std::uint32_t word) { return paced[word] & held[word]; },
        [&, dt = dt_](Row row) { last[row] += dt; });
    for_each_marked(
        words, [&](std::uint32_t word) { return paced[word] & ~held[word] & due[word]; },
        [&, clock = times.clock](Row row) {
            const Flicks owed = clock - std::exchange(last[row], clock);
            seconds[row] = static_cast<float>(to_seconds(owed));
            if (lengths != nullptr) lengths[row] = owed;
        });
    if (turns.forget_unpaced(words, held)) times.same_ticks = 0;
}

}  // namespace formic::runtime
