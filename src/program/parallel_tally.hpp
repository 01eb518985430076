// The second cell of a running `parallel`. It counts the children that have succeeded, and above that has a
// bit for each of the first 26 that has failed, so that a patch knows whose results they are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace formic::runtime {

inline constexpr unsigned success_count_bits = 6;

constexpr std::uint32_t successes_in(std::uint32_t tally) {
    return tally & ((1U << success_count_bits) - 1);
}

/// For the child with this index, from 0.
constexpr std::uint32_t failure_mark(std::size_t child) {
    return static_cast<std::uint32_t>(std::uint64_t{1} << (child + success_count_bits));
}

}  // namespace formic::runtime
