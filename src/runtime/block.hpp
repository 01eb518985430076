#pragma once

#include <cstdint>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/linked.hpp"

namespace formic::runtime {

struct TraceRecord {
    std::uint32_t order;  ///< Within the block's tick.
    Row row;
    StateIndex from;
    StateIndex to;
    const Transition* transition;
};

/// The rows of a block that are in a state, or in one inside it.
struct Group {
    StateIndex state;
    std::uint16_t first;  ///< Their place in the column of grouped rows, if the block is listed.
    std::uint16_t count;
};

/// What a population keeps for each run of `block_rows` rows. One thread works on it at a time.
///
/// The groups follow from the column of active states alone, with rows in ascending order. So nothing here
/// needs saving, and the order of host calls does not depend on how the agents came to their states.
struct alignas(cache_line) Block {
    Block(std::uint32_t start, Allocator& allocator)
        : first_row(start), occupants(allocator), groups(allocator), trace(allocator) {}

    /// Brings `groups` and `grouped` up to date. `cursors` is scratch, with room for each state.
    void regroup(const LinkedProgram& linked, const StateIndex* states, std::uint32_t rows, Row* grouped,
                 std::uint16_t* cursors);

    std::uint32_t first_row;
    /// Whether the groups are large enough to be swept through masks. If so, no lists are kept.
    bool swept = false;
    bool regrouped = true;
    Buffer<std::uint16_t> occupants;  ///< By state.
    Buffer<Group> groups;             ///< Of the occupied states, parents first.
    Buffer<TraceRecord> trace;
    std::uint64_t transitions = 0;
};

}  // namespace formic::runtime
