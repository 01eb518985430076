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
        friend bool operator==(const Pace&, const Pace&) = default;
    };

    /// It has `turn_length` only if it `measures_turns`.
    Pacing(Storage& storage, const Blocks& blocks, const TickContext& context, bool measures_turns)
        : storage_(storage), blocks_(blocks), context_(context), measures_turns_(measures_turns) {}

    void set_listener(PauseListener* listener) { listener_ = listener; }

    Status set_paused(std::uint32_t row, bool paused);
    Status set_interval(std::uint32_t row, std::uint32_t interval);
    // These two bring back what was saved.
    Status pause_since(std::uint32_t row, Flicks time);
    Status set_pace(std::uint32_t row, const Pace& wanted);
    /// Gives each agent its `dt`, or holds it for this tick.
    void begin_tick(Flicks dt, Turns::CountDown count_down) {
        dt_ = dt;
        if (last_turns_) take_turns(count_down);
    }
    /// Whether all agents have had the same `dt` for some time, so that code need not read its column.
    [[nodiscard]] bool shares_dt() const { return unpaced_ticks_ >= ticks_until_shared; }
    /// For code that runs outside the agent's turn.
    void set_dt(std::uint32_t row, float dt) const {
        if (!last_turns_) return;
        disturb(blocks_.of(row));
        storage_.values<float>(storage_.slots().dt)[row] = dt;
    }
    /// Lets the agent run in every tick again.
    void reset(std::uint32_t row) {
        if (pauses_ || last_turns_) clear(row);
    }

    [[nodiscard]] Pace pace(std::uint32_t row) const;
    /// The exact `dt` of an agent that runs in this tick.
    [[nodiscard]] Flicks turn_length(std::uint32_t row) const {
        return turn_lengths_ ? storage_.values<Flicks>(*turn_lengths_)[row] : dt_;
    }
    /// For a paused agent.
    [[nodiscard]] Flicks paused_at(std::uint32_t row) const {
        return storage_.values<Flicks>(pauses_.value_or(0))[row];
    }

private:
    // Linking anew is too dear to do whenever an interval comes or goes.
    static constexpr std::uint32_t ticks_until_shared = 64;

    void clear(std::uint32_t row);
    void take_turns(Turns::CountDown count_down);
    void take_turns(Block& block, Turns::CountDown count_down) const;
    /// While a block is steady, every agent's `dt` is as it was in its last turn, and no row is written.
    [[nodiscard]] static bool is_steady(const Block& block) {
        return block.turn_times.same_ticks > 2 * block.turns.longest();
    }
    /// Ends that, and must come before any change to the block's paces.
    void disturb(Block& block) const;
    [[nodiscard]] static Flicks owed_when_steady(const Block& block, Row row);
    [[nodiscard]] Flicks* last_turns(const Block& block) const {
        return storage_.values<Flicks>(last_turns_.value_or(0)) + block.first_row;
    }
    [[nodiscard]] std::uint32_t words_of(const Block& block) const;

    Storage& storage_;
    const Blocks& blocks_;
    const TickContext& context_;
    bool measures_turns_;
    PauseListener* listener_ = nullptr;
    Flicks dt_ = 0;
    std::uint32_t unpaced_ticks_ = ticks_until_shared;
    std::optional<Slot> turn_lengths_;
    std::optional<Slot>
        last_turns_;  ///< On the block's clock, and put off by pauses. Only paced rows have one.
    std::optional<Slot> pauses_;
};

}  // namespace formic::runtime
