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
    if (!paces_ && interval == 1) return {};
    return set_pace(row, {pace(row).owed, static_cast<std::uint16_t>(interval == 1 ? 0 : interval),
                          static_cast<std::uint16_t>(interval - 1 - (context_.ticks + row) % interval)});
}

Status Pacing::set_pace(std::uint32_t row, const Pace& pace) {
    if (!paces_) {
        const auto paces = storage_.try_new_column(sizeof(Pace));
        const auto turns = measures_turns_ ? storage_.try_new_column(sizeof(Flicks)) : std::nullopt;
        if (!paces || turns.has_value() != measures_turns_ ||
            !storage_.try_add_column(storage_.slots().dt, sizeof(float)))
            return no_memory_for_column();
        paces_ = paces;
        turns_ = turns;
    }
    storage_.values<Pace>(*paces_)[row] = pace;
    return {};
}

Status Pacing::pause_since(std::uint32_t row, Flicks time) {
    Status paused = set_paused(row, true);
    if (paused) storage_.values<Flicks>(pauses_.value_or(0))[row] = time;
    return paused;
}

void Pacing::reset(std::uint32_t row) {
    if (pauses_) *set_paused(row, false);
    if (paces_) storage_.values<Pace>(*paces_)[row] = {};
}

void Pacing::take_turns(Flicks dt) {
    Pace* const paces = storage_.values<Pace>(paces_.value_or(0));
    auto* const seconds = storage_.values<float>(storage_.slots().dt);
    for (std::uint32_t row = 0; row < storage_.rows(); ++row) {
        Pace& pace = paces[row];
        const bool waits = pace.wait > 0;
        pace.wait = static_cast<std::uint16_t>((waits ? pace.wait : std::max<int>(pace.interval, 1)) - 1);
        blocks_.set_hold(row, hold::between_turns, waits);
        if ((blocks_.holds(row) & (hold::paused | hold::stopped)) != 0) continue;
        pace.owed += dt;
        if (turns_) storage_.values<Flicks>(*turns_)[row] = pace.owed;
        if (!waits) seconds[row] = static_cast<float>(to_seconds(std::exchange(pace.owed, 0)));
    }
}

}  // namespace formic::runtime
