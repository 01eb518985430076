#pragma once

#include <cstdint>
#include <span>

#include "runtime/memory/buffer.hpp"
#include "runtime/memory/rows.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// Counts down the ticks until each row of a block has its turn. Each bit of the counters lies in a mask of
/// its own, so one operation counts for 64 rows.
class Turns {
public:
    struct Counter {
        std::uint16_t wait = 0;    ///< Ticks before its next turn.
        std::uint16_t period = 0;  ///< The wait after a turn.
        friend bool operator==(const Counter&, const Counter&) = default;
    };

    /// Takes one off each counter that is above 0, and gives the others their period. It marks those in
    /// `due`, and gives how many they are. `counters` has the masks of a wait and of a period for each bit,
    /// `stride` words apart.
    using CountDown = std::uint32_t (*)(std::uint64_t* counters, std::uint32_t bits, std::uint32_t stride,
                                        std::uint32_t words, std::uint64_t* due);

    /// For a block whose masks have so many words.
    Turns(std::uint32_t words, Allocator& allocator) : words_(words), masks_(allocator) {}

    [[nodiscard]] Counter counter(Row row) const;
    /// Also marks the row as paced.
    [[nodiscard]] bool try_set(Row row, Counter counter);
    /// The row is no longer paced, and does not rest.
    void forget(Row row);
    /// The same for those that have just had a turn, are not `held`, and are to have one in every tick. Gives
    /// whether there were any.
    bool forget_unpaced(std::uint32_t words, const std::uint64_t* held);
    /// Starts a tick for the rows of the first so many words.
    void advance(std::uint32_t words, CountDown count_down);

    /// No counter goes up to this.
    [[nodiscard]] std::uint32_t longest() const { return 1U << bits_; }
    [[nodiscard]] bool any_paced() const { return paced_count_ > 0; }
    [[nodiscard]] bool is_paced(Row row) const { return any_paced() && is_marked(paced(), row); }
    /// How many rows had no turn when the latest tick began.
    [[nodiscard]] std::uint32_t resting() const { return resting_; }
    [[nodiscard]] bool rests(Row row) const { return resting_ > 0 && !is_marked(due(), row); }
    // These two are there if any row is paced.
    [[nodiscard]] const std::uint64_t* due() const { return mask(due_mask); }
    [[nodiscard]] const std::uint64_t* paced() const { return mask(paced_mask); }

    void clear();
    void copy(SnapshotStream& stream) { stream(masks_, bits_, paced_count_, resting_); }

private:
    static constexpr std::uint32_t due_mask = 0;
    static constexpr std::uint32_t paced_mask = 1;
    static constexpr std::uint32_t wait_mask(std::uint32_t bit) { return 2 + 2 * bit; }
    static constexpr std::uint32_t period_mask(std::uint32_t bit) { return 3 + 2 * bit; }

    [[nodiscard]] std::uint64_t* mask(std::uint32_t which) const {
        return masks_.data() + std::size_t{which} * words_;
    }
    void write(Row row, Counter counter) const;

    std::uint32_t words_;
    Buffer<std::uint64_t> masks_;
    std::uint32_t bits_ = 0;
    std::uint32_t paced_count_ = 0;
    std::uint32_t resting_ = 0;
};

}  // namespace formic::runtime
