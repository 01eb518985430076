// What the questions that are asked of a set do with the values of its elements.
#pragma once

#include <bit>
#include <cmath>
#include <span>

#include "program/code.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

inline bool keeps_values(Reduction reduction) {
    return reduction == Reduction::Sum || reduction == Reduction::Average;
}

/// For a least, a greatest or a best: whether a value takes the lead. `leading` is null if none has it yet.
inline bool takes_lead(Reduction reduction, Word value, const Word* leading) {
    if (!takes_floats(reduction)) {
        if (leading == nullptr) return true;
        const auto number = static_cast<std::int32_t>(value);
        const auto other = static_cast<std::int32_t>(*leading);
        return reduction == Reduction::IntMin ? number < other : number > other;
    }
    const auto number = std::bit_cast<float>(value);
    if (leading == nullptr) return !std::isnan(number);
    const auto other = std::bit_cast<float>(*leading);
    return reduction == Reduction::Min ? number < other : number > other;
}

/// The `Sum` or the `Average` of floats, which does not depend on their order. It may sort them.
Word add_up(Reduction reduction, std::span<Word> values);

}  // namespace formic::runtime
