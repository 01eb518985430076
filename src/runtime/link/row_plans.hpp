#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "program/program_data.hpp"
#include "runtime/link/kernels/kernels.hpp"

namespace formic::runtime {

struct LinkTarget;
struct LinkedStateGroup;

/// What each state does in a tick, as far as a table can say it: which values would pass the first test of
/// some condition, and how its updates move floats. Every row then takes the same instructions whatever state
/// it is in, which beats running code for one state after another where each has only a few rows.
class RowPlans {
public:
    /// Whether a behaviour can have any. The order of its agents' steps must not show.
    static bool suit(const ProgramData& program);
    /// `spare` is a column of words that nothing else uses.
    RowPlans(const LinkTarget& target, std::span<const LinkedStateGroup> state_groups, Slot spare);
    RowPlans(const RowPlans&) = delete;
    RowPlans& operator=(const RowPlans&) = delete;
    ~RowPlans() = default;

    /// Whenever the uniforms in the table have changed.
    void refresh(void* const* table);

    // These write some of the rows to `left`, and give how many.
    /// Those that may pass a first test.
    std::size_t screen(void* const* table, const StateGroupIndex* state_groups, Rows rows, Flicks now,
                       Row* left) const;
    /// Updates the rows, but for those whose states do more than a plan can say.
    std::size_t update(void* const* table, const StateGroupIndex* state_groups, Rows rows, Row* left) const;

    [[nodiscard]] std::uint32_t leaves() const { return leaves_; }
    /// Whether, for most states, they stand for all the first tests or all the updates.
    [[nodiscard]] bool are_useful() const { return 2 * covered_ > leaves_; }

    /// A range of a column's words, which wraps around. With `flip`, those of floats are in order.
    struct Watch {
        Slot slot = 0;
        Word flip = 0;
        Word first = 0;
        std::uint64_t size = 0;
    };
    /// A value of a column, or with no `mask` the `bits`.
    struct Term {
        Slot slot = 0;
        Word mask = 0;
        Word bits = 0;
    };
    /// `to = min(max(from + (a - b) * c, low), high)`, where `from` is `to` or else nothing.
    struct Change {
        Term from;
        Term a;
        Term b;
        Term c;
        Word sign = 0;  ///< The sign bit, if the product is subtracted.
        Word low = 0;
        Word high = 0;
    };

private:
    class Planner;

    /// A word of a plan that is a uniform's.
    struct Source {
        Word* word;
        Slot uniform;
    };
    struct Limit {
        Watch* watch;
        Comparison comparison;
        Slot uniform;
    };
    struct Leftover {
        std::uint8_t tests = 0;  ///< 1 if it has one that no watch stands for.
        std::uint8_t updates = 0;
    };

    // Each state group has as many of each as the one that needs most.
    std::uint32_t watches_each_ = 0;
    std::uint32_t clocks_each_ = 0;
    std::uint32_t changes_each_ = 0;
    std::vector<Watch> watches_;
    std::vector<Watch> clocks_;  ///< A `size` of 1 has the column watched.
    std::vector<Change> changes_;
    std::vector<Leftover> leftovers_;
    std::vector<Source> sources_;
    std::vector<Limit> limits_;
    std::uint32_t leaves_ = 0;
    std::uint32_t covered_ = 0;
    bool leaves_no_updates_ = true;
};

}  // namespace formic::runtime
