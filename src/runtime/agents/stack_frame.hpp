#pragma once

#include <cstring>

#include "base/time.hpp"
#include "program/program_data.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// The place of a region among those that a state saves: its own, then the ones inside it.
inline std::uint32_t saved_region(const State& owner, std::uint32_t region) {
    return region == owner.region ? 0 : 1 + region - owner.inside.regions;
}

inline std::uint32_t saved_regions(const State& owner) {
    return 1 + owner.inside_end.regions - owner.inside.regions;
}

/// A suspended child of `owner`: a copy of all the columns that the states inside `owner` use. Its times
/// count from when it was suspended.
class StackFrame {
public:
    StackFrame(const State& owner, Word* words) : owner_(owner), words_(words) {}

    static std::uint32_t size(const State& owner) {
        return StackFrame(owner, nullptr).clock_offset(owner.inside_end.clocks);
    }

    [[nodiscard]] Word& below() const { return words_[0]; }
    [[nodiscard]] Word& depth() const { return words_[1]; }
    [[nodiscard]] Word& region(std::uint32_t index) const { return words_[2 + saved_region(owner_, index)]; }
    [[nodiscard]] Word& cell(std::uint32_t index) const { return words_[cell_offset(index)]; }
    [[nodiscard]] Flicks clock(std::uint32_t index) const {
        Flicks time = 0;
        std::memcpy(&time, words_ + clock_offset(index), sizeof time);
        return time;
    }
    void set_clock(std::uint32_t index, Flicks time) const {
        std::memcpy(words_ + clock_offset(index), &time, sizeof time);
    }

private:
    [[nodiscard]] std::uint32_t cell_offset(std::uint32_t index) const {
        return 2 + saved_regions(owner_) + index - owner_.inside.cells;
    }
    [[nodiscard]] std::uint32_t clock_offset(std::uint32_t index) const {
        return cell_offset(owner_.inside_end.cells) + 2 * (index - owner_.inside.clocks);
    }

    const State& owner_;
    Word* words_;
};

constexpr Flicks shifted(Flicks time, Flicks by) {
    return time == never || time == unarmed ? time : time + by;
}

}  // namespace formic::runtime
