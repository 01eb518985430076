#pragma once

#include <cstdint>
#include <optional>

#include <formic/result.hpp>

#include "base/time.hpp"
#include "runtime/agents/block.hpp"

namespace formic::runtime {

/// Hears when a pause ends.
class PauseListener {
public:
    virtual void resumed(const Storage& storage, std::uint32_t row, Flicks paused_at) = 0;

protected:
    ~PauseListener() = default;
};

/// Level of detail: which agents of a population are paused, or run only in some ticks. Its columns exist
/// only once it is used.
class Pacing {
public:
    struct Pace {
        Flicks owed;             ///< The time since its last turn.
        std::uint16_t interval;  ///< 0 for every tick.
        std::uint16_t wait;      ///< Ticks before its next turn.
    };

    /// It has `turn_length` only if it `measures_turns`.
    Pacing(Storage& storage, const Blocks& blocks, const TickContext& context, bool measures_turns)
        : storage_(storage), blocks_(blocks), context_(context), measures_turns_(measures_turns) {}

    void set_listener(PauseListener* listener) { listener_ = listener; }

    Status set_paused(std::uint32_t row, bool paused);
    Status set_interval(std::uint32_t row, std::uint32_t interval);
    // These two bring back what was saved.
    Status pause_since(std::uint32_t row, Flicks time);
    Status set_pace(std::uint32_t row, const Pace& pace);
    /// Gives each agent its `dt`, or holds it for this tick.
    void begin_tick(Flicks dt) {
        dt_ = dt;
        if (paces_) take_turns(dt);
    }
    /// For code that runs outside the agent's turn.
    void set_dt(std::uint32_t row, float dt) const {
        if (paces_) storage_.values<float>(storage_.slots().dt)[row] = dt;
    }
    /// Lets the agent run in every tick again.
    void reset(std::uint32_t row);

    [[nodiscard]] Pace pace(std::uint32_t row) const {
        return paces_ ? storage_.values<Pace>(*paces_)[row] : Pace{};
    }
    /// The exact `dt` of an agent that runs in this tick.
    [[nodiscard]] Flicks turn_length(std::uint32_t row) const {
        return turns_ ? storage_.values<Flicks>(*turns_)[row] : dt_;
    }
    /// For a paused agent.
    [[nodiscard]] Flicks paused_at(std::uint32_t row) const {
        return storage_.values<Flicks>(pauses_.value_or(0))[row];
    }

private:
    void take_turns(Flicks dt);

    Storage& storage_;
    const Blocks& blocks_;
    const TickContext& context_;
    bool measures_turns_;
    PauseListener* listener_ = nullptr;
    Flicks dt_ = 0;
    std::optional<Slot> turns_;
    std::optional<Slot> paces_;
    std::optional<Slot> pauses_;
};

}  // namespace formic::runtime
